#include "text/fields.h"

#include "base/microsyntax.h"
#include "base/search.h"

static tw_string field_attribute(const tw_document *document, tw_node element, const char *name)
{
    return tw_view_get(document, element, tw_string_of(name));
}

/* The node after this one that counts as the content of `root`, a `select` or an `option`. */
static tw_node next_in_select(const tw_document *document, tw_node node, tw_node root)
{
    switch (node == root ? TW_TAG_UNKNOWN : tw_view_tag(document, node)) {
    case TW_TAG_DATALIST:
    case TW_TAG_OPTION:
    case TW_TAG_SCRIPT:
    case TW_TAG_SELECT:
    case TW_TAG_STYLE:
        return tw_view_after_subtree(document, node, root);
    default:
        return tw_view_following(document, node, root);
    }
}

static void read_option(tw_flow *flow, const tw_document *document, tw_node option)
{
    tw_string label = field_attribute(document, option, "label");
    tw_flow_words(flow, label, label.len);
    for (tw_node node = option; node && label.len == 0;
         node = next_in_select(document, node, option))
        if (tw_view_type(document, node) == TW_NODE_TEXT)
            tw_flow_words(flow, tw_view_data(document, node),
                          tw_view_data_readable(document, node));
}

static bool is_disabled_option(const tw_document *document, tw_node option)
{
    tw_node parent = tw_view_parent(document, option);
    return field_attribute(document, option, "disabled").data ||
           (tw_view_is_html(document, parent, TW_TAG_OPTGROUP) &&
            field_attribute(document, parent, "disabled").data);
}

/* A drop-down shows the last option marked as selected, or else the first that is enabled. */
static void read_select(tw_flow *flow, const tw_document *document, tw_node select)
{
    bool multiple = field_attribute(document, select, "multiple").data != NULL;
    bool is_drop_down =
        !multiple && tw_parse_count(field_attribute(document, select, "size"), 2) < 2;
    tw_node chosen = TW_NO_NODE;
    for (tw_node node = select; node; node = next_in_select(document, node, select)) {
        if (!tw_view_is_html(document, node, TW_TAG_OPTION))
            continue;
        bool selected = field_attribute(document, node, "selected").data != NULL;
        if (selected && multiple && chosen) {
            read_option(flow, document, chosen);
            tw_flow_block_edge(flow);
        }
        if (selected || (is_drop_down && !chosen && !is_disabled_option(document, node)))
            chosen = node;
    }
    if (chosen)
        read_option(flow, document, chosen);
}

void tw_read_field(tw_flow *flow, const tw_document *document, tw_node field)
{
    if (tw_view_tag(document, field) == TW_TAG_SELECT) {
        read_select(flow, document, field);
    } else if (!tw_is_listed(field_attribute(document, field, "type"),
                             "checkbox file hidden image password radio")) {
        tw_string value = field_attribute(document, field, "value");
        tw_flow_words(flow, value, value.len);
    }
}

/* Publishing tools fill in an `alt` that the author left out with the file's name. */
static bool is_image_file_name(tw_string alt)
{
    size_t start = alt.len;
    while (start > 0 && alt.data[start - 1] != '.')
        start--;
    return start > 0 && tw_is_listed(tw_between(alt, start, alt.len), "gif jpeg jpg png svg webp");
}

tw_string tw_stand_in_for(const tw_document *document, tw_node element)
{
    tw_string type = field_attribute(document, element, "type");
    if (tw_view_tag(document, element) == TW_TAG_IMG || tw_is_listed(type, "image")) {
        tw_string alt = field_attribute(document, element, "alt");
        return is_image_file_name(alt) ? TW_LITERAL("") : alt;
    }
    bool is_ticked =
        tw_is_listed(type, "checkbox radio") && field_attribute(document, element, "checked").data;
    return is_ticked ? TW_LITERAL("\xE2\x9C\x93") : TW_LITERAL("");
}

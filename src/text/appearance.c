#include "text/appearance.h"

#include "base/vector.h"
#include "tagwise/text.h"

enum { INVALID_VALUE = UINT8_MAX }; /* a browser ignores the declaration */

typedef struct keyword_group {
    const char *keywords; /* NULL after a property's last group */
    uint8_t value;
} keyword_group;

static const struct {
    const char *names;
    keyword_group groups[5];
    uint8_t in_doubt; /* for var(), whose value is elsewhere; showing too much loses no data */
} known_properties[TW_PROPERTY_COUNT] = {
    [TW_DISPLAY] = {"display",
                    {{"none", TW_DISPLAY_NONE},
                     {"block flex grid flow flow-root list-item table table-caption table-cell "
                      "table-footer-group table-header-group table-row table-row-group "
                      "-webkit-box -webkit-flex",
                      TW_DISPLAY_BLOCK},
                     {"inline inline-block inline-flex inline-grid inline-table contents math ruby "
                      "ruby-text table-column table-column-group -webkit-inline-box "
                      "-webkit-inline-flex inherit initial unset",
                      TW_DISPLAY_SHOWN},
                     {"revert revert-layer", 0}},
                    TW_DISPLAY_SHOWN},
    [TW_VISIBILITY] = {"visibility",
                       {{"hidden collapse", TW_INVISIBLE},
                        {"visible initial", TW_VISIBLE},
                        {"inherit unset revert revert-layer", 0}},
                       TW_VISIBLE},
    [TW_WHITE_SPACE] = {"white-space white-space-collapse",
                        {{"normal nowrap collapse initial", TW_WHITE_SPACE_COLLAPSED},
                         {"pre pre-wrap break-spaces preserve", TW_WHITE_SPACE_KEPT},
                         {"pre-line preserve-breaks", TW_WHITE_SPACE_LINES},
                         {"inherit unset revert revert-layer wrap", 0}}},
    [TW_VERTICAL_ALIGN] = {"vertical-align", {{"super", TW_RAISED}, {"sub", TW_LOWERED}}},
};

static uint8_t keyword_value(tw_property property, tw_css_token word)
{
    const keyword_group *group = known_properties[property].groups;
    for (; word.kind == TW_CSS_IDENT && group->keywords; group++)
        if (tw_css_is_one_of(word.value, group->keywords))
            return group->value;
    return INVALID_VALUE;
}

static bool displays(uint8_t display)
{
    return display == TW_DISPLAY_BLOCK || display == TW_DISPLAY_SHOWN;
}

static uint8_t property_value(tw_property property, tw_string text)
{
    size_t at = 0;
    tw_css_token word = tw_css_next_solid_token(text, &at);
    if (word.kind == TW_CSS_FUNCTION && tw_css_is_one_of(word.value, "var"))
        return known_properties[property].in_doubt;
    uint8_t value = keyword_value(property, word);
    /* Some take several keywords, as in "inline flow-root" and "preserve nowrap". */
    while ((word = tw_css_next_solid_token(text, &at)).kind != TW_CSS_END) {
        uint8_t next = keyword_value(property, word);
        if (property == TW_DISPLAY && displays(value) && displays(next))
            value = next == TW_DISPLAY_BLOCK ? value : next;
        else if (property == TW_WHITE_SPACE)
            value = next > value ? next : value;
        else
            return INVALID_VALUE;
    }
    return value;
}

void tw_declare(tw_declared *declared, const tw_css_item *declaration)
{
    char first = tw_to_lower(declaration->name.data[0]);
    for (tw_property property = 0; property < TW_PROPERTY_COUNT; property++) {
        const char *names = known_properties[property].names;
        if ((first != names[0] && first != '\\') || !tw_css_is_one_of(declaration->name, names))
            continue;
        uint8_t value = property_value(property, declaration->value);
        if (value != INVALID_VALUE && (declaration->important || !declared->important[property])) {
            declared->values.of[property] = value;
            declared->is_set[property] = true;
            declared->important[property] = declaration->important;
        }
    }
}

/* Few other words have the letters of diSPlay, white-SPace, visIBility, SUper or SUb. */
TW_INLINE tw_vector telling_pairs(const char *at)
{
    tw_vector first = tw_vector_at(at) | 0x20;
    tw_vector second = tw_vector_at(at + 1) | 0x20;
    return (tw_vector)(((first == 's') & ((second == 'p') | (second == 'u'))) |
                       ((first == 'i') & (second == 'b')));
}

bool tw_may_change_appearance(tw_string css)
{
    if (css.len <= TW_VECTOR_BYTES) {
        char padded[TW_VECTOR_BYTES + 1] = {0};
        memcpy(padded, css.data, css.len);
        return tw_vector_first(telling_pairs(padded)) < TW_VECTOR_BYTES;
    }
    size_t last = css.len - TW_VECTOR_BYTES - 1;
    tw_vector found = telling_pairs(css.data + last);
    for (size_t at = 0; at < last; at += TW_VECTOR_BYTES)
        found |= telling_pairs(css.data + at);
    return tw_vector_first(found) < TW_VECTOR_BYTES;
}

static TW_NOINLINE tw_appearance appearance_by_style(tw_string style)
{
    tw_declared declared = {0};
    if (!tw_may_change_appearance(style))
        return declared.values;
    tw_css_reader reader = {.css = style};
    for (tw_css_item item; tw_css_next_item(&reader, &item);) {
        if (item.kind == TW_CSS_DECLARATION)
            tw_declare(&declared, &item);
        else if (reader.depth > 0)
            tw_css_skip_block(&reader);
    }
    return declared.values;
}

/* What is invisible still takes its room. So a large part of a page is invisible only until a
 * script has laid it out, and an animated one until it scrolls into view. */
static TW_NOINLINE bool awaits_script(const tw_document *document, tw_node element, tw_string style)
{
    enum { LARGE_BYTES = 2000, BYTES_PER_NODE = 20 };
    tw_tag tag = tw_view_tag(document, element);
    if (tag == TW_TAG_TR || tag == TW_TAG_THEAD || tag == TW_TAG_TBODY || tag == TW_TAG_TFOOT)
        return false;
    if (tag == TW_TAG_HTML || tag == TW_TAG_BODY || tw_find_word(style, 0, "animation") < style.len)
        return true;
    size_t size = 0;
    for (tw_node node = element; node; node = tw_view_following(document, node, element)) {
        bool is_text = tw_view_type(document, node) == TW_NODE_TEXT;
        size += BYTES_PER_NODE + (is_text ? tw_view_data(document, node).len : 0);
        if (size > LARGE_BYTES || tw_view_tag(document, node) == TW_TAG_TABLE)
            return true;
    }
    return false;
}

tw_appearance tw_appearance_by_attributes(const tw_document *document, tw_node element)
{
    tw_tag tag = tw_view_tag(document, element);
    bool hidden = tag == TW_TAG_DIALOG && !tw_view_get(document, element, TW_LITERAL("open")).data;
    tw_string style = {0};
    for (uint32_t i = tw_view_attribute_count(document, element); i-- > 0;) {
        tw_string name = tw_view_attribute_name(document, element, i);
        hidden |= tw_equal(name, TW_LITERAL("hidden"));
        if (tw_equal(name, TW_LITERAL("style")))
            style = tw_view_attribute_value(document, element, i);
    }
    tw_appearance appearance = {.any = 0};
    if (style.len > 0) {
        appearance = appearance_by_style(style);
        if (appearance.of[TW_VISIBILITY] == TW_INVISIBLE && awaits_script(document, element, style))
            appearance.of[TW_VISIBILITY] = 0;
    }
    if (hidden && !appearance.of[TW_DISPLAY] && tw_view_namespace(document, element) == TW_NS_HTML)
        appearance.of[TW_DISPLAY] = TW_DISPLAY_NONE;
    return appearance;
}

bool tw_node_is_hidden(const tw_document *document, tw_node node)
{
    if (tw_view_type(document, node) != TW_NODE_ELEMENT)
        return false;
    tw_appearance appearance = tw_appearance_of(document, node);
    return appearance.of[TW_DISPLAY] == TW_DISPLAY_NONE ||
           appearance.of[TW_VISIBILITY] == TW_INVISIBLE;
}

/* The walk over a subtree, and what each element does to its text. */
#include "text/reader.h"

#include "tagwise/text.h"
#include "text/hidden.h"

/* These follow the default style sheet in the standard's "Rendering" section. */
// clang-format off
static const uint8_t html_roles[TW_TAG_COUNT] = {
    [TW_TAG_ADDRESS] = TW_ROLE_BLOCK, [TW_TAG_ARTICLE] = TW_ROLE_BLOCK,
    [TW_TAG_ASIDE] = TW_ROLE_BLOCK, [TW_TAG_BLOCKQUOTE] = TW_ROLE_BLOCK,
    [TW_TAG_BODY] = TW_ROLE_BLOCK, [TW_TAG_CENTER] = TW_ROLE_BLOCK, [TW_TAG_DD] = TW_ROLE_BLOCK,
    [TW_TAG_DETAILS] = TW_ROLE_BLOCK, [TW_TAG_DIALOG] = TW_ROLE_BLOCK, [TW_TAG_DIR] = TW_ROLE_BLOCK,
    [TW_TAG_DIV] = TW_ROLE_BLOCK, [TW_TAG_DL] = TW_ROLE_BLOCK, [TW_TAG_DT] = TW_ROLE_BLOCK,
    [TW_TAG_FIELDSET] = TW_ROLE_BLOCK, [TW_TAG_FIGCAPTION] = TW_ROLE_BLOCK,
    [TW_TAG_FIGURE] = TW_ROLE_BLOCK, [TW_TAG_FOOTER] = TW_ROLE_BLOCK, [TW_TAG_FORM] = TW_ROLE_BLOCK,
    [TW_TAG_H1] = TW_ROLE_BLOCK, [TW_TAG_H2] = TW_ROLE_BLOCK, [TW_TAG_H3] = TW_ROLE_BLOCK,
    [TW_TAG_H4] = TW_ROLE_BLOCK, [TW_TAG_H5] = TW_ROLE_BLOCK, [TW_TAG_H6] = TW_ROLE_BLOCK,
    [TW_TAG_HEADER] = TW_ROLE_BLOCK, [TW_TAG_HGROUP] = TW_ROLE_BLOCK, [TW_TAG_HR] = TW_ROLE_BLOCK,
    [TW_TAG_HTML] = TW_ROLE_BLOCK, [TW_TAG_LEGEND] = TW_ROLE_BLOCK, [TW_TAG_LI] = TW_ROLE_BLOCK,
    [TW_TAG_MAIN] = TW_ROLE_BLOCK, [TW_TAG_MENU] = TW_ROLE_BLOCK, [TW_TAG_NAV] = TW_ROLE_BLOCK,
    [TW_TAG_OL] = TW_ROLE_BLOCK, [TW_TAG_OPTGROUP] = TW_ROLE_BLOCK, [TW_TAG_OPTION] = TW_ROLE_BLOCK,
    [TW_TAG_P] = TW_ROLE_BLOCK, [TW_TAG_SEARCH] = TW_ROLE_BLOCK, [TW_TAG_SECTION] = TW_ROLE_BLOCK,
    [TW_TAG_SUMMARY] = TW_ROLE_BLOCK, [TW_TAG_UL] = TW_ROLE_BLOCK,
    [TW_TAG_LISTING] = TW_ROLE_PREFORMATTED, [TW_TAG_PLAINTEXT] = TW_ROLE_PREFORMATTED,
    [TW_TAG_PRE] = TW_ROLE_PREFORMATTED, [TW_TAG_TEXTAREA] = TW_ROLE_PREFORMATTED,
    [TW_TAG_XMP] = TW_ROLE_PREFORMATTED,
    [TW_TAG_AUDIO] = TW_ROLE_OMITTED, [TW_TAG_DATALIST] = TW_ROLE_OMITTED,
    [TW_TAG_HEAD] = TW_ROLE_OMITTED, [TW_TAG_IFRAME] = TW_ROLE_OMITTED,
    [TW_TAG_NOEMBED] = TW_ROLE_OMITTED, [TW_TAG_NOFRAMES] = TW_ROLE_OMITTED,
    [TW_TAG_RP] = TW_ROLE_OMITTED, [TW_TAG_SCRIPT] = TW_ROLE_OMITTED,
    [TW_TAG_STYLE] = TW_ROLE_OMITTED, [TW_TAG_TEMPLATE] = TW_ROLE_OMITTED,
    [TW_TAG_TITLE] = TW_ROLE_OMITTED, [TW_TAG_VIDEO] = TW_ROLE_OMITTED,
    [TW_TAG_THEAD] = TW_ROLE_SECTION, [TW_TAG_TBODY] = TW_ROLE_SECTION,
    [TW_TAG_TFOOT] = TW_ROLE_SECTION,
    [TW_TAG_TD] = TW_ROLE_CELL, [TW_TAG_TH] = TW_ROLE_CELL,
    [TW_TAG_TABLE] = TW_ROLE_TABLE, [TW_TAG_CAPTION] = TW_ROLE_CAPTION, [TW_TAG_TR] = TW_ROLE_ROW,
    [TW_TAG_A] = TW_ROLE_LINK, [TW_TAG_BR] = TW_ROLE_BREAK,
};
// clang-format on

static TW_NOINLINE tw_role foreign_role(const tw_document *document, tw_node element)
{
    switch (tw_view_tag(document, element)) {
    case TW_TAG_TEXT:
    case TW_TAG_FOREIGNOBJECT:
        return TW_ROLE_BLOCK;
    case TW_TAG_ANNOTATION_XML:
    case TW_TAG_DEFS:
    case TW_TAG_DESC:
    case TW_TAG_SCRIPT:
    case TW_TAG_STYLE:
    case TW_TAG_SYMBOL:
    case TW_TAG_TITLE:
        return TW_ROLE_OMITTED;
    default:
        break;
    }
    tw_string name = tw_view_name(document, element);
    bool omitted =
        tw_equal(name, TW_LITERAL("annotation")) || tw_equal(name, TW_LITERAL("metadata"));
    return omitted ? TW_ROLE_OMITTED : TW_ROLE_INLINE;
}

TW_INLINE tw_role role_of(const tw_document *document, tw_node element)
{
    if (TW_UNLIKELY(tw_view_namespace(document, element) != TW_NS_HTML))
        return foreign_role(document, element);
    tw_tag tag = tw_view_tag(document, element);
    if (TW_UNLIKELY(tag == TW_TAG_NOSCRIPT) && tw_document_scripting(document))
        return TW_ROLE_OMITTED;
    return html_roles[tag];
}

/* The root of a walk may also be a document or a fragment. */
TW_INLINE tw_role role_of_parent(const tw_document *document, tw_node node)
{
    return tw_view_type(document, node) == TW_NODE_ELEMENT ? role_of(document, node)
                                                           : TW_ROLE_INLINE;
}

/* An inline element styled as a block breaks the line, or 1 above 2 would become 12. */
TW_INLINE bool is_styled_block(tw_role role, tw_display display)
{
    return display == TW_DISPLAY_BLOCK && (role == TW_ROLE_INLINE || role == TW_ROLE_LINK);
}

/* Whether a line ends at both edges of the element. */
TW_INLINE bool is_block_role(tw_role role)
{
    return 1U << role & (1U << TW_ROLE_BLOCK | 1U << TW_ROLE_PREFORMATTED | 1U << TW_ROLE_TABLE |
                         1U << TW_ROLE_CAPTION | 1U << TW_ROLE_ROW);
}

static void suspend_pre(tw_text_reader *reader, tw_node table)
{
    tw_buffer *out = reader->flow.out;
    tw_suspended_pre suspended = {table, reader->pre_depth};
    if (TW_ARRAY_PUSH(out->allocator, &reader->suspended, suspended))
        reader->pre_depth = 0;
    else
        out->status = TW_NO_MEMORY;
}

static void resume_pre(tw_text_reader *reader, tw_node table)
{
    size_t count = reader->suspended.count;
    if (count > 0 && reader->suspended.items[count - 1].table == table)
        reader->pre_depth = reader->suspended.items[--reader->suspended.count].depth;
}

TW_INLINE void enter_with_role(tw_text_reader *reader, tw_node node, tw_role role)
{
    tw_flow *flow = &reader->flow;
    if (role == TW_ROLE_CELL)
        tw_flow_open_cell(flow);
    else if (role == TW_ROLE_BREAK)
        tw_flow_break(flow);
    if (!is_block_role(role))
        return;
    tw_flow_block_edge(flow);
    if (role == TW_ROLE_PREFORMATTED)
        reader->pre_depth++;
    else if (role == TW_ROLE_TABLE && reader->pre_depth > 0)
        suspend_pre(reader, node);
    else if (role == TW_ROLE_CAPTION)
        tw_flow_open_box(flow);
    else if (role == TW_ROLE_ROW)
        flow->follows_cell = false;
}

TW_INLINE void leave_with_role(tw_text_reader *reader, tw_node node, tw_role role)
{
    tw_flow *flow = &reader->flow;
    if (role == TW_ROLE_CELL)
        tw_flow_close_cell(flow);
    if (!is_block_role(role))
        return;
    if (role == TW_ROLE_PREFORMATTED)
        reader->pre_depth--;
    else if (role == TW_ROLE_TABLE)
        resume_pre(reader, node);
    else if (role == TW_ROLE_CAPTION)
        tw_flow_close_box(flow);
    tw_flow_block_edge(flow);
}

TW_INLINE void read_text_node(tw_text_reader *reader, tw_node text)
{
    tw_string data = tw_view_data(reader->document, text);
    if (reader->pre_depth > 0)
        tw_flow_preformatted(&reader->flow, data);
    else
        tw_flow_words(&reader->flow, data, tw_view_data_readable(reader->document, text));
}

TW_INLINE bool pause_at(tw_text_reader *reader, tw_node node, tw_role role, bool leaving)
{
    reader->node = node;
    reader->role = role;
    reader->leaving = leaving;
    reader->skip_children = false;
    return true;
}

void tw_text_reader_start(tw_text_reader *reader, tw_node root, bool in_pre)
{
    tw_role role = role_of_parent(reader->document, root);
    reader->flow = (tw_flow){.out = reader->flow.out, .first_text = TW_NO_TEXT};
    reader->root = root;
    reader->pre_depth = in_pre;
    reader->styled_blocks = 0;
    reader->suspended.count = 0;
    enter_with_role(reader, root, role);
    pause_at(reader, root, role, false);
}

bool tw_text_reader_finish_plain_cell(tw_text_reader *reader)
{
    const tw_document *document = reader->document;
    tw_node child = tw_view_first_child(document, reader->node);
    if (tw_view_type(document, child) != TW_NODE_TEXT || tw_view_next(document, child))
        return false;
    read_text_node(reader, child);
    tw_flow_close_cell(&reader->flow);
    reader->leaving = true;
    return true;
}

bool tw_text_reader_next(tw_text_reader *reader)
{
    const tw_document *document = reader->document;
    if (reader->leaving && reader->node == reader->root)
        return false;

    /* `node` is the next child of `parent` to read, if there is one. */
    tw_node parent = reader->leaving ? tw_view_parent(document, reader->node) : reader->node;
    tw_node node = reader->leaving         ? tw_view_next(document, reader->node)
                   : reader->skip_children ? TW_NO_NODE
                                           : tw_view_first_child(document, reader->node);
    for (;;) {
        if (node == TW_NO_NODE) {
            tw_role role = role_of_parent(document, parent);
            node = tw_view_next(document, parent);
            leave_with_role(reader, parent, role);
            if (TW_UNLIKELY(reader->styled_blocks > 0) &&
                is_styled_block(role, tw_display_of(document, parent))) {
                tw_flow_block_edge(&reader->flow);
                reader->styled_blocks--;
            }
            if (role > TW_ROLE_LINK || parent == reader->root || reader->pauses_everywhere)
                return pause_at(reader, parent, role, true);
            parent = tw_view_parent(document, parent);
            continue;
        }

        tw_node_kind type = tw_view_type(document, node);
        if (type != TW_NODE_ELEMENT || tw_text_reader_drops(reader, node)) {
            if (type == TW_NODE_TEXT)
                read_text_node(reader, node);
            node = tw_view_next(document, node);
            continue;
        }

        tw_role role = role_of(document, node);
        tw_display display = tw_display_of(document, node);
        if (role == TW_ROLE_OMITTED || (display == TW_DISPLAY_NONE && !reader->keep_hidden))
            return pause_at(reader, node, TW_ROLE_OMITTED, true);
        if (TW_UNLIKELY(is_styled_block(role, display))) {
            tw_flow_block_edge(&reader->flow);
            reader->styled_blocks++;
        }
        enter_with_role(reader, node, role);
        if (role >= TW_ROLE_LINK || reader->pauses_everywhere)
            return pause_at(reader, node, role, false);
        parent = node;
        node = tw_view_first_child(document, node);
    }
}

void tw_text_reader_free(tw_text_reader *reader)
{
    tw_release(reader->flow.out->allocator, reader->suspended.items);
}

/* Browsers flatten trees deeper than this, and the bound keeps a call for each node of a deep tree
 * from being quadratic. */
enum { MAX_ANCESTORS_SEARCHED = 512 };

/* Code keeps its whitespace too, since that can lie inside its strings. */
bool tw_is_in_pre(const tw_document *document, tw_node node)
{
    for (int i = 0; node && i < MAX_ANCESTORS_SEARCHED; i++) {
        tw_tag tag = tw_view_tag(document, node);
        if (tag != TW_TAG_UNKNOWN && tw_view_namespace(document, node) == TW_NS_HTML) {
            if (tag == TW_TAG_TABLE)
                return false;
            if (html_roles[tag] == TW_ROLE_PREFORMATTED || tag == TW_TAG_SCRIPT ||
                tag == TW_TAG_STYLE)
                return true;
        }
        node = tw_view_parent(document, node);
    }
    return false;
}

tw_status tw_node_text(const tw_document *document, tw_node node, const tw_text_options *options,
                       tw_buffer *out)
{
    tw_text_reader reader = {.document = document,
                             .keep_hidden = options && options->keep_hidden,
                             .flow = {.out = out},
                             .pre_depth = tw_is_in_pre(document, node)};
    if (tw_view_type(document, node) == TW_NODE_TEXT) {
        read_text_node(&reader, node);
        return out->status;
    }
    tw_node contents = tw_view_contents(document, node);
    tw_text_reader_start(&reader, contents ? contents : node, reader.pre_depth > 0);
    while (tw_text_reader_next(&reader))
        continue;
    tw_text_reader_free(&reader);
    return out->status;
}

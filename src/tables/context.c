#include "tables/context.h"

#include "base/hash.h"
#include "base/search.h"
#include "tagwise/text.h"

/* The bounds keep many tables in a deep or wide tree from taking quadratic time. */
enum { CONTEXT_ANCESTORS = 64, CONTEXT_SIBLINGS = 8, LONGEST_HEADING_SOURCE = 4096 };

/* ---- Headings ---- */

static bool is_near_ancestor(const tw_document *document, tw_node ancestor, tw_node node)
{
    for (int i = 0; node && node != ancestor && i < CONTEXT_ANCESTORS; i++)
        node = tw_view_parent(document, node);
    return node == ancestor;
}

/* Whether the headings in an element concern nothing outside it. */
static bool confines_headings(const tw_document *document, tw_node element)
{
    tw_tag tag = tw_view_tag(document, element);
    return tag == TW_TAG_SECTION || tag == TW_TAG_ARTICLE || tag == TW_TAG_ASIDE ||
           tag == TW_TAG_NAV || tag == TW_TAG_FOOTER || tw_node_is_hidden(document, element);
}

static tw_node heading_just_before(const tw_document *document, tw_node node)
{
    for (int i = 0; i < CONTEXT_SIBLINGS && (node = tw_view_previous(document, node)); i++)
        if (tw_view_type(document, node) == TW_NODE_ELEMENT)
            return tw_is_heading_tag(tw_view_tag(document, node)) ? node : TW_NO_NODE;
    return TW_NO_NODE;
}

tw_node tw_heading_above(const tw_document *document, tw_node table, tw_node latest)
{
    tw_node heading = latest ? latest : heading_just_before(document, table);
    if (!heading || is_near_ancestor(document, heading, table) ||
        tw_view_end(document, heading) > tw_view_start(document, heading) + LONGEST_HEADING_SOURCE)
        return TW_NO_NODE; /* its end tag is missing */
    tw_node node = heading;
    for (int i = 0; node && node != tw_view_parent(document, table) && i < CONTEXT_ANCESTORS; i++) {
        if (confines_headings(document, node))
            return is_near_ancestor(document, node, table) ? heading : TW_NO_NODE;
        node = tw_view_parent(document, node);
    }
    return heading;
}

size_t tw_heading_length(tw_string text)
{
    size_t len = text.len;
    if (tw_byte_at(text, len - 1) == ']') {
        while (len > 0 && text.data[--len] != '[')
            continue;
    } else if (len >= 2 && (tw_has_at(text, len - 2, TW_LITERAL("¶")) ||
                            tw_has_at(text, len - 2, TW_LITERAL(" #")))) {
        len -= 2;
    }
    while (tw_is_space(tw_byte_at(text, len - 1)))
        len--;
    return len > 0 ? len : text.len;
}

/* ---- Language ---- */

char tw_mark_of_element(const tw_document *document, tw_node element)
{
    for (int i = 0; tw_view_type(document, element) == TW_NODE_ELEMENT; i++) {
        for (uint32_t k = tw_view_attribute_count(document, element); k-- > 0;) {
            tw_string name = tw_view_attribute_name(document, element, k);
            if (tw_equal(name, TW_LITERAL("lang")) || tw_equal(name, TW_LITERAL("xml:lang")))
                return tw_mark_of_language(tw_view_attribute_value(document, element, k));
        }
        element = i < CONTEXT_ANCESTORS ? tw_view_parent(document, element) : TW_NO_NODE;
    }
    return 0;
}

/* ---- Looks ---- */

static bool makes_bold(const tw_document *document, tw_node element)
{
    tw_tag tag = tw_view_tag(document, element);
    tw_string style = tw_view_get(document, element, TW_LITERAL("style"));
    size_t at = tw_find_word(style, 0, "font-weight:");
    at = at < style.len ? tw_skip_spaces(style, at + strlen("font-weight:")) : at;
    return tag == TW_TAG_B || tag == TW_TAG_STRONG || tw_is_one_of(tw_byte_at(style, at), "b6789");
}

/* The first of the siblings from `node` on, in one direction, that is an element and not dropped.
 */
static tw_node nearest_element(const tw_text_reader *reader, tw_node node, bool backwards)
{
    const tw_document *document = reader->document;
    while (node) {
        if (tw_view_type(document, node) == TW_NODE_ELEMENT && !tw_text_reader_drops(reader, node))
            return node;
        node = backwards ? tw_view_previous(document, node) : tw_view_next(document, node);
    }
    return TW_NO_NODE;
}

bool tw_follows_thead(const tw_text_reader *reader, tw_node row)
{
    const tw_document *document = reader->document;
    tw_node before = tw_view_previous(document, tw_view_parent(document, row));
    return tw_view_tag(document, nearest_element(reader, before, true)) == TW_TAG_THEAD;
}

/* The last cell stands for the row, since a first cell is often a label with a look of its own. */
uint32_t tw_row_look(const tw_text_reader *reader, tw_node row)
{
    const tw_document *document = reader->document;
    enum { DEEPEST = 5 };
    uint64_t look = 0;
    bool is_bold = false;
    tw_node node = row;
    for (int depth = 0; node && depth < DEEPEST && tw_view_tag(document, node) != TW_TAG_TABLE;
         depth++) {
        if (depth < 2 && tw_view_attribute_count(document, node) > 0) {
            look = tw_hash(look, tw_view_get(document, node, TW_LITERAL("class")));
            look = tw_hash(look, tw_view_get(document, node, TW_LITERAL("bgcolor")));
        }
        is_bold |= makes_bold(document, node);
        node = depth == 0 ? nearest_element(reader, tw_view_last_child(document, node), true)
                          : nearest_element(reader, tw_view_first_child(document, node), false);
    }
    return (uint32_t)look * 2 + is_bold;
}

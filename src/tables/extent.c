/* How much of a page has to be parsed for its tables. */
#include "base/search.h"
#include "base/vector.h"
#include "tables/aria.h"

/* One scan from the end looks for "<table", "</table", "<style" and "role". They all end in "le",
 * so each is found by the place of that `l`, which has at most this many bytes before it. */
enum { BYTES_BEFORE_L = 4, EXTENT_STRIDE = 4 * TW_VECTOR_BYTES };

/* What the scan has passed. */
typedef struct page_tail {
    size_t table_end; /* of the last end tag, or 0 */
    size_t style_end; /* of what is still to be searched for a style sheet's rules */
    bool has_style;   /* after that tag, with rules that may hide or show part of a cell */
    bool has_table, has_aria_table;
} page_tail;

/* Not 0 at each byte that may be such an `l`. */
TW_INLINE tw_vector likely_marks(const char *at)
{
    tw_vector is_tag = (tw_vector)((tw_vector_at(at - 4) | ('<' ^ '/')) == ('<' | '/'));
    tw_vector is_role = (tw_vector)((tw_vector_at(at - 2) | 0x20) == 'r');
    return (is_tag | is_role) & (tw_vector)((tw_vector_at(at) | 0x20) == 'l') &
           (tw_vector)((tw_vector_at(at + 1) | 0x20) == 'e');
}

static void note_late_style(tw_string html, size_t at, page_tail *tail)
{
    tw_string css = tw_between(html, at, tail->style_end);
    tail->style_end = at;
    tail->has_style = tail->has_style || tw_find_word(css, 0, "display") < css.len ||
                      tw_find_word(css, 0, "visibility") < css.len;
}

static void note_mark(tw_string html, size_t at, page_tail *tail)
{
    if (tw_stands_at(html, at - 4, "<table"))
        tail->has_table = true;
    else if (tail->table_end == 0 && tw_stands_at(html, at - 5, "</table>"))
        tail->table_end = at + strlen("le>");
    else if (tail->table_end == 0 && tw_stands_at(html, at - 5, "</style>"))
        tail->style_end = at;
    else if (tail->table_end == 0 && tw_stands_at(html, at - 4, "<style"))
        note_late_style(html, at, tail);
    else if (tw_stands_at(html, at - 2, "role"))
        tail->has_aria_table = tw_is_table_role_at(html, at - 2);
}

/* Where the last stride before `end` that may hold a mark ends. Too short a rest is not looked at.
 */
static size_t skip_unlikely_strides(const char *html, size_t end)
{
    for (; end >= BYTES_BEFORE_L + EXTENT_STRIDE; end -= EXTENT_STRIDE) {
        tw_vector likely = {0};
        for (size_t at = 0; at < EXTENT_STRIDE; at += TW_VECTOR_BYTES)
            likely |= likely_marks(html + end - EXTENT_STRIDE + at);
        if (tw_vector_first(likely) < TW_VECTOR_BYTES)
            break;
    }
    return end;
}

size_t tw_tables_extent(const char *html, size_t len)
{
    page_tail tail = {.style_end = len};
    for (size_t end = len > 0 ? len - 1 : 0; end > BYTES_BEFORE_L;) {
        end = skip_unlikely_strides(html, end);
        while (end >= BYTES_BEFORE_L + TW_VECTOR_BYTES &&
               tw_vector_first(likely_marks(html + end - TW_VECTOR_BYTES)) == TW_VECTOR_BYTES)
            end -= TW_VECTOR_BYTES;
        for (size_t i = 0; i < TW_VECTOR_BYTES && end > BYTES_BEFORE_L; i++) {
            if ((html[--end] | 0x20) != 'l')
                continue;
            note_mark((tw_string){html, len}, end, &tail);
            if (tail.has_table || tail.has_aria_table)
                return tail.has_aria_table || tail.has_style || !tail.table_end ? len
                                                                                : tail.table_end;
        }
    }
    return 0;
}

bool tw_tables_are_complete(const tw_document *document)
{
    bool ends_with_table = false;
    size_t len = tw_document_source(document).len;
    for (size_t i = 0; i < tw_view_node_count(document); i++) {
        tw_node node = (tw_node)i;
        if (tw_view_end(document, node) != len)
            continue;
        /* An open select can yet copy a table into a `selectedcontent`, or replace one there.
         * An open ARIA table can have more rows. */
        if (tw_view_is_html(document, node, TW_TAG_SELECT) || tw_is_aria_table(document, node))
            return false;
        if (tw_view_is_html(document, node, TW_TAG_TABLE)) {
            if (!(tw_view_origin(document, node) & TW_END_TAG_WRITTEN))
                return false;
            ends_with_table = true;
        }
    }
    return ends_with_table;
}

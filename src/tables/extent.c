/* How much of a page has to be parsed for its tables. */
#include "base/search.h"
#include "tables/aria.h"

/* Fixed, so that compilers vectorize the loop over it. */
enum { STRIDE = 128 };

/* A quick test of whether `mark`, a table's start or end tag, may start in the STRIDE bytes at
 * `part`. It looks for the `<` and the `b` alone, and reads as far past the stride as they lie
 * apart. */
static bool may_start_in(const char *part, tw_string mark)
{
    const char *at_b = part + (mark.data[1] == '/' ? 4 : 3);
    uint8_t likely = 0;
    for (size_t k = 0; k < STRIDE; k++)
        likely |= (part[k] == '<') & ((char)(at_b[k] | 0x20) == 'b');
    return likely;
}

/* Where the last `mark` ends, or 0 if there is none. */
static size_t end_of_last(tw_string html, tw_string mark)
{
    size_t starts = html.len < mark.len ? 0 : html.len - mark.len + 1; /* those left to try */
    size_t found = 0;
    while (starts > 0 && found == 0) {
        size_t first = starts - tw_min(starts, STRIDE);
        if (starts < STRIDE || may_start_in(html.data + first, mark)) {
            tw_string part = {html.data, starts + mark.len - 1};
            for (size_t at = first; (at = tw_find_text(part, at, mark.data)) < part.len; at++)
                found = at + mark.len;
        }
        starts = first;
    }
    return found;
}

size_t tw_tables_extent(const char *html, size_t len)
{
    size_t last_start = end_of_last((tw_string){html, len}, TW_LITERAL("<table"));
    if (tw_may_have_aria_table((tw_string){html + last_start, len - last_start}))
        return len;
    if (last_start == 0)
        return 0;
    size_t end =
        end_of_last((tw_string){html + last_start, len - last_start}, TW_LITERAL("</table>"));
    return end > 0 ? last_start + end : len;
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

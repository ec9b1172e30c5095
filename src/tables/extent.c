/* How much of a page has to be parsed for its tables. */
#include "base/search.h"
#include "scan/scan.h"
#include "tables/aria.h"

/* What a scan from the end of the page has passed. */
typedef struct page_tail {
    size_t table_end; /* of the last end tag, or 0 */
    size_t style_end; /* of what is still to be searched for a style sheet's rules */
    bool has_style;   /* after that tag, with rules that may hide or show part of a cell */
    bool has_table, has_aria_table;
} page_tail;

static void note_late_style(tw_string html, size_t at, page_tail *tail)
{
    tw_string css = tw_between(html, at, tail->style_end);
    tail->style_end = at;
    tail->has_style = tail->has_style || tw_find_word(css, 0, "display") < css.len ||
                      tw_find_word(css, 0, "visibility") < css.len;
}

/* `at` is where the "le" of a word stands. */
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

size_t tw_tables_extent(const char *html, size_t len)
{
    enum { WORTH_DISPATCH = 8192 };
    const tw_scanner *scanner =
        len < WORTH_DISPATCH ? &TW_BASELINE_SCANNER : tw_scanner_for(TW_KERNEL_AUTO);
    page_tail tail = {.style_end = len};
    for (size_t end = len, at; end > 0 && (at = scanner->find_last_table_word(html, end)) < end;
         end = at) {
        note_mark((tw_string){html, len}, at, &tail);
        if (tail.has_table || tail.has_aria_table)
            return tail.has_aria_table || tail.has_style || !tail.table_end ? len : tail.table_end;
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

/* From a page to the tables that a user asked for, by the quickest way that gives them. The command
 * and the Python module share it. */
#ifndef TW_TABLES_FINDER_H
#define TW_TABLES_FINDER_H

#include "tagwise/select.h"
#include "tagwise/tables.h"

/* docs/tables.md explains these under "Choosing tables". */
typedef struct tw_table_request {
    tw_tables_options extraction;
    const tw_selector *select; /* may be NULL */
    const tw_selector *drop;   /* may be NULL */
    tw_string match;
    bool counts_lines;
} tw_table_request;

typedef struct tw_found_table {
    const tw_table *table;
    size_t index;  /* among all the tables, from 1 */
    uint64_t line; /* 0 without `counts_lines` */
} tw_found_table;

typedef struct tw_found_tables {
    const tw_allocator *allocator;
    tw_tables *all; /* may be NULL if there are none */
    tw_found_table *items;
    size_t count;
    tw_buffer base_href; /* with the option `links`, that of the page's `base`; or empty */
    /* The cause of TW_LIMIT. */
    tw_limit limit;
    char message[160];
} tw_found_tables;

/* `parser` is set to read documents, and was made with `options`. Input that begins with a part of
 * a table is one table. Returns TW_OK, TW_NO_MEMORY or TW_LIMIT. Free `found` either way. */
tw_status tw_find_tables(tw_parser *parser, const tw_parser_options *options, tw_string html,
                         const tw_table_request *request, tw_found_tables *found);

/* The same for the tables at or below `root`. The document does not change, even with `drop`. */
tw_status tw_find_tables_below(const tw_document *document, tw_node root,
                               const tw_table_request *request, tw_found_tables *found);

void tw_found_tables_free(tw_found_tables *found);

/* ---- formats.c ---- */

/* Whether the first tag is that of a row, a cell or another part of a table. */
bool tw_begins_with_table_part(tw_string text);

/* An ".xls" download may be HTML, or a format whose tables would come out empty or damaged. This
 * gives static words for such a format, or NULL. `text` was decoded from `original`. */
const char *tw_other_table_format(tw_string original, tw_string text);

#endif

/* What the tests of tables and their fuzzer share. */
#ifndef TESTS_TABLES_GRIDS_H
#define TESTS_TABLES_GRIDS_H

#include "support/support.h"
#include "tagwise/tables.h"

/* Rows end in ';'. With `details`, everything else that is known is added. */
tw_status describe_table(const tw_table *table, bool details, tw_buffer *out);
tw_buffer describe(const tw_tables *tables, bool details);

tw_tables *parse_by_rows(tw_string html, const tw_tables_options *options);

/* Also checks that a finished tree gives the same. */
tw_tables *extract(tw_string html, const tw_tables_options *options);

/* Each visible cell of a tree, read alone, must be among the cells of its table. */
void check_cells_read_alike(tw_string html);

/* Returns whether a part of the page was enough; if so, it must give the same tables. */
bool check_extent(tw_string html);

#endif

/* Tables as aligned text for a terminal, and the lines of --list. */
#ifndef TW_CLI_TABLES_VIEW_H
#define TW_CLI_TABLES_VIEW_H

#include "command.h"
#include "tagwise/format.h"

/* An aligned grid, under its caption and titles. Long cells are wrapped, never cut. If `path`, that
 * of its input, is not NULL, the heading also says which table it is. `output` must have a `flush`.
 * Returns the same statuses as the writers in format.h. */
tw_status cli_view_table(const cli_run *run, const tw_table *table, const char *path,
                         const tw_table_output *output);

/* The heading of --list, and its line for one table. */
void cli_list_heading(const cli_run *run, tw_string file, tw_buffer *out);
tw_status cli_list_table(const cli_run *run, const tw_table *table, tw_buffer *out);

#endif

/* A table as CSV, JSON, JSON Lines or Markdown. For Excel, see workbook.h.
 *
 * Each returns TW_OK, TW_NO_MEMORY, TW_STOPPED, or TW_LIMIT, having written nothing, if the table
 * is too large. */
#ifndef TAGWISE_IO_TABLE_WRITERS_H
#define TAGWISE_IO_TABLE_WRITERS_H

#include "../tables.h"
#include "csv.h"

/* Set `out`; the rest may be zero. */
typedef struct tw_table_output {
    tw_buffer *out;
    /* Called between cells once `out` has grown large, to take its bytes and empty it. Returning
     * false stops the writer. */
    bool (*flush)(void *context);
    void *context;

    bool blank_spans; /* write a spanning cell in its first slot alone, instead of in each */
    bool links;       /* write the links that were extracted */
    tw_csv_options csv;
} tw_table_output;

/* The whole grid. A column with links is followed by a column of their addresses. */
TW_API tw_status tw_table_write_csv(const tw_table *table, const tw_table_output *output);

/* A line for each body row: an object with the keys of tw_table_keys_make(). Links as for CSV. */
TW_API tw_status tw_table_write_json_lines(const tw_table *table, const tw_table_output *output);

/* A GitHub-style table, under its caption and titles. Markup in its text is escaped. */
TW_API tw_status tw_table_write_markdown(const tw_table *table, const tw_table_output *output);

/* Where a table came from. */
typedef struct tw_table_origin {
    tw_string file;
    size_t index;
    uint64_t line;
} tw_table_origin;

/* An object with `file`, `index`, `line`, `caption`, `header_rows`, `title_rows` and `rows`, the
 * whole grid. With links, `links` is a second grid. No line break follows it. */
TW_API tw_status tw_table_write_json(const tw_table *table, const tw_table_origin *origin,
                                     const tw_table_output *output);

/* The same on one line with, in place of the grid, `row_count`, `column_count` and `first_row`:
 * the cells of the first row below the titles. This also describes a table that is too large. */
TW_API tw_status tw_table_write_json_summary(const tw_table *table, const tw_table_origin *origin,
                                             const tw_table_output *output);

#endif

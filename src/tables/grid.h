/* Places cells in the grid, one row at a time: the standard's "forming a table". */
#ifndef TW_TABLES_GRID_H
#define TW_TABLES_GRID_H

#include "tables/store.h"

typedef struct tw_placed_cell {
    uint32_t cell;
    uint32_t row, end_row;
    uint32_t column, end_column;
    bool overlaps;
} tw_placed_cell;

typedef TW_ARRAY(tw_placed_cell) tw_placed_cells;

struct tw_table_reader {
    const tw_table *table;
    tw_placed_cells row;     /* every cell that reaches into the current row, by first column */
    tw_placed_cells carried; /* those of them that start in earlier rows */
    bool spans_down;         /* a cell of `row` may go on into the next row */
    uint32_t look;           /* of the current row */
    size_t width;            /* of the current row */

    uint32_t rows_read;
    uint32_t next_group;
    uint32_t next_row;
    uint32_t group_end; /* the number of the row after the current group */

    size_t last_column; /* the slot last asked for, and the first cell that ends after it */
    size_t cursor;
    tw_cell cell;

    bool blank_spans;
    size_t field_count;
    uint32_t *fields; /* twice each field's column, plus 1 for a link; NULL without link columns */
    tw_table_keys keys; /* made with the link columns, or else on first use */
};

/* Makes room for a row that this many cells reach into. Returns false if memory runs out. */
bool tw_reserve_row_cells(tw_table_reader *reader, size_t cells);

/* Sets the table's size, and leaves `reader` with the room to read it. A table is allowed 16 slots
 * for each of its rows and cells. Any more come out of `*shared_slots`, the allowance of its
 * document. */
tw_status tw_measure_grid(tw_table *table, tw_table_reader *reader, uint64_t *shared_slots);

/* The cell that fills a slot of the current row, or NULL. Where cells overlap, the one that starts
 * further left has the slot. It is the later in the source, so a browser paints it on top. */
TW_INLINE const tw_placed_cell *tw_cell_in_slot(tw_table_reader *reader, size_t column)
{
    size_t at = column < reader->last_column ? 0 : reader->cursor;
    while (at < reader->row.count && reader->row.items[at].end_column <= column)
        at++;
    reader->cursor = at;
    reader->last_column = column;
    if (at == reader->row.count || reader->row.items[at].column > column)
        return NULL;
    const tw_placed_cell *placed = &reader->row.items[at];
    bool is_blank =
        reader->blank_spans && (placed->column != column || placed->row + 1 != reader->rows_read);
    return is_blank ? NULL : placed;
}

/* These use a reader that has measured the table. */

/* Stores it again as the option `compact` says, after which it must be measured again. */
tw_status tw_compact_table(tw_tables *store, tw_table *table, tw_table_reader *reader);

/* Sets its title and header rows. */
void tw_find_header(tw_table *table, tw_table_reader *reader, const tw_tables_options *options);

#endif

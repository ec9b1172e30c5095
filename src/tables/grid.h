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
    tw_placed_cells row; /* every cell that reaches into the current row, by first column */
    tw_placed_cells spare;
    bool spans_down; /* some of them may go on into the next row */
    size_t width;    /* of the current row */

    uint32_t rows_read;
    uint32_t next_group;
    uint32_t next_row;
    uint32_t group_end; /* the number of the row after the current group */

    size_t last_column; /* the slot last asked for, and the first cell that ends after it */
    size_t cursor;
    tw_cell cell;
};

/* Sets the table's size, and leaves `reader` with the room to read it. Slots that its own markup
 * does not pay for are taken from `*spare_slots`, which the tables of a document share. */
tw_status tw_measure_grid(tw_table *table, tw_table_reader *reader, uint64_t *spare_slots);

/* What the cells of a table amount to. Bytes are those of text and links. */
typedef struct tw_grid_load {
    uint64_t cells, bytes;
    uint64_t repeated_cells, repeated_bytes; /* what repeating each span in its slots adds */
} tw_grid_load;

/* It takes time linear in the cells, and not in the slots. */
tw_grid_load tw_weigh_grid(const tw_table *table);

/* Sets the table's title and header rows, using the reader that measured it. */
void tw_find_header(tw_table *table, tw_table_reader *reader);

#endif

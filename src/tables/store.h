/* How extracted tables are kept: eight bytes and the text for a plain cell, twelve for a row.
 * Spans are not expanded, and a nested table's text is shared with the cell that holds it. */
#ifndef TW_TABLES_STORE_H
#define TW_TABLES_STORE_H

#include "base/buffer.h"
#include "base/memory.h"
#include "tagwise/tables.h"

/* The end of a list of rows or groups. */
#define TW_LIST_END UINT32_MAX

enum { TW_MAX_CELL_BYTES = (1 << 30) - 1 };

typedef struct tw_text_range {
    uint32_t start;
    uint32_t len;
} tw_text_range;

typedef struct tw_stored_cell {
    uint32_t place; /* where its text starts or, if it has details, the index of those */
    uint32_t size;  /* the length of its text, plus the flags below */
} tw_stored_cell;

#define TW_CELL_IS_HEADER 0x40000000U
#define TW_CELL_HAS_DETAILS 0x80000000U

/* For a cell with a span or a link. */
typedef struct tw_cell_details {
    uint32_t start;
    uint16_t colspan;
    uint16_t rowspan;   /* 0 reaches the end of the group */
    tw_text_range link; /* in `links` */
} tw_cell_details;

typedef struct tw_stored_row {
    uint32_t first_cell;
    uint32_t cell_count;
    uint32_t next; /* in its group; the rows of nested tables lie between */
} tw_stored_row;

/* The visible rows of a thead, tbody or tfoot. */
typedef struct tw_row_group {
    uint32_t first_row;
    uint32_t last_row;
    uint32_t row_count;
    uint32_t cell_count;
    uint32_t next; /* in its table, in the order drawn */
} tw_row_group;

struct tw_table {
    tw_table_info info;
    const tw_tables *store;
    tw_text_range caption;
    uint32_t first_group;
    uint32_t cell_count;
    uint32_t head_rows;  /* those of the thead that comes first */
    uint32_t widest_row; /* the most cells that reach into one row */
    uint32_t serial;     /* breaks ties in sorting, between copies of one start tag */
};

struct tw_tables {
    const tw_allocator *allocator;
    tw_buffer text;
    tw_buffer links;
    TW_ARRAY(tw_stored_cell) cells;
    TW_ARRAY(tw_cell_details) details;
    TW_ARRAY(tw_stored_row) rows;
    TW_ARRAY(tw_row_group) groups;
    TW_ARRAY(tw_table) tables;
    size_t total; /* how many there were before the finder chose among them */
};

TW_INLINE tw_string tw_range_string(const tw_buffer *buffer, tw_text_range range)
{
    return (tw_string){range.len > 0 ? buffer->data + range.start : "", range.len};
}

TW_INLINE uint32_t tw_cell_len(tw_stored_cell cell)
{
    return cell.size & TW_MAX_CELL_BYTES;
}

TW_INLINE tw_cell_details tw_details_of(const tw_tables *store, tw_stored_cell cell)
{
    return cell.size & TW_CELL_HAS_DETAILS
               ? store->details.items[cell.place]
               : (tw_cell_details){.start = cell.place, .colspan = 1, .rowspan = 1};
}

TW_INLINE tw_text_range tw_cell_range(const tw_tables *store, tw_stored_cell cell)
{
    return (tw_text_range){tw_details_of(store, cell).start, tw_cell_len(cell)};
}

/* An empty store, or NULL if memory runs out. */
tw_tables *tw_tables_new(const tw_allocator *allocator);

/* Once every row is in: puts the tables in order and fills in their `info`. */
tw_status tw_tables_finish(tw_tables *store);

#endif

/* Which of the first rows are titles, and which name the columns. */
#include "tables/grid.h"

/* Counts of the cells that reach into one row. */
typedef struct row_shape {
    size_t cells;
    size_t filled;
    bool only_first_filled;
    bool only_headers;   /* it has a `th`, and no `td` with text */
    bool blank_after_th; /* it has an empty `td` to the right of a `th` with text */
    bool spans_down;     /* its first cell goes on into the next row */
    bool full_width;     /* one cell covers it */
    tw_string first_text;
} row_shape;

static row_shape read_shape(const tw_table_reader *reader)
{
    const tw_tables *store = reader->table->store;
    row_shape shape = {.cells = reader->row.count, .first_text = {"", 0}};
    size_t headers = 0;
    size_t filled_data = 0;
    for (size_t i = 0; i < shape.cells; i++) {
        tw_stored_cell cell = store->cells.items[reader->row.items[i].cell];
        bool is_header = cell.size & TW_CELL_IS_HEADER;
        headers += is_header;
        filled_data += !is_header && tw_cell_len(cell) > 0;
        shape.blank_after_th |= !is_header && shape.filled > 0;
        shape.filled += tw_cell_len(cell) > 0;
    }
    shape.only_headers = headers > 0 && filled_data == 0;
    if (shape.cells > 0) {
        const tw_placed_cell *first = &reader->row.items[0];
        tw_text_range text = tw_cell_range(store, store->cells.items[first->cell]);
        size_t columns = reader->table->info.columns;
        shape.first_text = tw_range_string(&store->text, text);
        shape.only_first_filled = shape.filled == 1 && text.len > 0;
        shape.spans_down = first->end_row > reader->rows_read;
        shape.full_width = columns > 1 && first->end_column - first->column == columns;
    }
    return shape;
}

typedef enum title_kind {
    NO_TITLE,
    TITLE,
    POSSIBLE_TITLE /* a title if a blank row or a row of `th` follows */
} title_kind;

/* Spreadsheets save a title as a first cell with blanks beside it. A header can look like that
 * too, when it is marked as one or has just one blank. */
static title_kind title_kind_of(const tw_table *table, const row_shape *shape, size_t row)
{
    bool is_marked = shape->only_headers || (row < table->head_rows && shape->cells > 0);
    if (shape->full_width)
        return TITLE;
    if (shape->filled == 0) /* it counts with the titles, unless it is a blank header */
        return is_marked && row + 1 >= table->head_rows ? NO_TITLE : TITLE;
    if (table->info.columns < 2 || !shape->only_first_filled || shape->spans_down)
        return NO_TITLE;
    if (shape->cells == 1)
        return TITLE;
    return is_marked ? NO_TITLE : table->info.columns > 2 ? TITLE : POSSIBLE_TITLE;
}

static size_t count_title_rows(tw_table *table, tw_table_reader *reader)
{
    tw_string title = table->info.title;
    size_t certain = 0; /* the rows that are sure to be titles */
    for (size_t row = 0; tw_table_reader_next_row(reader); row++) {
        row_shape shape = read_shape(reader);
        title_kind kind = title_kind_of(table, &shape, row);
        if (kind != NO_TITLE && title.len == 0)
            title = shape.first_text;
        if (kind == TITLE || shape.only_headers) {
            certain = row + (kind == TITLE);
            table->info.title = title;
        }
        if (kind == NO_TITLE)
            return certain;
    }
    table->info.title.len = 0;
    return 0; /* titles above nothing are ordinary rows */
}

/* Where the rows of `th` end that start at the current row, `first`. A full-width row starts a part
 * of the body, and a `th` with blanks after it heads a row of the body. */
static size_t end_of_header_cells(tw_table_reader *reader, size_t first)
{
    if (!read_shape(reader).only_headers)
        return first + 1;
    for (size_t row = first + 1; tw_table_reader_next_row(reader); row++) {
        row_shape shape = read_shape(reader);
        if (!shape.only_headers || shape.full_width || shape.blank_after_th)
            return row;
    }
    return first + 1; /* every row is of `th`, so the tag does not mark a header */
}

void tw_find_header(tw_table *table, tw_table_reader *reader)
{
    tw_table_info *info = &table->info;
    if (info->columns == 0)
        return;
    tw_table_reader_rewind(reader);
    info->title_rows = count_title_rows(table, reader);

    /* A thead that holds the whole table does not mark a header. */
    if (table->head_rows > info->title_rows && table->head_rows < info->rows) {
        info->header_rows = table->head_rows;
        return;
    }
    tw_table_reader_rewind(reader);
    for (size_t row = 0; row <= info->title_rows; row++)
        tw_table_reader_next_row(reader);
    info->header_rows = end_of_header_cells(reader, info->title_rows);
}

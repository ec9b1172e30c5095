#include "tables/grid.h"

#include "base/ascii.h"

void tw_table_reader_rewind(tw_table_reader *reader)
{
    reader->row.count = 0;
    reader->spans_down = false;
    reader->rows_read = 0;
    reader->next_group = reader->table->first_group;
    reader->next_row = TW_LIST_END;
    reader->cursor = 0;
    reader->last_column = 0;
}

static const tw_stored_row *take_row(tw_table_reader *reader)
{
    const tw_tables *store = reader->table->store;
    while (reader->next_row == TW_LIST_END) {
        if (reader->next_group == TW_LIST_END)
            return NULL;
        const tw_row_group *group = &store->groups.items[reader->next_group];
        reader->next_group = group->next;
        reader->next_row = group->first_row;
        reader->group_end = reader->rows_read + group->row_count;
    }
    const tw_stored_row *row = &store->rows.items[reader->next_row];
    reader->next_row = row->next;
    return row;
}

/* Moves to `carried` the cells that span down into row `number`. */
static void carry_down(tw_table_reader *reader, uint32_t number)
{
    reader->carried.count = 0;
    for (size_t i = 0; reader->spans_down && i < reader->row.count; i++)
        if (reader->row.items[i].end_row > number)
            reader->carried.items[reader->carried.count++] = reader->row.items[i];
}

/* How many rows a cell covers, if it starts in the row that is `rows_left` from its group's end. */
static uint32_t rows_covered(tw_cell_details details, uint32_t rows_left)
{
    return details.rowspan == 0 ? rows_left : (uint32_t)tw_min(details.rowspan, rows_left);
}

/* Merges the row's own cells with those carried down. Each takes the first free column. */
static void place_row(tw_table_reader *reader, const tw_stored_row *row)
{
    const tw_tables *store = reader->table->store;
    uint32_t number = reader->rows_read++;
    const tw_placed_cell *above = reader->carried.items;
    size_t above_count = reader->carried.count;
    tw_placed_cell *placed = reader->row.items;
    size_t count = 0;
    size_t next_above = 0;
    uint32_t column = 0;
    bool spans_down = above_count > 0;

    /* A row past the limit by itself stops early, before its columns can overflow. */
    for (uint32_t i = 0; i < row->cell_count && column <= TW_TABLE_MAX_SLOTS; i++) {
        for (; next_above < above_count && above[next_above].column <= column; next_above++) {
            column = (uint32_t)tw_max(column, above[next_above].end_column);
            placed[count++] = above[next_above];
        }
        uint32_t cell = row->first_cell + i;
        tw_cell_details details = tw_details_of(store, store->cells.items[cell]);
        uint32_t rowspan = rows_covered(details, reader->group_end - number);
        uint32_t end_column = column + details.colspan;
        bool overlaps = next_above < above_count && above[next_above].column < end_column;
        placed[count++] =
            (tw_placed_cell){cell, number, number + rowspan, column, end_column, overlaps};
        spans_down |= rowspan > 1;
        column = end_column;
    }
    for (; next_above < above_count; next_above++) {
        column = (uint32_t)tw_max(column, above[next_above].end_column);
        placed[count++] = above[next_above];
    }

    reader->row.count = count;
    reader->spans_down = spans_down;
    reader->width = column;
    reader->look = row->look;
    reader->cursor = 0;
    reader->last_column = 0;
}

bool tw_table_reader_next_row(tw_table_reader *reader)
{
    const tw_stored_row *row = take_row(reader);
    if (!row)
        return false;
    carry_down(reader, reader->rows_read);
    place_row(reader, row);
    return true;
}

bool tw_reserve_row_cells(tw_table_reader *reader, size_t cells)
{
    const tw_allocator *allocator = reader->table->store->allocator;
    return (reader->row.capacity >= cells ||
            TW_ARRAY_RESERVE(allocator, &reader->row, cells - reader->row.count)) &&
           (reader->carried.capacity >= cells ||
            TW_ARRAY_RESERVE(allocator, &reader->carried, cells - reader->carried.count));
}

tw_status tw_measure_grid(tw_table *table, tw_table_reader *reader, uint64_t *shared_slots)
{
    enum { SLOTS_PER_TAG = 16 };
    tw_table_info *info = &table->info;
    reader->table = table;
    uint64_t allowance = SLOTS_PER_TAG * ((uint64_t)info->rows + table->cell_count);
    uint64_t slots = 0;
    uint64_t placed = 0;
    tw_table_reader_rewind(reader);
    const tw_stored_row *row;
    while (!info->too_large && (row = take_row(reader))) {
        carry_down(reader, reader->rows_read);
        size_t cells = reader->carried.count + row->cell_count;
        if (!tw_reserve_row_cells(reader, cells))
            return TW_NO_MEMORY;
        place_row(reader, row);
        table->widest_row = (uint32_t)tw_max(table->widest_row, cells);
        info->columns = tw_max(info->columns, reader->width);
        placed += reader->row.count;
        slots = (uint64_t)info->columns * info->rows;
        info->too_large = slots > TW_TABLE_MAX_SLOTS || slots > allowance + *shared_slots;
    }
    /* A refused table still uses up the slots placed so far, which bounds the work for a page. */
    uint64_t used = info->too_large ? placed : slots;
    uint64_t excess = used > allowance ? used - allowance : 0;
    *shared_slots -= excess < *shared_slots ? excess : *shared_slots;
    return TW_OK;
}

tw_table_size tw_table_measure(const tw_table *table)
{
    const tw_tables *store = table->store;
    tw_table_size size = {0};
    tw_table_reader reader = {.table = table};
    tw_table_reader_rewind(&reader);
    for (const tw_stored_row *row; (row = take_row(&reader)); reader.rows_read++) {
        size.cells += row->cell_count;
        for (uint32_t i = 0; i < row->cell_count; i++) {
            tw_stored_cell cell = store->cells.items[row->first_cell + i];
            size.bytes += tw_cell_len(cell);
            if (!(cell.size & TW_CELL_HAS_DETAILS))
                continue;
            tw_cell_details details = tw_details_of(store, cell);
            uint64_t rows = rows_covered(details, reader.group_end - reader.rows_read);
            uint64_t repeats = rows * details.colspan - 1;
            size.bytes += details.link.len;
            size.repeated_cells += repeats;
            size.repeated_bytes += repeats * ((uint64_t)tw_cell_len(cell) + details.link.len);
        }
    }
    return size;
}

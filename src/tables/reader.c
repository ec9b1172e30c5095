/* What a table's reader gives for the current row: its cells, or its fields. */
#include <stdio.h>

#include "base/ascii.h"
#include "tables/grid.h"

/* Finds the columns that have a link outside the header's `th` cells, and gives each a field. */
static tw_status add_link_columns(tw_table_reader *reader)
{
    const tw_table_info *info = &reader->table->info;
    const tw_allocator *allocator = reader->table->store->allocator;
    bool *has_links = tw_allocate_zeroed(allocator, info->columns, sizeof(bool));
    if (!has_links)
        return TW_NO_MEMORY;
    while (reader->table->store->links.len > 0 && tw_table_reader_next_row(reader)) {
        for (size_t column = 0; column < info->columns; column++) {
            const tw_cell *cell = has_links[column] ? NULL : tw_table_reader_cell(reader, column);
            if (cell && cell->link.len > 0 && !(cell->is_header && cell->row < info->header_rows)) {
                has_links[column] = true;
                reader->field_count++;
            }
        }
    }
    tw_table_reader_rewind(reader);

    reader->fields = tw_allocate_zeroed(allocator, reader->field_count, sizeof *reader->fields);
    for (uint32_t column = 0, field = 0; reader->fields && column < info->columns; column++) {
        reader->fields[field++] = 2 * column;
        if (has_links[column])
            reader->fields[field++] = 2 * column + 1;
    }
    tw_status status =
        reader->fields ? tw_table_keys_make(reader->table, has_links, &reader->keys) : TW_NO_MEMORY;
    tw_release(allocator, has_links);
    return status;
}

tw_status tw_table_reader_open(const tw_table *table, const tw_table_reader_options *options,
                               tw_table_reader **reader)
{
    *reader = NULL;
    if (table->info.too_large)
        return TW_LIMIT;
    tw_table_reader *made = tw_allocate(table->store->allocator, sizeof *made);
    if (!made)
        return TW_NO_MEMORY;
    *made = (tw_table_reader){.table = table,
                              .blank_spans = options && options->blank_spans,
                              .field_count = table->info.columns};
    tw_table_reader_rewind(made);
    tw_status status = tw_reserve_row_cells(made, table->widest_row) ? TW_OK : TW_NO_MEMORY;
    if (status == TW_OK && options && options->link_columns)
        status = add_link_columns(made);
    if (status == TW_OK)
        *reader = made;
    else
        tw_table_reader_free(made);
    return status;
}

tw_status tw_table_reader_new(const tw_table *table, tw_table_reader **reader)
{
    return tw_table_reader_open(table, NULL, reader);
}

void tw_table_reader_free(tw_table_reader *reader)
{
    if (!reader)
        return;
    const tw_allocator *allocator = reader->table->store->allocator;
    tw_table_keys_free(&reader->keys);
    tw_release(allocator, reader->fields);
    tw_release(allocator, reader->row.items);
    tw_release(allocator, reader->carried.items);
    tw_release(allocator, reader);
}

tw_tables_error tw_table_limit_error(const tw_table *table)
{
    const tw_table_info *info = &table->info;
    tw_tables_error error = {TW_LIMIT_NONE};
    if (info->too_large)
        (void)snprintf(error.message, sizeof error.message,
                       "table %zu: its grid of %zu rows and at least %zu columns is over the "
                       "100 million slots that a page's tables share (the grid limit)",
                       info->index, info->rows, info->columns);
    else
        (void)snprintf(error.message, sizeof error.message,
                       "table %zu: its keys would take over 256 MiB (the key limit)", info->index);
    return error;
}

const tw_cell *tw_table_reader_cell(tw_table_reader *reader, size_t column)
{
    const tw_placed_cell *placed = tw_cell_in_slot(reader, column);
    if (!placed) {
        reader->cell =
            (tw_cell){TW_LITERAL(""),          TW_LITERAL(""), reader->rows_read - 1, column, 1, 1,
                      .number = TW_LITERAL("")};
        return &reader->cell;
    }
    const tw_tables *store = reader->table->store;
    tw_stored_cell stored = store->cells.items[placed->cell];
    tw_cell_details details = tw_details_of(store, stored);
    reader->cell = (tw_cell){
        .text = tw_range_string(&store->text, (tw_text_range){details.start, tw_cell_len(stored)}),
        .link = tw_range_string(&store->links, details.link),
        .row = placed->row,
        .column = placed->column,
        .rowspan = placed->end_row - placed->row,
        .colspan = placed->end_column - placed->column,
        .is_header = stored.size & TW_CELL_IS_HEADER,
        .overlaps = placed->overlaps,
        .format = details.format                    ? details.format
                  : reader->table->defaults_to_text ? TW_FORMAT_TEXT
                                                    : TW_FORMAT_NONE,
        .number = tw_range_string(&store->numbers, details.number)};
    return &reader->cell;
}

size_t tw_table_reader_field_count(const tw_table_reader *reader)
{
    return reader->field_count;
}

bool tw_table_reader_is_link(const tw_table_reader *reader, size_t index)
{
    return reader->fields && reader->fields[index] % 2;
}

tw_string tw_table_reader_field(tw_table_reader *reader, size_t index)
{
    const tw_tables *store = reader->table->store;
    const tw_placed_cell *placed =
        tw_cell_in_slot(reader, reader->fields ? reader->fields[index] / 2 : index);
    tw_stored_cell cell = placed ? store->cells.items[placed->cell] : (tw_stored_cell){0};
    if (!tw_table_reader_is_link(reader, index))
        return tw_range_string(&store->text, tw_cell_range(store, cell));

    size_t header_rows = reader->table->info.header_rows;
    tw_text_range link = tw_details_of(store, cell).link;
    if (link.len > 0 && !(cell.size & TW_CELL_IS_HEADER && reader->rows_read <= header_rows))
        return tw_range_string(&store->links, link);
    return reader->rows_read == header_rows ? reader->keys.names[index] : TW_LITERAL("");
}

tw_status tw_table_reader_keys(tw_table_reader *reader, const tw_string **keys)
{
    tw_status status =
        reader->keys.names ? TW_OK : tw_table_keys_make(reader->table, NULL, &reader->keys);
    *keys = reader->keys.names;
    return status;
}

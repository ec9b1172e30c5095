/* The life of a tw_tables, and its accessors. */
#include "tables/store.h"

#include <stdlib.h>

#include "base/ascii.h"
#include "tables/grid.h"

tw_tables *tw_tables_new(const tw_allocator *allocator)
{
    tw_tables *store = tw_allocate(allocator, sizeof *store);
    if (store)
        *store = (tw_tables){
            .allocator = allocator, .text.allocator = allocator, .links.allocator = allocator};
    return store;
}

void tw_tables_free(tw_tables *tables)
{
    if (!tables)
        return;
    const tw_allocator *allocator = tables->allocator;
    tw_buffer_free(&tables->text);
    tw_buffer_free(&tables->links);
    tw_release(allocator, tables->cells.items);
    tw_release(allocator, tables->details.items);
    tw_release(allocator, tables->rows.items);
    tw_release(allocator, tables->groups.items);
    tw_release(allocator, tables->tables.items);
    tw_release(allocator, tables);
}

static int compare_tables(const void *left, const void *right)
{
    const tw_table *a = left;
    const tw_table *b = right;
    if (a->info.offset != b->info.offset)
        return a->info.offset < b->info.offset ? -1 : 1;
    return (a->serial > b->serial) - (a->serial < b->serial);
}

tw_status tw_tables_finish(tw_tables *store)
{
    if (store->tables.count > 1)
        qsort(store->tables.items, store->tables.count, sizeof(tw_table), compare_tables);

    store->total = store->tables.count;
    tw_table_reader reader = {0};
    uint64_t shared_slots = TW_TABLE_MAX_SLOTS;
    tw_status status = TW_OK;
    for (size_t i = 0; i < store->tables.count && status == TW_OK; i++) {
        tw_table *table = &store->tables.items[i];
        table->store = store;
        table->info.index = i + 1;
        table->info.caption = tw_range_string(&store->text, table->caption);
        table->info.title = TW_LITERAL("");
        status = tw_measure_grid(table, &reader, &shared_slots);
        if (status == TW_OK && !table->info.too_large)
            tw_find_header(table, &reader);
    }
    tw_release(store->allocator, reader.row.items);
    tw_release(store->allocator, reader.carried.items);
    return status;
}

size_t tw_tables_count(const tw_tables *tables)
{
    return tables->tables.count;
}

size_t tw_tables_total(const tw_tables *tables)
{
    return tables->total;
}

const tw_table *tw_tables_get(const tw_tables *tables, size_t index)
{
    return index < tables->tables.count ? &tables->tables.items[index] : NULL;
}

const tw_table_info *tw_table_describe(const tw_table *table)
{
    return &table->info;
}

tw_status tw_tables_change_links(tw_tables *tables, tw_link_changer *change, void *context)
{
    size_t count = tables->details.count;
    tw_text_range *ranges = tw_allocate_zeroed(tables->allocator, count, sizeof *ranges);
    tw_buffer changed = {.allocator = tables->allocator};
    tw_status status = ranges ? TW_OK : TW_NO_MEMORY;
    for (size_t i = 0; i < count && status == TW_OK; i++) {
        tw_string link = tw_range_string(&tables->links, tables->details.items[i].link);
        size_t start = changed.len;
        if (link.len > 0)
            status = change(context, link, &changed);
        if (status == TW_OK)
            status = changed.len > UINT32_MAX ? TW_LIMIT : changed.status;
        ranges[i] = (tw_text_range){(uint32_t)start, (uint32_t)(changed.len - start)};
    }
    if (status == TW_OK) {
        for (size_t i = 0; i < count; i++)
            tables->details.items[i].link = ranges[i];
        tw_buffer replaced = tables->links;
        tables->links = changed;
        changed = replaced;
    }
    tw_buffer_free(&changed);
    tw_release(tables->allocator, ranges);
    return status;
}

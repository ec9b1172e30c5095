/* Finding tables by their text. */
#include "base/ascii.h"
#include "tables/store.h"

typedef struct matches {
    const tw_tables *store;
    size_t len;
    TW_ARRAY(uint32_t) starts; /* ascending */
} matches;

/* Nested tables share their text, so it is searched once for all. */
static bool find_all(matches *all, tw_string wanted)
{
    const tw_buffer *text = &all->store->text;
    for (size_t i = 0; i + wanted.len <= text->len; i++)
        if (tw_equal_ignoring_case((tw_string){text->data + i, wanted.len}, wanted) &&
            !TW_ARRAY_PUSH(all->store->allocator, &all->starts, (uint32_t)i))
            return false;
    return true;
}

static bool range_has_match(const matches *all, tw_text_range range)
{
    size_t low = 0;
    size_t high = all->starts.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (all->starts.items[middle] < range.start)
            low = middle + 1;
        else
            high = middle;
    }
    return low < all->starts.count && all->starts.items[low] - range.start + all->len <= range.len;
}

static bool table_has_match(const matches *all, const tw_table *table)
{
    const tw_tables *store = all->store;
    const tw_row_group *groups = store->groups.items;
    const tw_stored_row *rows = store->rows.items;
    for (uint32_t group = table->first_group; group != TW_LIST_END; group = groups[group].next) {
        for (uint32_t row = groups[group].first_row; row != TW_LIST_END; row = rows[row].next) {
            for (uint32_t i = 0; i < rows[row].cell_count; i++) {
                tw_stored_cell cell = store->cells.items[rows[row].first_cell + i];
                if (range_has_match(all, tw_cell_range(store, cell)))
                    return true;
            }
        }
    }
    return range_has_match(all, table->caption);
}

tw_status tw_tables_search(const tw_tables *tables, tw_string text, bool *found)
{
    matches all = {.store = tables, .len = text.len};
    bool searched = text.len == 0 || find_all(&all, text);
    for (size_t i = 0; searched && i < tables->tables.count; i++)
        found[i] = text.len == 0 || table_has_match(&all, &tables->tables.items[i]);
    tw_release(tables->allocator, all.starts.items);
    return searched ? TW_OK : TW_NO_MEMORY;
}

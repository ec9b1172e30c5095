/* Finding tables by their text. */
#include "base/microsyntax.h"
#include "tables/store.h"

typedef struct matches {
    const tw_tables *store;
    TW_ARRAY(tw_text_range) found; /* their starts ascend, and so do their ends */
} matches;

static size_t after_blanks(tw_string text, size_t at)
{
    while (at < text.len && tw_blank_length(text, at) > 0)
        at += tw_blank_length(text, at);
    return at;
}

/* Where a match that starts at `at` ends, or 0. Between words any run of blanks equals any other.
 * At either end one blank is enough, so that a long run is not scanned again from each byte. */
static size_t end_of_match(tw_string text, size_t at, tw_string wanted)
{
    for (size_t done = 0; done < wanted.len;) {
        if (tw_has_at(wanted, done, TW_SOFT_HYPHEN)) { /* cells have none */
            done += TW_SOFT_HYPHEN.len;
            continue;
        }
        if (at == text.len)
            return 0;
        size_t next = after_blanks(wanted, done);
        if (next == done) {
            if (tw_to_lower(text.data[at++]) != tw_to_lower(wanted.data[done++]))
                return 0;
            continue;
        }
        size_t blank = tw_blank_length(text, at);
        if (blank == 0)
            return 0;
        at = done == 0 || next == wanted.len ? at + blank : after_blanks(text, at);
        done = next;
    }
    return at;
}

/* Nested tables share their text, so it is searched once for all. */
static bool find_all(matches *all, tw_string wanted)
{
    tw_string text = tw_buffer_string(&all->store->text);
    for (size_t at = 0; at < text.len; at++) {
        size_t end = end_of_match(text, at, wanted);
        if (end > 0 && !TW_ARRAY_PUSH(all->store->allocator, &all->found,
                                      (tw_text_range){(uint32_t)at, (uint32_t)(end - at)}))
            return false;
    }
    return true;
}

static bool range_has_match(const matches *all, tw_text_range range)
{
    size_t low = 0;
    size_t high = all->found.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (all->found.items[middle].start < range.start)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == all->found.count)
        return false;
    tw_text_range first = all->found.items[low];
    return first.start - range.start + first.len <= range.len;
}

static bool table_has_match(const matches *all, const tw_table *table)
{
    const tw_tables *store = all->store;
    for (tw_row_walk walk = tw_walk_rows(table); tw_next_stored_row(&walk);) {
        for (uint32_t i = 0; i < walk.row->cell_count; i++) {
            tw_stored_cell cell = store->cells.items[walk.row->first_cell + i];
            if (range_has_match(all, tw_cell_range(store, cell)))
                return true;
        }
    }
    return range_has_match(all, table->caption) || range_has_match(all, table->heading);
}

tw_status tw_tables_search(const tw_tables *tables, tw_string text, bool *found)
{
    matches all = {.store = tables};
    bool searched = text.len == 0 || find_all(&all, text);
    for (size_t i = 0; searched && i < tables->tables.count; i++)
        found[i] = text.len == 0 || table_has_match(&all, &tables->tables.items[i]);
    tw_release(tables->allocator, all.found.items);
    return searched ? TW_OK : TW_NO_MEMORY;
}

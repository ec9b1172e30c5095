/* Makes the keys of a table: a different name for each column, from the header cells above it. */
#include "base/hash.h"
#include "base/hash_index.h"
#include "base/search.h"
#include "tables/store.h"

typedef struct key {
    size_t start;
    size_t len;
    size_t repeats; /* how often it has been wanted again */
} key;

typedef struct key_maker {
    const tw_allocator *allocator;
    tw_buffer *storage;
    key *keys;
    size_t count;
    tw_hash_index index; /* of 1 + the index in `keys` */
} key_maker;

/* The text of a header cell above a column, linked to that of the next cell below it. The first
 * labels of the array, one for each column, are the heads of those lists and have no text. */
typedef struct column_label {
    tw_string text;
    uint32_t next; /* 0 at the end */
    uint32_t last; /* in a head, the end of its list */
} column_label;

typedef TW_ARRAY(column_label) label_array;

static tw_status gather_labels(const tw_table *table, label_array *labels)
{
    /* Each key is a string of its own, so a long heading over many columns multiplies. */
    enum { MAX_KEY_BYTES = 256 << 20 };
    const tw_table_info *info = &table->info;
    const tw_allocator *allocator = table->store->allocator;
    if (!TW_ARRAY_RESERVE(allocator, labels, tw_max(2 * info->columns, 1)))
        return TW_NO_MEMORY;
    for (uint32_t column = 0; column < info->columns; column++)
        labels->items[labels->count++] = (column_label){TW_LITERAL(""), .last = column};

    uint64_t bytes = 0;
    tw_table_reader *reader;
    tw_status status = tw_table_reader_new(table, &reader);
    for (size_t row = 0; status == TW_OK && row < info->header_rows; row++) {
        tw_table_reader_next_row(reader);
        for (size_t i = 0; status == TW_OK && row >= info->title_rows && i < info->columns; i++) {
            const tw_cell *cell = tw_table_reader_cell(reader, i);
            uint32_t last = labels->items[i].last;
            bool is_subtitle =
                row > info->title_rows && info->columns > 1 && cell->colspan == info->columns;
            bytes += cell->text.len;
            if (bytes > MAX_KEY_BYTES)
                status = TW_LIMIT;
            /* A `pre` can leave a cell with nothing but whitespace. */
            if (is_subtitle || tw_skip_spaces(cell->text, 0) == cell->text.len ||
                tw_equal(labels->items[last].text, cell->text))
                continue;
            labels->items[last].next = labels->items[i].last = (uint32_t)labels->count;
            if (!TW_ARRAY_PUSH(allocator, labels, (column_label){cell->text}))
                status = TW_NO_MEMORY;
        }
    }
    tw_table_reader_free(reader);
    return status;
}

/* Joins a column's labels on one line. */
static void put_column_name(tw_buffer *out, const column_label *labels, size_t column)
{
    if (!labels[column].next) {
        tw_put_text(out, "column ");
        tw_put_number(out, column + 1);
    }
    for (uint32_t at = labels[column].next; at; at = labels[at].next) {
        tw_string text = labels[at].text;
        for (size_t i = 0; i < text.len; i++) {
            if (!tw_is_space(text.data[i]))
                tw_put_byte(out, text.data[i]);
            else if (i > 0 && !tw_is_space(text.data[i - 1]))
                tw_put_byte(out, ' ');
        }
        if (labels[at].next)
            tw_put_text(out, " / ");
    }
}

static key *find_key(key_maker *maker, tw_string name, uint32_t *hash)
{
    *hash = (uint32_t)tw_hash((uintptr_t)maker, name);
    uint32_t probes = 0;
    uint32_t found;
    while ((found = tw_hash_index_next(&maker->index, *hash, &probes))) {
        key *known = &maker->keys[found - 1];
        if (tw_equal((tw_string){maker->storage->data + known->start, known->len}, name))
            return known;
    }
    return NULL;
}

/* Adds the name that the storage holds from `start` on, with a number if it is already a key. */
static bool add_key(key_maker *maker, size_t start)
{
    tw_buffer *storage = maker->storage;
    size_t plain_end = storage->len;
    key *plain = NULL;
    while (storage->status == TW_OK) {
        tw_string name = {storage->data + start, storage->len - start};
        uint32_t hash;
        key *taken = find_key(maker, name, &hash);
        if (!taken) {
            maker->keys[maker->count++] = (key){start, name.len, 0};
            return tw_hash_index_add(&maker->index, maker->allocator, hash, (uint32_t)maker->count);
        }
        plain = plain ? plain : taken;
        storage->len = plain_end;
        tw_put_byte(storage, ' ');
        tw_put_number(storage, ++plain->repeats + 1);
    }
    return false;
}

tw_status tw_table_keys_make(const tw_table *table, const bool *link_columns, tw_table_keys *keys)
{
    const tw_allocator *allocator = table->store->allocator;
    *keys = (tw_table_keys){.storage.allocator = allocator};
    if (table->info.too_large)
        return TW_LIMIT;

    size_t columns = table->info.columns;
    size_t count = columns;
    for (size_t column = 0; link_columns && column < columns; column++)
        count += link_columns[column];

    label_array labels = {0};
    key_maker maker = {.allocator = allocator,
                       .storage = &keys->storage,
                       .keys = tw_allocate_zeroed(allocator, count, sizeof(key))};
    keys->names = tw_allocate_zeroed(allocator, count, sizeof *keys->names);
    tw_status status = maker.keys && keys->names ? gather_labels(table, &labels) : TW_NO_MEMORY;
    for (size_t column = 0; status == TW_OK && column < columns; column++) {
        size_t names = link_columns && link_columns[column] ? 2 : 1;
        for (size_t i = 0; status == TW_OK && i < names; i++) {
            size_t start = keys->storage.len;
            put_column_name(&keys->storage, labels.items, column);
            tw_put_text(&keys->storage, i > 0 ? " link" : "");
            status = add_key(&maker, start) ? TW_OK : TW_NO_MEMORY;
        }
    }
    for (size_t i = 0; status == TW_OK && i < count; i++)
        keys->names[keys->count++] =
            (tw_string){keys->storage.data + maker.keys[i].start, maker.keys[i].len};

    tw_release(allocator, labels.items);
    tw_release(allocator, maker.keys);
    tw_release(allocator, maker.index.slots);
    if (status != TW_OK)
        tw_table_keys_free(keys);
    return status;
}

void tw_table_keys_free(tw_table_keys *keys)
{
    tw_release(keys->storage.allocator, keys->names);
    tw_buffer_free(&keys->storage);
    keys->names = NULL;
    keys->count = 0;
}

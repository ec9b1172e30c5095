#include "select/counters.h"

#include "base/hash.h"

/* Most parents have children of a few types, and up to this many a search beats a hash. */
enum { FEW = 8 };

static tw_string counter_name(const tw_counters *counters, const tw_counter *entry)
{
    return (tw_string){entry->name_len > 0 ? counters->names.items + entry->name_offset : "",
                       entry->name_len};
}

static bool has_key(const tw_counters *counters, const tw_counter *entry, uint32_t group,
                    tw_string name)
{
    return entry->group == group && tw_equal(counter_name(counters, entry), name);
}

uint32_t *tw_counter_for(tw_counters *counters, const tw_allocator *allocator, uint32_t group,
                         tw_string name)
{
    tw_counter *entries = counters->entries.items;
    size_t count = counters->entries.count;
    for (size_t i = 0; i < tw_min(count, FEW); i++)
        if (has_key(counters, &entries[i], group, name))
            return &entries[i].value;

    uint32_t hash = 0;
    if (count >= FEW) {
        /* The seed is a static address, since the map itself may move. */
        uint64_t seed = (uintptr_t)tw_tag_entries ^ (uint64_t)group << 32;
        hash = (uint32_t)(tw_hash(seed, name) >> 32);
        for (uint32_t probes = 0, i; (i = tw_hash_index_next(&counters->index, hash, &probes));)
            if (has_key(counters, &entries[i], group, name))
                return &entries[i].value;
    }

    if (!TW_ARRAY_RESERVE(allocator, &counters->entries, 1) ||
        !TW_ARRAY_RESERVE(allocator, &counters->names, name.len) ||
        (count >= FEW && !tw_hash_index_add(&counters->index, allocator, hash, (uint32_t)count)))
        return NULL;
    tw_counter *entry = &counters->entries.items[counters->entries.count++];
    *entry = (tw_counter){counters->names.count, name.len, group, 0};
    if (name.len > 0)
        memcpy(counters->names.items + counters->names.count, name.data, name.len);
    counters->names.count += name.len;
    return &entry->value;
}

uint32_t *tw_counter_for_type(tw_counters *counters, const tw_allocator *allocator,
                              const tw_document *document, tw_node element)
{
    tw_tag tag = tw_view_tag(document, element);
    tw_string name = tag ? TW_LITERAL("") : tw_view_name(document, element);
    return tw_counter_for(counters, allocator,
                          (uint32_t)tw_view_namespace(document, element) << 8 | tag, name);
}

void tw_counters_clear(tw_counters *counters, const tw_allocator *allocator)
{
    if (counters->entries.count > FEW)
        tw_hash_index_clear(&counters->index, allocator);
    counters->entries.count = 0;
    counters->names.count = 0;
}

void tw_counters_free(tw_counters *counters, const tw_allocator *allocator)
{
    tw_release(allocator, counters->index.slots);
    tw_release(allocator, counters->entries.items);
    tw_release(allocator, counters->names.items);
    *counters = (tw_counters){0};
}

#include "select/tally.h"

#include "base/hash.h"

/* Most parents have children of a few types, and up to this many a search beats a hash. */
enum { FEW = 8 };

static tw_string tallied_name(const tw_tally *tally, const tw_tally_entry *entry)
{
    return (tw_string){entry->name_len > 0 ? tally->names.items + entry->name_offset : "",
                       entry->name_len};
}

static bool has_key(const tw_tally *tally, const tw_tally_entry *entry, uint32_t group,
                    tw_string name)
{
    return entry->group == group && tw_equal(tallied_name(tally, entry), name);
}

uint32_t *tw_tally_at(tw_tally *tally, const tw_allocator *allocator, uint32_t group,
                      tw_string name)
{
    tw_tally_entry *entries = tally->entries.items;
    size_t count = tally->entries.count;
    for (size_t i = 0; i < tw_min(count, FEW); i++)
        if (has_key(tally, &entries[i], group, name))
            return &entries[i].value;

    uint32_t hash = 0;
    if (count >= FEW) {
        /* The seed is a static address, since the tally itself may move. */
        uint64_t seed = (uintptr_t)tw_tag_entries ^ (uint64_t)group << 32;
        hash = (uint32_t)(tw_hash(seed, name) >> 32);
        for (uint32_t probes = 0, i; (i = tw_hash_index_next(&tally->index, hash, &probes));)
            if (has_key(tally, &entries[i], group, name))
                return &entries[i].value;
    }

    if (!TW_ARRAY_RESERVE(allocator, &tally->entries, 1) ||
        !TW_ARRAY_RESERVE(allocator, &tally->names, name.len) ||
        (count >= FEW && !tw_hash_index_add(&tally->index, allocator, hash, (uint32_t)count)))
        return NULL;
    tw_tally_entry *entry = &tally->entries.items[tally->entries.count++];
    *entry = (tw_tally_entry){tally->names.count, name.len, group, 0};
    if (name.len > 0)
        memcpy(tally->names.items + tally->names.count, name.data, name.len);
    tally->names.count += name.len;
    return &entry->value;
}

uint32_t *tw_tally_of_type(tw_tally *tally, const tw_allocator *allocator,
                           const tw_document *document, const tw_node_record *element)
{
    tw_string name = element->tag ? TW_LITERAL("") : tw_element_name(document, element);
    return tw_tally_at(tally, allocator, (uint32_t)element->ns << 8 | element->tag, name);
}

void tw_tally_clear(tw_tally *tally, const tw_allocator *allocator)
{
    if (tally->entries.count > FEW)
        tw_hash_index_clear(&tally->index, allocator);
    tally->entries.count = 0;
    tally->names.count = 0;
}

void tw_tally_free(tw_tally *tally, const tw_allocator *allocator)
{
    tw_release(allocator, tally->index.slots);
    tw_release(allocator, tally->entries.items);
    tw_release(allocator, tally->names.items);
    *tally = (tw_tally){0};
}

/* A multimap from hashes to non-zero numbers. The caller keeps the keys, and compares them. */
#ifndef TW_BASE_HASH_INDEX_H
#define TW_BASE_HASH_INDEX_H

#include "base/compiler.h"
#include "tagwise/base.h"

typedef struct tw_hash_slot {
    uint32_t hash;
    uint32_t value; /* 0 if the slot is empty */
} tw_hash_slot;

/* Start from {0}; free `slots` with tw_release(). */
typedef struct tw_hash_index {
    tw_hash_slot *slots;
    uint32_t size; /* a power of two, or 0 */
    uint32_t count;
} tw_hash_index;

/* The next value stored under `hash`, or 0. `*probes` starts at 0 and counts the slots tried. */
TW_INLINE uint32_t tw_hash_index_next(const tw_hash_index *index, uint32_t hash, uint32_t *probes)
{
    while (index->count > 0) {
        tw_hash_slot slot = index->slots[(hash + (*probes)++) & (index->size - 1)];
        if (slot.value == 0 || slot.hash == hash)
            return slot.value;
    }
    return 0;
}

/* False if memory runs out. */
bool tw_hash_index_add(tw_hash_index *index, const tw_allocator *allocator, uint32_t hash,
                       uint32_t value);

/* The pair must be present. */
void tw_hash_index_remove(tw_hash_index *index, uint32_t hash, uint32_t value);

void tw_hash_index_wipe(tw_hash_index *index, const tw_allocator *allocator);

/* Takes time in proportion to the number of values, however large the table once grew. */
TW_INLINE void tw_hash_index_clear(tw_hash_index *index, const tw_allocator *allocator)
{
    if (index->count > 0)
        tw_hash_index_wipe(index, allocator);
}

#endif

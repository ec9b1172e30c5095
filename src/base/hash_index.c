#include "base/hash_index.h"

#include "base/memory.h"

enum { SMALLEST_SIZE = 32 };

static void place_slot(tw_hash_index *index, tw_hash_slot slot)
{
    uint32_t mask = index->size - 1;
    uint32_t i = slot.hash & mask;
    while (index->slots[i].value)
        i = (i + 1) & mask;
    index->slots[i] = slot;
}

static bool grow(tw_hash_index *index, const tw_allocator *allocator)
{
    if (index->size > UINT32_MAX / 2)
        return false;
    tw_hash_index grown = {.size = index->size ? index->size * 2 : SMALLEST_SIZE,
                           .count = index->count};
    grown.slots = tw_allocate_zeroed(allocator, grown.size, sizeof *grown.slots);
    if (!grown.slots)
        return false;
    for (uint32_t i = 0; i < index->size; i++)
        if (index->slots[i].value)
            place_slot(&grown, index->slots[i]);
    tw_release(allocator, index->slots);
    *index = grown;
    return true;
}

bool tw_hash_index_add(tw_hash_index *index, const tw_allocator *allocator, uint32_t hash,
                       uint32_t value)
{
    if (index->count >= index->size / 2 && !grow(index, allocator))
        return false;
    place_slot(index, (tw_hash_slot){hash, value});
    index->count++;
    return true;
}

void tw_hash_index_remove(tw_hash_index *index, uint32_t hash, uint32_t value)
{
    uint32_t mask = index->size - 1;
    uint32_t gap = hash & mask;
    while (index->slots[gap].value != value)
        gap = (gap + 1) & mask;
    /* Pull back each later slot that a search could no longer reach across the gap. */
    for (uint32_t i = (gap + 1) & mask; index->slots[i].value; i = (i + 1) & mask) {
        if (((i - index->slots[i].hash) & mask) >= ((i - gap) & mask)) {
            index->slots[gap] = index->slots[i];
            gap = i;
        }
    }
    index->slots[gap].value = 0;
    index->count--;
}

void tw_hash_index_wipe(tw_hash_index *index, const tw_allocator *allocator)
{
    enum { CHEAP_TO_WIPE = 1024, SPARSE = 8 };
    if (index->size > CHEAP_TO_WIPE && index->size / SPARSE > index->count) {
        tw_release(allocator, index->slots);
        *index = (tw_hash_index){0};
        return;
    }
    memset(index->slots, 0, index->size * sizeof *index->slots);
    index->count = 0;
}

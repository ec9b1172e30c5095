#include "base/memory.h"

#include <stdlib.h>

void *tw_reallocate(const tw_allocator *allocator, void *block, size_t size)
{
    size = tw_max(size, 1);
    return allocator ? allocator->reallocate(allocator->context, block, size)
                     : realloc(block, size);
}

void *tw_allocate(const tw_allocator *allocator, size_t size)
{
    return tw_reallocate(allocator, NULL, size);
}

void *tw_allocate_zeroed(const tw_allocator *allocator, size_t count, size_t size)
{
    size_t total;
    if (__builtin_mul_overflow(count, size, &total))
        return NULL;
    void *block = tw_allocate(allocator, total);
    return block ? memset(block, 0, total) : NULL;
}

void tw_release(const tw_allocator *allocator, void *block)
{
    if (!allocator)
        free(block);
    else if (block)
        allocator->release(allocator->context, block);
}

bool tw_array_grow(const tw_allocator *allocator, void *items, size_t *capacity, size_t needed,
                   size_t item_size)
{
    enum { SMALLEST_BYTES = 256 };
    if (needed > SIZE_MAX / 2 / item_size)
        return false;
    size_t grown = tw_max(tw_max(needed, *capacity * 2), SMALLEST_BYTES / item_size);
    void *block;
    memcpy(&block, items, sizeof block);
    block = tw_reallocate(allocator, block, grown * item_size);
    if (!block)
        return false;
    memcpy(items, &block, sizeof block);
    *capacity = grown;
    return true;
}

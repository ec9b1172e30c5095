#include "base/arena.h"

#include "base/memory.h"

enum { ALIGNMENT = 8, FIRST_BLOCK_BYTES = 1024, LARGEST_BLOCK_BYTES = 1 << 20 };

typedef struct tw_arena_block {
    struct tw_arena_block *older;
    size_t size;
    _Alignas(ALIGNMENT) char bytes[];
} block;

void *tw_arena_allocate(tw_arena *arena, size_t size)
{
    if (size > SIZE_MAX / 2)
        return NULL;
    size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    block *newest = arena->newest;
    if (!newest || newest->size - arena->used < size) {
        size_t usual = newest ? tw_min(newest->size * 2, LARGEST_BLOCK_BYTES) : FIRST_BLOCK_BYTES;
        size_t block_size = tw_max(size, usual);
        newest = tw_allocate(arena->allocator, sizeof *newest + block_size);
        if (!newest)
            return NULL;
        newest->older = arena->newest;
        newest->size = block_size;
        arena->newest = newest;
        arena->used = 0;
    }
    arena->used += size;
    return newest->bytes + arena->used - size;
}

void *tw_arena_copy(tw_arena *arena, const void *bytes, size_t size)
{
    void *copy = tw_arena_allocate(arena, size);
    return copy && size > 0 ? memcpy(copy, bytes, size) : copy;
}

void tw_arena_reset(tw_arena *arena)
{
    block *newest = arena->newest;
    while (newest && newest->older) {
        block *older = newest->older;
        newest->older = older->older;
        tw_release(arena->allocator, older);
    }
    arena->used = 0;
}

void tw_arena_free(tw_arena *arena)
{
    tw_arena_reset(arena);
    tw_release(arena->allocator, arena->newest);
    arena->newest = NULL;
}

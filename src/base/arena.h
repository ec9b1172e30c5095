/* Many small allocations that never move and are freed together. */
#ifndef TW_BASE_ARENA_H
#define TW_BASE_ARENA_H

#include "tagwise/base.h"

/* Start from {.allocator = ...}. */
typedef struct tw_arena {
    const tw_allocator *allocator;
    struct tw_arena_block *newest;
    size_t used; /* bytes of the newest block */
} tw_arena;

/* `size` bytes, aligned for pointers and 64-bit numbers, or NULL if memory runs out. */
void *tw_arena_allocate(tw_arena *arena, size_t size);

/* A copy of `size` bytes, or NULL if memory runs out. */
void *tw_arena_copy(tw_arena *arena, const void *bytes, size_t size);

/* Frees all allocations, but keeps the newest block for reuse. */
void tw_arena_reset(tw_arena *arena);

void tw_arena_free(tw_arena *arena);

#endif

/* Allocation through a caller's allocator, and growing arrays. */
#ifndef TW_BASE_MEMORY_H
#define TW_BASE_MEMORY_H

#include "base/compiler.h"
#include "tagwise/base.h"

/* As malloc, calloc, realloc and free. A NULL allocator means those. */
void *tw_allocate(const tw_allocator *allocator, size_t size);
void *tw_allocate_zeroed(const tw_allocator *allocator, size_t count, size_t size);
void *tw_reallocate(const tw_allocator *allocator, void *block, size_t size);
void tw_release(const tw_allocator *allocator, void *block);

/* A growing array. Start from {0}; free `items` with tw_release(). */
#define TW_ARRAY(type)                                                                             \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count;                                                                              \
        size_t capacity;                                                                           \
    }

/* Makes room for `extra` more items. False if memory runs out; the array is then unchanged. */
#define TW_ARRAY_RESERVE(allocator, array, extra)                                                  \
    (TW_LIKELY((array)->capacity - (array)->count >= (size_t)(extra)) ||                           \
     tw_array_grow((allocator), &(array)->items, &(array)->capacity, (array)->count + (extra),     \
                   sizeof *(array)->items))

/* Appends one item. False if memory runs out. */
#define TW_ARRAY_PUSH(allocator, array, ...)                                                       \
    (TW_ARRAY_RESERVE(allocator, array, 1) &&                                                      \
     ((array)->items[(array)->count++] = (__VA_ARGS__), true))

/* `items` is the address of the array's pointer. */
bool tw_array_grow(const tw_allocator *allocator, void *items, size_t *capacity, size_t needed,
                   size_t item_size);

#endif

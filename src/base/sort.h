/* Sorting that needs no memory, which qsort() would take from outside the caller's allocator. */
#ifndef TW_BASE_SORT_H
#define TW_BASE_SORT_H

#include "tagwise/base.h"

typedef bool tw_precedes(const void *context, uint32_t a, uint32_t b);

/* Fills `order` with the numbers below `count`, sorted. */
void tw_sort_indices(uint32_t *order, size_t count, tw_precedes *precedes, const void *context);

#endif

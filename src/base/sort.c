#include "base/sort.h"

static void sift_down(uint32_t *heap, size_t count, size_t at, tw_precedes *precedes,
                      const void *context)
{
    uint32_t item = heap[at];
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        if (child + 1 < count && precedes(context, heap[child], heap[child + 1]))
            child++;
        if (!precedes(context, item, heap[child]))
            break;
        heap[at] = heap[child];
    }
    heap[at] = item;
}

void tw_sort_indices(uint32_t *order, size_t count, tw_precedes *precedes, const void *context)
{
    for (size_t i = 0; i < count; i++)
        order[i] = (uint32_t)i;
    for (size_t i = count / 2; i-- > 0;)
        sift_down(order, count, i, precedes, context);
    for (size_t left = count; left-- > 1;) {
        uint32_t greatest = order[0];
        order[0] = order[left];
        order[left] = greatest;
        sift_down(order, left, 0, precedes, context);
    }
}

#include "tagwise/io/memory.h"

#include <stdlib.h>

#ifdef __linux__
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

/* Below this, rounding up to a huge page would waste too large a share. */
enum { LARGE_BYTES = 8 << 20 };

static void *reallocate(void *context, void *block, size_t size)
{
    (void)context;
    char *moved = realloc(block, size);
    if (moved && size >= LARGE_BYTES) {
        /* Advice for only a part would split the mapping, and the next realloc() would copy. */
        size_t lead = (uintptr_t)moved % (uintptr_t)sysconf(_SC_PAGESIZE);
        (void)madvise(moved - lead, lead + malloc_usable_size(moved), MADV_HUGEPAGE);
    }
    return moved;
}

static void release(void *context, void *block)
{
    (void)context;
    free(block);
}

const tw_allocator *tw_large_page_allocator(void)
{
    static const tw_allocator allocator = {reallocate, release};
    return &allocator;
}
#else
const tw_allocator *tw_large_page_allocator(void)
{
    return NULL;
}
#endif

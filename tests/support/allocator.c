#include "support/support.h"

#include <stdlib.h>

#include "base/compiler.h"

/* Before each block. It also makes passing a block to the C library's free() a crash. */
typedef union header {
    size_t size;
    max_align_t alignment;
} header;

static void *reallocate(void *context, void *block, size_t size)
{
    counting_allocator *counter = context;
    assert_true(size > 0);
    counter->requests++;
    if (counter->requests == counter->fail_at || (counter->failed && counter->keep_failing) ||
        size > PTRDIFF_MAX / 2) {
        counter->failed = true;
        return NULL;
    }

    header *old = block ? (header *)block - 1 : NULL;
    size_t old_size = old ? old->size : 0;
    header *moved = realloc(old, sizeof *moved + size);
    if (!moved)
        return NULL;
    moved->size = size;
    counter->live_blocks += block == NULL;
    counter->live_bytes += size - old_size;
    counter->peak_bytes = tw_max(counter->peak_bytes, counter->live_bytes);
    return moved + 1;
}

static void release(void *context, void *block)
{
    counting_allocator *counter = context;
    assert_non_null(block);
    header *start = (header *)block - 1;
    counter->live_blocks--;
    counter->live_bytes -= start->size;
    free(start);
}

const tw_allocator *counting_allocator_init(counting_allocator *counter)
{
    *counter = (counting_allocator){.allocator = {reallocate, release, counter}};
    return &counter->allocator;
}

void check_each_allocation_failing(tw_status (*job)(const tw_allocator *allocator, void *context),
                                   void *context)
{
    for (int keep_failing = 0; keep_failing <= 1; keep_failing++) {
        counting_allocator counter;
        size_t request = 0;
        do {
            const tw_allocator *allocator = counting_allocator_init(&counter);
            counter.fail_at = ++request;
            counter.keep_failing = keep_failing;
            tw_status status = job(allocator, context);
            if (status != (counter.failed ? TW_NO_MEMORY : TW_OK) || counter.live_blocks > 0)
                fail_msg("with request %zu of %zu failing: \"%s\", and %zu blocks leaked", request,
                         counter.requests, tw_status_message(status), counter.live_blocks);
        } while (counter.failed);
        assert_true(request > 1); /* or the job never used the allocator */
    }
}

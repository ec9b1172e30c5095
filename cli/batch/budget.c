#include "budget.h"

#include <sys/resource.h>
#include <unistd.h>

enum {
    MOST_INPUT_BYTES = 512 << 20, /* a container may have far less memory than its machine */
    MEMORY_PER_INPUT_BYTE = 16,   /* for the input, its tree, and what a command adds */
    /* A thread's stack and its arena of malloc() reserve this much before they hold anything. */
    ADDRESSES_PER_THREAD = 192 << 20
};

static uint64_t least(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

cli_budget cli_budget_for(size_t threads)
{
    uint64_t memory = UINT64_MAX;
    if (threads > 1) {
        long pages = sysconf(_SC_PHYS_PAGES);
        if (pages > 0)
            memory = (uint64_t)pages * (uint64_t)sysconf(_SC_PAGESIZE);
        struct rlimit limit;
        if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
            memory = least(memory, limit.rlim_cur);
            threads = (size_t)least(threads, limit.rlim_cur / ADDRESSES_PER_THREAD);
        }
    }
    return (cli_budget){threads > 0 ? threads : 1,
                        least(memory / MEMORY_PER_INPUT_BYTE, MOST_INPUT_BYTES)};
}

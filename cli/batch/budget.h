/* How much work a batch takes on at once, so that more threads do not mean more memory. */
#ifndef TW_CLI_BUDGET_H
#define TW_CLI_BUDGET_H

#include <stddef.h>
#include <stdint.h>

typedef struct cli_budget {
    size_t threads;
    uint64_t input_bytes; /* held whole by all jobs together, apart from the earliest */
} cli_budget;

/* For a batch that would like this many threads, by the machine's memory and `ulimit -v`. */
cli_budget cli_budget_for(size_t threads);

#endif

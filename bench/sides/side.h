/* What the harness and each side of an in-memory job agree on.
 *
 * A side is a shared object. For each job it takes part in, it exports a function named
 * run_SIDE_JOB that goes once through a corpus, reusing whatever objects its library lets it.
 * harness/in_memory.py and rust/src/lib.rs mirror these structs. */
#ifndef BENCH_SIDE_H
#define BENCH_SIDE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <time.h>

/* Valid UTF-8 without a byte order mark. */
typedef struct page {
    const char *data;
    size_t len;
} page;

enum { MAX_SELECTORS = 16 };

typedef struct task {
    const page *pages;
    size_t page_count;
    const char *const *selectors; /* for `select` and `xpath` */
    size_t selector_count;
    size_t chunk_bytes; /* for `rewrite`: 0 means whole pages */
    bool count_nodes;   /* for `parse`: walk each tree, which timed rounds do not */
} task;

/* What a side saw, for the harness to compare. It starts at zero. */
typedef struct tally {
    uint64_t elements; /* start tags, element nodes or matches */
    uint64_t end_tags;
    uint64_t attributes;
    uint64_t text_nodes;
    uint64_t bytes;       /* of names, values and text; or of the output */
    uint64_t nanoseconds; /* set by a job that times only a part of what it does */
} tally;

/* Returns false if the library failed. */
typedef bool job(const task *task, tally *tally);

#define EXPORT __attribute__((visibility("default")))

static inline uint64_t now_nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return ((uint64_t)now.tv_sec * 1000000000U) + (uint64_t)now.tv_nsec;
}

#endif

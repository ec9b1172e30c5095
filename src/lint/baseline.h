/* A baseline in memory. baseline.c matches findings with it, and baseline_text.c has its format. */
#ifndef TW_LINT_BASELINE_H
#define TW_LINT_BASELINE_H

#include "base/arena.h"
#include "base/hash_index.h"
#include "base/memory.h"
#include "lint/fingerprint.h"
#include "tagwise/baseline.h"

typedef struct tw_baseline_entry {
    tw_finding_key key;
    tw_string code;    /* perhaps of a rule that only another release has */
    tw_string message; /* only for people */
} tw_baseline_entry;

typedef TW_ARRAY(tw_baseline_entry) tw_baseline_entries;

typedef struct tw_baseline_file {
    const char *path;
    tw_baseline_entries entries; /* in source order */
} tw_baseline_file;

struct tw_baseline {
    const tw_allocator *allocator;
    TW_ARRAY(tw_baseline_file) files;
    tw_hash_index index; /* from a path to its place in `files`, counted from 1 */
    tw_arena strings;
};

/* The file of this path, which is added if it is new. NULL if memory runs out. */
tw_baseline_file *tw_baseline_file_for(tw_baseline *baseline, const char *path);

#endif

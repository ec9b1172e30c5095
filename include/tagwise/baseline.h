/* Baselines: the findings that a project has accepted for now, so that only new ones are reported.
 *
 *     tw_linter_check(linter, html, len, language);
 *     tw_baseline_record(baseline, "site/index.html", linter);      once, then tw_baseline_write()
 *     tw_baseline_filter(baseline, "site/index.html", linter, NULL);     after each later check
 *
 * A path is only a key, compared byte for byte. The command's paths are relative to the folder of
 * the baseline's file, with "/" between their parts. docs/lint-projects.md describes the format,
 * which every later release will read. */
#ifndef TAGWISE_BASELINE_H
#define TAGWISE_BASELINE_H

#include "lint.h"

/* Identifies a finding of the linter's last check by its rule and the start of its markup, without
 * whitespace. It does not depend on the position, the rest of the file, the platform or the
 * release, so the same mistake in two places has one fingerprint. */
TW_API uint64_t tw_linter_fingerprint(const tw_linter *linter, const tw_finding *finding);

/* Several threads may use one at once, through the calls that take it as const. */
typedef struct tw_baseline tw_baseline;

/* An empty baseline, or NULL if memory runs out. `allocator` may be NULL, and must outlive it. */
TW_API tw_baseline *tw_baseline_new(const tw_allocator *allocator);

/* Accepts NULL. */
TW_API void tw_baseline_free(tw_baseline *baseline);

typedef struct tw_baseline_error {
    size_t line;         /* from 1 */
    const char *message; /* static */
} tw_baseline_error;

/* Makes a baseline from the UTF-8 text of its file, which is copied. Sets `*baseline`, to NULL on
 * failure. Returns TW_OK, TW_NO_MEMORY, or TW_INVALID_ARGUMENT for a text that is damaged, is no
 * baseline or has a later version. `error`, which may be NULL, then says which. */
TW_API tw_status tw_baseline_read(tw_string text, const tw_allocator *allocator,
                                  tw_baseline **baseline, tw_baseline_error *error);

/* Appends the text of the file, sorted by path. Returns TW_OK or TW_NO_MEMORY. */
TW_API tw_status tw_baseline_write(const tw_baseline *baseline, tw_buffer *out);

/* Puts the findings of the linter's last check in the place of those recorded for `path`.
 * tw_linter_next() then starts again. Returns TW_OK, or with nothing changed TW_NO_MEMORY, or
 * TW_INVALID_ARGUMENT if `path` is empty. */
TW_API tw_status tw_baseline_record(tw_baseline *baseline, const char *path, tw_linter *linter);

/* Drops the findings of each path for which `is_gone` returns true. */
TW_API void tw_baseline_prune(tw_baseline *baseline,
                              bool (*is_gone)(void *context, const char *path), void *context);

typedef struct tw_baseline_counts {
    size_t known; /* findings that were removed */
    size_t fixed; /* recorded findings that are no longer found, of the rules that were checked */
} tw_baseline_counts;

/* Removes from the linter's last check the findings that are recorded for `path`. Each recorded one
 * stands for one with its fingerprint; among several, the text around them tells which is new.
 * tw_linter_next() then starts again. `counts` may be NULL. Returns TW_OK, or TW_NO_MEMORY with no
 * finding removed. */
TW_API tw_status tw_baseline_filter(const tw_baseline *baseline, const char *path,
                                    tw_linter *linter, tw_baseline_counts *counts);

#endif

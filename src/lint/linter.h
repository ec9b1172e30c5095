/* What the fixer sees of a linter, beyond the public calls. */
#ifndef TW_LINT_LINTER_H
#define TW_LINT_LINTER_H

#include "lint/parse.h"

/* Is called after each pass has been diagnosed. */
typedef void tw_pass_watcher(void *context, const tw_parse_notes *notes);

void tw_linter_watch(tw_linter *linter, tw_pass_watcher *watcher, void *context);

/* The last check, with its findings. */
const tw_lint_check *tw_linter_last_check(const tw_linter *linter);

#endif

/* What the fixer sees of a linter, beyond the public calls. */
#ifndef TW_LINT_LINTER_H
#define TW_LINT_LINTER_H

#include "lint/parse.h"

/* Is called after each pass has been diagnosed. */
typedef void tw_pass_watcher(void *context, const tw_parse_notes *notes);

void tw_linter_watch(tw_linter *linter, tw_pass_watcher *watcher, void *context);

/* The last check, with its findings. */
const tw_lint_check *tw_linter_last_check(const tw_linter *linter);

/* Makes the passes of a check for the watcher's sake, and leaves the findings incomplete. */
tw_status tw_linter_parse(tw_linter *linter, tw_string text, tw_template_language language);

#endif

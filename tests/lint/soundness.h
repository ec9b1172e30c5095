/* What holds for every finding, on any input. */
#ifndef TESTS_LINT_SOUNDNESS_H
#define TESTS_LINT_SOUNDNESS_H

#include "support/support.h"
#include "tagwise/lint.h"

tw_lint_options with_every_rule(void);

/* The position lies in the span, the span in the text, and line and column are right. */
void check_place(tw_string text, tw_position position, tw_span span);

/* Checks each finding, and lists it. */
void list_findings(tw_linter *linter, tw_string text, tw_template_language language,
                   tw_buffer *list);

#endif

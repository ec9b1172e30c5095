/* What the fixer promises for any input, checked without its own fingerprints. */
#ifndef TESTS_FIX_PROMISES_H
#define TESTS_FIX_PROMISES_H

#include "support/support.h"
#include "tagwise/fix.h"

/* The default rules, and those that `also` names unless it is NULL. */
tw_lint_options rules_with(const char *also);

/* Mends the text, checks the promises, and returns the result, which the caller frees. */
tw_buffer fix_and_check(const tw_lint_options *options, tw_string text,
                        tw_template_language language);

/* Appends the text with the splices, which must lie within it and in order. */
void apply_splices(tw_string text, const tw_splice *splices, size_t count, tw_buffer *out);

#endif

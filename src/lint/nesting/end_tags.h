/* Explaining end tags that have nothing to close. */
#ifndef TW_LINT_NESTING_END_TAGS_H
#define TW_LINT_NESTING_END_TAGS_H

#include "lint/nesting/mistakes.h"

/* Whether an earlier mistake accounts for this end tag. */
bool tw_was_expected(tw_nesting *nesting, const tw_lint_event *late, uint32_t name);

void tw_diagnose_stray_end_tag(tw_nesting *nesting, uint32_t number, uint32_t name);

#endif

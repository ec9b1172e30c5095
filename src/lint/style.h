/* The style rules, which look at each token while it is parsed. */
#ifndef TW_LINT_STYLE_H
#define TW_LINT_STYLE_H

#include "lint/check.h"

void tw_check_style(tw_lint_check *check, const tw_token *token, bool in_foreign_content);

#endif

/* The style rules. They look at each token that the parser shows, and afterwards at the tree for
 * the tokens that its fast path took, since observing those would halve its speed. */
#ifndef TW_LINT_STYLE_H
#define TW_LINT_STYLE_H

#include "lint/check.h"
#include "tree/view.h"

void tw_check_style(tw_lint_check *check, const tw_token *token, bool in_foreign_content);

/* What both calls find is merged, as if two passes had found it. */
void tw_check_style_of_tree(tw_lint_check *check, const tw_document *document, bool is_drawing);

#endif

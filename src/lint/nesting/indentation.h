/* Among nested elements of one name, the parser can only blame the outermost for a missing end
 * tag and the last end tag for an extra one. Indentation often shows what the author meant. */
#ifndef TW_LINT_NESTING_INDENTATION_H
#define TW_LINT_NESTING_INDENTATION_H

#include "lint/nesting/mistakes.h"

/* The element that lacks the end tag which `element` never got: itself, or one inside it that was
 * closed by the end tag of the element around it. `*is_sure` is false if it holds others of its
 * name that indentation does not tell apart from it. */
tw_node tw_find_unclosed(tw_nesting *nesting, tw_node element, bool *is_sure);

/* The end tag that is one too many: that of the event, or an earlier one that closed an element
 * too soon. */
tw_range tw_find_extra_end_tag(tw_nesting *nesting, const tw_lint_event *stray, uint32_t name);

/* Whether two offsets of the rendering are on one line, or on lines that are indented alike. */
bool tw_are_aligned(const tw_lint_check *check, uint32_t a, uint32_t b);

#endif

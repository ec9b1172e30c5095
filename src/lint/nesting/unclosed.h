/* Explaining elements that were left open, once all events have been seen. */
#ifndef TW_LINT_NESTING_UNCLOSED_H
#define TW_LINT_NESTING_UNCLOSED_H

#include "lint/nesting/mistakes.h"

void tw_account_for_unclosed(tw_nesting *nesting);

#endif

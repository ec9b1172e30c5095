/* Checks on the result of all the edits of a whole document together. */
#ifndef TW_REWRITE_RESULT_H
#define TW_REWRITE_RESULT_H

#include "rewrite/rewriter.h"

/* Takes the splicer's changes to `text`, and leaves the result in `r->copy`. Refuses unless a
 * template's code is still code, and unescaped text is still text. */
void tw_check_result(tw_rewriter *r, tw_string text);

#endif

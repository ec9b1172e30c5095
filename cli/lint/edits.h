/* The edit that a finding suggests, in each format. These are for the finding that the input's
 * linter last gave, and write nothing if it has no edit. */
#ifndef TW_CLI_LINT_EDITS_H
#define TW_CLI_LINT_EDITS_H

#include "lint/formats.h"

/* Its splices. Running out of memory stays in the status of `out`. */
tw_suggestion lint_suggestion(tw_buffer *out, const lint_input *input);

/* Such as "replace 'dvi' with 'div' at 1:2". */
void lint_put_edits_in_words(tw_buffer *out, const lint_input *input, tw_suggestion suggestion);

/* The member "edits", with a comma before it. */
void lint_put_edits_jsonl(tw_buffer *out, const lint_input *input);

#endif

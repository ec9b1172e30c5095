/* The edits that one round of mending may make. */
#ifndef TW_FIX_CANDIDATES_H
#define TW_FIX_CANDIDATES_H

#include "lint/edits/editor.h"
#include "lint/rendering.h"

/* The edit for one finding. */
typedef struct tw_candidate {
    uint32_t record; /* its index among the check's findings */
    uint32_t first_splice, splice_count;
    tw_range extent; /* from its first splice to its last */
    uint8_t rule;
    bool is_ruled_out;
    bool is_chosen; /* for the next trial, or for good */
} tw_candidate;

/* Start from {0}. */
typedef struct tw_candidates {
    TW_ARRAY(tw_candidate) list;
    TW_ARRAY(uint32_t) order; /* of those that are not ruled out, as they stand in the text */
    TW_ARRAY(tw_splice) splices;
    tw_arena strings;
    tw_editor editor;
} tw_candidates;

/* Lists the certain edits for the findings of a check, apart from those of the `excluded` rules. */
tw_status tw_list_candidates(tw_candidates *candidates, const tw_lint_check *check,
                             const bool *excluded);

/* Fills in `order`. Of two that overlap, the later one is left for another round. */
tw_status tw_order_candidates(tw_candidates *candidates, const tw_allocator *allocator);

/* Writes the text with the chosen edits. Returns the status of the result. */
tw_status tw_apply_candidates(const tw_candidates *candidates, tw_string text, tw_rendering *out);

void tw_candidates_free(tw_candidates *candidates);

#endif

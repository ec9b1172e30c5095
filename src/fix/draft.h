/* The text as the rounds so far have left it, with a map back to the input. */
#ifndef TW_FIX_DRAFT_H
#define TW_FIX_DRAFT_H

#include "lint/rendering.h"
#include "tagwise/splice.h"

/* Start from {0}. */
typedef struct tw_draft {
    tw_string input;
    tw_string text;
    tw_rendering versions[2]; /* of the input; each is made from the other */
    size_t revisions;
    TW_ARRAY(tw_splice) changes;
} tw_draft;

void tw_start_draft(tw_draft *draft, tw_string input, const tw_allocator *allocator);

/* Replaces the text with a rendering of it. */
tw_status tw_revise_draft(tw_draft *draft, const tw_rendering *revision);

/* Whether a revision added both the byte at this offset and the next. */
bool tw_is_added(const tw_rendering *revision, uint32_t offset);

/* The same for all revisions so far. */
bool tw_draft_has_added(const tw_draft *draft, uint32_t offset);

/* Lists the changes that turn the input into the text. */
tw_status tw_finish_draft(tw_draft *draft);

void tw_draft_free(tw_draft *draft);

#endif

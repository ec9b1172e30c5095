/* Stage 3: turns the tree and the notes of one pass into findings. Each step may mark markup as
 * explained or damaged, which keeps the later ones from reporting the same mistake again. */
#ifndef TW_LINT_DIAGNOSE_H
#define TW_LINT_DIAGNOSE_H

#include "lint/parse.h"

/* ---- attributes.c ---- */

typedef struct tw_lint_id {
    tw_range value;     /* in the source */
    uint32_t scope;     /* where the `template` around it starts, plus 1; or 0 */
    uint32_t condition; /* see find_condition(); 0 until the id is met twice */
    bool is_reported;
} tw_lint_id;

/* The ids of all passes so far. */
typedef struct tw_lint_ids {
    TW_ARRAY(tw_lint_id) list;
    tw_hash_index index;
} tw_lint_ids;

void tw_diagnose_attributes(tw_parse_notes *notes, tw_lint_ids *ids);

/* ---- syntax.c ---- */

void tw_diagnose_syntax(tw_parse_notes *notes);

/* This one reads the source, so it runs once for all passes. */
void tw_diagnose_surrogates(tw_lint_check *check);

/* ---- blocks.c ---- */

/* So does this one. */
void tw_diagnose_blocks(tw_lint_check *check);

/* ---- nesting/events.c and loops.c ---- */

void tw_diagnose_nesting(tw_parse_notes *notes);
void tw_diagnose_loops(const tw_parse_notes *notes);

#endif

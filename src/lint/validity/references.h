/* References to ids, and the labels of controls. Either end may be anywhere in the file and in any
 * branch of a template, so both are collected in each pass and matched after the last. */
#ifndef TW_LINT_VALIDITY_REFERENCES_H
#define TW_LINT_VALIDITY_REFERENCES_H

#include "lint/diagnose.h"

typedef enum tw_mention_kind {
    TW_MENTION_ID,
    TW_MENTION_CONTROL,   /* the id of something that a label can be for */
    TW_MENTION_LABEL,     /* the `for` of a label */
    TW_MENTION_REFERENCE, /* any other use of an id by HTML */
    TW_MENTION_ARIA,      /* a use by ARIA, which allows the id to be absent */
    TW_MENTION_UNLABELLED /* the id of a control whose name can only come from a label's `for` */
} tw_mention_kind;

typedef struct tw_mention {
    tw_range id, tag; /* in the source */
    tw_mention_kind kind;
} tw_mention;

typedef struct tw_references {
    TW_ARRAY(tw_mention) mentions;
    bool is_partial;         /* some pass was not a whole page */
    bool has_unknown_labels; /* code chooses what some label is for */
} tw_references;

/* `ids` are those of all passes. */
void tw_resolve_references(tw_lint_check *check, tw_references *references, const tw_lint_ids *ids);

#endif

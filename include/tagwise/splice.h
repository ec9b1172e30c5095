/* Changes to a source, as a list of replacements. Every byte outside them stays as it was. */
#ifndef TAGWISE_SPLICE_H
#define TAGWISE_SPLICE_H

#include "base.h"

/* Whether a character of the new text may be written as a reference, if the encoding lacks it. */
typedef enum tw_splice_kind {
    TW_SPLICE_ESCAPED,  /* it may: text or an attribute's value, with ASCII markup around it */
    TW_SPLICE_VERBATIM, /* it may not: a name, a comment or raw text */
    TW_SPLICE_HTML      /* the caller's own markup */
} tw_splice_kind;

/* Replaces a span of the input with UTF-8 text. */
typedef struct tw_splice {
    tw_span span; /* of the input; empty for an insertion */
    tw_string text;
    tw_splice_kind kind;
} tw_splice;

typedef struct tw_changes {
    const tw_splice *items; /* in order, and not overlapping */
    size_t count;
    uint64_t final; /* no later change starts before this offset */
} tw_changes;

#endif

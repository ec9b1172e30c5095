/* A 64-bit hash of all that must not change when a text is mended: its trees, and its code. */
#ifndef TW_FIX_FINGERPRINT_H
#define TW_FIX_FINGERPRINT_H

#include "lint/parse.h"

/* Start from {0}. */
typedef struct tw_fingerprint {
    uint64_t hash;
    tw_parser *parsers[2]; /* without and with scripting; made when first needed */
} tw_fingerprint;

/* Adds the tree of one pass: a branch of a template, or a partial in its context. */
void tw_fingerprint_pass(tw_fingerprint *print, const tw_parse_notes *notes);

/* Adds a template's code, and the trees of the whole source as a browser would read it. */
tw_status tw_fingerprint_source(tw_fingerprint *print, const tw_lint_check *check);

void tw_fingerprint_free(tw_fingerprint *print);

#endif

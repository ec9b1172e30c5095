/* What identifies a finding while the lines around it change. Baselines store these numbers, so
 * computing them differently needs a new version of the format. */
#ifndef TW_LINT_FINGERPRINT_H
#define TW_LINT_FINGERPRINT_H

#include "tagwise/base.h"

typedef struct tw_finding_key {
    uint64_t fingerprint;
    /* Hashes of the text before the markup, in the upper half, and of that after it. They only tell
     * apart findings with one fingerprint. */
    uint32_t context;
} tw_finding_key;

uint64_t tw_fingerprint_of(tw_string source, const char *code, tw_span span);
uint32_t tw_context_of(tw_string source, tw_span span);

#endif

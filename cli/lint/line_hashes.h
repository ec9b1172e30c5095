/* The fingerprints by which GitHub follows an alert from commit to commit: its
 * primaryLocationLineHash, one for each line. */
#ifndef TW_CLI_LINT_LINE_HASHES_H
#define TW_CLI_LINT_LINE_HASHES_H

#include "base/memory.h"

typedef struct lint_line_hash {
    uint64_t hash;
    uint32_t occurrence; /* among the lines with this hash, from 1 */
} lint_line_hash;

typedef TW_ARRAY(lint_line_hash) lint_line_hashes;

/* Replaces the hashes with those of `text`, which had a byte order mark if `has_bom`. False if
 * memory runs out. */
bool lint_hash_lines(lint_line_hashes *lines, tw_string text, bool has_bom);

#endif

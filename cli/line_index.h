/* Lines and columns for offsets that come in any order, each found in constant time. */
#ifndef TW_CLI_LINE_INDEX_H
#define TW_CLI_LINE_INDEX_H

#include "base/memory.h"

typedef struct cli_line_index {
    tw_string text;
    tw_position last;
    TW_ARRAY(tw_position) marks; /* at even steps, as far as has been asked */
} cli_line_index;

/* Start from {.text = ...}. */
tw_position cli_locate(cli_line_index *index, uint64_t offset);

void cli_line_index_free(cli_line_index *index);

#endif

/* What --dry-run shows: each change with its surroundings, before and after. */
#ifndef TW_CLI_REWRITE_PREVIEW_H
#define TW_CLI_REWRITE_PREVIEW_H

#include "batch.h"
#include "tagwise/rewrite.h"

/* `place` is a position at or before the first change, or has line 0, and is moved on. */
void rewrite_preview(cli_job *job, tw_string text, tw_changes changes, tw_position *place);

#endif

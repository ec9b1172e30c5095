/* Where a rewritten document goes: to the results or in the place of its file, plain or gzipped. */
#ifndef TW_CLI_REWRITE_TARGET_H
#define TW_CLI_REWRITE_TARGET_H

#include "in_place.h"

/* Start from {0}. A thread reuses one for all its inputs. */
typedef struct rewrite_target {
    bool in_place;
    cli_in_place edit; /* begin it for each input, if `in_place` */
    tw_buffer plain;
} rewrite_target;

/* Whether the name ends in .gz. Accepts NULL. */
bool rewrite_names_gzip(const char *path);

/* The buffer to append the document's next bytes to. */
tw_buffer *rewrite_target_buffer(cli_job *job, rewrite_target *target);

/* Passes on what has been appended, once there is enough of it. On failure these fail the job and
 * return false. */
bool rewrite_target_pass(cli_job *job, rewrite_target *target);

/* Ends the document. If `keeps` is false, the input's file stays as it was. */
bool rewrite_target_close(cli_job *job, rewrite_target *target, bool keeps);

void rewrite_target_free(rewrite_target *target);

#endif

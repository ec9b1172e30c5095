/* Atomic outputs (io/output.h) whose temporary files do not outlive an interrupted program. The
 * functions return 0 or an errno value. */
#ifndef TW_CLI_REPLACE_H
#define TW_CLI_REPLACE_H

#include "tagwise/io/output.h"

int cli_replacement_open(const char *path, tw_output **output);

/* Commits the output or discards it, and frees it. `edited` is the revision of the target that the
 * output was made from, or NULL. */
int cli_replacement_close(tw_output *output, bool commit, const tw_revision *edited);

/* As strerror(), with words for the refusals of tw_output_commit_edit(). */
const char *cli_write_error(int error);

#endif

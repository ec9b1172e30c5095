/* Asking git which files of a folder it ignores. */
#ifndef TW_CLI_PROJECT_GIT_H
#define TW_CLI_PROJECT_GIT_H

#include "tagwise/base.h"

/* Whether the folder at this real path, or one above it, has a .git. */
bool cli_is_in_repository(const char *real_path);

/* Puts in `out` the ignored paths in a folder of a repository, relative to it and each ending in
 * NUL. A folder that is ignored whole has a final slash. Repositories inside it are not searched.
 * If the folder is itself ignored, there are none: the user has asked for it.
 *
 * Returns false, with the reason in `out`, if git is missing or fails. */
bool cli_git_ignored(const char *folder, tw_buffer *out);

#endif

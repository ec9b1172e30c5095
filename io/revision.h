/* Putting a file in the place of another, unless that one has changed since it was read. */
#ifndef TW_IO_REVISION_H
#define TW_IO_REVISION_H

#include "tagwise/io/output.h"

/* Renames `temporary` to `target`, if that is still `revision`. Returns 0 or an errno value, as
 * tw_output_commit_edit() describes them. Only EEXIST leaves a file at `temporary`. */
int tw_replace_revision(const char *temporary, const char *target, const tw_revision *revision);

#endif

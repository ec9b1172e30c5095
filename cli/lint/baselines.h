/* The baseline files of a run. Each function reports its own failure, and then returns false. */
#ifndef TW_CLI_LINT_BASELINES_H
#define TW_CLI_LINT_BASELINES_H

#include "base/memory.h"
#include "batch.h"
#include "tagwise/baseline.h"
#include "tagwise/io/output.h"

#include <stdatomic.h>

typedef struct lint_baseline {
    const char *name; /* the value of the option that names it */
    tw_buffer folder; /* absolute; the paths in the file start from it */
    tw_baseline *findings;
} lint_baseline;

/* Start from {0}. */
typedef struct lint_baselines {
    TW_ARRAY(lint_baseline) list;
    atomic_size_t known, fixed; /* as in tw_baseline_counts */
    bool is_writing;            /* the first of the list, which is then the only one */
    bool replaces;              /* a file in the state of `revision` */
    tw_revision revision;
} lint_baselines;

/* Reads a file that `run` names. A relative name starts from `folder`, unless that is NULL. */
bool lint_read_baseline(const cli_run *run, lint_baselines *all, const char *folder,
                        const char *name);

/* Starts on the file of --write-baseline, keeping what it has for files outside the inputs. */
bool lint_begin_baseline(const cli_run *run, lint_baselines *all, const char *name);
bool lint_finish_baseline(lint_baselines *all);

/* Records the linter's findings if a baseline is being written. Otherwise it drops those that the
 * baseline of this name has; `name` may be NULL. */
bool lint_use_baseline(cli_job *job, lint_baselines *all, const char *name, tw_linter *linter);

void lint_free_baselines(lint_baselines *all);

#endif

/* Where results go: standard output, or the file named by -o. One thread at a time may write. */
#ifndef TW_CLI_SINK_H
#define TW_CLI_SINK_H

#include "command.h"
#include "tagwise/io/output.h"

#include <stdatomic.h>

typedef struct cli_sink {
    tw_output *file; /* NULL for standard output */
    int descriptor;
    tw_buffer pending;
    atomic_bool ended; /* the reader has gone or a write has failed, so the run stops */
    bool failed;       /* a write or an input has failed, and was reported */
    bool discard;
    bool writes_files; /* besides the results */
    bool must_finish;  /* for another reason: the exit status depends on every input */
    bool has_no_reader;
    bool replaces_input; /* in the state of `revision` */
    tw_revision revision;
} cli_sink;

/* Opens the file named by -o, if any, and sets `terminal`. Reports a failure and returns false. */
bool cli_sink_open(cli_run *run);

/* Reports and returns false if -o names an HTML file, and the results are of another kind. */
bool cli_sink_may_replace(const cli_run *run);

/* Writes what cli_write() has held back. */
void cli_sink_flush(cli_run *run);

/* Completes the output of a command that returned `status`, and gives the exit status. */
int cli_sink_close(cli_run *run, int status);

#endif

/* Running a command over its inputs: on several threads, with results and messages in input order,
 * in bounded memory. */
#ifndef TW_CLI_BATCH_H
#define TW_CLI_BATCH_H

#include "command.h"
#include "tagwise/io/input.h"

/* One input being processed. */
typedef struct cli_job {
    const cli_run *run; /* if its `xhtml` differs from the last input's, `state` starts afresh */
    void *context;      /* the batch's, shared by all threads: see cli_take_turn() */
    void *state;        /* this thread's own, kept from one input to the next */
    const char *path;   /* as shown to the user; "-" for standard input */
    bool is_stdin;
    size_t index;    /* among the inputs, from 0 */
    tw_input *input; /* open; tw_input_describe() gives its encoding and byte order mark */
    /* Append results here. Running out of memory is noticed and reported for you. */
    tw_buffer *out;
    tw_buffer record_start; /* cli_open_record() keeps it for this input */
    /* Add the matches, tables or findings. They are summed in the totals. */
    uint64_t found;
    struct tw_parser *parser;    /* this thread's, once cli_parse() has made it */
    struct tw_url *address;      /* where an archive's page came from, once it is read; or NULL */
    const struct cli_path *file; /* see paths.h */
} cli_job;

typedef struct cli_batch {
    void (*process)(cli_job *job);
    void *context;
    /* Each thread's state starts as this many zero bytes. `free_state`, which may be NULL, frees
     * what they point to. */
    size_t state_size;
    void (*free_state)(void *state);
    /* Written between the results of two inputs that both have some, such as ",\n". Or NULL. */
    const char *separator;
    /* With a project, a folder gives its templates too, and not what the project passes over. */
    struct cli_project *project;
} cli_batch;

typedef struct cli_totals {
    size_t inputs;
    size_t failed; /* they have been reported, and make the exit status CLI_FAILURE */
    uint64_t found;
} cli_totals;

/* Calls `process` for each input that opens. Call it once. */
cli_totals cli_process(cli_run *run, const cli_batch *batch);

/* ---- Inside `process` ---- */

/* The whole input. On failure it fails the job and returns false. It also returns false for
 * a template in a project's folder that makes no HTML, which is skipped. See also parse.h. */
bool cli_read_all(cli_job *job, tw_chunk *chunk);

/* The next chunk of a stream; stop after the one marked `is_last`. It first flushes the results
 * so far. Returns false if reading failed, which fails the job, or if output has ended. */
bool cli_read(cli_job *job, tw_chunk *chunk);

/* Writes `out` if it has grown large. Call it between records, so that a big result is never
 * held whole. Returns false if there is no point in going on: output has ended, or the results are
 * past the output limit, which fails the job. */
bool cli_flush(cli_job *job);

/* How many more bytes of results the output limit allows this input. */
uint64_t cli_output_room(const cli_job *job);

/* Counts results that do not pass through `out`. Past the limit it returns false, as above. */
bool cli_count_output(cli_job *job, uint64_t bytes);

/* Fails the job, saying that `what`, such as "the results", would be past the output limit. */
void cli_fail_at_output_limit(cli_job *job, const char *what);

/* Whether writing to `path`, in the run's output folder, would overwrite an input. */
bool cli_is_input(const cli_job *job, const char *path);

/* Waits until every earlier input is finished and written. From then until `process` returns, no
 * other job has its turn, so this one may change the shared context: add a sheet to a workbook, or
 * see whether a header has been written. Do the slow work first. */
void cli_take_turn(cli_job *job);

/* "tagwise: PATH: ..." on standard error, in input order. cli_fail() also fails the job. */
void cli_report(cli_job *job, bool fails, const char *format, ...) CLI_PRINTF(3);
#define cli_warn(job, ...) cli_report(job, false, __VA_ARGS__)
#define cli_fail(job, ...) cli_report(job, true, __VA_ARGS__)

/* Whether `status` is TW_OK. If not, it fails the job with the status's message. */
bool cli_check(cli_job *job, tw_status status);

/* The same for a status that comes of resolving links. */
bool cli_check_base(cli_job *job, tw_status status);

#endif

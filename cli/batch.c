/* Threads take inputs in order. The job whose input is the earliest unfinished one has "the turn",
 * and it alone writes. A job that finishes ahead of its turn leaves its results in a ring, for the
 * holder of the turn to write, and its thread moves on. The ring's length and a cap on what a job
 * may hold bound the memory. */
#include "batch.h"

#include "base/ascii.h"
#include "base/buffer.h"
#include "message.h"
#include "parse.h"
#include "paths.h"
#include "sink.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    FLUSH_BYTES = 1 << 16,     /* a job with the turn writes once it has this much */
    MOST_HELD_BYTES = 1 << 22, /* and one without it waits for the turn at this much */
    KEPT_BYTES = 1 << 20,      /* a larger buffer is not kept in the ring once it is written */
    RESULTS_PER_THREAD = 8
};

typedef struct result {
    tw_buffer out;
    tw_buffer messages;
    bool begun;   /* some of `out` has been written */
    bool waiting; /* in the ring, for its turn */
} result;

typedef struct pool {
    cli_run *run;
    const cli_batch *batch;
    cli_paths paths;
    bool has_results; /* only the holder of the turn uses it */

    pthread_mutex_t lock;
    pthread_cond_t turn_moved;
    size_t next; /* the first input that no thread has taken */
    atomic_size_t turn;
    result *ring;
    size_t ring_len;
    cli_totals totals;
} pool;

typedef struct worker {
    cli_job job; /* first, so that a job leads to its worker */
    pool *pool;
    result result;
    bool failed;
    bool doubt_reported;
    pthread_t thread;
} worker;

static worker *worker_of(cli_job *job)
{
    return (worker *)job;
}

/* ---- Messages ---- */

void cli_warn(cli_job *job, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    cli_format_message(&worker_of(job)->result.messages,
                       job->is_stdin ? "standard input" : job->path, format, arguments);
    va_end(arguments);
}

void cli_fail(cli_job *job, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    cli_format_message(&worker_of(job)->result.messages,
                       job->is_stdin ? "standard input" : job->path, format, arguments);
    va_end(arguments);
    worker_of(job)->failed = true;
}

bool cli_check(cli_job *job, tw_status status)
{
    if (status != TW_OK)
        cli_fail(job, "%s", tw_status_message(status));
    return status == TW_OK;
}

/* ---- Taking turns ---- */

/* Only with the turn. */
static void write_result(pool *p, result *r)
{
    if (r->out.len > 0 && r->out.status == TW_OK) {
        if (!r->begun && p->has_results && p->batch->separator)
            cli_write(p->run, tw_string_of(p->batch->separator));
        r->begun = p->has_results = true;
        cli_write(p->run, tw_buffer_string(&r->out));
    }
    r->out.len = 0;
    if (r->messages.len > 0 || r->messages.status != TW_OK) {
        cli_sink_flush(p->run);
        cli_show_messages(&r->messages);
    }
}

static bool has_turn(const worker *w)
{
    return w->pool->turn == w->job.index;
}

void cli_take_turn(cli_job *job)
{
    worker *w = worker_of(job);
    pthread_mutex_lock(&w->pool->lock);
    while (!has_turn(w))
        pthread_cond_wait(&w->pool->turn_moved, &w->pool->lock);
    pthread_mutex_unlock(&w->pool->lock);
}

static bool can_go_on(const cli_job *job)
{
    return !job->run->sink->ended && job->out->status == TW_OK;
}

bool cli_flush(cli_job *job)
{
    worker *w = worker_of(job);
    if (job->out->len >= FLUSH_BYTES) {
        if (job->out->len >= MOST_HELD_BYTES)
            cli_take_turn(job);
        if (has_turn(w))
            write_result(w->pool, &w->result);
    }
    return can_go_on(job);
}

/* Writes the result whose turn it is, and those behind it that are waiting. The lock is held on
 * entry and on return, but not while writing. */
static void write_in_turn(pool *p, result *first)
{
    for (result *r = first;;) {
        pthread_mutex_unlock(&p->lock);
        write_result(p, r);
        if (r != first && r->out.capacity > KEPT_BYTES)
            tw_buffer_free(&r->out);
        cli_show_progress(p->turn + 1, p->paths.list.count);
        pthread_mutex_lock(&p->lock);

        r->waiting = false;
        r = &p->ring[++p->turn % p->ring_len];
        pthread_cond_broadcast(&p->turn_moved);
        if (!r->waiting)
            return;
    }
}

/* With the lock held. */
static void hand_in(worker *w)
{
    pool *p = w->pool;
    p->totals.inputs++;
    p->totals.failed += w->failed;
    p->totals.found += w->job.found;
    if (has_turn(w)) {
        write_in_turn(p, &w->result);
        return;
    }
    result *slot = &p->ring[w->job.index % p->ring_len];
    result spare = *slot;
    *slot = w->result;
    slot->waiting = true;
    w->result = spare;
}

/* ---- Reading ---- */

static void report_doubt(cli_job *job)
{
    const tw_input_info *info = tw_input_describe(job->input);
    if (info->doubt == TW_DOUBT_NONE || worker_of(job)->doubt_reported)
        return;
    worker_of(job)->doubt_reported = true;
    uint64_t at = info->bom.len + info->doubt_offset;
    if (info->doubt == TW_DOUBT_UNDECLARED)
        cli_warn(job,
                 "no encoding is declared and byte %" PRIu64 " is not UTF-8, so it is read as "
                 "windows-1252; name another with --encoding",
                 at);
    else if (info->doubt == TW_DOUBT_MALFORMED)
        cli_warn(job,
                 "it is read as UTF-8, but byte %" PRIu64 " is not UTF-8; if it was saved in "
                 "another encoding, name that with --encoding",
                 at);
    else if (info->doubt == TW_DOUBT_LOOKS_UTF8)
        cli_warn(job,
                 "it is read as %s, which it declares, but looks like UTF-8; if so, use "
                 "--encoding utf-8",
                 tw_encoding_name(info->encoding));
    else if (info->doubt == TW_DOUBT_REPLACED)
        cli_warn(job, "it declares an encoding such as ISO-2022-KR, which browsers refuse to read; "
                      "convert it with iconv and use --encoding utf-8");
    else
        cli_warn(job, "it looks like UTF-16 with no byte order mark (use --encoding utf-16le or "
                      "utf-16be), or like UTF-32, which HTML does not allow");
}

static bool check_read(cli_job *job, tw_status status)
{
    if (status == TW_OK)
        report_doubt(job);
    else if (status == TW_LIMIT)
        cli_fail_at_limit(job, TW_LIMIT_INPUT, tw_input_error(job->input));
    else
        cli_fail(job, "%s", tw_input_error(job->input));
    return status == TW_OK;
}

bool cli_read_all(cli_job *job, tw_chunk *chunk)
{
    return check_read(job, tw_input_read_all(job->input, chunk));
}

bool cli_read(cli_job *job, tw_chunk *chunk)
{
    worker *w = worker_of(job);
    /* The read may have to wait, and whoever takes the results should not. */
    if (job->out->len > 0 && has_turn(w)) {
        write_result(w->pool, &w->result);
        cli_sink_flush(w->pool->run);
    }
    return cli_flush(job) && check_read(job, tw_input_read(job->input, chunk));
}

/* ---- Running ---- */

static bool open_input(worker *w, const cli_path *path)
{
    cli_job *job = &w->job;
    if (path->error) {
        cli_fail(job, "%s",
                 path->error == CLI_NO_PAGES ? "the folder has no HTML files"
                                             : strerror(path->error));
        return false;
    }
    if (!job->is_stdin)
        return check_read(job, tw_input_open(job->input, path->name));
    cli_take_turn(job); /* it may have been named twice */
    if (isatty(STDIN_FILENO))
        cli_note("reading standard input; end it with Ctrl-D");
    tw_input_open_descriptor(job->input, STDIN_FILENO);
    return true;
}

static void run_job(worker *w)
{
    cli_job *job = &w->job;
    const cli_path *path = &w->pool->paths.list.items[job->index];
    job->path = path->name;
    job->is_stdin = strcmp(path->name, "-") == 0;
    job->found = 0;
    job->out->status = TW_OK;
    w->failed = w->doubt_reported = w->result.begun = false;

    if (open_input(w, path))
        w->pool->batch->process(job);
    if (!w->failed)
        cli_check(job, job->out->status);
    if (job->out->len >= MOST_HELD_BYTES)
        cli_take_turn(job);
}

static void *work(void *argument)
{
    worker *w = argument;
    pool *p = w->pool;
    pthread_mutex_lock(&p->lock);
    while (p->next < p->paths.list.count && !p->run->sink->ended) {
        if (p->next - p->turn >= p->ring_len) {
            pthread_cond_wait(&p->turn_moved, &p->lock);
            continue;
        }
        w->job.index = p->next++;
        pthread_mutex_unlock(&p->lock);
        run_job(w);
        pthread_mutex_lock(&p->lock);
        hand_in(w);
    }
    pthread_mutex_unlock(&p->lock);
    return NULL;
}

static bool prepare_worker(worker *w, pool *p)
{
    const cli_run *run = p->run;
    w->pool = p;
    w->job = (cli_job){.run = run, .context = p->batch->context, .out = &w->result.out};
    w->job.state = calloc(1, tw_max(p->batch->state_size, 1));
    w->job.input = tw_input_new(&(tw_input_options){.encoding = run->encoding,
                                                    .scripting = run->scripting,
                                                    .plain_text = run->command->plain_text,
                                                    .max_bytes = run->limits.input_bytes});
    return w->job.state && w->job.input;
}

static void free_result(result *r)
{
    tw_buffer_free(&r->out);
    tw_buffer_free(&r->messages);
}

static void free_worker(worker *w, const cli_batch *batch)
{
    if (w->job.state && batch->free_state)
        batch->free_state(w->job.state);
    free(w->job.state);
    tw_input_free(w->job.input);
    tw_parser_free(w->job.parser);
    free_result(&w->result);
}

/* The calling thread is the first worker. If the system refuses more, fewer do the work. */
static bool run_workers(pool *p)
{
    size_t count = tw_max(tw_min(p->run->threads, p->paths.list.count), 1);
    p->ring_len = count * RESULTS_PER_THREAD;
    p->ring = calloc(p->ring_len, sizeof *p->ring);
    worker *workers = calloc(count, sizeof *workers);
    bool ready = p->ring && workers && prepare_worker(&workers[0], p);
    if (ready) {
        size_t started = 1;
        while (started < count && prepare_worker(&workers[started], p) &&
               pthread_create(&workers[started].thread, NULL, work, &workers[started]) == 0)
            started++;
        work(&workers[0]);
        for (size_t i = 1; i < started; i++)
            pthread_join(workers[i].thread, NULL);
    }
    for (size_t i = 0; workers && i < count; i++)
        free_worker(&workers[i], p->batch);
    for (size_t i = 0; p->ring && i < p->ring_len; i++)
        free_result(&p->ring[i]);
    free(workers);
    free(p->ring);
    return ready;
}

/* Reports it if the results would take the place of a page that they were drawn from. */
static bool output_spares_inputs(const pool *p)
{
    const cli_run *run = p->run;
    struct stat output;
    if (!run->output_path || (run->command->may_replace_input && p->paths.list.count == 1) ||
        stat(run->output_path, &output) != 0 || !S_ISREG(output.st_mode))
        return true;
    for (size_t i = 0; i < p->paths.list.count; i++) {
        const char *name = p->paths.list.items[i].name;
        struct stat input;
        int found = strcmp(name, "-") == 0 ? fstat(STDIN_FILENO, &input) : stat(name, &input);
        if (found == 0 && input.st_dev == output.st_dev && input.st_ino == output.st_ino) {
            cli_error("%s is an input, and would be lost; give -o another name", run->output_path);
            return false;
        }
    }
    return true;
}

static bool run_pool(pool *p)
{
    bool listed = cli_paths_find(p->run, &p->paths);
    if (listed && !output_spares_inputs(p))
        return false;
    cli_show_progress(0, p->paths.list.count);
    if (listed && run_workers(p))
        return true;
    cli_error("%s", tw_status_message(TW_NO_MEMORY));
    return false;
}

cli_totals cli_process(cli_run *run, const cli_batch *batch)
{
    pool p = {.run = run,
              .batch = batch,
              .lock = PTHREAD_MUTEX_INITIALIZER,
              .turn_moved = PTHREAD_COND_INITIALIZER};
    if (!run_pool(&p))
        p.totals.failed = p.totals.inputs = tw_max(p.paths.list.count, 1);
    cli_paths_free(&p.paths);
    cli_clear_progress();
    cli_sink_flush(run); /* ahead of any summary on standard error */

    if (p.totals.failed > 0)
        run->sink->failed = true;
    if (p.totals.failed > 0 && p.totals.failed == p.totals.inputs)
        cli_discard_output(run);
    return p.totals;
}

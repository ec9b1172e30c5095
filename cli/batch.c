/* Threads take inputs in order. The job whose input is the earliest unfinished one has "the turn",
 * and it alone writes. A job that finishes ahead of its turn leaves its results in a ring, for the
 * holder of the turn to write, and its thread moves on. The ring's length and a cap on what a job
 * may hold bound the memory of results, and a budget that of large inputs. */
#include "batch.h"

#include "base/ascii.h"
#include "base/buffer.h"
#include "budget.h"
#include "io/source.h"
#include "message.h"
#include "parse.h"
#include "paths.h"
#include "sink.h"
#include "tagwise/io/memory.h"
#include "tagwise/io/url.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    FLUSH_BYTES = 1 << 16,     /* a job with the turn writes once it has this much */
    MOST_HELD_BYTES = 1 << 22, /* and one without it waits for the turn at this much */
    KEPT_BYTES = 1 << 20,      /* a larger buffer is not kept in the ring once it is written */
    RESULTS_PER_THREAD = 8,
    LARGE_INPUT_BYTES = 1 << 20 /* a smaller input does not draw on the budget */
};

typedef struct result {
    tw_buffer out;
    tw_buffer messages;
    bool begun;         /* some of `out` has been written */
    bool waiting;       /* in the ring, for its turn */
    uint64_t passed_on; /* bytes of results that are no longer in `out` */
} result;

typedef struct pool {
    cli_run *run;
    const cli_batch *batch;
    cli_paths paths;
    cli_budget budget;
    struct stat output; /* what the sink writes to */
    bool has_results;   /* only the holder of the turn uses it */

    pthread_mutex_t lock;
    pthread_cond_t turn_moved; /* or the budget has more room */
    size_t next;               /* the first input that no thread has taken */
    atomic_size_t turn;
    result *ring;
    size_t ring_len;
    uint64_t drawn; /* from the budget, by all workers */
    cli_totals totals;
} pool;

typedef struct worker {
    cli_job job; /* first, so that a job leads to its worker */
    pool *pool;
    result result;
    uint64_t bytes_read;
    uint64_t drawn;
    bool failed;
    bool past_output_limit;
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

bool cli_check_base(cli_job *job, tw_status status)
{
    if (status != TW_LIMIT)
        return cli_check(job, status);
    cli_fail(job,
             "its <base href> is longer than %d bytes, or adds over %d MiB to one list of links "
             "(the base limit)",
             TW_URL_MAX_BASE, TW_URL_MAX_GROWTH >> 20);
    return false;
}

/* ---- The output limit ---- */

uint64_t cli_output_room(const cli_job *job)
{
    const worker *w = (const worker *)job;
    if (job->run->command->no_tree) /* its results are linear in the input */
        return UINT64_MAX;
    uint64_t allowed = job->run->limits.output_bytes + CLI_OUTPUT_PER_BYTE * w->bytes_read;
    uint64_t used = w->result.passed_on + job->out->len;
    return used < allowed ? allowed - used : 0;
}

void cli_fail_at_output_limit(cli_job *job, const char *what)
{
    cli_fail(job,
             "%s would take more than %" PRIu64 " bytes plus %d for each byte of input (the "
             "output limit); --max-output raises it",
             what, job->run->limits.output_bytes, CLI_OUTPUT_PER_BYTE);
}

bool cli_count_output(cli_job *job, uint64_t bytes)
{
    worker *w = worker_of(job);
    w->result.passed_on += bytes;
    if (!w->past_output_limit && cli_output_room(job) == 0) {
        w->past_output_limit = true;
        cli_fail_at_output_limit(job, "the results");
    }
    return !w->past_output_limit;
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
    r->passed_on += r->out.len;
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
    if (job->out->len >= FLUSH_BYTES && cli_count_output(job, 0)) {
        if (job->out->len >= MOST_HELD_BYTES)
            cli_take_turn(job);
        if (has_turn(w))
            write_result(w->pool, &w->result);
    }
    return can_go_on(job) && !w->past_output_limit;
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
    if (w->drawn > 0)
        pthread_cond_broadcast(&p->turn_moved);
    p->drawn -= w->drawn;
    w->drawn = 0;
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

/* NULL unless the input is a regular file. */
static const struct stat *file_of(const cli_job *job)
{
    const struct stat *file = &tw_input_source(job->input)->file;
    return S_ISREG(file->st_mode) ? file : NULL;
}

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
    else if (tw_input_describe(job->input)->is_gzip_bomb)
        cli_fail(job, "%s; if it is genuine, pipe it in from gzip -dc", tw_input_error(job->input));
    else if (status == TW_LIMIT)
        cli_fail_at_limit(job, TW_LIMIT_INPUT, tw_input_error(job->input));
    else
        cli_fail(job, "%s", tw_input_error(job->input));
    return status == TW_OK;
}

/* Waits until the budget has room for an input of this size. The job with the turn never waits, so
 * the batch always moves on. */
static void draw_on_budget(worker *w, uint64_t bytes)
{
    pool *p = w->pool;
    if (bytes < LARGE_INPUT_BYTES || bytes <= w->drawn)
        return;
    pthread_mutex_lock(&p->lock);
    while (!has_turn(w) && p->drawn - w->drawn + bytes > p->budget.input_bytes)
        pthread_cond_wait(&p->turn_moved, &p->lock);
    p->drawn += bytes - w->drawn;
    w->drawn = bytes;
    pthread_mutex_unlock(&p->lock);
}

bool cli_read_all(cli_job *job, tw_chunk *chunk)
{
    worker *w = worker_of(job);
    draw_on_budget(w, tw_input_source(job->input)->size);
    if (!check_read(job, tw_input_read_all(job->input, chunk)))
        return false;
    w->bytes_read = chunk->text.len;
    draw_on_budget(w, w->bytes_read); /* gzip or decoding may have made it larger */
    return true;
}

bool cli_read(cli_job *job, tw_chunk *chunk)
{
    worker *w = worker_of(job);
    /* A read from a pipe may have to wait, and whoever takes the results should not. */
    if (job->out->len > 0 && !file_of(job) && has_turn(w)) {
        write_result(w->pool, &w->result);
        cli_sink_flush(w->pool->run);
    }
    if (!cli_flush(job) || !check_read(job, tw_input_read(job->input, chunk)))
        return false;
    w->bytes_read += chunk->text.len;
    return true;
}

/* ---- Running ---- */

bool cli_is_input(const cli_job *job, const char *path)
{
    return cli_paths_hold(&((const worker *)job)->pool->paths, path);
}

/* After `>>`, a stream would read its own results until the disk was full. */
static bool check_not_output(worker *w)
{
    const struct stat *file = file_of(&w->job);
    const struct stat *output = &w->pool->output;
    if (!file || file->st_dev != output->st_dev || file->st_ino != output->st_ino)
        return true;
    cli_fail(&w->job, "it is also the output, so it is not read");
    return false;
}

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

/* Frees what a thread keeps from one input to the next. */
static void free_tools(worker *w, const cli_batch *batch)
{
    if (w->job.state && batch->free_state)
        batch->free_state(w->job.state);
    free(w->job.state);
    tw_buffer_free(&w->job.record_start);
    tw_input_free(w->job.input);
    tw_parser_free(w->job.parser);
    w->job.state = NULL;
    w->job.input = NULL;
    w->job.parser = NULL;
}

static bool make_tools(worker *w)
{
    const cli_run *run = w->pool->run;
    if (!w->job.state)
        w->job.state = calloc(1, tw_max(w->pool->batch->state_size, 1));
    if (!w->job.input)
        w->job.input = tw_input_new(&(tw_input_options){.encoding = run->encoding,
                                                        .scripting = run->scripting,
                                                        .plain_text = run->command->plain_text,
                                                        .max_bytes = run->limits.input_bytes});
    return cli_check(&w->job, w->job.state && w->job.input ? TW_OK : TW_NO_MEMORY);
}

/* The memory that they hold may be what the next input lacks, on this thread or another. */
static bool should_free_tools(const worker *w)
{
    const cli_budget *budget = &w->pool->budget;
    return w->failed || (budget->threads > 1 && w->drawn > budget->input_bytes / budget->threads);
}

static void run_job(worker *w)
{
    cli_job *job = &w->job;
    const cli_path *path = &w->pool->paths.list.items[job->index];
    job->path = path->name;
    job->is_stdin = strcmp(path->name, "-") == 0;
    job->found = job->record_start.len = 0;
    job->out->status = TW_OK;
    job->out->allocator = tw_large_page_allocator();
    w->failed = w->past_output_limit = w->doubt_reported = w->result.begun = false;
    w->bytes_read = w->result.passed_on = 0;

    if (make_tools(w) && open_input(w, path) && check_not_output(w))
        w->pool->batch->process(job);
    if (!w->failed)
        cli_check(job, job->out->status);
    if (should_free_tools(w))
        free_tools(w, w->pool->batch);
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

static worker *prepare_worker(worker *w, pool *p)
{
    w->pool = p;
    w->job = (cli_job){.run = p->run, .context = p->batch->context, .out = &w->result.out};
    return w;
}

static void free_result(result *r)
{
    tw_buffer_free(&r->out);
    tw_buffer_free(&r->messages);
}

/* The calling thread is the first worker. If the system refuses more, fewer do the work. */
static bool run_workers(pool *p)
{
    p->budget = cli_budget_for(tw_min(p->run->threads, p->paths.list.count));
    size_t count = p->budget.threads;
    p->ring_len = count * RESULTS_PER_THREAD;
    p->ring = calloc(p->ring_len, sizeof *p->ring);
    worker *workers = calloc(count, sizeof *workers);
    bool ready = p->ring && workers;
    if (ready) {
        size_t started = 1;
        while (started < count && pthread_create(&workers[started].thread, NULL, work,
                                                 prepare_worker(&workers[started], p)) == 0)
            started++;
        work(prepare_worker(&workers[0], p));
        for (size_t i = 1; i < started; i++)
            pthread_join(workers[i].thread, NULL);
    }
    for (size_t i = 0; workers && i < count; i++) {
        free_tools(&workers[i], p->batch);
        free_result(&workers[i].result);
    }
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
    if (!run->output_path || (run->command->may_replace_input && p->paths.list.count == 1) ||
        !cli_paths_hold(&p->paths, run->output_path))
        return true;
    cli_error("%s is an input, and would be lost; give -o another name", run->output_path);
    return false;
}

static bool run_pool(pool *p)
{
    const cli_run *run = p->run;
    bool may_overwrite =
        run->output_folder || (run->output_path && access(run->output_path, F_OK) == 0);
    bool listed =
        cli_paths_find(run, &p->paths) && (!may_overwrite || cli_paths_identify(&p->paths));
    if (listed && !output_spares_inputs(p))
        return false;
    if (fstat(run->sink->descriptor, &p->output) != 0)
        p->output = (struct stat){0};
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

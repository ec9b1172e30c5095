/* A job's results: when they are written, and the limit on their size. */
#include "base/ascii.h"
#include "base/buffer.h"
#include "message.h"
#include "pool.h"

#include <inttypes.h>

/* The job with the turn writes once it has this much. */
enum { FLUSH_BYTES = 1 << 16 };

uint64_t cli_output_room(const cli_job *job)
{
    const worker *w = cli_worker_of(job);
    if (job->run->command->no_tree) /* its results are linear in the input */
        return UINT64_MAX;
    uint64_t allowed = job->run->limits.output_bytes + CLI_OUTPUT_PER_BYTE * w->bytes_read;
    uint64_t used = w->result.written + job->out->len;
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
    worker *w = cli_worker_of(job);
    w->result.written += bytes;
    if (!w->past_output_limit && cli_output_room(job) == 0) {
        w->past_output_limit = true;
        cli_fail_at_output_limit(job, "the results");
    }
    return !w->past_output_limit;
}

void cli_write_result(pool *p, result *r)
{
    if (r->out.len > 0 && r->out.status == TW_OK) {
        if (!r->begun && p->has_results && p->batch->separator)
            cli_write(p->run, tw_string_of(p->batch->separator));
        r->begun = p->has_results = true;
        cli_write(p->run, tw_buffer_string(&r->out));
    }
    r->written += r->out.len;
    r->out.len = 0;
    if (r->messages.len > 0 || r->messages.status != TW_OK) {
        cli_sink_flush(p->run);
        cli_show_messages(&r->messages);
    }
}

bool cli_flush(cli_job *job)
{
    worker *w = cli_worker_of(job);
    if (job->out->len >= FLUSH_BYTES && cli_count_output(job, 0)) {
        if (job->out->len >= CLI_MAX_HELD_BYTES)
            cli_take_turn(job);
        if (cli_has_turn(w))
            cli_write_result(w->pool, &w->result);
    }
    return !job->run->sink->ended && job->out->status == TW_OK && !w->past_output_limit;
}

#include "sink.h"

#include "base/buffer.h"
#include "message.h"
#include "replace.h"
#include "terminal.h"

#include <errno.h>
#include <unistd.h>

/* Results smaller than this are gathered into one write. */
enum { GATHERED_BYTES = 1 << 16 };

static void fail(cli_run *run, int error)
{
    run->sink->ended = true;
    if (error == EPIPE) /* the reader closed the pipe, as head does */
        return;
    run->sink->failed = run->sink->discard = true;
    cli_error("cannot write %s: %s", run->output_path ? run->output_path : "the output",
              strerror(error));
}

bool cli_sink_open(cli_run *run)
{
    cli_sink *sink = run->sink;
    if (run->output_path) {
        int error = cli_replacement_open(run->output_path, &sink->file);
        if (error) {
            fail(run, error);
            return false;
        }
        sink->descriptor = tw_output_descriptor(sink->file);
    }
    run->terminal = isatty(sink->descriptor);
    return true;
}

static void write_now(cli_run *run, tw_string bytes)
{
    if (!run->sink->ended && tw_write_all(run->sink->descriptor, bytes.data, bytes.len) != TW_OK)
        fail(run, errno);
}

void cli_sink_flush(cli_run *run)
{
    tw_buffer *pending = &run->sink->pending;
    if (pending->status != TW_OK && !run->sink->ended)
        fail(run, ENOMEM);
    write_now(run, tw_buffer_string(pending));
    pending->len = 0;
}

void cli_write(cli_run *run, tw_string bytes)
{
    tw_buffer *pending = &run->sink->pending;
    if (bytes.len == 0)
        return;
    if (run->terminal) {
        cli_clear_progress();
        cli_put_for_terminal(pending, bytes, run->color);
        cli_sink_flush(run);
    } else if (bytes.len < GATHERED_BYTES / 2) {
        tw_put(pending, bytes);
        if (pending->len >= GATHERED_BYTES)
            cli_sink_flush(run);
    } else {
        cli_sink_flush(run);
        write_now(run, bytes);
    }
}

void cli_discard_output(cli_run *run)
{
    run->sink->discard = true;
}

int cli_sink_close(cli_run *run, int status)
{
    cli_sink *sink = run->sink;
    cli_sink_flush(run);
    tw_buffer_free(&sink->pending);
    if (sink->file) {
        int error = cli_replacement_close(sink->file, !sink->discard && status != CLI_FAILURE);
        if (error)
            fail(run, error);
    }
    return sink->failed ? CLI_FAILURE : status;
}

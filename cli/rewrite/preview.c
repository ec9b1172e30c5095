#include "preview.h"

#include "base/ascii.h"
#include "base/buffer.h"
#include "base/search.h"
#include "base/utf8.h"
#include "terminal.h"

/* How much of a long line is shown on each side of a change. */
enum { CONTEXT_BYTES = 60 };

/* Changes that are near each other on a line, and the text around them. */
typedef struct hunk {
    const tw_splice *first;
    const tw_splice *end;
    tw_span span;
} hunk;

static size_t context_start(tw_string text, size_t at)
{
    size_t start = at;
    while (start > 0 && !tw_is_line_break(text.data[start - 1]) && at - start < CONTEXT_BYTES)
        start--;
    while (start < at && tw_utf8_is_continuation(text.data[start]))
        start++;
    return start;
}

static size_t context_end(tw_string text, size_t at)
{
    size_t end = at;
    while (end < text.len && !tw_is_line_break(text.data[end]) && end - at < CONTEXT_BYTES)
        end++;
    while (end > at && end < text.len && tw_utf8_is_continuation(text.data[end]))
        end--;
    return end;
}

static hunk take_hunk(tw_string text, const tw_splice *first, const tw_splice *last)
{
    hunk h = {first, first, {context_start(text, first->span.start), 0}};
    do
        h.span.end = context_end(text, h.end++->span.end);
    while (h.end <= last && context_start(text, h.end->span.start) <= h.span.end);
    return h;
}

/* One side of a hunk being written. */
typedef struct side {
    const cli_run *run;
    tw_buffer *out;
    bool is_new;
} side;

static void begin_line(side s)
{
    cli_put_styled(s.run, s.out, s.is_new ? CLI_GREEN : CLI_RED,
                   s.is_new ? TW_LITERAL("+ ") : TW_LITERAL("- "));
}

static void put_part(side s, tw_string text, bool is_changed)
{
    while (text.len > 0) {
        size_t len = 0;
        while (len < text.len && !tw_is_line_break(text.data[len]))
            len++;
        if (is_changed && len > 0)
            cli_put_styled(s.run, s.out, s.is_new ? CLI_GREEN : CLI_RED,
                           (tw_string){text.data, len});
        else
            tw_put(s.out, (tw_string){text.data, len});
        if (len == text.len)
            return;
        len += 1 + (text.len - len > 1 && memcmp(text.data + len, "\r\n", 2) == 0);
        text = (tw_string){text.data + len, text.len - len};
        tw_put_byte(s.out, '\n');
        begin_line(s);
    }
}

static void put_side(side s, tw_string text, hunk h)
{
    begin_line(s);
    if (h.span.start > 0 && !tw_is_line_break(text.data[h.span.start - 1]))
        cli_put_styled(s.run, s.out, CLI_DIM, TW_LITERAL("…"));
    uint64_t at = h.span.start;
    for (const tw_splice *splice = h.first; splice < h.end; splice++) {
        put_part(s, tw_between(text, at, splice->span.start), false);
        at = splice->span.end;
        put_part(s, s.is_new ? splice->text : tw_between(text, splice->span.start, at), true);
    }
    put_part(s, tw_between(text, at, h.span.end), false);
    if (h.span.end < text.len && !tw_is_line_break(text.data[h.span.end]))
        cli_put_styled(s.run, s.out, CLI_DIM, TW_LITERAL("…"));
    tw_put_byte(s.out, '\n');
}

void rewrite_preview(cli_job *job, tw_string text, tw_changes changes, tw_position *place)
{
    for (size_t done = 0; done < changes.count && cli_flush(job);) {
        hunk h = take_hunk(text, &changes.items[done], &changes.items[changes.count - 1]);
        done += (size_t)(h.end - h.first);
        *place = tw_locate(text, h.first->span.start, place->line ? place : NULL);

        cli_put_style(job->run, job->out, CLI_BOLD);
        tw_put_visible(job->out, tw_string_of(job->path));
        tw_put_byte(job->out, ':');
        tw_put_number(job->out, place->line);
        tw_put_byte(job->out, ':');
        tw_put_number(job->out, place->column);
        cli_put_style(job->run, job->out, CLI_PLAIN);
        tw_put_byte(job->out, '\n');
        put_side((side){job->run, job->out, false}, text, h);
        put_side((side){job->run, job->out, true}, text, h);
    }
}

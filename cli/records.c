#include "records.h"

#include "base/ascii.h"
#include "terminal.h"

enum { LINE_COLUMNS = 5 };

void cli_put_heading(cli_job *job)
{
    if (!job->run->many_inputs)
        return;
    cli_put_style(job->run, job->out, CLI_BOLD);
    tw_put_text(job->out, "==> ");
    tw_put_visible(job->out, tw_string_of(job->path));
    tw_put_text(job->out, " <==");
    cli_put_style(job->run, job->out, CLI_PLAIN);
    tw_put_byte(job->out, '\n');
}

/* The spaces that bring `number` up to `columns`, which is LINE_COLUMNS at most. */
TW_INLINE void pad_number(tw_buffer *out, uint64_t number, size_t columns)
{
    size_t digits = 1U + (number >= 10) + (number >= 100) + (number >= 1000) + (number >= 10000);
    if (tw_buffer_room(out, LINE_COLUMNS)) {
        memset(out->data + out->len, ' ', LINE_COLUMNS); /* a fixed length needs no call */
        out->len += columns - tw_min(digits, columns);
    }
}

void cli_put_line_and_column(cli_job *job, uint64_t line, uint64_t column)
{
    tw_buffer *out = job->out;
    cli_put_style(job->run, out, CLI_DIM);
    pad_number(out, line, LINE_COLUMNS);
    tw_put_number(out, line);
    tw_put_byte(out, ':');
    tw_put_number(out, column);
    cli_put_style(job->run, out, CLI_PLAIN);
    pad_number(out, column, CLI_PLACE_COLUMNS - LINE_COLUMNS - 2);
    tw_put_byte(out, ' ');
}

static void put_value(cli_job *job, tw_string value)
{
    cli_put_style(job->run, job->out, CLI_GREEN);
    tw_json_string(job->out, value);
    cli_put_style(job->run, job->out, CLI_PLAIN);
}

void cli_put_attribute(cli_job *job, const tw_attribute *attribute)
{
    tw_put_byte(job->out, ' ');
    cli_put_styled_visible(job->run, job->out, CLI_CYAN, attribute->name);
    if (attribute->quote != TW_QUOTE_NO_VALUE) {
        tw_put_byte(job->out, '=');
        put_value(job, attribute->value);
    }
}

void cli_put_identifiers(cli_job *job, tw_string public_id, tw_string system_id)
{
    if (public_id.data) {
        tw_put_text(job->out, " public ");
        put_value(job, public_id);
    }
    if (system_id.data) {
        tw_put_text(job->out, " system ");
        put_value(job, system_id);
    }
}

void cli_open_record(cli_job *job)
{
    tw_put_byte(job->out, '{');
    if (!job->run->many_inputs)
        return;
    tw_buffer *start = &job->record_start;
    if (start->len == 0) {
        cli_put_string_member(start, "\"file\":", tw_string_of(job->path));
        tw_put_byte(start, ',');
        if (start->status != TW_OK)
            job->out->status = start->status;
    }
    tw_put(job->out, tw_buffer_string(start));
}

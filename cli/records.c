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
    cli_put_visible(job->out, tw_string_of(job->path));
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

void cli_put_place(cli_job *job, tw_position position)
{
    tw_buffer *out = job->out;
    cli_put_style(job->run, out, CLI_DIM);
    pad_number(out, position.line, LINE_COLUMNS);
    tw_put_number(out, position.line);
    tw_put_byte(out, ':');
    tw_put_number(out, position.column);
    cli_put_style(job->run, out, CLI_PLAIN);
    pad_number(out, position.column, CLI_PLACE_COLUMNS - LINE_COLUMNS - 2);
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
    cli_put_style(job->run, job->out, CLI_CYAN);
    cli_put_visible(job->out, attribute->name);
    cli_put_style(job->run, job->out, CLI_PLAIN);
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
    if (job->run->many_inputs) {
        cli_put_string_member(job->out, "\"file\":", tw_string_of(job->path));
        tw_put_byte(job->out, ',');
    }
}

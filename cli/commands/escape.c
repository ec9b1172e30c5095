/* tagwise escape: from plain text to markup. */
#include "batch.h"
#include "tagwise/entities.h"

#include <string.h>

static const cli_option options[] = {
    {"attribute", NULL, "escape both quotes too, for an attribute value"},
};

static void escape_input(cli_job *job)
{
    const tw_context *context = job->context;
    for (tw_chunk chunk = {0}; !chunk.is_last && cli_read(job, &chunk);)
        tw_escape(chunk.text.data, chunk.text.len, *context, job->out);
}

static int run_escape(cli_run *run)
{
    tw_context context = run->argument_count > 0 ? TW_IN_ATTRIBUTE : TW_IN_TEXT;
    cli_process(run, &(cli_batch){.process = escape_input, .context = &context});
    return CLI_SUCCESS;
}

/* Escaped text is HTML with no tags. */
static bool writes_html_like(const cli_run *run, tw_string start)
{
    (void)run;
    return start.len == 0 || !memchr(start.data, '<', start.len);
}

const cli_command escape_command = {
    .name = "escape",
    .summary = "Turn plain text into markup that reads back as that text",
    .description = "Replaces &, <, >, no-break spaces and carriage returns with character\n"
                   "references. The result is safe as an element's text or, with --attribute,\n"
                   "between quotes of either kind. Nothing makes text safe inside a script, a\n"
                   "style sheet, a comment or an unquoted value.\n",
    .examples = "echo 'pressure < 3 & rising' | tagwise escape\n"
                "printf '%s' \"$title\" | tagwise escape --attribute\n",
    .options = options,
    .option_count = sizeof options / sizeof *options,
    .plain_text = true,
    .writes_html_like = writes_html_like,
    .run = run_escape,
};

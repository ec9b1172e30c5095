/* tagwise decode: from character references to plain text. */
#include "base/ascii.h"
#include "base/buffer.h"
#include "batch.h"
#include "tagwise/entities.h"

static const cli_option options[] = {
    {"attribute", NULL,
     "read the text as an attribute value, where a name with no semicolon stays as written if =, "
     "a letter or a digit follows"},
};

/* The length of the text that is safe to decode now: all but a final reference that may continue
 * in the next chunk. `in_reference` says that the previous chunk ended in one. */
static size_t finished_len(tw_string text, bool in_reference)
{
    size_t len = text.len;
    while (len > 0 && (tw_is_alnum(text.data[len - 1]) || text.data[len - 1] == '#'))
        len--;
    if (len == 0)
        return in_reference ? 0 : text.len;
    return text.data[len - 1] == '&' ? len - 1 : text.len;
}

static void decode_input(cli_job *job)
{
    const tw_context *context = job->context;
    tw_buffer held = {0};
    for (tw_chunk chunk = {0}; !chunk.is_last && cli_read(job, &chunk);) {
        tw_string text = chunk.text;
        size_t finished = chunk.is_last ? text.len : finished_len(text, held.len > 0);
        tw_put(&held, (tw_string){text.data, finished});
        if (finished > 0 || chunk.is_last) {
            tw_decode(tw_buffer_string(&held).data, held.len, *context, job->out);
            held.len = 0;
        }
        tw_put(&held, (tw_string){text.data + finished, text.len - finished});
        if (!cli_check(job, held.status))
            break;
    }
    tw_buffer_free(&held);
}

static int run_decode(cli_run *run)
{
    tw_context context = run->argument_count > 0 ? TW_IN_ATTRIBUTE : TW_IN_TEXT;
    cli_process(run, &(cli_batch){.process = decode_input, .context = &context});
    return CLI_SUCCESS;
}

const cli_command decode_command = {
    .name = "decode",
    .summary = "Turn character references such as &eacute; into plain text",
    .description = "Replaces named and numeric character references as a browser does, and leaves\n"
                   "everything else, tags included, as it is.\n",
    .examples = "echo 'caf&eacute; &amp; bar, 21&#176;' | tagwise decode\n"
                "echo '/measure?type=humidity&regcount=3' | tagwise decode --attribute\n",
    .options = options,
    .option_count = TW_COUNT_OF(options),
    .plain_text = true,
    .run = run_decode,
};

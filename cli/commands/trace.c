/* tagwise trace: the real tree builder, watched token by token. */
#include "tagwise/trace.h"
#include "base/ascii.h"
#include "parse.h"
#include "records.h"
#include "terminal.h"

enum { FORMAT, FRAGMENT };
enum format { TEXT, JSONL };
enum {
    TOKEN_COLUMNS = 24,
    SHOWN_ELEMENTS = 12,
    NAME_COLUMNS = 40,
    NOTE_INDENT = CLI_PLACE_COLUMNS + 2
};

static const cli_option options[] = {
    [FORMAT] = {"format", "text|jsonl",
                "a table to read (default), or a JSON object for each token"},
    [FRAGMENT] = {"fragment", "CONTEXT", "read the input as the content of this element"},
};

/* Each thread's own. */
typedef struct tracer {
    cli_job *job;
    tw_buffer scratch;
    /* The stack as it was last shown, and where each name ends in it. Most tokens change only the
     * last name. */
    tw_buffer stack;
    size_t name_ends[SHOWN_ELEMENTS];
} tracer;

static bool flush_step(tracer *t)
{
    if (t->scratch.status != TW_OK || t->stack.status != TW_OK)
        t->job->out->status = TW_NO_MEMORY;
    return cli_flush(t->job);
}

/* ---- Text ---- */

static void put_token_column(tracer *t, const tw_trace_step *step)
{
    cli_job *job = t->job;
    const tw_token *token = step->token;
    tw_string shown = {tw_document_source(step->document).data + token->span.start,
                       (size_t)(token->span.end - token->span.start)};
    if (token->type == TW_TOKEN_EOF) {
        shown = TW_LITERAL("(end of input)");
    } else if (token->type == TW_TOKEN_CHARACTER) {
        t->scratch.len = 0;
        tw_json_string(&t->scratch, cli_fit(token->data, TOKEN_COLUMNS));
        shown = tw_buffer_string(&t->scratch);
    }
    bool is_tag = token->type == TW_TOKEN_START_TAG || token->type == TW_TOKEN_END_TAG;
    cli_put_style(job->run, job->out, is_tag ? CLI_BLUE : CLI_PLAIN);
    size_t width = cli_put_fitted(job->out, shown, TOKEN_COLUMNS);
    cli_put_style(job->run, job->out, CLI_PLAIN);
    cli_put_repeated(job->out, ' ', TOKEN_COLUMNS - width + 2);
}

static void put_stack_column(tracer *t, const tw_trace_step *step)
{
    t->stack.len = step->stack_unchanged > 0 ? t->name_ends[step->stack_unchanged - 1] : 0;
    for (size_t i = step->stack_unchanged; i < step->stack_count; i++) {
        if (i > 0)
            tw_put_text(&t->stack, " > ");
        cli_put_fitted(&t->stack, tw_trace_stack_name(step, i), NAME_COLUMNS);
        t->name_ends[i] = t->stack.len;
    }
    tw_buffer *out = t->job->out;
    if (step->depth > step->stack_count) {
        tw_put_byte(out, '(');
        tw_put_number(out, step->depth - step->stack_count);
        tw_put_text(out, " more) > ");
    }
    tw_put(out, step->depth > 0 ? tw_buffer_string(&t->stack) : TW_LITERAL("(none)"));
}

static bool put_text_step(void *context, const tw_trace_step *step)
{
    tracer *t = context;
    cli_job *job = t->job;
    cli_put_place(job, step->position);
    put_token_column(t, step);
    put_stack_column(t, step);
    tw_put_byte(job->out, '\n');
    for (size_t i = 0; i < step->note_count; i++) {
        cli_put_repeated(job->out, ' ', NOTE_INDENT);
        tw_put_text(job->out, "- ");
        cli_put_styled(job->run, job->out, CLI_YELLOW, step->notes[i]);
        tw_put_byte(job->out, '\n');
    }
    return flush_step(t);
}

/* ---- JSON ---- */

static bool put_json_step(void *context, const tw_trace_step *step)
{
    tracer *t = context;
    tw_buffer *out = t->job->out;
    t->scratch.len = 0;
    tw_token_to_string(step->token, &t->scratch);
    cli_open_record(t->job);
    cli_put_string_member(out, "\"token\":", tw_buffer_string(&t->scratch));
    cli_put_position_members(out, step->position);
    cli_put_string_member(out, CLI_KEY("mode"), tw_string_of(step->mode));
    tw_put_text(out, CLI_KEY("stack") "[");
    for (size_t i = 0; i < step->stack_count; i++)
        cli_put_string_member(out, i > 0 ? "," : "", tw_trace_stack_name(step, i));
    tw_put_text(out, "]" CLI_KEY("notes") "[");
    for (size_t i = 0; i < step->note_count; i++)
        cli_put_string_member(out, i > 0 ? "," : "", step->notes[i]);
    tw_put_text(out, "]}\n");
    return flush_step(t);
}

/* ---- Tracing an input ---- */

static void trace_input(cli_job *job)
{
    const cli_argument *given = job->run->given;
    tracer *t = job->state;
    t->job = job;
    tw_chunk page;
    if (!cli_prepare_parser(job, given[FRAGMENT].values[0]) || !cli_read_all(job, &page))
        return;
    bool is_text = given[FORMAT].number == TEXT;
    if (is_text) {
        cli_put_heading(job);
        cli_put_styled(job->run, job->out, CLI_BOLD,
                       TW_LITERAL(" line:col  token                     open elements after it"));
        tw_put_byte(job->out, '\n');
    }
    tw_status status =
        tw_trace(job->parser, page.text.data, page.text.len, is_text ? SHOWN_ELEMENTS : 0,
                 is_text ? put_text_step : put_json_step, t);
    if (status != TW_STOPPED) /* the batch reports why flushing failed */
        cli_check_parser(job, job->parser, status);
}

static void free_tracer(void *state)
{
    tracer *t = state;
    tw_buffer_free(&t->scratch);
    tw_buffer_free(&t->stack);
}

static int run_trace(cli_run *run)
{
    if (!cli_check_context(run, run->given[FRAGMENT].values[0]))
        return CLI_FAILURE;
    cli_process(run, &(cli_batch){.process = trace_input,
                                  .state_size = sizeof(tracer),
                                  .free_state = free_tracer});
    return CLI_SUCCESS;
}

const cli_command trace_command = {
    .name = "trace",
    .summary = "Watch the parser build the tree and recover from mistakes",
    .description = "A parser keeps a stack of the elements that are open, and puts what it reads\n"
                   "into the innermost. This shows that stack after each token, and says what the\n"
                   "parser did that the markup did not ask for.\n",
    .examples = "echo '<p>Measurement <b>stopped</b></p>' | tagwise trace\n"
                "echo '<p>Measurement <b><i>stopped</b></i>' | tagwise trace\n"
                "echo '<ul><li>first<li>second</ul>' | tagwise trace\n"
                "echo '<p>text</span></p>' | tagwise trace\n",
    .options = options,
    .option_count = TW_COUNT_OF(options),
    .run = run_trace,
};

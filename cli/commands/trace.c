/* tagwise trace: the real tree builder, watched token by token. */
#include "base/ascii.h"
#include "base/memory.h"
#include "parse.h"
#include "records.h"
#include "recovery_words.h"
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

typedef struct settings {
    int format;
    const char *context;
} settings;

/* The names of some open elements as they were last shown. Most tokens change only the last. */
typedef struct shown_stack {
    tw_buffer text;
    size_t count;
    tw_node nodes[SHOWN_ELEMENTS];
    size_t ends[SHOWN_ELEMENTS]; /* in `text` */
} shown_stack;

/* Each thread's own. */
typedef struct tracer {
    cli_job *job;
    tw_parser *parser;
    tw_string source;
    tw_position position;
    tw_buffer notes; /* for the current token; each ends with a line break */
    tw_buffer scratch;
    TW_ARRAY(tw_node) stack;
    shown_stack shown;
} tracer;

static void on_recovery(void *context, const tw_recovery *recovery, const tw_token *token)
{
    tracer *t = context;
    cli_put_recovery(&t->notes, t->parser, recovery, token);
}

static void on_error(void *context, const tw_tree_error *error, const tw_token *token)
{
    tracer *t = context;
    cli_put_tree_error(&t->notes, t->parser, error, token);
}

/* Takes the first line off `lines`. */
static bool next_line(tw_string *lines, tw_string *line)
{
    const char *end = memchr(lines->data, '\n', lines->len);
    if (!end)
        return false;
    *line = (tw_string){lines->data, (size_t)(end - lines->data)};
    *lines = (tw_string){end + 1, lines->len - line->len - 1};
    return true;
}

/* Reads the innermost `most` open elements into the tracer, and returns how many are open. */
static size_t read_stack(tracer *t, size_t most)
{
    size_t depth = tw_parser_open_elements(t->parser, NULL, 0);
    size_t count = tw_min(depth, most);
    t->stack.count = 0;
    if (!TW_ARRAY_RESERVE(NULL, &t->stack, count)) {
        t->job->out->status = TW_NO_MEMORY;
        return 0;
    }
    t->stack.count = count;
    return tw_parser_open_elements(t->parser, t->stack.items, count);
}

static tw_string open_name(const tracer *t, size_t index)
{
    tw_string name = tw_node_name(tw_parser_document(t->parser), t->stack.items[index]);
    return name.len > 0 ? name : TW_LITERAL("html"); /* the root of a fragment */
}

/* ---- For people ---- */

static void put_token_column(tracer *t, const tw_token *token)
{
    cli_job *job = t->job;
    tw_string shown = {t->source.data + token->span.start,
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

static tw_string show_stack(tracer *t)
{
    shown_stack *shown = &t->shown;
    size_t i = 0;
    while (i < tw_min(shown->count, t->stack.count) && shown->nodes[i] == t->stack.items[i])
        i++;
    shown->text.len = i > 0 ? shown->ends[i - 1] : 0;
    for (; i < t->stack.count; i++) {
        if (i > 0)
            tw_put_text(&shown->text, " > ");
        cli_put_fitted(&shown->text, open_name(t, i), NAME_COLUMNS);
        shown->nodes[i] = t->stack.items[i];
        shown->ends[i] = shown->text.len;
    }
    shown->count = i;
    return tw_buffer_string(&shown->text);
}

static void put_stack_column(tracer *t)
{
    tw_buffer *out = t->job->out;
    size_t hidden = read_stack(t, SHOWN_ELEMENTS) - t->stack.count;
    if (hidden > 0) {
        tw_put_byte(out, '(');
        tw_put_number(out, hidden);
        tw_put_text(out, " more) > ");
    }
    tw_put(out, show_stack(t));
    if (t->stack.count == 0)
        tw_put_text(out, "(none)");
}

static void put_text_step(tracer *t, const tw_token *token)
{
    cli_job *job = t->job;
    cli_put_place(job, t->position);
    put_token_column(t, token);
    put_stack_column(t);
    tw_put_byte(job->out, '\n');
    for (tw_string notes = tw_buffer_string(&t->notes), note; next_line(&notes, &note);) {
        cli_put_repeated(job->out, ' ', NOTE_INDENT);
        tw_put_text(job->out, "- ");
        cli_put_styled(job->run, job->out, CLI_YELLOW, note);
        tw_put_byte(job->out, '\n');
    }
}

/* ---- JSON ---- */

static void put_json_step(tracer *t, const tw_token *token)
{
    tw_buffer *out = t->job->out;
    t->scratch.len = 0;
    tw_token_to_string(token, &t->scratch);
    cli_open_record(t->job);
    cli_put_string_member(out, "\"token\":", tw_buffer_string(&t->scratch));
    cli_put_position_members(out, t->position);
    cli_put_string_member(out, CLI_KEY("mode"), tw_string_of(tw_parser_mode(t->parser)));

    tw_put_text(out, CLI_KEY("stack") "[");
    read_stack(t, SIZE_MAX);
    for (size_t i = 0; i < t->stack.count; i++)
        cli_put_string_member(out, i > 0 ? "," : "", open_name(t, i));

    tw_put_text(out, "]" CLI_KEY("notes") "[");
    const char *separator = "";
    for (tw_string notes = tw_buffer_string(&t->notes), note; next_line(&notes, &note);) {
        cli_put_string_member(out, separator, note);
        separator = ",";
    }
    tw_put_text(out, "]}\n");
}

/* ---- Tracing an input ---- */

static void on_token(void *context, const tw_token *token)
{
    tracer *t = context;
    const settings *s = t->job->context;
    t->position = tw_locate(t->source, token->span.start, &t->position);
    if (s->format == JSONL)
        put_json_step(t, token);
    else
        put_text_step(t, token);
    t->notes.len = 0;
    if (t->notes.status != TW_OK || t->scratch.status != TW_OK || t->shown.text.status != TW_OK)
        t->job->out->status = TW_NO_MEMORY;
    if (!cli_flush(t->job))
        tw_parser_stop(t->parser);
}

static void trace_input(cli_job *job)
{
    const settings *s = job->context;
    tracer *t = job->state;
    if (!t->parser) {
        tw_observer observer = {
            .context = t, .token = on_token, .recovery = on_recovery, .error = on_error};
        tw_parser_options parsing = cli_parser_options(job->run);
        parsing.observer = &observer;
        t->parser = tw_parser_new(&parsing);
    }
    tw_chunk page;
    if (!cli_check(job, t->parser ? tw_parser_set_context(t->parser, s->context) : TW_NO_MEMORY) ||
        !cli_read_all(job, &page))
        return;
    t->job = job;
    t->source = page.text;
    t->position = (tw_position){0};
    t->notes.len = t->shown.count = 0;

    if (s->format == TEXT) {
        cli_put_heading(job);
        cli_put_styled(job->run, job->out, CLI_BOLD,
                       TW_LITERAL(" line:col  token                     open elements after it"));
        tw_put_byte(job->out, '\n');
    }
    tw_status status = tw_parser_parse(t->parser, page.text.data, page.text.len);
    if (status != TW_STOPPED) /* by us, for a cause that the framework reports */
        cli_check_parser(job, t->parser, status);
}

static void free_tracer(void *state)
{
    tracer *t = state;
    tw_parser_free(t->parser);
    tw_buffer_free(&t->notes);
    tw_buffer_free(&t->scratch);
    tw_buffer_free(&t->shown.text);
    tw_release(NULL, t->stack.items);
}

static int run_trace(cli_run *run)
{
    settings s = {0};
    for (size_t i = 0; i < run->argument_count; i++) {
        const cli_argument *argument = &run->arguments[i];
        if (argument->id == FRAGMENT)
            s.context = argument->values[0];
        else if (!cli_choice(run, argument, &s.format))
            return CLI_FAILURE;
    }
    if (s.context && !cli_check_context(run, s.context))
        return CLI_FAILURE;
    cli_process(run, &(cli_batch){.process = trace_input,
                                  .context = &s,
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

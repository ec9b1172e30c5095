/* tagwise tokens: the tokenizer's view of a stream. */
#include "base/search.h"
#include "records.h"
#include "sink.h"
#include "tagwise/tokenizer.h"
#include "terminal.h"

#include <inttypes.h>

enum { FORMAT, RAW, SKIP_BLANK, ERRORS, STATE, LAST_START_TAG, NO_AUTO_STATE, MAX_TOKEN };
enum format { TEXT, JSONL, COUNT };
enum { TEXT_PIECE_BYTES = 1 << 16 };

#define STATE_NAMES "data, rcdata, rawtext, script-data, plaintext or cdata-section"

static cli_word state_at(size_t index)
{
    return (cli_word){tw_state_name((tw_state)index)};
}

static const cli_vocabulary states = {state_at, TW_STATE_CDATA_SECTION + 1};

static const cli_option options[] = {
    [FORMAT] = {"format", "text|jsonl|count",
                "a line for each token (default), a JSON object for each, or how many there are"},
    [RAW] = {"raw", NULL,
             "show each token as it is written, and nothing else; in jsonl, add \"raw\""},
    [SKIP_BLANK] = {"skip-blank", NULL, "leave out text that is only whitespace"},
    [ERRORS] = {"errors", NULL, "show the tokenizer's parse errors too"},
    [STATE] = {"state", "NAME", "start in this state: " STATE_NAMES, .vocabulary = &states},
    [LAST_START_TAG] = {"last-start-tag", "NAME", "the element whose end tag leaves that state"},
    [NO_AUTO_STATE] = {"no-auto-state", NULL,
                       "do not switch state after script, style, title and the like"},
    [MAX_TOKEN] = {"max-token", "SIZE", "the longest token to hold in memory (default 2G)",
                   .most = UINT64_C(2) << 30},
};

typedef struct settings {
    int format;
    bool raw;
    bool skip_blank;
    tw_state state;
    tw_tokenizer_options tokenizing;
    _Atomic uint64_t error_count;
} settings;

/* One input's listing. */
typedef struct listing {
    cli_job *job;
    settings *settings;
    tw_tokenizer *tokenizer;
    size_t errors_shown;
    bool in_text; /* the last token was a piece of text, and its record is still open */
} listing;

/* ---- Text ---- */

TW_INLINE void put_label(cli_job *job, tw_position position, cli_style style, tw_string label)
{
    cli_put_place(job, position);
    cli_put_styled(job->run, job->out, style, label);
}

/* Text may come in pieces, which share one pair of quotes. */
TW_INLINE void put_data(listing *l, const tw_token *token)
{
    tw_buffer *out = l->job->out;
    if (!l->in_text)
        tw_put_byte(out, '"');
    tw_json_escape(out, token->data);
    if (!token->continues)
        tw_put_byte(out, '"');
}

static void put_details(listing *l, const tw_token *token)
{
    cli_job *job = l->job;
    if (token->name.len > 0)
        cli_put_styled_visible(job->run, job->out, CLI_BOLD, token->name);
    if (token->type == TW_TOKEN_START_TAG) {
        for (size_t i = 0; i < token->attribute_count; i++)
            cli_put_attribute(job, &token->attributes[i]);
        if (token->self_closing)
            tw_put_text(job->out, " /");
    } else if (token->type == TW_TOKEN_DOCTYPE) {
        cli_put_identifiers(job, tw_token_public_id(token), tw_token_system_id(token));
        if (token->force_quirks)
            tw_put_text(job->out, " (force quirks)");
    } else if (token->type != TW_TOKEN_END_TAG && token->type != TW_TOKEN_EOF) {
        if (token->type == TW_TOKEN_PROCESSING_INSTRUCTION)
            tw_put_byte(job->out, ' ');
        put_data(l, token);
    }
}

#define WITH_LEN(text) text, sizeof(text) - 1

static const struct token_label {
    tw_string text; /* with the spaces that align what follows */
    cli_style style;
} labels[] = {
    [TW_TOKEN_CHARACTER] = {{WITH_LEN("character  ")}, CLI_DIM},
    [TW_TOKEN_START_TAG] = {{WITH_LEN("start-tag  ")}, CLI_BLUE},
    [TW_TOKEN_END_TAG] = {{WITH_LEN("end-tag    ")}, CLI_MAGENTA},
    [TW_TOKEN_COMMENT] = {{WITH_LEN("comment    ")}, CLI_GREEN},
    [TW_TOKEN_PROCESSING_INSTRUCTION] = {{WITH_LEN("processing-instruction  ")}, CLI_YELLOW},
    [TW_TOKEN_DOCTYPE] = {{WITH_LEN("doctype    ")}, CLI_YELLOW},
    [TW_TOKEN_EOF] = {{WITH_LEN("eof")}, CLI_DIM},
};

static void put_text_token(listing *l, const tw_token *token)
{
    const struct token_label *label = &labels[token->type];
    if (!l->in_text)
        put_label(l->job, tw_tokenizer_locate(l->tokenizer, token->span.start), label->style,
                  label->text);
    put_details(l, token);
    if (!token->continues)
        tw_put_byte(l->job->out, '\n');
}

static void put_raw_token(listing *l, const tw_token *token)
{
    if (token->type == TW_TOKEN_EOF)
        return;
    cli_job *job = l->job;
    cli_put_styled_visible(job->run, job->out,
                           token->type == TW_TOKEN_CHARACTER ? CLI_PLAIN
                                                             : labels[token->type].style,
                           tw_tokenizer_source(l->tokenizer, token->span));
    if (!token->continues)
        tw_put_byte(job->out, '\n');
}

/* ---- JSON ---- */

static void put_json_details(listing *l, const tw_token *token)
{
    tw_buffer *out = l->job->out;
    if (token->name.len > 0 || token->type == TW_TOKEN_DOCTYPE)
        cli_put_string_member(out, CLI_KEY("name"), token->name.len ? token->name : (tw_string){0});
    if (token->type == TW_TOKEN_START_TAG) {
        tw_put_text(out, CLI_KEY("attributes") "{");
        for (size_t i = 0; i < token->attribute_count; i++)
            cli_put_attribute_member(out, &token->attributes[i], i);
        cli_put_flag_member(out, "}" CLI_KEY("self_closing"), token->self_closing);
    } else if (token->type == TW_TOKEN_DOCTYPE) {
        cli_put_string_member(out, CLI_KEY("public_id"), tw_token_public_id(token));
        cli_put_string_member(out, CLI_KEY("system_id"), tw_token_system_id(token));
        cli_put_flag_member(out, CLI_KEY("force_quirks"), token->force_quirks);
    } else if (token->type != TW_TOKEN_END_TAG && token->type != TW_TOKEN_EOF) {
        if (!l->in_text)
            tw_put_text(out, CLI_KEY("data"));
        put_data(l, token);
    }
}

/* "end" comes last, since for text in pieces it is not known before. */
TW_NOINLINE static void put_json_token(listing *l, const tw_token *token)
{
    tw_buffer *out = l->job->out;
    if (!l->in_text) {
        cli_open_record(l->job);
        tw_put_text(out, "\"type\":\"");
        tw_put_text(out, tw_token_type_name(token->type));
        tw_put_byte(out, '"');
        cli_put_position_members(out, tw_tokenizer_locate(l->tokenizer, token->span.start));
        cli_put_number_member(out, CLI_KEY("start"), token->span.start);
    }
    put_json_details(l, token);
    if (token->continues)
        return;
    if (l->settings->raw)
        cli_put_string_member(out, CLI_KEY("raw"), tw_tokenizer_source(l->tokenizer, token->span));
    cli_put_number_member(out, CLI_KEY("end"), token->span.end);
    tw_put_text(out, "}\n");
}

/* ---- Errors ---- */

static void put_error(listing *l, const tw_error *error)
{
    cli_job *job = l->job;
    tw_string code = tw_string_of(tw_error_name(error->code));
    if (l->settings->format == TEXT) {
        put_label(job, error->position, CLI_RED, TW_LITERAL("error      "));
        tw_put(job->out, code);
        tw_put_byte(job->out, '\n');
    } else if (l->settings->format == JSONL) {
        cli_open_record(job);
        cli_put_string_member(job->out, "\"type\":\"error\"" CLI_KEY("code"), code);
        cli_put_position_members(job->out, error->position);
        tw_put_text(job->out, "}\n");
    } else {
        l->settings->error_count++;
    }
}

/* Shows the errors that lie before `offset`, so that each follows the token it is in. */
static void put_errors_before(listing *l, uint64_t offset)
{
    size_t count;
    const tw_error *errors = tw_tokenizer_errors(l->tokenizer, &count);
    while (l->errors_shown < count && errors[l->errors_shown].position.offset < offset)
        put_error(l, &errors[l->errors_shown++]);
    if (l->errors_shown == count && count > 0) {
        tw_tokenizer_clear_errors(l->tokenizer);
        l->errors_shown = 0;
    }
}

/* ---- Listing an input ---- */

TW_INLINE void put_token(listing *l, const tw_token *token)
{
    const settings *s = l->settings;
    if (s->format == COUNT)
        l->job->found += !token->continues;
    else if (s->format == JSONL)
        put_json_token(l, token);
    else if (s->raw)
        put_raw_token(l, token);
    else
        put_text_token(l, token);
    l->in_text = token->continues;
}

static void put_batch(listing *l, const tw_token *tokens, size_t count)
{
    bool with_errors = l->settings->tokenizing.collect_errors;
    bool skip_blank = l->settings->skip_blank;
    for (const tw_token *token = tokens; token < tokens + count; token++) {
        if (with_errors)
            put_errors_before(l, token->type == TW_TOKEN_EOF ? UINT64_MAX : token->span.start);
        if (TW_LIKELY(!skip_blank) || token->type != TW_TOKEN_CHARACTER ||
            tw_skip_spaces(token->data, 0) < token->data.len)
            put_token(l, token);
    }
    if (with_errors)
        put_errors_before(l, tokens[count - 1].span.end);
}

static bool check_tokenizer(const listing *l)
{
    tw_status status = tw_tokenizer_status(l->tokenizer);
    if (status != TW_LIMIT)
        return cli_check(l->job, status);
    cli_fail(l->job,
             "a token is past the limit of %zu bytes, which --max-token sets%s (the token limit)",
             l->settings->tokenizing.max_token_bytes,
             l->settings->tokenizing.collect_errors ? ", or has over 2 million errors" : "");
    return false;
}

/* Keeps the output well formed when the input fails in the middle of a run of text. */
static void end_open_record(listing *l, uint64_t offset)
{
    tw_token nothing = {.type = TW_TOKEN_CHARACTER, .span = {offset, offset}};
    if (l->in_text && l->settings->format != COUNT)
        put_token(l, &nothing);
}

static void list_tokens(cli_job *job)
{
    settings *s = job->context;
    tw_tokenizer **kept = job->state;
    tw_tokenizer_options tokenizing = s->tokenizing;
    tokenizing.xhtml = job->run->xhtml;
    if (*kept)
        tw_tokenizer_reset(*kept);
    else
        *kept = tw_tokenizer_new(&tokenizing);
    if (!cli_check(job, *kept ? TW_OK : TW_NO_MEMORY))
        return;

    listing l = {job, s, *kept};
    tw_tokenizer_set_state(l.tokenizer, s->state);
    tw_tokenizer_set_last_start_tag(l.tokenizer, job->run->given[LAST_START_TAG].values[0]);
    if (s->format == TEXT)
        cli_put_heading(job);

    uint64_t reached = 0;
    for (tw_chunk chunk = {0}; !chunk.is_last && cli_read(job, &chunk);) {
        tw_tokenizer_feed(l.tokenizer, chunk.text.data, chunk.text.len);
        if (chunk.is_last)
            tw_tokenizer_finish(l.tokenizer);
        const tw_token *tokens;
        for (size_t count; (count = tw_tokenizer_next_batch(l.tokenizer, &tokens)) > 0;) {
            put_batch(&l, tokens, count);
            reached = tokens[count - 1].span.end;
            if (!cli_flush(job))
                return;
        }
        if (!check_tokenizer(&l))
            break;
    }
    end_open_record(&l, reached);
}

static void free_tokenizer(void *state)
{
    tw_tokenizer_free(*(tw_tokenizer **)state);
}

/* ---- Running ---- */

static int run_tokens(cli_run *run)
{
    const cli_argument *given = run->given;
    settings s = {.format = (int)given[FORMAT].number,
                  .raw = given[RAW].option != NULL,
                  .skip_blank = given[SKIP_BLANK].option != NULL,
                  .tokenizing = tw_tokenizer_defaults()};
    if (given[STATE].option && !tw_state_from_name(given[STATE].values[0], &s.state))
        return cli_usage_error(run, "--state takes " STATE_NAMES ", not '%s'",
                               given[STATE].values[0]);
    if (given[MAX_TOKEN].option)
        s.tokenizing.max_token_bytes = (size_t)given[MAX_TOKEN].number;
    s.tokenizing.collect_errors = given[ERRORS].option != NULL;
    s.tokenizing.auto_content_state = !given[NO_AUTO_STATE].option;
    s.tokenizing.scripting = run->scripting;
    s.tokenizing.keep_bom = true;
    s.tokenizing.track_lines = s.format == JSONL || (s.format == TEXT && !s.raw);
    /* Text must come whole to test it for blanks, to put errors after it or to write it twice. */
    if (!s.skip_blank && !s.tokenizing.collect_errors && !(s.raw && s.format == JSONL))
        s.tokenizing.text_piece_bytes = TEXT_PIECE_BYTES;

    cli_totals totals = cli_process(run, &(cli_batch){.process = list_tokens,
                                                      .context = &s,
                                                      .state_size = sizeof(tw_tokenizer *),
                                                      .free_state = free_tokenizer});
    if (s.format != COUNT || totals.failed == totals.inputs)
        return CLI_SUCCESS;
    tw_buffer *out = &run->sink->pending;
    cli_put_format(out, "%" PRIu64, totals.found);
    if (s.tokenizing.collect_errors)
        cli_put_format(out, "\t%" PRIu64, (uint64_t)s.error_count);
    tw_put_byte(out, '\n');
    return CLI_SUCCESS;
}

const cli_command tokens_command = {
    .name = "tokens",
    .summary = "List the tags, text and comments, with their positions",
    .description = "Splits HTML into tokens as the standard's tokenizer does, and lists each with\n"
                   "its line and column. It streams, so the input may be of any length.\n",
    .examples = "tagwise tokens page.html\n"
                "echo '<p class=note>21 &deg;C</p>' | tagwise tokens --format jsonl\n"
                "tagwise tokens --raw --skip-blank page.html    # just the tags and the text\n"
                "tagwise tokens --format count site/\n",
    .options = options,
    .option_count = TW_COUNT_OF(options),
    .no_tree = true,
    .run = run_tokens,
};

#include "tokenizer/transcript.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/buffer.h"
#include "base/utf8.h"
#include "tokenizer/internal.h"

typedef struct run {
    tw_tokenizer *tokenizer;
    tw_string input;
    const setup *how;
    transcript *out;
    bool in_batches;
    uint64_t covered;     /* the end of the last token */
    tw_position position; /* of its start */
    bool in_text;         /* it was a piece with more to follow */
    bool saw_eof;
} run;

/* Like cmocka's assertions, but it says which run failed. */
#define REQUIRE(r, condition) ((condition) ? (void)0 : violated(r, #condition, __LINE__))

static void violated(const run *r, const char *condition, int line)
{
    print_setup(r->input, r->how);
    fprintf(stderr, "After byte %" PRIu64 ", not true: %s\n", r->covered, condition);
    _fail(__FILE__, line);
}

void print_setup(tw_string input, const setup *how)
{
    const tw_tokenizer_options *options = &how->options;
    print_bytes("Input", input);
    fprintf(stderr,
            "kernel %s, fast path %d, errors %d, auto %d, pieces %zu, state %s, chunks %td, "
            "seed %" PRIu64 "\n",
            tw_kernel_name(options->kernel), options->fast_lane, options->collect_errors,
            options->auto_content_state, options->text_piece_bytes, tw_state_name(how->state),
            (ptrdiff_t)how->chunk_bytes, how->seed);
}

/* ---- Writing tokens down ---- */

void put_separator(tw_buffer *out, const char *separator)
{
    if (out->len > 0)
        tw_put_text(out, separator);
}

static void put_escaped(tw_buffer *out, tw_string text)
{
    for (size_t i = 0; i < text.len; i++) {
        char c = text.data[i];
        if (c == '\0' || c == '\\' || c == '}')
            tw_put_byte(out, '\\');
        tw_put_byte(out, c ? c : '0');
    }
}

void put_braced(tw_buffer *out, tw_string text)
{
    if (!text.data) {
        tw_put_byte(out, '-');
        return;
    }
    tw_put_byte(out, '{');
    put_escaped(out, text);
    tw_put_byte(out, '}');
}

static void put_tag(tw_buffer *out, const tw_token *token)
{
    tw_put_text(out, token->type == TW_TOKEN_START_TAG ? "<" : "</");
    tw_put(out, token->name);
    for (uint32_t i = 0; i < token->attribute_count; i++) {
        tw_put_byte(out, ' ');
        tw_put(out, token->attributes[i].name);
        tw_put_byte(out, '=');
        put_braced(out, token->attributes[i].value);
    }
    tw_put_text(out, token->self_closing ? "/>" : ">");
}

static void put_markup(tw_buffer *out, const tw_token *token)
{
    put_separator(out, " ");
    switch (token->type) {
    case TW_TOKEN_COMMENT:
        tw_put_text(out, "comment");
        put_braced(out, token->data);
        break;
    case TW_TOKEN_PROCESSING_INSTRUCTION:
        tw_put_text(out, "pi");
        put_braced(out, token->name);
        put_braced(out, token->data);
        break;
    case TW_TOKEN_DOCTYPE:
        tw_put_text(out, "doctype");
        put_braced(out, token->name);
        put_braced(out, tw_token_public_id(token));
        put_braced(out, tw_token_system_id(token));
        tw_put_text(out, token->force_quirks ? "quirks" : "");
        break;
    default:
        put_tag(out, token);
    }
}

static void put_span(tw_buffer *out, tw_span span)
{
    tw_put_number(out, span.start);
    tw_put_byte(out, '-');
    tw_put_number(out, span.end);
}

static void put_layout(tw_buffer *out, const tw_token *token)
{
    static const char *const before[] = {"=\"", "='", "=", ":"};
    static const char *const after[] = {"\"", "'", "", ""};
    put_separator(out, " ");
    put_span(out, token->span);
    for (uint32_t i = 0; i < token->attribute_count; i++) {
        const tw_attribute *attribute = &token->attributes[i];
        tw_put_byte(out, ' ');
        put_span(out, attribute->name_span);
        tw_put_text(out, before[attribute->quote]);
        put_span(out, attribute->value_span);
        tw_put_text(out, after[attribute->quote]);
    }
}

static void put_text(run *r, const tw_token *token)
{
    transcript *out = r->out;
    if (!r->in_text) {
        put_separator(&out->tokens, " ");
        tw_put_byte(&out->tokens, '{');
        put_separator(&out->layout, " ");
        tw_put_number(&out->layout, token->span.start);
    }
    put_escaped(&out->tokens, token->data);
    if (!token->continues) {
        tw_put_byte(&out->tokens, '}');
        tw_put_byte(&out->layout, '-');
        tw_put_number(&out->layout, token->span.end);
    }
    out->longest_piece = tw_max(out->longest_piece, token->span.end - token->span.start);
}

/* ---- What holds for every token ---- */

static bool is_well_formed(tw_string text)
{
    for (size_t i = 0; i < text.len;) {
        tw_utf8_char c = tw_utf8_decode(text.data + i, text.len - i);
        if (!c.valid)
            return false;
        i += c.len;
    }
    return text.data != NULL;
}

static tw_string slice(tw_string input, tw_span span)
{
    return (tw_string){input.data + span.start, span.end - span.start};
}

static bool take_prefix(tw_string *text, const char *terminated)
{
    size_t len = strlen(terminated);
    if (text->len < len || memcmp(text->data, terminated, len) != 0)
        return false;
    *text = (tw_string){text->data + len, text->len - len};
    return true;
}

/* Whether the standard can emit nothing for the bytes between the last token and `token`. */
static bool is_silent_gap(const run *r, const tw_token *token)
{
    tw_string gap = slice(r->input, (tw_span){r->covered, token->span.start});
    if (r->covered == 0 && r->how->state == TW_STATE_CDATA_SECTION)
        take_prefix(&gap, "]]>");
    if (r->covered == 0 && !r->how->options.keep_bom)
        take_prefix(&gap, "\xEF\xBB\xBF");
    while (take_prefix(&gap, "</>") || take_prefix(&gap, "<![CDATA[]]>"))
        continue;
    return gap.len == 0 || (token->type == TW_TOKEN_EOF && gap.len > 1 && gap.data[0] == '<');
}

/* Whether decoding would leave `source` as it is. */
static bool is_plain(tw_string source)
{
    return is_well_formed(source) && !memchr(source.data, '&', source.len) &&
           !memchr(source.data, '\r', source.len) && !memchr(source.data, '\0', source.len);
}

static void check_attributes(const run *r, const tw_token *token)
{
    REQUIRE(r, token->attribute_count == 0 || token->type == TW_TOKEN_START_TAG);
    uint64_t from = token->span.start;
    for (uint32_t i = 0; i < token->attribute_count; i++) {
        const tw_attribute *a = &token->attributes[i];
        REQUIRE(r, is_well_formed(a->name) && is_well_formed(a->value));
        REQUIRE(r, from < a->name_span.start && a->name_span.start < a->name_span.end);
        REQUIRE(r, a->name_span.end <= a->value_span.start);
        REQUIRE(r, a->value_span.start <= a->value_span.end && a->value_span.end < token->span.end);
        tw_string name = slice(r->input, a->name_span);
        tw_string value = slice(r->input, a->value_span);
        REQUIRE(r, !is_plain(name) || tw_equal_ignoring_case(name, a->name));
        REQUIRE(r, !is_plain(value) || tw_equal(value, a->value));
        if (a->quote == TW_QUOTE_DOUBLE || a->quote == TW_QUOTE_SINGLE) {
            char quote = a->quote == TW_QUOTE_DOUBLE ? '"' : '\'';
            REQUIRE(r, value.data[-1] == quote && value.data[value.len] == quote);
        }
        REQUIRE(r, a->quote != TW_QUOTE_NO_VALUE || a->value_span.end == a->name_span.end);
        from = a->value_span.end;
    }
}

/* Whether `found` is the position of `offset`. `known` is an earlier answer, which it updates. */
static bool is_position_of(const run *r, tw_position found, uint64_t offset, tw_position *known)
{
    *known = tw_locate(r->input, offset, known);
    tw_string input = r->input;
    bool after_kept_bom = r->how->options.keep_bom && known->line == 1 && offset > 0 &&
                          take_prefix(&input, "\xEF\xBB\xBF");
    return found.offset == offset && found.line == known->line &&
           found.column == known->column + after_kept_bom;
}

static void check_place(run *r, const tw_token *token)
{
    tw_span span = token->span;
    REQUIRE(r, r->covered <= span.start && span.start <= span.end && span.end <= r->input.len);
    REQUIRE(r, (token->type == TW_TOKEN_EOF) == (span.start == r->input.len));
    REQUIRE(r, r->covered == span.start || (!r->in_text && is_silent_gap(r, token)));

    tw_span with_gap = {r->covered, span.end};
    tw_string source = tw_tokenizer_source(r->tokenizer, with_gap);
    REQUIRE(r, tw_equal(source, slice(r->input, with_gap)));

    if (r->how->options.track_lines || r->how->options.collect_errors) {
        tw_position found = tw_tokenizer_locate(r->tokenizer, span.start);
        REQUIRE(r, is_position_of(r, found, span.start, &r->position));
    }
}

static void take(run *r, const tw_token *token)
{
    bool is_text = token->type == TW_TOKEN_CHARACTER;
    REQUIRE(r, !r->saw_eof);
    REQUIRE(r, is_well_formed(token->name) && is_well_formed(token->data));
    REQUIRE(r, is_text || !(r->in_text || token->continues));
    REQUIRE(r, !is_text || r->in_text || token->data.len > 0);
    REQUIRE(r, !token->continues || r->how->options.text_piece_bytes > 0);
    REQUIRE(r, !token->self_closing || token->type == TW_TOKEN_START_TAG);
    REQUIRE(r, token->has_null == (is_text && memchr(token->data.data, 0, token->data.len)));
    check_place(r, token);
    check_attributes(r, token);

    if (is_text) {
        put_text(r, token);
    } else if (token->type != TW_TOKEN_EOF) {
        put_markup(&r->out->tokens, token);
        put_layout(&r->out->layout, token);
    }
    r->covered = token->span.end;
    r->in_text = token->continues;
    r->saw_eof = token->type == TW_TOKEN_EOF;
}

/* ---- Running ---- */

static void maybe_switch(run *r, const tw_token *token)
{
    random_source random = {token->span.end};
    if (r->how->switch_one_in == 0 || token->type == TW_TOKEN_CHARACTER ||
        random_below(&random, r->how->switch_one_in) > 0)
        return;
    tw_state state = (tw_state)random_below(&random, TW_STATE_PLAINTEXT);
    tw_tokenizer_set_state(r->tokenizer, state);
    if (random_below(&random, 2))
        tw_tokenizer_set_last_start_tag(r->tokenizer, "p");
}

static void take_all(run *r)
{
    const tw_token *tokens;
    if (r->in_batches) {
        for (size_t count; (count = tw_tokenizer_next_batch(r->tokenizer, &tokens)) > 0;)
            for (size_t i = 0; i < count; i++)
                take(r, &tokens[i]);
    } else {
        while ((tokens = tw_tokenizer_next_token(r->tokenizer))) {
            maybe_switch(r, tokens); /* first, since it must leave the token valid */
            take(r, tokens);
        }
    }
}

static void take_errors(run *r)
{
    size_t count;
    const tw_error *errors = tw_tokenizer_errors(r->tokenizer, &count);
    REQUIRE(r, count == 0 || r->how->options.collect_errors);
    tw_position position = {0};
    for (size_t i = 0; i < count; i++) {
        REQUIRE(r, errors[i].position.offset >= position.offset);
        REQUIRE(r, is_position_of(r, errors[i].position, errors[i].position.offset, &position));
        put_separator(&r->out->errors, "; ");
        tw_error_to_string(&errors[i], &r->out->errors);
    }
}

/* Mapping pages for each of a million short runs would take most of the time. */
static guarded_memory memory_for(size_t len)
{
    static guarded_memory memory;
    if (memory.size <= len) {
        if (memory.start)
            guarded_memory_free(memory);
        memory = guarded_memory_new(len);
    }
    return memory;
}

static size_t next_chunk_bytes(const setup *how, random_source *random, size_t left)
{
    if (how->chunk_bytes == WHOLE)
        return left;
    if (how->chunk_bytes != RANDOM_CHUNKS)
        return tw_min(how->chunk_bytes, left);
    /* Every magnitude is as likely as any other, and an empty chunk is possible. */
    size_t magnitude = (size_t)2 << random_below(random, left < 64 ? 4 : 14);
    return tw_min(random_below(random, magnitude), left);
}

static void clear(transcript *out)
{
    out->tokens.len = out->layout.len = out->errors.len = 0;
    out->longest_piece = 0;
    out->work = 0;
}

void transcribe_with(tw_tokenizer *tokenizer, tw_string input, const setup *how, transcript *out)
{
    random_source random = {how->seed};
    run r = {tokenizer, input, how, out,
             .in_batches = random_below(&random, 2) && !how->switch_one_in};
    bool finish_early = random_below(&random, 3) > 0;
    guarded_memory memory = memory_for(input.len);

    clear(out);
    tw_tokenizer_reset(tokenizer);
    if (how->state != TW_STATE_DATA)
        tw_tokenizer_set_state(tokenizer, how->state);
    if (how->last_start_tag)
        tw_tokenizer_set_last_start_tag(tokenizer, how->last_start_tag);
    if (how->cdata != TW_CDATA_NEVER)
        tw_tokenizer_set_cdata(tokenizer, how->cdata);

    size_t fed = 0;
    do {
        tw_string chunk = {input.data + fed, next_chunk_bytes(how, &random, input.len - fed)};
        const char *copy =
            random_below(&random, 4) ? place_at_end(memory, chunk) : place_at_start(memory, chunk);
        tw_tokenizer_feed(tokenizer, copy, chunk.len);
        fed += chunk.len;
        if (fed == input.len && finish_early)
            tw_tokenizer_finish(tokenizer);
        take_all(&r);
        memset((char *)copy, '<', chunk.len); /* the loan has ended */
    } while (fed < input.len && tw_tokenizer_status(tokenizer) == TW_OK);
    if (!finish_early)
        tw_tokenizer_finish(tokenizer);
    take_all(&r);

    out->status = tw_tokenizer_status(tokenizer);
    out->work = tw_tokenizer_work(tokenizer);
    REQUIRE(&r, r.saw_eof == (out->status == TW_OK));
    if (out->status == TW_OK)
        take_errors(&r);
}

void transcribe(tw_string input, const setup *how, transcript *out)
{
    tw_tokenizer *tokenizer = tw_tokenizer_new(&how->options);
    if (tokenizer) {
        transcribe_with(tokenizer, input, how, out);
    } else {
        clear(out);
        out->status = TW_NO_MEMORY;
    }
    tw_tokenizer_free(tokenizer);
}

void transcript_free(transcript *result)
{
    tw_buffer_free(&result->tokens);
    tw_buffer_free(&result->layout);
    tw_buffer_free(&result->errors);
}

/* ---- Varying what must not matter ---- */

setup default_setup(void)
{
    return (setup){.options = tw_tokenizer_defaults()};
}

size_t list_variations(const setup *base, setup variations[MAX_VARIATIONS])
{
    static const size_t chunk_sizes[] = {WHOLE, 1, 2, 3, 4, 5, RANDOM_CHUNKS};
    size_t count = 0;
    for (tw_kernel kernel = TW_KERNEL_PORTABLE; kernel < TW_KERNEL_COUNT; kernel++) {
        for (int flags = 0; flags < 4 && tw_kernel_available(kernel); flags++) {
            for (size_t i = 0; i < TW_COUNT_OF(chunk_sizes); i++) {
                setup *how = &variations[count++];
                *how = *base;
                how->options.kernel = kernel;
                how->options.collect_errors = !(flags & 1);
                how->options.fast_lane = flags & 2;
                how->chunk_bytes = chunk_sizes[i];
                how->seed += count;
            }
        }
    }
    return count;
}

static void check_part(tw_string input, const setup *how, const tw_buffer *actual,
                       tw_string expected)
{
    if (!tw_equal(tw_buffer_string(actual), expected))
        print_setup(input, how);
    assert_same_bytes(*actual, expected);
}

void check_agrees(tw_string input, const setup *how, const transcript *expected)
{
    transcript actual = {0};
    transcribe(input, how, &actual);
    check_part(input, how, &actual.tokens, tw_buffer_string(&expected->tokens));
    check_part(input, how, &actual.layout, tw_buffer_string(&expected->layout));
    if (how->options.collect_errors)
        check_part(input, how, &actual.errors, tw_buffer_string(&expected->errors));
    assert_int_equal(actual.status, expected->status);
    transcript_free(&actual);
}

void check_expectations(setup base, const expectation *cases, size_t count)
{
    setup variations[MAX_VARIATIONS];
    size_t variation_count = list_variations(&base, variations);
    const setup *plainest = &variations[0];
    transcript first = {0};
    for (const expectation *c = cases; c < cases + count; c++) {
        transcribe(c->input, plainest, &first);
        assert_int_equal(first.status, TW_OK);
        if (c->tokens)
            check_part(c->input, plainest, &first.tokens, tw_string_of(c->tokens));
        if (c->errors)
            check_part(c->input, plainest, &first.errors, tw_string_of(c->errors));
        if (c->layout)
            check_part(c->input, plainest, &first.layout, tw_string_of(c->layout));
        for (size_t i = 1; i < variation_count; i++)
            check_agrees(c->input, &variations[i], &first);
    }
    transcript_free(&first);
}

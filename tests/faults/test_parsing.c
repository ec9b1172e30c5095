/* Running out of memory in the sniffer, the tokenizer and the parser. */
#include "base/ascii.h"
#include "base/buffer.h"
#include "inputs.h"
#include "tagwise/tagwise.h"

static void note_token(trial *t, const tw_token *token)
{
    tw_token_to_string(token, &t->result);
    tw_put(&t->result, tw_token_public_id(token));
    for (size_t i = 0; i < token->attribute_count; i++) {
        tw_put(&t->result, token->attributes[i].name);
        tw_put(&t->result, token->attributes[i].value);
    }
    tw_put_number(&t->result, token->span.end);
}

static void note_errors(trial *t, const tw_error *errors, size_t count)
{
    for (size_t i = 0; i < count; i++)
        tw_error_to_string(&errors[i], &t->result);
}

typedef struct way {
    size_t chunk; /* 0 for all at once */
    bool errors;
    bool no_fast_path;
    size_t piece;
    tw_keep keep;
} way;

static const way ways[] = {
    {0},
    {.errors = true},
    {.chunk = 97, .errors = true, .no_fast_path = true},
    {.chunk = 61, .piece = 100, .keep = TW_KEEP_TREE},
    {.chunk = 300, .keep = TW_KEEP_OPEN_ELEMENTS},
};

static tw_tokenizer_options tokenizer_options(const trial *t)
{
    const way *w = t->context;
    tw_tokenizer_options options = tw_tokenizer_defaults();
    options.collect_errors = w->errors;
    options.fast_lane = !w->no_fast_path;
    options.text_piece_bytes = w->piece;
    options.allocator = t->allocator;
    return options;
}

static void take_tokens(trial *t, tw_tokenizer *tokenizer)
{
    for (const tw_token *token; (token = tw_tokenizer_next_token(tokenizer));) {
        note_token(t, token);
        tw_put(&t->result, tw_tokenizer_source(tokenizer, token->span));
        tw_put_number(&t->result, tw_tokenizer_locate(tokenizer, token->span.start).column);
        if (tw_token_is_start(token, "b")) /* makes it read ahead again */
            tw_tokenizer_set_state(tokenizer, tw_tokenizer_state(tokenizer));
    }
    size_t count;
    const tw_error *errors = tw_tokenizer_errors(tokenizer, &count);
    note_errors(t, errors, count);
    tw_tokenizer_clear_errors(tokenizer);
}

static void tokenize_stream(trial *t)
{
    const way *w = t->context;
    tw_tokenizer_options options = tokenizer_options(t);
    tw_tokenizer *tokenizer = tw_tokenizer_new(&options);
    made(t, tokenizer);
    while (attempt(t)) {
        tw_tokenizer_reset(tokenizer);
        for (tw_string rest = t->input; rest.len > 0;) {
            tw_string chunk = take_chunk(&rest, w->chunk);
            succeeds(t, tw_tokenizer_feed(tokenizer, chunk.data, chunk.len));
            take_tokens(t, tokenizer);
        }
        tw_tokenizer_finish(tokenizer);
        take_tokens(t, tokenizer);
        succeeds(t, tw_tokenizer_status(tokenizer));
    }
    tw_tokenizer_free(tokenizer);
}

static void tokenize_whole(trial *t)
{
    tw_tokenizer_options options = tokenizer_options(t);
    tw_token_list *list;
    if (succeeds(t, tw_tokenize(t->input.data, t->input.len, &options, &list))) {
        for (size_t i = 0; i < list->count; i++)
            note_token(t, &list->tokens[i]);
        note_errors(t, list->errors, list->error_count);
    }
    tw_token_list_free(list);
}

static void test_tokenizer(void **state)
{
    (void)state;
    for (size_t i = 0; i < TW_COUNT_OF(ways); i++)
        try_on_pages(ways[i].chunk ? tokenize_stream : tokenize_whole, &ways[i], 10);
}

/* The input is the name of the element whose content it is in. */
static void drive_tokenizer(trial *t)
{
    tw_tokenizer_options options = tokenizer_options(t);
    options.auto_content_state = false;
    tw_tokenizer *tokenizer = tw_tokenizer_new(&options);
    tw_buffer html = {.allocator = &ample_memory};
    append_format(&html, "a</b></%s><![CDATA[c]]>", t->input.data);
    made(t, tokenizer);
    while (attempt(t)) {
        tw_tokenizer_reset(tokenizer);
        tw_tokenizer_set_state(tokenizer, TW_STATE_RCDATA);
        tw_tokenizer_set_cdata(tokenizer, TW_CDATA_ALWAYS);
        succeeds(t, tw_tokenizer_set_last_start_tag(tokenizer, t->input.data));
        tw_tokenizer_feed(tokenizer, html.data, html.len);
        tw_tokenizer_finish(tokenizer);
        const tw_token *tokens;
        for (size_t count; (count = tw_tokenizer_next_batch(tokenizer, &tokens));)
            for (size_t i = 0; i < count; i++)
                note_token(t, &tokens[i]);
        succeeds(t, tw_tokenizer_status(tokenizer));
    }
    tw_tokenizer_free(tokenizer);
    tw_buffer_free(&html);
}

static void test_driven_tokenizer(void **state)
{
    (void)state;
    tw_buffer name = {0};
    append_repeated(&name, "name", 100);
    tw_put_byte(&name, '\0');
    try_each_allocation(drive_tokenizer, tw_buffer_string(&name), &ways[0]);
    tw_buffer_free(&name);
}

static void on_opened(void *context, tw_node element, const tw_token *token)
{
    (void)element;
    tw_put(&((trial *)context)->result, token->name);
}

static bool on_closed(void *context, tw_node element, const tw_token *token)
{
    on_opened(context, element, token);
    return tw_token_is_end(token, "div") || tw_token_is_start(token, "tr");
}

static void on_leaf(void *context, tw_node parent, const tw_token *token)
{
    (void)parent;
    tw_put(&((trial *)context)->result, token->data);
}

static tw_parser_options parser_options(const trial *t)
{
    const way *w = t->context;
    tw_parser_options options = tw_parser_defaults();
    options.collect_errors = w->errors;
    options.fast_lane = !w->no_fast_path;
    options.text_piece_bytes = w->piece;
    options.keep = w->keep;
    options.allocator = t->allocator;
    return options;
}

static tw_status feed_parser(tw_parser *parser, tw_string rest, size_t most)
{
    tw_parser_reset(parser);
    while (rest.len > 0) { /* a failure must stay */
        tw_string chunk = take_chunk(&rest, most);
        tw_parser_feed(parser, chunk.data, chunk.len);
    }
    return tw_parser_finish(parser);
}

static void parse_with_parser(trial *t)
{
    const way *w = t->context;
    tw_parser_options options = parser_options(t);
    tw_parser *parser = tw_parser_new(&options);
    if (made(t, parser) && w->keep != TW_KEEP_ALL)
        tw_parser_observe(parser, &(tw_observer){t, .opened = on_opened, on_closed, on_leaf});
    while (attempt(t)) {
        if (!succeeds(t, w->chunk ? feed_parser(parser, t->input, w->chunk)
                                  : tw_parser_parse(parser, t->input.data, t->input.len)))
            assert_string_equal(tw_parser_message(parser), "out of memory");
        note_document(t, tw_parser_document(parser)); /* well formed even after a failure */
        tw_document *taken = tw_parser_take_document(parser);
        if (made(t, taken))
            note_document(t, taken);
        tw_document_free(taken);
    }
    tw_parser_free(parser);
}

static void test_parser(void **state)
{
    (void)state;
    for (size_t i = 0; i < TW_COUNT_OF(ways); i++)
        try_on_pages(parse_with_parser, &ways[i], 20);
}

static void parse_once(trial *t)
{
    tw_parser_options options = parser_options(t);
    tw_document *document;
    if (succeeds(t, tw_parse(t->input.data, t->input.len, &options, &document)))
        note_document(t, document);
    tw_document_free(document);
}

static void parse_into_document(trial *t)
{
    tw_parser_options options = parser_options(t);
    tw_parser *parser = tw_parser_new(&options);
    tw_document *document = tw_document_new(t->allocator);
    made(t, parser);
    made(t, document);
    while (attempt(t)) {
        succeeds(t, tw_parser_parse_into(parser, document, t->input.data, t->input.len));
        note_document(t, document);
        note_document(t, tw_parser_document(parser));
    }
    tw_parser_free(parser);
    tw_document_free(document);
}

static void parse_fragments(trial *t)
{
    static const char *const contexts[] = {"td", "template", "select", "textarea", "svg made-up"};
    tw_parser_options options = parser_options(t);
    for (size_t i = 0; i < TW_COUNT_OF(contexts); i++) {
        tw_document *document;
        if (succeeds(t, tw_parse_fragment(t->input.data, t->input.len, contexts[i], &options,
                                          &document)))
            note_document(t, document);
        tw_document_free(document);
    }
}

static void parse_in_contexts(trial *t)
{
    tw_document *page = parse_amply(t);
    tw_parser_options options = parser_options(t);
    tw_parser *parser = tw_parser_new(&options);
    made(t, parser);
    while (attempt(t)) {
        if (succeeds(t, tw_parser_set_context_node(parser, page, tw_document_body(page))) &&
            succeeds(t, tw_parser_parse(parser, t->input.data, t->input.len)))
            note_document(t, tw_parser_document(parser));
        if (succeeds(t, tw_parser_set_context(parser, "made-up")) &&
            succeeds(t, feed_parser(parser, t->input, 50)))
            note_document(t, tw_parser_document(parser));
    }
    tw_parser_free(parser);
    tw_document_free(page);
}

static void test_single_documents_and_fragments(void **state)
{
    (void)state;
    try_on_pages(parse_once, &ways[0], 10);
    try_on_pages(parse_into_document, &ways[1], 0);
    for (size_t i = 0; i < 2; i++) {
        try_each_allocation(parse_fragments, small_page(), &ways[i]);
        try_each_allocation(parse_in_contexts, small_page(), &ways[i]);
    }
}

static void sniff(trial *t)
{
    tw_sniffer *sniffer = tw_sniffer_new(&(tw_sniffer_options){.allocator = t->allocator});
    made(t, sniffer);
    while (attempt(t)) {
        tw_sniffer_reset(sniffer);
        tw_sniffed found;
        tw_status status = TW_OK;
        for (tw_string rest = t->input; rest.len > 0 && status == TW_OK;) {
            tw_string chunk = take_chunk(&rest, 200);
            status = tw_sniffer_feed(sniffer, chunk.data, chunk.len, false, &found);
        }
        tw_string last =
            TW_LITERAL("<meta http-equiv=Content-Type content='x;charset=koi8&#45;r'>");
        if (succeeds(t, status) &&
            succeeds(t, tw_sniffer_feed(sniffer, last.data, last.len, true, &found)))
            NOTE(t, "%s %d", tw_encoding_name(found.encoding), found.evidence);
    }
    tw_sniffer_free(sniffer);
}

static void test_sniffer(void **state)
{
    (void)state;
    try_on_pages(sniff, NULL, 5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TRIAL_TEST(test_tokenizer), TRIAL_TEST(test_driven_tokenizer),
        TRIAL_TEST(test_parser),    TRIAL_TEST(test_single_documents_and_fragments),
        TRIAL_TEST(test_sniffer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

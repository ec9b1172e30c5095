/* The promises of token.h and tokenizer.h, call by call. */
#include "base/buffer.h"
#include "tokenizer/transcript.h"

static tw_tokenizer *start(const char *html, const tw_tokenizer_options *options)
{
    tw_tokenizer *tokenizer = tw_tokenizer_new(options);
    assert_non_null(tokenizer);
    assert_int_equal(tw_tokenizer_feed(tokenizer, html, strlen(html)), TW_OK);
    tw_tokenizer_finish(tokenizer);
    return tokenizer;
}

static tw_tokenizer *start_driven(const char *html)
{
    tw_tokenizer_options options = tw_tokenizer_defaults();
    options.auto_content_state = false;
    options.collect_errors = true;
    return start(html, &options);
}

#define assert_token(token, rendering) check_token(token, rendering, __LINE__)
#define assert_next(tokenizer, rendering)                                                          \
    assert_token(tw_tokenizer_next_token(tokenizer), rendering)

static const tw_token *check_token(const tw_token *token, const char *rendering, int line)
{
    tw_buffer text = {0};
    if (token)
        assert_int_equal(tw_token_to_string(token, &text), TW_OK);
    check_text(tw_buffer_string(&text), rendering, __FILE__, line);
    tw_buffer_free(&text);
    return token;
}

static size_t error_count(const tw_tokenizer *tokenizer)
{
    size_t count;
    tw_tokenizer_errors(tokenizer, &count);
    return count;
}

static void eof_comes_once_and_then_nothing(void **state)
{
    (void)state;
    tw_tokenizer *tokenizer = start("<b>hi</b>", NULL);
    assert_next(tokenizer, "<start-tag b>");
    assert_next(tokenizer, "<character 'hi'>");
    assert_next(tokenizer, "<end-tag b>");
    assert_next(tokenizer, "<eof>");
    const tw_token *tokens;
    assert_null(tw_tokenizer_next_token(tokenizer));
    tw_tokenizer_finish(tokenizer);
    assert_int_equal(tw_tokenizer_next_batch(tokenizer, &tokens), 0);
    assert_int_equal(tw_tokenizer_status(tokenizer), TW_OK);

    tw_tokenizer_reset(tokenizer);
    assert_null(tw_tokenizer_next_token(tokenizer));
    assert_int_equal(tw_tokenizer_feed(tokenizer, NULL, 0), TW_OK);
    tw_tokenizer_finish(tokenizer);
    assert_next(tokenizer, "<eof>");
    tw_tokenizer_free(tokenizer);
    tw_tokenizer_free(NULL);
}

static void a_stream_gives_each_tag_as_soon_as_it_is_whole(void **state)
{
    (void)state;
    tw_tokenizer *tokenizer = tw_tokenizer_new(NULL);
    tw_tokenizer_feed(tokenizer, "<p>a", 4);
    assert_next(tokenizer, "<start-tag p>");
    assert_null(tw_tokenizer_next_token(tokenizer));
    tw_tokenizer_feed(tokenizer, "b</p>", 5);
    assert_next(tokenizer, "<character 'ab'>");
    assert_next(tokenizer, "<end-tag p>");
    assert_null(tw_tokenizer_next_token(tokenizer));
    tw_tokenizer_free(tokenizer);
}

static void feeding_out_of_turn_fails_until_reset(void **state)
{
    (void)state;
    tw_tokenizer *tokenizer = start("<a>", NULL);
    assert_int_equal(tw_tokenizer_feed(tokenizer, "<b>", 3), TW_INVALID_ARGUMENT);
    assert_int_equal(tw_tokenizer_status(tokenizer), TW_INVALID_ARGUMENT);
    assert_null(tw_tokenizer_next_token(tokenizer));

    tw_tokenizer_reset(tokenizer);
    assert_int_equal(tw_tokenizer_feed(tokenizer, "<a><b>", 6), TW_OK);
    assert_next(tokenizer, "<start-tag a>");
    assert_int_equal(tw_tokenizer_feed(tokenizer, "<c>", 3), TW_INVALID_ARGUMENT);
    assert_null(tw_tokenizer_next_token(tokenizer));
    tw_tokenizer_free(tokenizer);
}

static void reset_forgets_everything(void **state)
{
    (void)state;
    static const char *const abandoned[] = {"<svg><g>", "\n<title>a", "<script><!--<script>",
                                            "<a b='c",  "&#x1",       "\r",
                                            "\xF0\x9F", "<!-- a -",   "<svg><![CDATA[a]"};
    tw_string next = TW_LITERAL("\n2</title><![CDATA[a]]><style><b></style><a b>");
    setup how = default_setup();
    how.options.collect_errors = true;
    transcript reused = {0};
    for (size_t i = 0; i < TW_COUNT_OF(abandoned); i++) {
        tw_tokenizer *tokenizer = tw_tokenizer_new(&how.options);
        tw_tokenizer_feed(tokenizer, abandoned[i], strlen(abandoned[i]));
        while (tw_tokenizer_next_token(tokenizer))
            continue;
        transcribe_with(tokenizer, next, &how, &reused);
        check_agrees(next, &how, &reused);
        tw_tokenizer_free(tokenizer);
    }
    transcript_free(&reused);
}

static void tokens_answer_questions(void **state)
{
    (void)state;
    tw_tokenizer *tokenizer = start("<A HREF=x></A><?a b>a", NULL);
    const tw_token *token = tw_tokenizer_next_token(tokenizer);
    assert_true(tw_token_is_start(token, "a") && tw_token_is_start(token, "A"));
    assert_false(tw_token_is_start(token, "ab") || tw_token_is_start(token, ""));
    assert_false(tw_token_is_end(token, "a"));
    assert_text(tw_token_attribute(token, "Href")->value, "x");
    assert_null(tw_token_attribute(token, "hre"));
    assert_null(tw_token_public_id(token).data);
    assert_null(tw_token_system_id(token).data);
    assert_text(token->data, "");

    token = tw_tokenizer_next_token(tokenizer);
    assert_true(tw_token_is_end(token, "A"));
    assert_false(tw_token_is_start(token, "a"));
    assert_null(tw_token_attribute(token, "href"));

    token = tw_tokenizer_next_token(tokenizer);
    assert_false(tw_token_is_start(token, "a") || tw_token_is_end(token, "a"));
    assert_text(tw_tokenizer_next_token(tokenizer)->name, "");
    tw_tokenizer_free(tokenizer);
}

static void renderings_stay_on_one_line(void **state)
{
    (void)state;
    tw_tokenizer *tokenizer = start("a\nb<!--\x1B[2J\t--><a\x1B><?p \n\x07><!doctype \x1B>", NULL);
    assert_next(tokenizer, "<character 'a\\nb'>");
    tw_buffer text = {0};
    for (const tw_token *token; (token = tw_tokenizer_next_token(tokenizer));) {
        text.len = 0;
        tw_token_to_string(token, &text);
        const char *type = tw_token_type_name(token->type);
        assert_memory_equal(text.data + 1, type, strlen(type));
        for (size_t i = 0; i < text.len; i++)
            assert_in_range(text.data[i], ' ', '~');
    }
    tw_buffer_free(&text);
    tw_tokenizer_free(tokenizer);
}

static void types_and_states_have_names(void **state)
{
    (void)state;
    tw_buffer names = {0};
    for (tw_token_type type = 0; type <= TW_TOKEN_EOF; type++)
        append_format(&names, "%s ", tw_token_type_name(type));
    assert_text(names, "character start-tag end-tag comment processing-instruction doctype eof ");

    names.len = 0;
    tw_state found;
    for (tw_state s = 0; s <= TW_STATE_CDATA_SECTION; s++) {
        append_format(&names, "%s ", tw_state_name(s));
        assert_true(tw_state_from_name(tw_state_name(s), &found));
        assert_int_equal(found, s);
    }
    assert_text(names, "data rcdata rawtext script-data plaintext cdata-section ");
    tw_buffer_free(&names);

    assert_true(tw_state_from_name("Script data state", &found) && found == TW_STATE_SCRIPT_DATA);
    assert_true(tw_state_from_name("CDATA_SECTION", &found) && found == TW_STATE_CDATA_SECTION);
    assert_false(tw_state_from_name("", &found) || tw_state_from_name("dat", &found) ||
                 tw_state_from_name("data states", &found));
}

static void strings_borrow_from_the_input(void **state)
{
    (void)state;
    const char *html = "<a href='x'>text<!--c-->";
    tw_tokenizer *tokenizer = start(html, NULL);
    assert_ptr_equal(tw_tokenizer_next_token(tokenizer)->attributes[0].value.data, html + 9);
    assert_ptr_equal(tw_tokenizer_next_token(tokenizer)->data.data, html + 12);
    assert_ptr_equal(tw_tokenizer_next_token(tokenizer)->data.data, html + 20);
    tw_tokenizer_free(tokenizer);
}

static void set_state_applies_after_the_last_token_taken(void **state)
{
    (void)state;
    /* The tokenizer has no reason to stop reading ahead after an unknown element. */
    tw_tokenizer *tokenizer = start_driven("<XY A='&lt;'><b c c>&lt;</xy><i c c>");
    const tw_token *tag = assert_next(tokenizer, "<start-tag xy>");
    assert_int_equal(tw_tokenizer_state(tokenizer), TW_STATE_DATA);
    tw_tokenizer_set_state(tokenizer, TW_STATE_RAWTEXT);
    assert_int_equal(tw_tokenizer_state(tokenizer), TW_STATE_RAWTEXT);
    assert_text(tag->name, "xy");
    assert_text(tag->attributes[0].value, "<");
    assert_next(tokenizer, "<character '<b c c>&lt;'>");
    assert_next(tokenizer, "<end-tag xy>");
    assert_int_equal(tw_tokenizer_state(tokenizer), TW_STATE_DATA);
    assert_int_equal(error_count(tokenizer), 0);
    assert_next(tokenizer, "<start-tag i>");
    assert_int_equal(error_count(tokenizer), 1);
    tw_tokenizer_free(tokenizer);
}

/* Switches to plaintext after the `n`th tag, wherever that falls in a batch or a chunk. */
static void check_switch_after(tw_string html, size_t n, size_t chunk_bytes, bool fast_lane)
{
    tw_tokenizer_options options = tw_tokenizer_defaults();
    options.fast_lane = fast_lane;
    tw_tokenizer *tokenizer = tw_tokenizer_new(&options);
    size_t taken = 0;
    size_t text_start = 0;
    for (size_t fed = 0; fed < html.len; fed += chunk_bytes) {
        tw_tokenizer_feed(tokenizer, html.data + fed, tw_min(chunk_bytes, html.len - fed));
        for (const tw_token *token; (token = tw_tokenizer_next_token(tokenizer));) {
            if (++taken == n) {
                tw_tokenizer_set_state(tokenizer, TW_STATE_PLAINTEXT);
                text_start = token->span.end;
            }
        }
    }
    assert_int_equal(taken, n);
    tw_tokenizer_finish(tokenizer);
    const tw_token *text = tw_tokenizer_next_token(tokenizer);
    assert_same_bytes(text->data, ((tw_string){html.data + text_start, html.len - text_start}));
    assert_next(tokenizer, "<eof>");
    tw_tokenizer_free(tokenizer);
}

static void set_state_works_anywhere_in_a_batch(void **state)
{
    (void)state;
    enum { TAGS = 600 };
    tw_buffer html = {0};
    append_repeated(&html, "<b c='&lt;'></b>", TAGS / 2);
    for (size_t n = 1; n < TAGS; n++) {
        check_switch_after(tw_buffer_string(&html), n, html.len, n % 2);
        check_switch_after(tw_buffer_string(&html), n, 1 + n % 97, n % 3);
    }
    tw_buffer_free(&html);
}

static void set_state_overrides_auto_mode(void **state)
{
    (void)state;
    tw_tokenizer *tokenizer = start("<title><b>", NULL);
    assert_next(tokenizer, "<start-tag title>");
    assert_int_equal(tw_tokenizer_state(tokenizer), TW_STATE_RCDATA);
    tw_tokenizer_set_state(tokenizer, TW_STATE_DATA);
    assert_next(tokenizer, "<start-tag b>");
    tw_tokenizer_free(tokenizer);
}

static void last_start_tag_decides_what_closes(void **state)
{
    (void)state;
    tw_tokenizer *tokenizer = start_driven("<a></a></b><c></c>");
    assert_next(tokenizer, "<start-tag a>");
    char name[] = "b";
    assert_int_equal(tw_tokenizer_set_last_start_tag(tokenizer, name), TW_OK);
    name[0] = 'a'; /* it was copied */
    tw_tokenizer_set_state(tokenizer, TW_STATE_RCDATA);
    assert_next(tokenizer, "<character '</a>'>");
    assert_next(tokenizer, "<end-tag b>");
    assert_next(tokenizer, "<start-tag c>");
    tw_tokenizer_set_state(tokenizer, TW_STATE_SCRIPT_DATA);
    assert_int_equal(tw_tokenizer_set_last_start_tag(tokenizer, NULL), TW_OK);
    assert_next(tokenizer, "<character '</c>'>");
    tw_tokenizer_free(tokenizer);
}

static void last_start_tag_outlives_later_tokens(void **state)
{
    (void)state;
    tw_tokenizer *tokenizer = start_driven("<abc></d><!--e--></f></abc><f>");
    assert_next(tokenizer, "<start-tag abc>");
    assert_next(tokenizer, "<end-tag d>");
    assert_int_equal(tw_tokenizer_next_token(tokenizer)->type, TW_TOKEN_COMMENT);
    tw_tokenizer_set_state(tokenizer, TW_STATE_RAWTEXT);
    assert_next(tokenizer, "<character '</f>'>");
    assert_next(tokenizer, "<end-tag abc>");
    tw_tokenizer_free(tokenizer);
}

static void a_batch_ends_where_the_state_may_change(void **state)
{
    (void)state;
    static const char *const names[] = {"title",   "textarea", "style",    "xmp",    "iframe",
                                        "noembed", "noframes", "noscript", "script", "plaintext"};
    for (size_t i = 0; i < TW_COUNT_OF(names); i++) {
        tw_buffer html = {0};
        append_format(&html, "<p>a<%s><b>", names[i]);
        tw_tokenizer *tokenizer = start_driven(html.data);
        const tw_token *tokens;
        size_t count;
        do
            count = tw_tokenizer_next_batch(tokenizer, &tokens);
        while (count > 0 && !tw_token_is_start(&tokens[count - 1], names[i]));
        assert_true(count > 0);
        tw_tokenizer_set_state(tokenizer, TW_STATE_RAWTEXT);
        assert_next(tokenizer, "<character '<b>'>");
        tw_tokenizer_free(tokenizer);
        tw_buffer_free(&html);
    }
}

static void cdata_is_read_only_once_earlier_tokens_are_taken(void **state)
{
    (void)state;
    tw_tokenizer *tokenizer = start_driven("<g>a<![CDATA[b]]><g>c<![CDATA[d]]>");
    assert_next(tokenizer, "<start-tag g>");
    tw_tokenizer_set_cdata(tokenizer, TW_CDATA_ALWAYS);
    assert_next(tokenizer, "<character 'ab'>");
    assert_next(tokenizer, "<start-tag g>");
    tw_tokenizer_set_cdata(tokenizer, TW_CDATA_AFTER_TEXT);
    assert_next(tokenizer, "<character 'c'>");
    tw_tokenizer_set_cdata(tokenizer, TW_CDATA_NEVER);
    assert_text(tw_tokenizer_next_token(tokenizer)->data, "[CDATA[d]]");
    tw_tokenizer_free(tokenizer);
}

static void errors_keep_pace_with_tokens_and_can_be_cleared(void **state)
{
    (void)state;
    tw_tokenizer *tokenizer = start_driven("<a b b><c>\n<d/e>");
    assert_next(tokenizer, "<start-tag a>");
    assert_int_equal(error_count(tokenizer), 1);
    tw_tokenizer_clear_errors(tokenizer);
    assert_next(tokenizer, "<start-tag c>");
    assert_int_equal(error_count(tokenizer), 0);
    while (tw_tokenizer_next_token(tokenizer))
        continue;
    size_t count;
    const tw_error *errors = tw_tokenizer_errors(tokenizer, &count);
    assert_int_equal(count, 1);
    assert_int_equal(errors[0].code, TW_ERR_UNEXPECTED_SOLIDUS_IN_TAG);
    assert_int_equal(errors[0].position.offset, 14);
    assert_int_equal(errors[0].position.line, 2);
    assert_int_equal(errors[0].position.column, 4);
    assert_int_equal(errors[0].related.line, 0);
    tw_tokenizer_free(tokenizer);
}

static void locate_answers_in_any_order_and_only_when_tracking(void **state)
{
    (void)state;
    const char *html = "<a\r\n é=1\n b>";
    tw_tokenizer_options options = tw_tokenizer_defaults();
    for (int tracking = 0; tracking <= 1; tracking++) {
        options.track_lines = tracking;
        tw_tokenizer *tokenizer = start(html, &options);
        const tw_attribute *attributes = tw_tokenizer_next_token(tokenizer)->attributes;
        tw_position later = tw_tokenizer_locate(tokenizer, attributes[1].name_span.start);
        tw_position earlier = tw_tokenizer_locate(tokenizer, attributes[0].value_span.start);
        assert_int_equal(later.line, tracking ? 3 : 0);
        assert_int_equal(earlier.line, tracking ? 2 : 0);
        assert_true(!tracking || (later.column == 2 && earlier.column == 4));
        assert_null(tw_tokenizer_source(tokenizer, (tw_span){1000, 1001}).data);
        tw_tokenizer_free(tokenizer);
    }
}

static void tokenize_keeps_every_token_valid(void **state)
{
    (void)state;
    enum { REPEATS = 1000 };
    tw_buffer html = {0};
    append_format(&html, "<!DOCTYPE A PUBLIC 'p\r' 's'>");
    for (int i = 0; i < REPEATS; i++)
        append_format(&html, "<X%d A%d='&lt;%d' b b>&gt;%d", i, i, i, i);
    tw_tokenizer_options options = tw_tokenizer_defaults();
    options.collect_errors = true;
    tw_token_list *list;
    assert_int_equal(tw_tokenize(html.data, html.len, &options, &list), TW_OK);

    assert_int_equal(list->count, 2 * REPEATS + 2);
    assert_int_equal(list->error_count, REPEATS);
    assert_text(tw_token_public_id(&list->tokens[0]), "p\n");
    assert_text(tw_token_system_id(&list->tokens[0]), "s");
    tw_buffer expected = {0};
    tw_buffer actual = {0};
    for (int i = 0; i < REPEATS; i++) {
        const tw_token *tag = &list->tokens[1 + 2 * i];
        append_format(&expected, "x%da%d<%d>%d", i, i, i, i);
        tw_put(&actual, tag->name);
        tw_put(&actual, tag->attributes[0].name);
        tw_put(&actual, tag->attributes[0].value);
        tw_put(&actual, tag[1].data);
        assert_int_equal(list->errors[i].code, TW_ERR_DUPLICATE_ATTRIBUTE);
    }
    assert_same_bytes(actual, expected);
    assert_token(&list->tokens[list->count - 1], "<eof>");
    tw_token_list_free(list);
    tw_buffer_free(&html);
    tw_buffer_free(&expected);
    tw_buffer_free(&actual);

    assert_int_equal(tw_tokenize(NULL, 0, NULL, &list), TW_OK);
    assert_int_equal(list->count, 1);
    tw_token_list_free(list);
    tw_token_list_free(NULL);
}

static void a_kernel_that_is_not_available_is_refused(void **state)
{
    (void)state;
    tw_tokenizer_options options = tw_tokenizer_defaults();
    options.kernel = tw_kernel_available(TW_KERNEL_NEON) ? TW_KERNEL_SSE2 : TW_KERNEL_NEON;
    assert_null(tw_tokenizer_new(&options));
    tw_token_list *list;
    assert_int_equal(tw_tokenize("a", 1, &options, &list), TW_INVALID_ARGUMENT);
    assert_null(list);
}

/* Feeds a chunk, and takes its tokens. */
static tw_tokenizer *start_and_wait(const char *chunk)
{
    tw_tokenizer *tokenizer = tw_tokenizer_new(NULL);
    assert_int_equal(tw_tokenizer_feed(tokenizer, chunk, strlen(chunk)), TW_OK);
    while (tw_tokenizer_next_token(tokenizer))
        continue;
    return tokenizer;
}

static void finish_and_expect(tw_tokenizer *tokenizer, const char *chunk, const char *rendering)
{
    assert_int_equal(tw_tokenizer_feed(tokenizer, chunk, strlen(chunk)), TW_OK);
    tw_tokenizer_finish(tokenizer);
    assert_next(tokenizer, rendering);
    tw_tokenizer_free(tokenizer);
}

static void locating_inside_a_character_spoils_no_later_answer(void **state)
{
    (void)state;
    tw_tokenizer_options options = tw_tokenizer_defaults();
    options.track_lines = true;
    tw_tokenizer *tokenizer = start("a😀<b>", &options);
    const tw_token *text = assert_next(tokenizer, "<character 'a😀'>");
    tw_position last_byte = tw_tokenizer_locate(tokenizer, text->span.end - 1);
    assert_int_equal(last_byte.offset, 4);
    assert_int_equal(last_byte.column, 2);
    const tw_token *tag = assert_next(tokenizer, "<start-tag b>");
    assert_int_equal(tw_tokenizer_locate(tokenizer, tag->span.start).column, 3);
    tw_tokenizer_free(tokenizer);
}

static void driving_between_chunks_applies_to_the_unfinished_token(void **state)
{
    (void)state;
    tw_tokenizer *tokenizer = start_and_wait("<svg>a<![CDATA[b");
    assert_int_equal(tw_tokenizer_state(tokenizer), TW_STATE_DATA);
    tw_tokenizer_set_last_start_tag(tokenizer, "g");
    finish_and_expect(tokenizer, "]]>", "<character 'ab'>");

    tokenizer = start_and_wait("<svg>a<![CDATA[b");
    tw_tokenizer_set_state(tokenizer, TW_STATE_CDATA_SECTION);
    finish_and_expect(tokenizer, "]]>", "<character 'a<![CDATA[b'>");

    tokenizer = start_and_wait("<svg><![CDATA[b");
    tw_tokenizer_set_cdata(tokenizer, TW_CDATA_NEVER);
    finish_and_expect(tokenizer, "]]>", "<comment '[CDATA[b]]'>");

    tokenizer = start_and_wait("<p><![CDATA[b");
    tw_tokenizer_set_cdata(tokenizer, TW_CDATA_ALWAYS);
    finish_and_expect(tokenizer, "]]>", "<character 'b'>");

    tokenizer = start_and_wait("<title>a</b>c");
    tw_tokenizer_set_last_start_tag(tokenizer, "b");
    finish_and_expect(tokenizer, "d", "<character 'a'>");
}

static void values_that_mean_nothing_are_refused(void **state)
{
    (void)state;
    tw_tokenizer *tokenizer = tw_tokenizer_new(NULL);
    assert_int_equal(tw_tokenizer_feed(tokenizer, NULL, 0), TW_OK);
    assert_int_equal(tw_tokenizer_feed(tokenizer, NULL, 1), TW_INVALID_ARGUMENT);
    tw_tokenizer_reset(tokenizer);
    tw_tokenizer_set_state(tokenizer, TW_STATE_CDATA_SECTION + 1);
    assert_int_equal(tw_tokenizer_status(tokenizer), TW_INVALID_ARGUMENT);
    tw_tokenizer_reset(tokenizer);
    tw_tokenizer_set_cdata(tokenizer, TW_CDATA_AFTER_TEXT + 1);
    assert_int_equal(tw_tokenizer_status(tokenizer), TW_INVALID_ARGUMENT);
    tw_tokenizer_free(tokenizer);
}

static void an_option_of_zero_has_its_default(void **state)
{
    (void)state;
    for (int scripting = 0; scripting <= 1; scripting++) {
        tw_tokenizer *tokenizer = start("<style><b></style><noscript><i>",
                                        &(tw_tokenizer_options){.scripting = scripting});
        assert_next(tokenizer, "<start-tag style>");
        assert_next(tokenizer, "<character '<b>'>");
        assert_next(tokenizer, "<end-tag style>");
        assert_next(tokenizer, "<start-tag noscript>");
        assert_next(tokenizer, scripting ? "<character '<i>'>" : "<start-tag i>");
        tw_tokenizer_free(tokenizer);
    }

    /* Only the fast path reads several tags into one batch. */
    tw_tokenizer *tokenizer = start("<b><i></i></b>", &(tw_tokenizer_options){0});
    const tw_token *tokens;
    assert_true(tw_tokenizer_next_batch(tokenizer, &tokens) > 1);
    tw_tokenizer_free(tokenizer);
}

static void repeated_attributes_can_be_kept(void **state)
{
    (void)state;
    tw_tokenizer_options options = tw_tokenizer_defaults();
    options.keep_repeated_attributes = true;
    tw_tokenizer *tokenizer = start("<p a=1 b A=2>", &options);
    const tw_token *tag = tw_tokenizer_next_token(tokenizer);
    assert_int_equal(tag->attribute_count, 3);
    assert_true(tw_string_is(tag->attributes[2].value, "2"));
    tw_tokenizer_free(tokenizer);
}

static void a_tag_number_gives_the_content_state(void **state)
{
    (void)state;
    tw_tokenizer *tokenizer = start("<noscript>", NULL);
    uint8_t tag = tw_tokenizer_next_token(tokenizer)->tag;
    assert_int_equal(tw_content_state(tag, true), TW_STATE_RAWTEXT);
    assert_int_equal(tw_content_state(tag, false), TW_STATE_DATA);
    assert_int_equal(tw_content_state(UINT8_MAX, true), TW_STATE_DATA);
    tw_tokenizer_free(tokenizer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(eof_comes_once_and_then_nothing),
        cmocka_unit_test(a_stream_gives_each_tag_as_soon_as_it_is_whole),
        cmocka_unit_test(feeding_out_of_turn_fails_until_reset),
        cmocka_unit_test(values_that_mean_nothing_are_refused),
        cmocka_unit_test(reset_forgets_everything),
        cmocka_unit_test(an_option_of_zero_has_its_default),
        cmocka_unit_test(tokens_answer_questions),
        cmocka_unit_test(renderings_stay_on_one_line),
        cmocka_unit_test(types_and_states_have_names),
        cmocka_unit_test(strings_borrow_from_the_input),
        cmocka_unit_test(set_state_applies_after_the_last_token_taken),
        cmocka_unit_test(set_state_works_anywhere_in_a_batch),
        cmocka_unit_test(set_state_overrides_auto_mode),
        cmocka_unit_test(last_start_tag_decides_what_closes),
        cmocka_unit_test(last_start_tag_outlives_later_tokens),
        cmocka_unit_test(a_batch_ends_where_the_state_may_change),
        cmocka_unit_test(cdata_is_read_only_once_earlier_tokens_are_taken),
        cmocka_unit_test(driving_between_chunks_applies_to_the_unfinished_token),
        cmocka_unit_test(errors_keep_pace_with_tokens_and_can_be_cleared),
        cmocka_unit_test(locate_answers_in_any_order_and_only_when_tracking),
        cmocka_unit_test(locating_inside_a_character_spoils_no_later_answer),
        cmocka_unit_test(tokenize_keeps_every_token_valid),
        cmocka_unit_test(a_kernel_that_is_not_available_is_refused),
        cmocka_unit_test(repeated_attributes_can_be_kept),
        cmocka_unit_test(a_tag_number_gives_the_content_state),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

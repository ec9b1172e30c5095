/* Matching at the start tag, on a parser that releases closed nodes. */
#include "helpers.h"
#include "select/stream.h"

typedef struct listener {
    tw_parser *parser;
    tw_stream_matcher *matcher;
    tw_status status;
    tw_node adopted;
    tw_buffer *log; /* "selector@offset " for each match whose start tag was written */
} listener;

static void log_match(tw_buffer *log, const tw_document *document, size_t selector, tw_node node)
{
    if (log && (tw_node_origin(document, node) & TW_START_TAG_WRITTEN))
        append_format(log, "%zu@%zu ", selector,
                      (size_t)tw_element_start_tag(document, node).start);
}

static void opened(void *context, tw_node element, const tw_token *token)
{
    (void)token;
    listener *l = context;
    const tw_document *document = tw_parser_document(l->parser);
    tw_stream_matches matches = {0};
    if (l->status == TW_OK && l->adopted && tw_node_parent(document, element) == l->adopted) {
        l->status = tw_stream_matcher_open(l->matcher, document, l->adopted, &matches);
        l->adopted = TW_NO_NODE;
    }
    if (l->status == TW_OK)
        l->status = tw_stream_matcher_open(l->matcher, document, element, &matches);
    for (size_t i = 0; i < matches.count; i++)
        log_match(l->log, document, matches.items[i], element);
}

static void recovered(void *context, const tw_recovery *recovery, const tw_token *token)
{
    (void)token;
    if (recovery->type == TW_RECOVERY_ADOPTED)
        ((listener *)context)->adopted = recovery->node;
}

static tw_status stream(tw_stream_matcher *matcher, tw_string html, tw_buffer *log)
{
    listener l = {.matcher = matcher, .log = log};
    const tw_observer observer = {.context = &l, .opened = opened, .recovery = recovered};
    tw_parser_options options = tw_parser_defaults();
    options.keep = TW_KEEP_OPEN_ELEMENTS;
    options.observer = &observer;
    l.parser = tw_parser_new(&options);
    tw_stream_matcher_reset(matcher);
    for (size_t at = 0; at < html.len; at += 100)
        assert_int_equal(tw_parser_feed(l.parser, html.data + at, tw_min(100, html.len - at)),
                         TW_OK);
    assert_int_equal(tw_parser_finish(l.parser), TW_OK);
    tw_parser_free(l.parser);
    return l.status;
}

static tw_selector *compile(const char *text)
{
    tw_selector *selector;
    assert_int_equal(tw_selector_compile(text, strlen(text), NULL, &selector, NULL), TW_OK);
    return selector;
}

static tw_stream_matcher *matcher_for(const tw_selector *selector, const tw_allocator *allocator)
{
    tw_stream_matcher *matcher;
    assert_int_equal(tw_stream_matcher_new(&selector, 1, allocator, &matcher), TW_OK);
    return matcher;
}

/* The matches must be in the same order in the source and in the tree. Returns their number. */
static size_t check_against_query(const char *html, const char *selector)
{
    search s = search_begin(tw_string_of(html), selector, false);
    tw_nodes matches = search_all(s);
    tw_buffer expected = {0};
    for (size_t i = 0; i < matches.count; i++)
        log_match(&expected, s.document, 0, matches.items[i]);
    tw_stream_matcher *matcher = matcher_for(s.selector, NULL);
    for (int use = 0; use < 2; use++) {
        tw_buffer actual = {0};
        assert_int_equal(stream(matcher, tw_string_of(html), &actual), TW_OK);
        if (!tw_equal((tw_string){actual.data, actual.len},
                      (tw_string){expected.data, expected.len}))
            print_error("%s in %s\n", selector, html);
        assert_same_bytes(actual, expected);
        tw_buffer_free(&actual);
    }
    tw_stream_matcher_free(matcher);
    tw_buffer_free(&expected);
    search_end(s);
    return matches.count;
}

static void random_selectors_match_as_in_a_query(void **state)
{
    (void)state;
    random_source random = {3};
    size_t found = 0;
    for (size_t round = 0; round < 3000; round++) {
        tw_buffer page = {0};
        tw_buffer selector = {0};
        append_random_page(&page, &random, 80, true);
        append_random_selector(&selector, &random, false);
        found += check_against_query(page.data, selector.data);
        tw_buffer_free(&page);
        tw_buffer_free(&selector);
    }
    assert_true(found > 3000);
}

static void recovery_is_followed(void **state)
{
    (void)state;
    const char *fostered = "<h1></h1><table><p></p><p></p><tr><td></table><hr>";
    static const char *const after_fostering[] = {"h1 + p",
                                                  "p + p",
                                                  "body > p:nth-child(2)",
                                                  "p:nth-child(3 of :not(hr))",
                                                  "p:nth-of-type(2)",
                                                  "table + hr",
                                                  "p ~ hr",
                                                  "hr:nth-child(5)",
                                                  "table > tbody:first-child > tr"};
    for (size_t i = 0; i < TW_COUNT_OF(after_fostering); i++)
        assert_int_equal(check_against_query(fostered, after_fostering[i]), 1);
    assert_int_equal(check_against_query(fostered, "table ~ p, table p"), 0);
    assert_int_equal(check_against_query("<ul><li><li><li></ul>", "li + li"), 2);
    assert_int_equal(check_against_query("<b><div>x</b><i>", "b i"), 0);
    assert_int_equal(check_against_query("<b><div>x</b><i>", "body > div > b + i"), 1);
    assert_int_equal(check_against_query("<b><u><div><p>x</b><i>", "b i"), 0);
    assert_int_equal(check_against_query("<b><u><div><p>x</b><i>", "b + u > div > b + p > i"), 1);
    assert_int_equal(check_against_query("<p><b>x<p><i>", "p + p > b > i"), 1);
    assert_int_equal(check_against_query("<form><div></form><i>", "form > div > i"), 1);
    assert_int_equal(
        check_against_query("<meta http-equiv=content-language content=fr><p>", "p:lang(fr)"), 1);
    assert_int_equal(check_against_query("<a href><template><p><a href></template>", "a[href]"), 1);
}

static void several_selectors_are_told_apart(void **state)
{
    (void)state;
    tw_selector *selectors[] = {compile("a"), compile("p > *"), compile("[href]")};
    tw_stream_matcher *matcher;
    assert_int_equal(tw_stream_matcher_new((const tw_selector **)selectors, 3, NULL, &matcher),
                     TW_OK);
    tw_buffer log = {0};
    assert_int_equal(stream(matcher, TW_LITERAL("<a href></a><p><a>"), &log), TW_OK);
    assert_text(log, "0@0 2@0 0@15 1@15 ");
    tw_buffer_free(&log);
    tw_stream_matcher_free(matcher);
    for (size_t i = 0; i < TW_COUNT_OF(selectors); i++)
        tw_selector_free(selectors[i]);
}

static void what_looks_ahead_is_refused_by_name(void **state)
{
    (void)state;
    static const char *const refused[][2] = {{":has(", "a)"},
                                             {":contains(", "a)"},
                                             {":nth-last-child(", "2)"},
                                             {":nth-last-of-type(", "2)"},
                                             {":last-child", ""},
                                             {":last-of-type", ""},
                                             {":only-child", ""},
                                             {":only-of-type", ""},
                                             {":empty", ""},
                                             {":checked", ""},
                                             {":default", ""},
                                             {":indeterminate", ""},
                                             {":placeholder-shown", ""}};
    for (size_t i = 0; i < TW_COUNT_OF(refused); i++) {
        tw_buffer text = {0};
        append_format(&text, "a :not(%s%s)%c", refused[i][0], refused[i][1], 0);
        tw_selector *selector = compile(text.data);
        tw_selector_error reason;
        assert_true(tw_selector_looks_ahead(selector, &reason));
        assert_int_equal(reason.offset, 7);
        assert_memory_equal(reason.message, refused[i][0], strlen(refused[i][0]));
        tw_stream_matcher *matcher;
        assert_int_equal(
            tw_stream_matcher_new((const tw_selector *[]){selector}, 1, NULL, &matcher),
            TW_INVALID_ARGUMENT);
        tw_selector_free(selector);
        tw_buffer_free(&text);
    }
}

static void memory_does_not_grow_with_the_stream(void **state)
{
    (void)state;
    tw_selector *selector = compile("tr ~ tr > :nth-of-type(2) a");
    size_t peaks[2];
    for (size_t i = 0; i < 2; i++) {
        tw_buffer page = {0};
        append_format(&page, "<table>");
        append_repeated(&page, "<tr><td><x-y></x-y><td><a href=x>x</a>", i == 0 ? 100 : 10000);
        counting_allocator counter;
        tw_stream_matcher *matcher = matcher_for(selector, counting_allocator_init(&counter));
        assert_int_equal(stream(matcher, (tw_string){page.data, page.len}, NULL), TW_OK);
        peaks[i] = counter.peak_bytes;
        tw_stream_matcher_free(matcher);
        tw_buffer_free(&page);
    }
    assert_int_equal(peaks[1], peaks[0]);
    tw_selector_free(selector);
}

static tw_status match_with(const tw_allocator *allocator, void *selector)
{
    tw_stream_matcher *matcher;
    tw_status status =
        tw_stream_matcher_new((const tw_selector *[]){selector}, 1, allocator, &matcher);
    if (status == TW_OK)
        status = stream(
            matcher,
            TW_LITERAL("<p><x-a/></x-a><br><img><wbr><i></i><b></b><u></u><s></s><q></q><a>"),
            NULL);
    tw_stream_matcher_free(matcher);
    return status;
}

static void any_allocation_may_fail(void **state)
{
    (void)state;
    tw_selector *selector = compile("p :first-of-type");
    check_each_allocation_failing(match_with, selector);
    tw_selector_free(selector);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_selectors_match_as_in_a_query),
        cmocka_unit_test(recovery_is_followed),
        cmocka_unit_test(several_selectors_are_told_apart),
        cmocka_unit_test(what_looks_ahead_is_refused_by_name),
        cmocka_unit_test(memory_does_not_grow_with_the_stream),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Matching at the start tag, on a parser that releases closed nodes. */
#include "agreement.h"

static tw_selector *compile(const char *text)
{
    tw_selector *selector;
    assert_int_equal(tw_selector_compile(text, strlen(text), NULL, &selector, NULL), TW_OK);
    return selector;
}

/* Returns the number of matches. */
static size_t check_against_query(const char *html, const char *selector)
{
    search s = search_begin(tw_string_of(html), selector, false);
    size_t count = check_stream_agrees(s, selector);
    search_end(s);
    return count;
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
    assert_int_equal(check_against_query("<a href><template><p><a href></template>", "a[href]"), 2);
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

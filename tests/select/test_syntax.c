/* Which selectors compile, and where the fault is in those that do not. */
#include "helpers.h"

static tw_status compile(tw_string text, tw_selector_error *error)
{
    tw_selector *selector;
    tw_status status = tw_selector_compile(text.data, text.len, NULL, &selector, error);
    assert_int_equal(selector != NULL, status == TW_OK);
    tw_selector_free(selector);
    return status;
}

static void faults_are_found_where_they_are(void **state)
{
    (void)state;
    /* The selector is the first two strings, and the fault lies between them. */
    static const char *const cases[][3] = {
        {"", "", "expected a selector"},
        {"a, ", "", "expected a selector"},
        {"a,", ",b", "expected a selector"},
        {"a > ", "> b", "expected a selector"},
        {"", "> a", "expected a selector"},
        {"", "//div", "XPath"},
        {"", ".//div", "XPath"},
        {"a", ")", "closes nothing"},
        {"a", "{", "unexpected character"},
        {"a/**/", "b", "unexpected character"},
        {"a", "*", "unexpected character"},
        {"a ", "|| b", "column combinator"},
        {"#", "1a", "digit"},
        {"p.", " a", "class name"},
        {"", "svg|a", "namespace"},
        {"*|", "", "element name"},
        {"a", "[href", "never closed"},
        {"a[href=", "\"x]", "never closed"},
        {"[", "]", "attribute name"},
        {"[a", "!=b]", "one of"},
        {"[a=", "1]", "quote it"},
        {"[a=b", "/c]", "quote the value"},
        {"[a=b ", "c]", "flag"},
        {"[xlink", ":href]", "*|href"},
        {"p", ":bogus", "unknown pseudo-class"},
        {"p", ":-chosen", "unknown pseudo-class"},
        {"p", "::text", "pseudo-elements"},
        {"p", ":first", "jQuery"},
        {":is(a, ", ":valid)", "validation"},
        {":not(a, ", ":bogus)", "unknown pseudo-class"},
        {":not(", ")", "expected a selector"},
        {":not", "(a", "never closed"},
        {":not", "", "expected ("},
        {":root", "()", "no argument"},
        {":has(a", ":has(b))", "inside :has()"},
        {":nth-child(", ")", "position"},
        {":nth-child(+", " 2)", "position"},
        {":nth-child(2n+", ")", "position"},
        {":nth-child(2n + ", "-1)", "position"},
        {":nth-child(2", "of a)", "position"},
        {":nth-child(2 ", "n)", "of"},
        {":nth-child(1", ".5)", "expected )"},
        {":nth-of-type(1 ", "of a)", "expected )"},
        {":lang(", ")", "language"},
        {":contains(two ", "words)", "in quotes"},
    };
    for (size_t i = 0; i < TW_COUNT_OF(cases); i++) {
        tw_buffer text = {0};
        append_format(&text, "%s%s", cases[i][0], cases[i][1]);
        tw_selector_error error;
        if (compile((tw_string){text.data, text.len}, &error) != TW_INVALID_ARGUMENT ||
            error.offset != strlen(cases[i][0]) || !strstr(error.message, cases[i][2]))
            fail_msg("%s%s: %s at %zu", cases[i][0], cases[i][1], error.message, error.offset);
        tw_buffer_free(&text);
    }
}

static void is_drops_a_bad_alternative_and_says_so(void **state)
{
    (void)state;
    tw_selector_error error;
    assert_int_equal(compile(TW_LITERAL(":is(a, :bogus(\")\", b), i)"), &error), TW_OK);
    assert_int_equal(error.offset, 7);
    assert_non_null(error.message);
    assert_int_equal(compile(TW_LITERAL(":is(a, i)"), &error), TW_OK);
    assert_null(error.message);
}

static void a_bracket_closes_only_its_own_kind(void **state)
{
    (void)state;
    search s =
        search_begin(TW_LITERAL("<a></a><b></b><i></i>"), ":is(:is(], a)!, [), i], b)", false);
    tw_nodes matches = search_all(s);
    assert_int_equal(matches.count, 1);
    assert_true(tw_node_is(s.document, matches.items[0], "b"));
    search_end(s);

    /* If each level read the rest again, this would never end. */
    tw_buffer text = {0};
    append_repeated(&text, ":is(], ", 100);
    assert_int_equal(compile(bytes_of_buffer(text), NULL), TW_LIMIT);
    text.len = 0;
    append_repeated(&text, ":is(], ", 32);
    assert_int_equal(compile(bytes_of_buffer(text), NULL), TW_INVALID_ARGUMENT);
    tw_buffer_free(&text);
}

static void limits_bound_the_stack(void **state)
{
    (void)state;
    static const struct {
        const char *opening, *closing;
        size_t times;
        tw_status status;
    } cases[] = {
        {"a ", "", 255, TW_OK},           {"a ", "", 256, TW_LIMIT},
        {":is(", ")", 32, TW_OK},         {":is(", ")", 33, TW_LIMIT},
        {":not(", ")", 100000, TW_LIMIT}, {":is(", ") a a a a a a a a a", 30, TW_LIMIT},
        {"a,", "", 20000, TW_OK},         {"", ":not(.a)", 2000, TW_OK},
    };
    for (size_t i = 0; i < TW_COUNT_OF(cases); i++) {
        tw_buffer text = {0};
        append_repeated(&text, cases[i].opening, cases[i].times);
        append_format(&text, "a");
        append_repeated(&text, cases[i].closing, cases[i].times);
        assert_int_equal(compile((tw_string){text.data, text.len}, NULL), cases[i].status);
        tw_buffer_free(&text);
    }
}

static void any_text_compiles_or_gets_a_fault_within_it(void **state)
{
    (void)state;
    static const char *const pieces[] = {
        "a",     "*",           " ",      ">",          "+",      "~",       ",",    "(",
        ")",     ")",           "[",      "]",          "=",      "\"",      "'",    "\\",
        "\n",    "|",           ".",      "#",          ":",      "/*",      "*/",   "-",
        "2",     "n",           " of ",   "\xC3",       "\xA9",   ":is(",    ":is(", ":not(",
        ":has(", ":nth-child(", ":lang(", ":contains(", ":scope", ":checked"};
    random_source random = {1};
    guarded_memory memory = guarded_memory_new(256);
    const tw_selector_options options = {.relative = true};
    search page = search_begin(TW_LITERAL("<a><a n>a</a><input></a>"), "a", false);
    size_t compiled = 0;
    for (size_t round = 0; round < 50000; round++) {
        tw_buffer text = {0};
        for (size_t count = 1 + random_below(&random, 8); count > 0; count--)
            append_format(&text, "%s", RANDOM_ITEM(&random, pieces));
        const char *placed = place_at_end(memory, (tw_string){text.data, text.len});
        tw_selector *selector;
        tw_selector_error error;
        if (tw_selector_compile(placed, text.len, &options, &selector, &error) == TW_OK) {
            search s = {page.document, selector, tw_query_new(selector, NULL)};
            tw_query_use(s.query, s.document);
            search_all(s);
            tw_query_free(s.query);
            compiled++;
        } else {
            assert_non_null(error.message);
            assert_in_range(error.offset, 0, text.len);
        }
        tw_selector_free(selector);
        tw_buffer_free(&text);
    }
    assert_true(compiled > 1000);
    search_end(page);
    guarded_memory_free(memory);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(faults_are_found_where_they_are),
        cmocka_unit_test(is_drops_a_bad_alternative_and_says_so),
        cmocka_unit_test(a_bracket_closes_only_its_own_kind),
        cmocka_unit_test(limits_bound_the_stack),
        cmocka_unit_test(any_text_compiles_or_gets_a_fault_within_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

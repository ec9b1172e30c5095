/* Fingerprints, matching and the format of a baseline. */
#include "base/ascii.h"
#include "base/buffer.h"
#include "base/utf8.h"
#include "support/support.h"
#include "tagwise/baseline.h"

#define HEADER "tagwise-baseline 1\n"
#define KEY "0123456789abcdef:01234567"

/* Users keep this text in their repositories, so it must go on matching. */
#define STORED_PAGE "<p>Rain</span>\n<div><b class=\"wet\">Snow</div>"
#define STORED                                                                                     \
    HEADER "# Findings that 'tagwise lint --baseline' does not report.\n"                          \
           "%23a%20b%25/\xC3\xA9%0A%FF.html stray-end-tag 9ff58c201faa6876:52486bf8 </span> has "  \
           "nothing to close\n"                                                                    \
           "%23a%20b%25/\xC3\xA9%0A%FF.html unclosed-element 565a38a50b5fcf46:f2831fe0 <b> is "    \
           "never closed\n"
#define STORED_PATH "#a b%/\xC3\xA9\n\xFF.html"

static tw_linter *checked(const char *html)
{
    tw_linter *linter = tw_linter_new(NULL);
    assert_int_equal(tw_linter_check(linter, html, strlen(html), TW_TEMPLATE_NONE), TW_OK);
    return linter;
}

static tw_baseline *recorded(const char *path, const char *html)
{
    tw_baseline *baseline = tw_baseline_new(NULL);
    tw_linter *linter = checked(html);
    assert_int_equal(tw_baseline_record(baseline, path, linter), TW_OK);
    assert_non_null(tw_linter_next(linter));
    assert_int_equal(tw_baseline_record(baseline, "", linter), TW_INVALID_ARGUMENT);
    tw_linter_free(linter);
    return baseline;
}

/* `expected` has the lines of the new findings, then the counts. */
static void check_filter(const tw_baseline *baseline, const char *path, const char *html,
                         const char *expected)
{
    tw_linter *linter = checked(html);
    tw_baseline_counts counts;
    tw_buffer out = {0};
    assert_int_equal(tw_baseline_filter(baseline, path, linter, &counts), TW_OK);
    for (const tw_finding *finding; (finding = tw_linter_next(linter));)
        append_format(&out, "%d ", (int)finding->position.line);
    append_format(&out, "known %zu fixed %zu", counts.known, counts.fixed);
    assert_text(out, expected);
    tw_buffer_free(&out);
    tw_linter_free(linter);
}

static void the_format_is_fixed(void **state)
{
    (void)state;
    tw_baseline *baseline = recorded(STORED_PATH, STORED_PAGE);
    tw_buffer out = {0};
    assert_int_equal(tw_baseline_write(baseline, &out), TW_OK);
    assert_text(out, STORED);
    tw_buffer_free(&out);
    tw_baseline_free(baseline);

    assert_int_equal(tw_baseline_read(TW_LITERAL(TW_BOM STORED), NULL, &baseline, NULL), TW_OK);
    check_filter(baseline, STORED_PATH, STORED_PAGE, "known 2 fixed 0");
    check_filter(baseline, "other.html", STORED_PAGE, "1 2 known 0 fixed 0");
    tw_baseline_free(baseline);
}

static void the_new_one_of_several_alike_is_reported(void **state)
{
    (void)state;
    tw_baseline *baseline = recorded("a", "one</q>two\n<hr>three</q>four");
    check_filter(baseline, "a", "x</q>y\nx</q>y", "known 2 fixed 0");
    check_filter(baseline, "a", "x</q>y\nx</q>y\nx</q>y", "3 known 2 fixed 0");
    check_filter(baseline, "a", "one</q>two", "known 1 fixed 1");
    check_filter(baseline, "a", "one</u>two", "1 known 0 fixed 2");
    tw_baseline_free(baseline);

#define LONG(word) word word word word word word word word word word word
    baseline = recorded("a", LONG("one") "</q>" LONG("two"));
    check_filter(baseline, "a", "</q>\n" LONG("one") "</q>x", "1 known 1 fixed 0");
    check_filter(baseline, "a", "</q>\nx</q>" LONG("two"), "1 known 1 fixed 0");
    check_filter(baseline, "a", LONG("one") "</q>\n" LONG("one") "</q>" LONG("two"),
                 "1 known 1 fixed 0");
    tw_baseline_free(baseline);
}

static void a_damaged_text_is_refused_at_its_line(void **state)
{
    (void)state;
    static const struct {
        const char *text, *words;
        size_t line;
    } cases[] = {
        {"<!DOCTYPE html>", "no baseline", 1},
        {"\n# notes", "no baseline", 2},
        {"tagwise-baseline 2", "later release", 1},
        {HEADER "\r\n\r<<<<<<< HEAD", "merge", 4},
        {HEADER "a", "needs a path", 2},
        {HEADER "a code", "needs a path", 2},
        {HEADER "a code " KEY "8", "needs a path", 2},
        {HEADER "a code 0123456789abcdeg:01234567", "needs a path", 2},
        {HEADER "a%0 code " KEY, "no escape", 2},
        {HEADER "a% code " KEY, "no escape", 2},
        {HEADER "a%00 code " KEY, "NUL", 2},
    };
    for (size_t i = 0; i < TW_COUNT_OF(cases); i++) {
        tw_baseline *baseline;
        tw_baseline_error error;
        assert_int_equal(tw_baseline_read(tw_string_of(cases[i].text), NULL, &baseline, &error),
                         TW_INVALID_ARGUMENT);
        assert_null(baseline);
        assert_int_equal(error.line, cases[i].line);
        assert_non_null(strstr(error.message, cases[i].words));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_format_is_fixed),
        cmocka_unit_test(the_new_one_of_several_alike_is_reported),
        cmocka_unit_test(a_damaged_text_is_refused_at_its_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

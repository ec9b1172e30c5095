/* Making links absolute. */
#include "helpers.h"
#include "tagwise/io/url.h"

static tw_url *url_of(const char *text)
{
    tw_url *url;
    assert_int_equal(tw_url_new(tw_string_of(text), &url), TW_OK);
    return url;
}

static void check_link(const tw_url *base, const char *link, const char *expected)
{
    tw_buffer out = {0};
    assert_int_equal(tw_url_resolve(base, tw_string_of(link), &out), TW_OK);
    assert_text(out, expected);
    tw_buffer_free(&out);
}

static void links_resolve_as_in_a_browser(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"d", "https://h.org/a/b/d"},
        {"./d/", "https://h.org/a/b/d/"},
        {".", "https://h.org/a/b/"},
        {"..", "https://h.org/a/"},
        {"../../../../d", "https://h.org/d"},
        {"/", "https://h.org/"},
        {"/d/../e//f", "https://h.org/e//f"},
        {"", "https://h.org/a/b/c?q"},
        {"#f", "https://h.org/a/b/c?q#f"},
        {"#", "https://h.org/a/b/c?q#"},
        {"?r=1", "https://h.org/a/b/c?r=1"},
        {"//Other.ORG", "https://other.org/"},
        {"///other.org/d", "https://other.org/d"},
        {"HTTP://u:p@o.org:80/../d", "http://u:p@o.org/d"},
        {"http://o.org:8080?x", "http://o.org:8080/?x"},
        {"http://[::1]:81/", "http://[::1]:81/"},
        {"https:d", "https://h.org/a/b/d"},
        {" \n/d\t/e\r\n ", "https://h.org/d/e"},
        {"ht\ntp://o.org/", "http://o.org/"},
        {"..\\d\\e", "https://h.org/a/d/e"},
        {"my file \xC3\xA9.pdf", "https://h.org/a/b/my%20file%20%C3%A9.pdf"},
        {"a%20b%2F", "https://h.org/a/b/a%20b%2F"},
        {"d?x[]=1|2&p=100%#a#b", "https://h.org/a/b/d?x[]=1|2&p=100%#a#b"},
        {"1:2", "https://h.org/a/b/1:2"},
        {"mailto:a@b.org?subject=x y", "mailto:a@b.org?subject=x y"},
        {"javascript:go('../a')", "javascript:go('../a')"},
        {"http://h.org:port/", "http://h.org:port/"},
    };
    tw_url *base = url_of("https://h.org/a/b/c?q#old");
    for (size_t i = 0; i < TW_COUNT_OF(cases); i++)
        check_link(base, cases[i][0], cases[i][1]);
    tw_url_free(base);

    base = url_of("https://h.org");
    check_link(base, "d", "https://h.org/d");
    tw_url_free(base);
    base = url_of("file:///my pages/a.html");
    check_link(base, "b.html", "file:///my%20pages/b.html");
    tw_url_free(base);
    check_link(NULL, " d", " d");
}

static void a_base_must_be_absolute(void **state)
{
    (void)state;
    static const char *const refused[] = {"",        "h.org/a",    "/a",
                                          "//h.org", "h.org:80/a", "mailto:a@b"};
    for (size_t i = 0; i < TW_COUNT_OF(refused); i++) {
        tw_url *url;
        assert_int_equal(tw_url_new(tw_string_of(refused[i]), &url), TW_INVALID_ARGUMENT);
        assert_null(url);
    }
}

static void the_first_base_element_counts(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"<p>", "https://h.org/a/x"},
        {"<base target=_top><base href=../b/><base href=/c/>", "https://h.org/b/x"},
        {"<p><base href=//o.org>", "https://o.org/x"},
        {"<base href=javascript:0>", "https://h.org/a/x"},
        {"<base href=https://>", "https://h.org/a/x"},
        {"<base href=//>", "https://h.org/a/x"},
        {"<base href=http:/b>", "https://h.org/a/x"},
        {"<template><base href=/t/></template><svg><base href=/s/ />", "https://h.org/a/x"},
    };
    tw_url *address = url_of("https://h.org/a/page");
    for (size_t i = 0; i < TW_COUNT_OF(cases); i++) {
        tw_document *document;
        tw_url *base;
        assert_int_equal(tw_parse(cases[i][0], strlen(cases[i][0]), NULL, &document), TW_OK);
        assert_int_equal(tw_url_of_document(address, document, &base), TW_OK);
        check_link(base, "x", cases[i][1]);
        tw_url_free(base);
        tw_document_free(document);
    }
    tw_url_free(address);
}

static void without_an_address_only_an_absolute_base_counts(void **state)
{
    (void)state;
    static const char *const cases[][2] = {{"<base href=/b/>", "x"},
                                           {"<base href=http://o/>", "http://o/x"}};
    for (size_t i = 0; i < TW_COUNT_OF(cases); i++) {
        tw_document *document;
        tw_url *base;
        assert_int_equal(tw_parse(cases[i][0], strlen(cases[i][0]), NULL, &document), TW_OK);
        assert_int_equal(tw_url_of_document(NULL, document, &base), TW_OK);
        check_link(base, "x", cases[i][1]);
        tw_url_free(base);
        tw_document_free(document);
    }
}

static void only_attributes_for_links_change(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"SRC", "a", "http://h/a"},
        {"title", "a", "a"},
        {"ping", "a  b", "http://h/a  http://h/b"},
        {"srcset", "a 1x,b,c.png 2x, d, e",
         "http://h/a 1x,http://h/b,c.png 2x, http://h/d, http://h/e"},
    };
    tw_url *base = url_of("http://h/");
    for (size_t i = 0; i < TW_COUNT_OF(cases); i++) {
        tw_buffer out = {0};
        tw_url_resolve_attribute(base, tw_string_of(cases[i][0]), tw_string_of(cases[i][1]), &out);
        assert_text(out, cases[i][2]);
        tw_buffer_free(&out);
    }
    tw_url_free(base);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(links_resolve_as_in_a_browser),
        cmocka_unit_test(a_base_must_be_absolute),
        cmocka_unit_test(the_first_base_element_counts),
        cmocka_unit_test(without_an_address_only_an_absolute_base_counts),
        cmocka_unit_test(only_attributes_for_links_change),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

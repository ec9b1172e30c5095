/* Making links absolute. */
#include "base/ascii.h"
#include "base/buffer.h"
#include "support/support.h"
#include "tagwise/io/url.h"
#include "tagwise/parser.h"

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
        {"/100%", "https://h.org/100%"},
        {"/2020/https://o.org/", "https://h.org/2020/https://o.org/"},
        {"a/%2E%2e/b/.%2e", "https://h.org/a/b/"},
        {"//Fähre.example", "https://xn--fhre-loa.example/"},
        {"//0x7F.1:0443", "https://127.0.0.1/"},
        {"//[0:0:1:0:0:0:1.2.3.4]", "https://[0:0:1::102:304]/"},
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
        {"<base href=http:/b>", "http://b/x"},
        {"<base href=javascript://o/>", "https://h.org/a/x"},
        {"<base href=about:blank>", "https://h.org/a/x"},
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

static void some_names_hold_links_only_on_their_own_elements(void **state)
{
    (void)state;
    static const struct {
        const char *element, *name;
        tw_url_syntax syntax;
    } cases[] = {{"object", "data", TW_URL_SINGLE}, {"div", "data", TW_URL_NONE},
                 {"", "data", TW_URL_SINGLE},       {"FORM", "Action", TW_URL_SINGLE},
                 {"x-tool", "action", TW_URL_NONE}, {"amp-img", "srcset", TW_URL_SRCSET},
                 {"area", "ping", TW_URL_LIST},     {"a", "", TW_URL_NONE}};
    for (size_t i = 0; i < TW_COUNT_OF(cases); i++)
        assert_int_equal(
            tw_url_attribute_syntax(tw_string_of(cases[i].element), tw_string_of(cases[i].name)),
            cases[i].syntax);
}

static void the_links_of_a_value_come_with_their_offsets(void **state)
{
    (void)state;
    static const struct {
        tw_url_syntax syntax;
        const char *value, *expected;
    } cases[] = {{TW_URL_NONE, "a", ""},
                 {TW_URL_SINGLE, " a b\n", "1-4 "},
                 {TW_URL_SINGLE, "", "0-0 "},
                 {TW_URL_LIST, " a,\tb ", "1-3 4-5 "},
                 {TW_URL_LIST, " ", ""},
                 {TW_URL_SRCSET, ",a,b 1x,c,, d", "1-4 8-9 12-13 "},
                 {TW_URL_SRCSET, "a f(b, c), d (e, f", "0-1 11-12 "}};
    for (size_t i = 0; i < TW_COUNT_OF(cases); i++) {
        tw_buffer found = {0};
        tw_span link;
        for (size_t cursor = 0;
             tw_url_next_link(cases[i].syntax, tw_string_of(cases[i].value), &cursor, &link);)
            append_format(&found, "%d-%d ", (int)link.start, (int)link.end);
        assert_text(found, cases[i].expected);
        tw_buffer_free(&found);
    }
}

static void parts_tell_absent_from_empty(void **state)
{
    (void)state;
    tw_buffer out = {0};
    tw_url_parts parts;
    assert_int_equal(tw_url_write(TW_LITERAL("\1 Java\nScript:go()?"), NULL, NULL, &out, &parts),
                     TW_OK);
    assert_text(parts.scheme, "javascript");
    assert_true(parts.has_opaque_path && !parts.host.data && !parts.fragment.data);
    assert_true(parts.query.data && parts.query.len == 0);

    assert_int_equal(tw_url_write(TW_LITERAL("http://a@b@C:81"), NULL, NULL, &out, &parts), TW_OK);
    assert_text(parts.host, "c");
    assert_text(parts.port, "81");
    /* Without a hook, no such domain is valid. A failure leaves the buffer as it was. */
    assert_int_equal(tw_url_write(TW_LITERAL("http://é/"), NULL, NULL, &out, NULL),
                     TW_INVALID_ARGUMENT);
    assert_text(out, "javascript:go()?http://a%40b@c:81/");
    tw_buffer_free(&out);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(links_resolve_as_in_a_browser),
        cmocka_unit_test(some_names_hold_links_only_on_their_own_elements),
        cmocka_unit_test(the_links_of_a_value_come_with_their_offsets),
        cmocka_unit_test(parts_tell_absent_from_empty),
        cmocka_unit_test(a_base_must_be_absolute),
        cmocka_unit_test(the_first_base_element_counts),
        cmocka_unit_test(without_an_address_only_an_absolute_base_counts),
        cmocka_unit_test(only_attributes_for_links_change),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

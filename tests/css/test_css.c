#include "support/support.h"

#include "css/rules.h"

static void check_tokens(const char *css, const char *expected)
{
    static const char *const kinds[] = {
        "end",        "space", "ident",   "function", "at",      "hash", "string",
        "bad-string", "url",   "bad-url", "number",   "comment", ""};
    tw_buffer out = {0};
    size_t at = 0;
    for (tw_css_token token; (token = tw_css_next_solid_token(tw_string_of(css), &at)).kind;) {
        append_format(&out, "%s<", kinds[token.kind]);
        tw_css_put_decoded(&out, token.value);
        append_format(&out, ">");
    }
    assert_text(out, expected);
    tw_buffer_free(&out);
}

static void tokens_follow_the_standard(void **state)
{
    (void)state;
    check_tokens("a/**/-b --c é -/*", "ident<a>ident<-b>ident<--c>ident<é><->");
    check_tokens("\\61 b\\:\\0 \\110000\r\nc\\", "ident<ab:\uFFFD\uFFFDc\uFFFD>");
    check_tokens("@m @1 #1 # f(", "at<m><@>number<1>hash<1><#>function<f>");
    check_tokens("+1.5e-3px .5% 1e 1. -2--", "number<+1.5e-3px>number<.5%>number<1e>number<1><.>"
                                             "number<-2-->");
    check_tokens("<!---->;<!", "comment<<!-->comment<-->><;><<><!>");
    check_tokens("'a\"\\'\\\r\nb' \"c\n'\\41\nd\\", "string<a\"'b>bad-string<\"c>string<Ad>");
    check_tokens("URL( a\\)/*b*/ ) \\75rl(c) url( 'd') url(e", "url<a)/*b*/>url<c>function<url>"
                                                               "string<d><)>url<e>");
    check_tokens("url(a b\\)c)d url(')') url(a')", "bad-url<url(a b)c)>ident<d>function<url>"
                                                   "string<)><)>bad-url<url(a')>");
}

static void tokens_know_their_offsets(void **state)
{
    (void)state;
    tw_string css = TW_LITERAL("/**/url( a.png )");
    size_t at = 0;
    tw_css_token token = tw_css_next_token(css, &at);
    assert_int_equal(token.start, 4);
    assert_int_equal(token.end, css.len);
    assert_int_equal(token.value.data - css.data, 9);
}

static void keywords_are_compared_decoded(void **state)
{
    (void)state;
    assert_true(tw_css_is_one_of(tw_css_keyword(TW_LITERAL(" N\\6f NE/**/")), "block none"));
    assert_false(tw_css_is_one_of(TW_LITERAL("block\\ none"), "block none"));
    assert_false(tw_css_is_one_of(tw_css_keyword(TW_LITERAL("none none")), "none"));
}

static void check_items(const char *css, bool is_sheet, const char *expected)
{
    static const char *const marks[] = {"=", "{", "{", ";", "}"};
    tw_buffer out = {0};
    tw_css_reader reader = {.css = tw_string_of(css), .is_sheet = is_sheet};
    for (tw_css_item item; tw_css_next_item(&reader, &item);) {
        if (item.kind != TW_CSS_BLOCK_END)
            append_format(&out, "%.*s<%.*s>", (int)item.name.len, item.name.data,
                          (int)item.value.len, item.value.data);
        append_format(&out, "%s", item.important ? "!" : marks[item.kind]);
    }
    assert_text(out, expected);
    tw_buffer_free(&out);
}

static void declarations_end_where_a_browser_ends_them(void **state)
{
    (void)state;
    check_items(";a:b; c /**/: d ! /**/ IMPORTANT ;e:!f;g:", false, "a<b>=c< d >!e<!f>=g<>=");
    check_items("a:';' (;];) url(;);b:\\;;c:/*;*/", false, "a<';' (;];) url(;)>=b<\\;>=c</*;*/>=");
    check_items("a;1:b;*c:(;d:e);f:g", false, "f<g>=");
    check_items("a:'b\n;c:d", false, "a<'b\n>=c<d>=");
    check_items("--a:{;};b:c}d:e", false, "--a<{;}>=b<c>=");
    check_items("a:f(!important)", false, "a<f(!important)>=");
}

static void rules_nest(void **state)
{
    (void)state;
    check_items("<!--@import 'a';a,b{c:d}-->@media x{e{f:g", true,
                "import< 'a'>;<a,b>{c<d>=}media< x>{<e>{f<g>=");
    check_items("a{b:hover{c:d}e:f;&.g{}@h}", true, "<a>{<b:hover>{c<d>=}e<f>=<&.g>{}h<>;}");
    check_items("a:b;}c{}d", true, "<a:b;}c>{}");
}

static void depth_needs_no_memory(void **state)
{
    (void)state;
    tw_buffer css = {0};
    append_repeated(&css, "a:b{", 100000);
    tw_css_reader reader = {.css = {css.data, css.len}};
    tw_css_item item;
    while (tw_css_next_item(&reader, &item))
        continue;
    assert_int_equal(reader.depth, 100000);
    assert_false(reader.too_deep);

    css.len = 0;
    append_format(&css, "a:");
    append_repeated(&css, "(", TW_CSS_MAX_BRACKETS + 1);
    reader = (tw_css_reader){.css = {css.data, css.len}};
    assert_false(tw_css_next_item(&reader, &item));
    assert_true(reader.too_deep);
    tw_buffer_free(&css);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tokens_follow_the_standard),
        cmocka_unit_test(tokens_know_their_offsets),
        cmocka_unit_test(keywords_are_compared_decoded),
        cmocka_unit_test(declarations_end_where_a_browser_ends_them),
        cmocka_unit_test(rules_nest),
        cmocka_unit_test(depth_needs_no_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

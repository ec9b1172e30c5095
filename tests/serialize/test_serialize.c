/* Inner and outer HTML. */
#include "base/ascii.h"
#include "support/support.h"
#include "tagwise/parser.h"
#include "tagwise/serialize.h"

static tw_document *fragment(tw_string html, bool scripting)
{
    tw_parser_options options = tw_parser_defaults();
    options.scripting = scripting;
    tw_document *document;
    assert_int_equal(tw_parse_fragment(html.data, html.len, "div", &options, &document), TW_OK);
    return document;
}

static void check(tw_status (*write)(const tw_document *, tw_node, tw_buffer *),
                  const tw_document *document, tw_node node, const char *expected)
{
    tw_buffer out = {0};
    assert_int_equal(write(document, node, &out), TW_OK);
    assert_text(out, expected);
    tw_buffer_free(&out);
}

static void check_fragment(const char *html, bool scripting, const char *expected)
{
    tw_document *document = fragment(tw_string_of(html), scripting);
    check(tw_node_inner_html, document, tw_document_root(document), expected);
    tw_document_free(document);
}

static void markup_is_written_as_the_standard_says(void **state)
{
    (void)state;
    /* With no second string, the markup is already in its normal form. */
    static const char *const cases[][2] = {
        {""},
        {"<P A=1 b c='x'>t", "<p a=\"1\" b=\"\" c=\"x\">t</p>"},
        {"&amp;&lt;>\"'\xC2\xA0\xC2\xA9", "&amp;&lt;&gt;\"'&nbsp;\xC2\xA9"},
        {"<a t='&amp;<>\"&#39;&nbsp;'></a>", "<a t=\"&amp;&lt;&gt;&quot;'&nbsp;\"></a>"},
        {"<area><base><br><embed><hr><img><input><link><meta><source><track><wbr>"},
        {"<basefont><bgsound><keygen><param>"},
        {"<table><col><td>",
         "<table><colgroup><col></colgroup><tbody><tr><td></td></tr></tbody></table>"},
        {"<script>a<b&&c</script><style>a>b</style><xmp>&</xmp><iframe>&</iframe>"},
        {"<noembed>&</noembed><noframes>&</noframes>"},
        {"<plaintext>&<", "<plaintext>&<</plaintext>"},
        {"<title>&lt;</title><textarea>&lt;</textarea><noscript>&lt;</noscript>"},
        {"<pre>\n\nx</pre>", "<pre>\nx</pre>"},
        {"<!-- <&> --><?php a<b ?><?a>", "<!-- <&> --><?php a<b ?><?a ?>"},
        {"<template>a<template><b></b></template><template></template></template>b"},
        {"<svg viewbox=1 xlink:href=x><foreignobject/><clippath/><link/><style>&lt;</style></svg>",
         "<svg viewBox=\"1\" xlink:href=\"x\"><foreignObject></foreignObject><clipPath></clipPath>"
         "<link></link><style>&lt;</style></svg>"},
        {"<my-element-with-a-name-longer-than-a-block an-attribute-longer-than-a-block=\"\">"
         "</my-element-with-a-name-longer-than-a-block>"},
    };
    for (size_t i = 0; i < TW_COUNT_OF(cases); i++)
        check_fragment(cases[i][0], false, cases[i][1] ? cases[i][1] : cases[i][0]);
    check_fragment("<noscript><b>&</noscript>", true, "<noscript><b>&</noscript>");
}

static void inner_and_outer_differ_by_the_tags(void **state)
{
    (void)state;
    const char *html = "<!doctype html><script>a<b</script><template><i>x</i></template>";
    tw_document *document;
    assert_int_equal(tw_parse(html, strlen(html), NULL, &document), TW_OK);
    tw_node script = tw_node_first_child(document, tw_document_head(document));
    tw_node template = tw_node_next_sibling(document, script);
    check(tw_node_outer_html, document, tw_document_root(document),
          "<!DOCTYPE html><html><head><script>a<b</script><template><i>x</i></template></head>"
          "<body></body></html>");
    check(tw_node_outer_html, document, script, "<script>a<b</script>");
    check(tw_node_inner_html, document, script, "a<b");
    check(tw_node_outer_html, document, tw_node_first_child(document, script), "a<b");
    check(tw_node_inner_html, document, tw_node_first_child(document, script), "");
    check(tw_node_inner_html, document, template, "<i>x</i>");
    check(tw_node_outer_html, document, tw_template_contents(document, template), "<i>x</i>");
    check(tw_node_outer_html, document, TW_NO_NODE, "");
    tw_document_free(document);
}

static void a_void_element_hides_children_that_it_was_given(void **state)
{
    (void)state;
    tw_document *document = tw_document_new(NULL);
    tw_node br;
    tw_node text;
    assert_int_equal(tw_element_new(document, TW_NS_HTML, "br", &br), TW_OK);
    assert_int_equal(tw_text_new(document, TW_LITERAL("a<"), &text), TW_OK);
    check(tw_node_outer_html, document, text, "a&lt;");
    assert_int_equal(tw_node_insert(document, br, text, TW_NO_NODE), TW_OK);
    check(tw_node_outer_html, document, br, "<br>");
    check(tw_node_inner_html, document, br, "");
    tw_document_free(document);
}

/* Strings are read in blocks, so each length and place matters, as does the end of the input. */
static void escaping_is_right_at_every_place(void **state)
{
    (void)state;
    static const char *const pieces[][3] = {
        {">", "&gt;", "&gt;"},      {"\xC2\xA0", "&nbsp;", "&nbsp;"},     {"\"", "\"", "&quot;"},
        {"& ", "&amp; ", "&amp; "}, {"\xC2\xA1", "\xC2\xA1", "\xC2\xA1"}, {"", "", ""}};
    guarded_memory memory = guarded_memory_new(4096);
    random_source random = {5};
    for (size_t round = 0; round < 3000; round++) {
        tw_buffer forms[3] = {{0}};
        for (size_t count = 1 + random_below(&random, 4); count > 0; count--) {
            size_t plain = random_below(&random, round % 2 ? 20 : 150);
            size_t piece = random_below(&random, TW_COUNT_OF(pieces));
            for (size_t i = 0; i < 3; i++) {
                append_repeated(&forms[i], "x", plain + 1);
                append_format(&forms[i], "%s", pieces[piece][i]);
            }
        }
        tw_buffer html = {0};
        tw_buffer expected = {0};
        append_format(&html, "<a b='%.*s'>%.*s", (int)forms[0].len, forms[0].data,
                      (int)forms[0].len, forms[0].data);
        append_format(&expected, "<a b=\"%.*s\">%.*s</a>%c", (int)forms[2].len, forms[2].data,
                      (int)forms[1].len, forms[1].data, 0);
        const char *placed = place_at_end(memory, (tw_string){html.data, html.len});
        tw_document *document = fragment((tw_string){placed, html.len}, false);
        check(tw_node_inner_html, document, tw_document_root(document), expected.data);
        tw_document_free(document);
        for (size_t i = 0; i < 3; i++)
            tw_buffer_free(&forms[i]);
        tw_buffer_free(&html);
        tw_buffer_free(&expected);
    }
    guarded_memory_free(memory);
}

static void the_deepest_tree_needs_no_stack(void **state)
{
    (void)state;
    tw_buffer html = {0};
    append_repeated(&html, "<div><template>", 49000);
    append_repeated(&html, "</template></div>", 49000);
    append_format(&html, "%c", 0);
    check_fragment(html.data, false, html.data);
    tw_buffer_free(&html);
}

static void raw_text_must_not_end_its_element(void **state)
{
    (void)state;
    tw_document *document = fragment(TW_LITERAL("<script></script><br><title></title>x"), false);
    tw_node script = tw_node_first_child(document, tw_document_root(document));
    tw_node br = tw_node_next_sibling(document, script);
    tw_node title = tw_node_next_sibling(document, br);
    assert_int_equal(tw_node_holds(document, script), TW_HOLDS_RAW_TEXT);
    assert_int_equal(tw_node_holds(document, br), TW_HOLDS_NOTHING);
    assert_int_equal(tw_node_holds(document, title), TW_HOLDS_NODES);
    assert_int_equal(tw_node_holds(document, tw_node_next_sibling(document, title)),
                     TW_HOLDS_NOTHING);
    assert_int_equal(tw_node_check_text(document, script, TW_LITERAL("a</b>")), TW_OK);
    assert_int_equal(tw_node_check_text(document, script, TW_LITERAL("</Script ")),
                     TW_INVALID_ARGUMENT);
    assert_int_equal(tw_node_check_text(document, script, TW_LITERAL("<!--<script>")),
                     TW_INVALID_ARGUMENT);
    assert_int_equal(tw_node_check_text(document, title, TW_LITERAL("</title>")), TW_OK);
    tw_document_free(document);
}

static void unescaped_text_must_not_act_on_the_elements_around_it(void **state)
{
    (void)state;
    tw_document *document =
        fragment(TW_LITERAL("<noscript><!----></noscript><svg><desc></desc></svg>"
                            "<p><style></noscript></style></p>"),
                 false);
    tw_node noscript = tw_node_first_child(document, tw_document_root(document));
    tw_node comment = tw_node_first_child(document, noscript);
    tw_node svg = tw_node_next_sibling(document, noscript);
    tw_node desc = tw_node_first_child(document, svg);
    tw_node p = tw_node_next_sibling(document, svg);
    tw_node style = tw_node_first_child(document, p);
    assert_int_equal(tw_node_check_text(document, comment, TW_LITERAL("</title></no")), TW_OK);
    assert_int_equal(tw_node_check_text(document, comment, TW_LITERAL("</NoScript>")),
                     TW_INVALID_ARGUMENT);
    assert_false(tw_node_fits_under(document, noscript, p));
    assert_false(tw_node_fits_under(document, svg, p));
    assert_true(tw_node_fits_under(document, svg, comment));
    assert_true(tw_node_fits_under(document, noscript, desc));
    assert_true(tw_node_fits_under(document, desc, p));

    assert_int_equal(tw_node_insert(document, desc, p, TW_NO_NODE), TW_OK);
    assert_true(tw_node_fits_under(document, svg, desc));
    assert_int_equal(tw_node_check_text(document, style, TW_LITERAL("<b>")), TW_OK);
    assert_int_equal(tw_node_insert(document, svg, style, TW_NO_NODE), TW_OK);
    assert_int_equal(tw_node_check_text(document, style, TW_LITERAL("<b>")), TW_INVALID_ARGUMENT);
    tw_document_free(document);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(markup_is_written_as_the_standard_says),
        cmocka_unit_test(inner_and_outer_differ_by_the_tags),
        cmocka_unit_test(a_void_element_hides_children_that_it_was_given),
        cmocka_unit_test(escaping_is_right_at_every_place),
        cmocka_unit_test(the_deepest_tree_needs_no_stack),
        cmocka_unit_test(raw_text_must_not_end_its_element),
        cmocka_unit_test(unescaped_text_must_not_act_on_the_elements_around_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Content that is not read as markup, and how the tokenizer finds it by itself. */
#include <stdio.h>

#include "base/buffer.h"
#include "tokenizer/transcript.h"

#define FFFD "\xEF\xBF\xBD"

static void rcdata_and_raw_text(void **state)
{
    (void)state;
    static const expectation cases[] = {
        GIVES("<title><b>&amp;</b></title><b>", "<title> {<b>&</b>} </title> <b>", ""),
        GIVES("<TEXTAREA>\r\n</textarea2></text></TextArea\n>",
              "<textarea> {\n</textarea2></text>} </textarea>", ""),
        GIVES("<style><!--&amp;</style>-->", "<style> {<!--&amp;} </style> {-->}", ""),
        GIVES("<style/><b></style a='>'>", "<style/> {<b>} </style>"),
        GIVES("<xmp></xmp/>", "<xmp> </xmp>", "1:12: end-tag-with-trailing-solidus"),
        GIVES("<title>\0</title", "<title> {" FFFD "</title}", "1:8: unexpected-null-character"),
        GIVES("<title>a</title ", "<title> {a}", "1:17: eof-in-tag"),
        GIVES("<title></></title>", "<title> {</>} </title>", ""),
        GIVES("<plaintext></plaintext>&amp;\0", "<plaintext> {</plaintext>&amp;" FFFD "}"),
        GIVES("</title><titles><b>", "</title> <titles> <b>"),
    };
    CHECK_ALL(default_setup(), cases);
}

static void script_data(void **state)
{
    (void)state;
    static const expectation cases[] = {
        GIVES("<script>a<b&amp;</scripts></SCRIPT>", "<script> {a<b&amp;</scripts>} </script>", ""),
        GIVES("<script><!--</script>", "<script> {<!--} </script>", ""),
        GIVES("<script><!--<script></script></script>",
              "<script> {<!--<script></script>} </script>", ""),
        GIVES("<script><!--<SCRIPT/--></script>", "<script> {<!--<SCRIPT/-->} </script>", ""),
        GIVES("<script><!--<script\r</script></script>",
              "<script> {<!--<script\n</script>} </script>", ""),
        GIVES("<script><!--<scripts></script>", "<script> {<!--<scripts>} </script>", ""),
        GIVES("<script><!--><script></script>", "<script> {<!--><script>} </script>", ""),
        GIVES("<script><!-<script></script>", "<script> {<!-<script>} </script>", ""),
        GIVES("<script><!--<script></script>", "<script> {<!--<script></script>}",
              "1:30: eof-in-script-html-comment-like-text"),
        GIVES("<script><!--</script><script><script></script>",
              "<script> {<!--} </script> <script> {<script>} </script>", ""),
    };
    CHECK_ALL(default_setup(), cases);
}

static void check_element_list(const char *const *names, const char *expected, const char *content)
{
    tw_buffer listed = {0};
    for (; *names; names++) {
        char text[128];
        tw_buffer input = {0};
        append_format(&listed, "[%s]", *names);
        append_format(&input, "<%s><b>&lt;</%s>", *names, *names);
        snprintf(text, sizeof text, "<%s> {%s} </%s>", *names, content, *names);
        expectation cases[] = {{tw_buffer_string(&input), text}};
        CHECK_ALL(default_setup(), cases);
        assert_non_null(strstr(expected, listed.data + listed.len - strlen(*names) - 2));
        tw_buffer_free(&input);
    }
    assert_int_equal(listed.len, strlen(expected));
    tw_buffer_free(&listed);
}

static void the_public_lists_are_what_switches(void **state)
{
    (void)state;
    check_element_list(tw_rcdata_elements(), "[textarea][title]", "<b><");
    check_element_list(tw_rawtext_elements(), "[iframe][noembed][noframes][style][xmp]", "<b>&lt;");
}

static void noscript_is_raw_text_only_with_scripting(void **state)
{
    (void)state;
    static const expectation off[] = {
        GIVES("<noscript><b></noscript>", "<noscript> <b> </noscript>")};
    static const expectation on[] = {
        GIVES("<noscript><b></noscript>", "<noscript> {<b>} </noscript>")};
    setup how = default_setup();
    CHECK_ALL(how, off);
    how.options.scripting = true;
    CHECK_ALL(how, on);
}

static void xhtml_has_empty_elements_and_cdata(void **state)
{
    (void)state;
    static const expectation cases[] = {
        GIVES("<title/><b><script/><i>", "<title/> <b> <script/> <i>", ""),
        GIVES("a<![CDATA[<b>]]>c", "{a<b>c}", ""),
        GIVES("<title><![CDATA[</title>]]><b></title>", "<title> {</title><b>} </title>", ""),
        GIVES("<svg><desc><b/></desc><style><g>", "<svg> <desc> <b/> </desc> <style> <g>", ""),
    };
    setup how = default_setup();
    how.options.xhtml = true;
    CHECK_ALL(how, cases);
}

static void nothing_switches_without_auto_content_state(void **state)
{
    (void)state;
    static const expectation cases[] = {
        GIVES("<title><script><plaintext><b>", "<title> <script> <plaintext> <b>"),
        GIVES("<svg><![CDATA[a]]>", "<svg> comment{[CDATA[a]]}"),
    };
    setup how = default_setup();
    how.options.auto_content_state = false;
    CHECK_ALL(how, cases);
}

static void cdata_sections(void **state)
{
    (void)state;
    static const expectation cases[] = {
        GIVES("<svg><![CDATA[<b>&amp;]>]]]>", "<svg> {<b>&amp;]>]}", ""),
        GIVES("<math><![CDATA[\r\n\0]]>", "<math> {\n\\0}", ""),
        GIVES("<svg><![CDATA[a]]", "<svg> {a]]}", "1:18: eof-in-cdata"),
        GIVES("<svg><![cdata[a]]>", "<svg> comment{[cdata[a]]}"),
        GIVES("<svg>&am<![CDATA[p;]]>", "<svg> {&amp;}"),
    };
    CHECK_ALL(default_setup(), cases);
}

/* What the markup after a prefix is read as. */
typedef enum place {
    HTML,              /* style is raw text, and CDATA a comment */
    FOREIGN,           /* style holds markup, and CDATA is a section */
    INTEGRATION_POINT, /* style is raw text, and CDATA is a section */
} place;

static void check_ending(const char *prefix, const char *probe, const char *ending)
{
    tw_buffer input = {0};
    transcript result = {0};
    setup how = default_setup();
    append_format(&input, "%s%s", prefix, probe);
    transcribe(tw_buffer_string(&input), &how, &result);
    size_t len = tw_min(strlen(ending), result.tokens.len);
    tw_string actual = {result.tokens.data + result.tokens.len - len, len};
    if (!tw_string_is(actual, ending))
        print_setup(tw_buffer_string(&input), &how);
    assert_text(actual, ending);

    expectation same_in_every_variation[] = {{tw_buffer_string(&input)}};
    CHECK_ALL(how, same_in_every_variation);
    transcript_free(&result);
    tw_buffer_free(&input);
}

static void auto_mode_follows_svg_and_mathml(void **state)
{
    (void)state;
    static const struct {
        const char *prefix;
        place place;
    } cases[] = {
        {"<p>", HTML},
        {"<svg>", FOREIGN},
        {"<MATH>", FOREIGN},
        {"<svg/>", HTML},
        {"<svg></svg>", HTML},
        {"<svg><g><path></svg>", HTML},
        {"<svg><svg></svg>", FOREIGN},
        {"<svg><svg/></svg>", HTML},
        {"<svg></math></g>", FOREIGN},
        {"<svg><title/>", FOREIGN},
        {"<svg><script/><textarea><plaintext>", FOREIGN},
        {"<svg><title>", INTEGRATION_POINT},
        {"<svg><desc>", INTEGRATION_POINT},
        {"<svg><foreignObject>", INTEGRATION_POINT},
        {"<svg><title></title>", FOREIGN},
        {"<svg><title><title></title>", INTEGRATION_POINT},
        {"<svg><desc></svg>", HTML},
        {"<svg><desc><div>", HTML},
        {"<svg><desc><div></div>", INTEGRATION_POINT},
        {"<svg><desc><br><img>", INTEGRATION_POINT},
        {"<svg><desc><div></div></desc>", FOREIGN},
        {"<svg><desc><div><svg>", FOREIGN},
        {"<svg><desc><svg><br>", INTEGRATION_POINT},
        {"<svg><mi>", FOREIGN},
        {"<svg><math><mi>", FOREIGN},
        {"<math><title>", FOREIGN},
        {"<math><mi>", INTEGRATION_POINT},
        {"<math><mtext></mtext>", FOREIGN},
        {"<math><mi><mglyph>", FOREIGN},
        {"<math><annotation-xml>", FOREIGN},
        {"<math><annotation-xml encoding=TEXT/html>", INTEGRATION_POINT},
        {"<math><annotation-xml encoding='application/xhtml+xml'>", INTEGRATION_POINT},
        {"<math><annotation-xml><svg><desc>", INTEGRATION_POINT},
        {"<math><svg><desc>", FOREIGN},
        {"<svg><g><p>", HTML},
        {"<svg></p>", HTML},
        {"<math></br>", HTML},
        {"<svg><font>", FOREIGN},
        {"<svg><font color=red>", HTML},
        {"<svg><a></a>", FOREIGN},
        {"<div><svg></div>", HTML},
        {"<a><svg><path></a>", HTML},
        {"<my-icon><svg><path></my-icon>", HTML},
        {"<svg><font-face></font-face>", FOREIGN},
    };
    for (size_t i = 0; i < TW_COUNT_OF(cases); i++) {
        check_ending(cases[i].prefix, "<style><g>",
                     cases[i].place == FOREIGN ? "<style> <g>" : "<style> {<g>}");
        check_ending(cases[i].prefix, "<![CDATA[a]]>",
                     cases[i].place == HTML ? "> comment{[CDATA[a]]}" : "> {a}");
    }
}

static void an_end_tag_closes_any_number_of_unclosed_shapes(void **state)
{
    (void)state;
    tw_buffer drawing = {0};
    tw_put_text(&drawing, "<svg>");
    append_repeated(&drawing, "<path>", 1000);
    assert_int_equal(tw_buffer_append(&drawing, "</svg>", sizeof "</svg>"), TW_OK);
    check_ending(drawing.data, "<script>a<b</script>", "<script> {a<b} </script>");
    tw_buffer_free(&drawing);
}

static void a_drawing_goes_on_after_a_stray_end_tag(void **state)
{
    (void)state;
    static const char *const drawings[] = {"<svg></span><title/>", "<svg></span><path/>",
                                           "<svg><g></div></g>", "<svg></a><title>t</title><stop/>",
                                           "<svg></span><lineargradient><stop/>"};
    for (size_t i = 0; i < TW_COUNT_OF(drawings); i++)
        check_ending(drawings[i], "<style><g>", "<style> <g>");
    check_ending("<div><svg></div><a><button>", "<style/><g>", "{<g>}");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rcdata_and_raw_text),
        cmocka_unit_test(script_data),
        cmocka_unit_test(the_public_lists_are_what_switches),
        cmocka_unit_test(noscript_is_raw_text_only_with_scripting),
        cmocka_unit_test(xhtml_has_empty_elements_and_cdata),
        cmocka_unit_test(nothing_switches_without_auto_content_state),
        cmocka_unit_test(cdata_sections),
        cmocka_unit_test(auto_mode_follows_svg_and_mathml),
        cmocka_unit_test(an_end_tag_closes_any_number_of_unclosed_shapes),
        cmocka_unit_test(a_drawing_goes_on_after_a_stray_end_tag),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

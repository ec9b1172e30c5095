#include "support/support.h"

#include <string.h>

#include "tagwise/parser.h"
#include "tagwise/text.h"

typedef struct example {
    const char *html;
    const char *text;
} example;

/* Reads the first element of that name, or the document. */
static void check_one(const char *html, const char *name, bool keep_hidden, const char *expected)
{
    tw_document *document;
    assert_int_equal(tw_parse(html, strlen(html), NULL, &document), TW_OK);
    tw_node root = tw_document_root(document);
    tw_node node = root;
    while (name && node && !tw_node_is(document, node, name))
        node = tw_node_following(document, node, root);
    tw_buffer text = {0};
    assert_int_equal(tw_node_text(document, node, &(tw_text_options){keep_hidden}, &text), TW_OK);
    assert_text(text, expected);
    tw_buffer_free(&text);
    tw_document_free(document);
}

#define CHECK_ALL(examples)                                                                        \
    for (size_t i = 0; i < sizeof(examples) / sizeof *(examples); i++)                             \
    check_one((examples)[i].html, NULL, false, (examples)[i].text)

static void whitespace_collapses(void **state)
{
    (void)state;
    static const example examples[] = {
        {"", ""},
        {" \n a \t\f b&nbsp;&nbsp;c&#13;d ", "a b c d"},
        {"a <b> b </b> <i>c</i>d", "a b cd"},
        {"&copy; 5&#x202F;000 &laquo;", "© 5\u202F000 «"},
        {"<pre>\n  a\t&nbsp;b\n\n c\n</pre>d", "  a\t\u00A0b\n\n c\nd"},
        {"a<textarea> b  c</textarea>", "a\n b  c"},
        {"<pre>a  <b>b  c</b></pre>d  e", "a  b  c\nd e"},
        {"<pre><table><td> a  b </table>c  d</pre>", "a b\nc  d"},
    };
    CHECK_ALL(examples);
}

static void blocks_and_breaks_end_lines(void **state)
{
    (void)state;
    static const example examples[] = {
        {"<h1>a</h1> <div><p> b </p></div>c", "a\nb\nc"},
        {"<br>a <br> b<br>", "a\nb"},
        {"a<br><br>b", "a\n\nb"},
        {"<p>a<br></p><p>b", "a\nb"},
        {"<p>a</p><br><p>b", "a\n\nb"},
        {"a<hr>b<wbr>c<img alt=x>d", "a\nbcd"},
        {"<select><option>a<option>b</select>", "a\nb"},
        {"<svg><text>a</text><text>b</text></svg>", "a\nb"},
        {"1<span style='display:block'>2<b>3</b></span>4", "1\n23\n4"},
        {"1<a style='display:flex'>2<i style='display:grid'>3</i></a>4", "1\n2\n3\n4"},
        {"1<b style='display:inline flex'>2</b><b style='display:flex inline'>3</b>", "123"},
        {"1<b style='display:block;display:inline-block'>2</b>3", "123"},
    };
    CHECK_ALL(examples);
}

static void cells_are_set_apart_by_tabs(void **state)
{
    (void)state;
    static const example examples[] = {
        {"x<table><caption> c </caption><tr><td> a <td><p>b</p><tr><td>d<td>e</table>y",
         "x\nc\na\tb\nd\te\ny"},
        {"<table><tr><td><th>a<tr><td>b<td><td>c<td></table>", "\ta\nb\t\tc"},
        {"<table><tr><td>a<tr><td><td><tr><td>b</table>", "a\nb"},
        {"<table><tr><td>a<td><table><tr><td>b<td>c<tr><td>d</table><td>e</table>",
         "a\tb\tc\nd\te"},
    };
    CHECK_ALL(examples);
}

static void what_is_never_drawn_is_left_out(void **state)
{
    (void)state;
    const char *html =
        "<title>t</title>a<script>s</script><style>s</style><template>t</template><!--c-->"
        "<iframe>f</iframe><video>v</video><ruby>b<rp>(</rp></ruby><svg><title>t</title><desc>d"
        "</desc></svg><math><mi>c</mi><annotation>x</annotation></math><noscript>d</noscript>";
    check_one(html, NULL, false, "abcd");
    check_one(html, NULL, true, "abcd");

    tw_parser_options options = tw_parser_defaults();
    options.scripting = true;
    tw_document *document;
    assert_int_equal(tw_parse(html, strlen(html), &options, &document), TW_OK);
    tw_buffer text = {0};
    tw_node_text(document, tw_document_root(document), NULL, &text);
    assert_text(text, "abc");
    tw_buffer_free(&text);
    tw_document_free(document);
}

static void check_hidden(const char *attributes, bool hidden)
{
    tw_buffer html = {0};
    append_format(&html, "a<span %s>b</span>c%c", attributes, 0);
    check_one(html.data, NULL, false, hidden ? "ac" : "abc");
    check_one(html.data, NULL, true, "abc");
    tw_buffer_free(&html);
}

static void only_a_winning_declaration_hides(void **state)
{
    (void)state;
    static const char *const hiding[] = {
        "hidden",
        "hidden=until-found",
        "hidden style='display:bogus'",
        "hidden style='display:revert'",
        "style='display:none'",
        "style='color:red; DISPLAY : None ! Important ;'",
        "style='display:inline;display:none'",
        "style='display:none!important;display:inline'",
        "style='display:none;display:bogus'",
        "style='display:none;display:'",
        "style='/*a;*/display/**/:/**/none/*'",
        "style='content:\";\";display:none'",
    };
    static const char *const showing[] = {
        "aria-hidden=true",
        "hidden style='display:inline'",
        "style='display:none;display:inline flow-root'",
        "style='display:none;display:var(--shown)'",
        "style='display:inline!important;display:none'",
        "style='display:none!important;display:inline!important'",
        "style='--old-display:none'",
        "style='display:nonesuch'",
        "style='display:none block'",
        "style='display:none!'",
        "style='/*display:none*/'",
        "style='content:\";display:none;\"'",
        "style='background:url(a;display:none;)'",
    };
    for (size_t i = 0; i < sizeof hiding / sizeof *hiding; i++)
        check_hidden(hiding[i], true);
    for (size_t i = 0; i < sizeof showing / sizeof *showing; i++)
        check_hidden(showing[i], false);
    check_one("a<dialog>b</dialog><dialog open>c</dialog>", NULL, false, "a\nc");
}

static void the_node_asked_for_is_always_read(void **state)
{
    (void)state;
    check_one("<title> a  b </title>", "title", false, "a b");
    check_one("<script>f('a  b')</script>", "script", false, "f('a  b')");
    check_one("<template><p>a<p>b</template>", "template", false, "a\nb");
    check_one("<p hidden>a<i hidden>b</i>", "p", false, "a");
    check_one("<pre><code>a  b</code></pre>", "code", false, "a  b");
    check_one("<p>a", "absent", false, "");
}

/* The words are copied eight bytes at a time, so every alignment is compared with a plain model. */
static void words_survive_at_every_alignment(void **state)
{
    (void)state;
    static const char *const words[] = {"a", "word", "©", "é", "\1", "longer-than-eight"};
    static const char *const blanks[] = {" ", " ", " ", "\n", "\t", "\xC2\xA0"};
    random_source random = {4};
    for (int round = 0; round < 3000; round++) {
        tw_buffer html = {0};
        tw_buffer expected = {0};
        bool spaced = false;
        for (size_t i = random_below(&random, 24); i > 0; i--) {
            if (random_below(&random, 2)) {
                append_format(&html, "%s", RANDOM_ITEM(&random, blanks));
                spaced = expected.len > 0;
            } else {
                const char *word = RANDOM_ITEM(&random, words);
                append_format(&html, "%s", word);
                append_format(&expected, "%s%s", spaced ? " " : "", word);
                spaced = false;
            }
        }
        tw_buffer_append(&html, "", 1);
        tw_buffer_append(&expected, "", 1);
        check_one(html.data, NULL, false, expected.data);
        tw_buffer_free(&html);
        tw_buffer_free(&expected);
    }
}

static void depth_needs_no_stack(void **state)
{
    (void)state;
    tw_buffer html = {0};
    append_repeated(&html, "<div>", 90000);
    tw_buffer_append(&html, "a", 2);
    check_one(html.data, NULL, false, "a");
    tw_buffer_free(&html);
}

static void styles_and_foreign_parts_that_hide_nothing(void **state)
{
    (void)state;
    static const example examples[] = {
        {"<b style='color:red'>a</b>", "a"},
        {"<b style='x:a\\;display:none'>a</b><b style='x:\\\\;display:none'>b</b>", "a"},
        {"<b style='display:inline;x:\\'>a</b>", "a"},
        {"<svg><defs><text>a</text></defs><text>b</text></svg>", "b"},
        {"<math><mi>a</mi><annotation-xml><mi>b</mi></annotation-xml></math>", "a"},
    };
    CHECK_ALL(examples);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(whitespace_collapses),
        cmocka_unit_test(blocks_and_breaks_end_lines),
        cmocka_unit_test(cells_are_set_apart_by_tabs),
        cmocka_unit_test(what_is_never_drawn_is_left_out),
        cmocka_unit_test(only_a_winning_declaration_hides),
        cmocka_unit_test(the_node_asked_for_is_always_read),
        cmocka_unit_test(words_survive_at_every_alignment),
        cmocka_unit_test(depth_needs_no_stack),
        cmocka_unit_test(styles_and_foreign_parts_that_hide_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

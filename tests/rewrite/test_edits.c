/* Each edit's exact output, from a whole document and from a stream cut at every size. */
#include "script.h"

#include <string.h>

typedef struct example {
    const char *rules;
    const char *html;
    const char
        *output; /* NULL if unchanged. Part of a message follows "!" if refused, "?" if misused */
} example;

static bool is_expected(tw_rewriter *rewriter, tw_status status, tw_buffer out, const example *e)
{
    const char *expected = e->output ? e->output : e->html;
    tw_string actual = {out.data, out.len};
    if (status != TW_OK)
        actual = string_of(tw_rewriter_message(rewriter));
    tw_status wanted = expected[0] == '!'   ? TW_REFUSED
                       : expected[0] == '?' ? TW_INVALID_ARGUMENT
                                            : TW_OK;
    bool ok = status == wanted && tw_rewriter_report(rewriter).refused == (status == TW_REFUSED) &&
              (status == TW_OK ? tw_string_is(actual, expected)
                               : strstr(actual.data, expected + 1) != NULL);
    if (!ok) {
        print_bytes("rules   ", string_of(e->rules));
        print_bytes("input   ", string_of(e->html));
        print_bytes("expected", string_of(expected));
        print_bytes("actual  ", actual);
    }
    return ok;
}

static void check_examples(const example *examples, size_t count, bool streams)
{
    size_t failures = 0;
    for (const example *e = examples; e < examples + count; e++) {
        script rules = script_new(e->rules);
        tw_rewriter *rewriter = rewriter_for(&rules, NULL);
        tw_string html = string_of(e->html);
        tw_buffer out = {0};
        tw_status status = tw_rewriter_rewrite(rewriter, html.data, html.len, &out);
        bool ok = is_expected(rewriter, status, out, e);
        for (size_t size = 1; ok && streams && size <= html.len + 1; size++) {
            out.len = 0;
            status = stream(rewriter, html, size, &out);
            ok = is_expected(rewriter, status, out, e);
            if (!ok)
                print_error("in chunks of %zu\n", size);
        }
        failures += !ok;
        tw_buffer_free(&out);
        tw_rewriter_free(rewriter);
        script_free(&rules);
    }
    assert_int_equal(failures, 0);
}

#define CHECK(examples) check_examples(examples, sizeof(examples) / sizeof *(examples), true)

static void a_byte_order_mark_stays_first(void **state)
{
    (void)state;
    static const example examples[] = {
        {"body -> append x", "\uFEFF", "\uFEFF<body>x"},
        {"html -> set lang=en", "\uFEFF<a", "\uFEFF<html lang=\"en\"><a"},
        {"html -> remove", "\uFEFF"},
        {"p -> before x", "\uFEFF<p>", "\uFEFFx<p>"},
    };
    CHECK(examples);
}

static void values_keep_how_they_were_written(void **state)
{
    (void)state;
    static const example examples[] = {
        {"a -> set href=x&y", "<A HREF = x&#38;y >"},
        {"a -> set href=y | set href=x", "<a href=x>"},
        {"a -> set b=", "<a b><a b=''><a b=>"},
        {"a -> set n=1 | unset n", "<a b=>"},
        {"a -> set t=it's \"<>\" &", "<a t=''><a t=\"\">",
         "<a t='it&#39;s \"&lt;&gt;\" &amp;'><a t=\"it's &quot;&lt;&gt;&quot; &amp;\">"},
        {"a -> set t=a\rb", "<a t=''>", "<a t='a&#13;b'>"},
        {"a -> set t=v", "<a t/><a t= ><a t=x/><a t=a\"v>",
         "<a t=\"v\"/><a t= \"v\"><a t=\"v\"><a t=\"v\">"},
        {"a -> prefix href=/old=/new", "<a href='/old?a=1&b=&#50;\r\n\xFF'><a href=/o><a>",
         "<a href='/new?a=1&b=&#50;\r\n\xFF'><a href=/o><a>"},
        {"a -> prefix href=/a=/b", "<a href=\"/a/{{ f('x') > 1 }}\"><a href=&#47;a&b>",
         "<a href=\"/b/{{ f('x') > 1 }}\"><a href=\"&#47;b&b\">"},
        {"a -> set t=&amp;", "<a t='&am'><a t='&'>", "<a t='&amp;amp;'><a t='&amp;amp;'>"},
        {"a -> set t=\xC2\xA9=", "<a t='&copy'>", "<a t='\xC2\xA9='>"},
        {"a -> set t=\xC3\xA8", "<a t='\xC3\xA9'>", "<a t='\xC3\xA8'>"},
        {"svg -> set viewbox=1 | set newName=2", "<svg viewBox='0'/>",
         "<svg viewBox='1' newName=\"2\"/>"},
        {"a -> class c", "<a><a class><a class='a&#98;'><a class='a '><a class='c d'>",
         "<a class=\"c\"><a class=\"c\"><a class='a&#98; c'><a class='a c'><a class='c d'>"},
        {"a -> unclass c", "<a class='c d'><a class=' b c\nd c'><a class=c id=i><a class=cc>",
         "<a class='d'><a class=' b\nd'><a id=i><a class=cc>"},
        {"a -> set a b=1", "<a>", "!attribute's name"},
        {"a -> set x>=1", "<a>", "!attribute's name"},
        {"a -> set x=\xFF", "<a>", "?not UTF-8"},
        {"a -> class b c", "<a>", "?token must not"},
    };
    CHECK(examples);
}

static void neighbours_keep_their_meaning(void **state)
{
    (void)state;
    static const example examples[] = {
        {"a -> set n=1", "<a\n><a b ><a b=c/><a b/><a b= ><a b=1 b=2>",
         "<a n=\"1\"\n><a b n=\"1\" ><a b=c/ n=\"1\"><a b n=\"1\"/><a b= \"\" n=\"1\">"
         "<a b=1 b=2 n=\"1\">"},
        {"a -> set b=2 | set n=1", "<a b=><a b=1 b=>",
         "<a b=\"2\" n=\"1\"><a b=\"2\" b=\"\" n=\"1\">"},
        {"a -> set n=1", "<a {% if x %}b{% endif %}>", "<a {% if x %}b{% endif %} n=\"1\">"},
        {"a -> set n=1", "<a b='c' <?php f() ?>><a <%= x %>><a {% if x > 1 %}>",
         "<a b='c' n=\"1\" <?php f() ?>><a n=\"1\" <%= x %>><a n=\"1\" {% if x > 1 %}>"},
        {"a -> unset x", "<a x=1 b X=2 x><a\n x\n b>", "<a b><a\n b>"},
        {"a -> unset x", "<a x='1'b><a b='1'x='2'c>", "<a b><a b='1' c>"},
        {"a -> unset x", "<a b x='1' =c>", "<a b / =c>"},
        {"g -> unset x", "<svg><g b=1 x='2'/><g b/x><g x=1/>", "<svg><g b=1 /><g b><g>"},
        {"a -> unset x | set n=1", "<a b=1 x=><a x>", "<a b=1 n=\"1\"><a n=\"1\">"},
        {"a -> unset x | set x=2", "<a x=1 b>", "<a x=\"2\" b>"},
        {"body -> unset x", "<body x=1>a<body y x=2>", "<body>a<body y>"},
        {"html -> unset x", "<html>a<html x=2>", "<html>a<html>"},
    };
    CHECK(examples);
}

static void implied_elements_get_tags(void **state)
{
    (void)state;
    static const example examples[] = {
        {"tbody -> class k", "<table> <tr><td>a</table>",
         "<table> <tbody class=\"k\"><tr><td>a</table>"},
        {"html -> set lang=en ; head, body -> set id=i", "<!doctype html>\n<title>t</title> x",
         "<!doctype html>\n<html lang=\"en\"><head id=\"i\"><title>t</title> <body id=\"i\">x"},
        {"tbody -> unset x", "<table><tr>"},
        {"p, br -> set id=i", "x</p></br>", "x<p id=\"i\"></p><br id=\"i\">"},
        {"p, br -> remove", "x</p></br>y", "xy"},
        {"img -> set alt=a", "<image>", "<image alt=\"a\">"},
        {"body -> append <script></script>", "", "<body><script></script>"},
        {"body -> set id=i", "<title>a", "<title>a</title><body id=\"i\">"},
        {"tbody -> remove", "<table><tr><td>a</tbody></table>", "<table></table>"},
        {"table -> append <tr>", "<table><tr><td>a</table>",
         "<table><tr><td>a</td></tr><tr></table>"},
        {"div -> before <hr>", "<div>a</div>", "<hr><div>a</div>"},
    };
    CHECK(examples);
}

static void insertions_land_where_they_are_asked_for(void **state)
{
    (void)state;
    static const example examples[] = {
        {"p -> before 1 | prepend 2 | append 3 | after 4 ; p -> before 5 | prepend 6 | after 7",
         "<p>x</p>", "15<p>26x3</p>47"},
        {"p -> before_text <&> | append_text \"", "<p></p>", "&lt;&amp;&gt;<p>\"</p>"},
        {"li -> after <hr>", "<ul><li>a<li><span>b</ul>",
         "<ul><li>a</li><hr><li><span>b</span></li><hr></ul>"},
        {"div -> before x", "<p>a<div>b</div>", "<p>a</p>x<div>b</div>"},
        {"div -> append x", "<div><p>a</div>", "<div><p>a</p>x</div>"},
        {"br -> before 1 | after 2", "<br/>", "1<br/>2"},
        {"br -> append x", "<br>", "!void element"},
        {"g -> append <a/>", "<svg><g d=1 /><g//><g></g></svg>",
         "<svg><g d=1><a/></g><g><a/></g><g><a/></g></svg>"},
        {"title -> text a<b", "<svg><title/></svg>", "<svg><title>a&lt;b</title></svg>"},
        {"template -> append x", "<template><p>a</template>", "<template><p>a</p>x</template>"},
        {"body -> append x", "<body><p>a\n</body>\n</html>\n",
         "<body><p>a\n</p>x</body>\n</html>\n"},
        {"body -> append x", "<body><div></body>a</div></body>",
         "<body><div></body>a</div>x</body>"},
        {"p -> remove", "<body><p>a</body><!--c--></html>\n", "<body></body><!--c--></html>\n"},
        {"g -> after x", "<svg></body><g>", "<svg></body><g></g>x"},
        {"p -> append x", "<p>a<!-- b", "<p>ax<!-- b"},
        {"p -> append x", "<p>a<b c='", "<p>ax<b c='"},
        {"p -> append x", "<p>a</", "<p>ax</"},
        {"p -> append x", "<p><script>a", "<p><script>a</script>x"},
        {"p -> append x", "<p><script><!--<script>", "!swallow"},
        {"div -> append x", "<div><plaintext>a", "!swallow"},
        {"div -> append x", "<div><svg><![CDATA[a", "!swallow"},
    };
    CHECK(examples);
}

static void text_replaces_content(void **state)
{
    (void)state;
    static const example examples[] = {
        {"p -> text a&b", "<p>a&#38;b</p><p>a&b"},
        {"p -> text ab", "<p>a</p><p>abc</p><p>ab<i></i></p><p></p>",
         "<p>ab</p><p>ab</p><p>ab</p><p>ab</p>"},
        {"p -> prepend 1 | text 2 | append 3 ; i -> after 4", "<p><i>x</i></p>", "<p>23</p>"},
        {"div -> text ", "<div><div>a</div></b><!--c--></div>", "<div></div>"},
        {"title -> text </title>", "<title>a</title>", "<title>&lt;/title&gt;</title>"},
        {"script -> text a<b&&c", "<script>x</script>", "<script>a<b&&c</script>"},
        {"script -> text '</SCRIPT >'", "<script></script>", "!end this raw text"},
        {"script -> text <!--<script>", "<script></script>", "!end this raw text"},
        {"style -> append le>", "<style></sty</style>", "!end this raw text"},
        {"style -> prepend_text </sty", "<style>le></style>", "!end this raw text"},
        {"textarea -> append </textarea>", "<textarea></textarea>", "!end this raw text"},
        {"style -> prepend & | append >", "<style>amp</style>", "<style>&amp></style>"},
        {"style -> text a>b", "<svg><style></style>", "<svg><style>a&gt;b</style>"},
        {"tr -> text x", "<table><tr></table>", "!move text out"},
    };
    CHECK(examples);
}

static void the_newline_after_pre_is_respected(void **state)
{
    (void)state;
    static const example examples[] = {
        {"pre -> prepend x", "<pre>\r\na</pre><pre>&#10;</pre>",
         "<pre>\r\nxa</pre><pre>&#10;x</pre>"},
        {"pre, textarea -> text \nx", "<pre>a</pre><textarea>\nb</textarea>",
         "<pre>\n\nx</pre><textarea>\n\nx</textarea>"},
        {"pre -> text a", "<pre>\na</pre>"},
        {"pre -> append \n", "<pre></pre>", "<pre>\n\n</pre>"},
        {"b -> remove", "<pre><b></b><b></b>\na</pre>", "<pre>\n\na</pre>"},
        {"b -> unwrap", "<pre><b>\na</b></pre>", "<pre>\n\na</pre>"},
        {"pre -> unwrap", "<pre>\n\na</pre>", "\na"},
        {"pre -> rename div", "<pre>\na</pre>", "<div>a</div>"},
        {"div -> rename pre", "<div>\na</div><div>b</div>", "<pre>\n\na</pre><pre>b</pre>"},
        {"text pre -> replace a=", "<pre>a\nb</pre>", "<pre>\n\nb</pre>"},
    };
    CHECK(examples);
}

static void removal_makes_no_new_markup(void **state)
{
    (void)state;
    static const example examples[] = {
        {"b -> remove", "<<b></b>script>", "<&#115;cript>"},
        {"b -> unwrap", "<<b>!-</b>-", "<&#33;--"},
        {"b -> remove", "&l<b>x</b><b></b>t; &#6<b></b>5", "&l&#116;; &#6&#53;"},
        {"b -> remove", "a\r<b></b>\nb", "a\r&#10;b"},
        {"b -> remove", "\xC3<b></b>\xA9", "\xC3&#65533;"},
        {"b -> remove", "a <<b></b> b &amp;<b></b>c", "a < b &amp;c"},
        {"p -> append_text b>", "<p><</p>", "<p><&#98;&gt;</p>"},
        {"comment - -> remove", "<<!---->i>", "<&#105;>"},
    };
    CHECK(examples);
}

static void removal_leaves_the_rest_of_the_tree(void **state)
{
    (void)state;
    static const example examples[] = {
        {"div -> remove", "<p>a<div>b</div>c", "<p>a</p>c"},
        {".x -> remove", "<ul><li>a<li class=x>b<li class=x>c<li>d</ul>", "<ul><li>a<li>d</ul>"},
        {".x -> remove", "<p>a<p class=x>b</p>c", "<p>a</p>c"},
        {"div -> before 1 | append 2 | remove | after 3", "<div>a</div>", "13"},
        {"div -> remove ; p -> after x", "<div><p>a</p></div>", ""},
        {"div -> unwrap", "<div><p>a</div>b", "<p>a</p>b"},
        {"table -> remove", "<table>a<tr><td>b</td><div>c</table>d", "a<div>c</div>d"},
        {"table -> unwrap", "<table><col><tr><td>a<td><p>b</table>c", "a<p>b</p>c"},
        {"tfoot -> remove", "<table><tr><tfoot></tfoot><tr>", "<table><tr></tr></tbody><tr>"},
        {"td -> unwrap", "<table><td>a</table>", "!only with its table"},
        {"template -> unwrap", "<template><tr></template>", "!would be misread"},
        {"script -> unwrap", "<script>a</script>", "!would become markup"},
        {"svg -> unwrap", "<svg></svg>", "!something else"},
        {"form -> remove", "<form><div></form>a</div>b", "b"},
        {"select -> remove", "<select>a<select>b", "b"},
        {"head -> remove", "<head></head><meta><body>a", "<body>a"},
        {"div -> remove", "<div>a<b c='", ""},
    };
    CHECK(examples);
}

static void clones_follow_their_original(void **state)
{
    (void)state;
    static const example examples[] = {
        {"a -> prefix href=/=/x/", "<p><a href='/1'>a<p>b", "<p><a href='/x/1'>a<p>b"},
        {"b -> remove", "<p><b>1<p>2</b>3", "<p><p>3"},
        {"b -> unwrap", "<p><b>1<p>2</b>3", "<p>1<p>23"},
        {"b -> rename i", "<p><b>1<p>2</b>3", "<p><i>1</i><p><i>2</i>3"},
        {"div -> remove", "<div><b id=i>1</div>2</b>3", "<b id=\"i\">2</b>3"},
        {"div -> remove", "<p><b>1<div>2</b></div>3", "<p><b>1</p></b>3"},
        {"b -> remove ; p -> unset x", "<b>1<p x y>2</b>3</p>", "<p y=\"\">3</p>"},
        {"span -> remove", "<b><span>1<p>2</b>3", "<b><p></b>3"},
        {"p -> remove", "<b>1<p>2</b>3</p>4", "<b>1</b>4"},
        {"b -> rename i | append x | after y", "<b>1<p>2</b>3", "<i>1<p>2x</i>y3"},
        {".x -> remove", "<a>1<a class=x>2</a>3", "<a>1</a>3"},
        {"b -> unwrap", "<p><b>1</p></b></body>\n", "<p>1</p></body>\n"},
    };
    CHECK(examples);
}

static void renaming_keeps_the_content_state(void **state)
{
    (void)state;
    static const example examples[] = {
        {"b -> rename strong", "<B  id=i>a</B\n>", "<strong  id=i>a</strong\n>"},
        {"b -> rename B", "<b>a</b>"},
        {"td -> rename th", "<table><td>a<td>b</table>", "<table><th>a<th>b</table>"},
        {"li -> rename div", "<li>a<li>b", "<div>a</div><div>b</div>"},
        {"div -> rename span", "<p><div><p>a</div>", "<p></p><span><p>a</p></span>"},
        {"h1 -> rename h3", "<h1>a</h2>", "<h3>a</h3>"},
        {"img -> rename span | text a", "<img>", "<span>a</span>"},
        {"br -> rename hr", "<br/>", "<hr/>"},
        {"g -> rename a", "<svg><g/><g></g>", "<svg><a/><a></a>"},
        {"style -> rename xmp", "<style><b></style>", "<xmp><b></xmp>"},
        {"style -> rename xmp", "<style></xmp></style>", "!end this raw text"},
        {"div -> rename script", "<div></div>", "!read as text"},
        {"textarea -> rename div", "<textarea></textarea>", "!read as text"},
        {"div -> rename br", "<div></div>", "!void element"},
        {"div -> rename td", "<div></div>", "!ignore or move"},
        {"g -> rename p", "<svg><g/>", "!namespace"},
        {"div -> rename a b", "<div></div>", "!element's name"},
    };
    CHECK(examples);
}

static void text_and_comments_have_handlers(void **state)
{
    (void)state;
    static const example examples[] = {
        {"text - -> replace b c=<x>", "&copy a&#32;b c\r\n<i>b c</i>",
         "&copy a&#32;&lt;x&gt;\r\n<i>&lt;x&gt;</i>"},
        {"text p -> replace a=b", "a<p>a<i>a</i></p>a", "a<p>b<i>b</i></p>a"},
        {"text - -> replace x=e>", "<title></titlx</title>", "<title>&lt;/title&gt;</title>"},
        {"text script -> replace 1=<2", "<script>a1&amp;</script>", "<script>a<2&amp;</script>"},
        {"text script -> replace x=t", "<script></scripx></script>", "!end this raw text"},
        {"text script -> after ipt>", "<script></scr</script>", "!end this raw text"},
        {"text - -> replace a=b", "<svg><![CDATA[<a]]></svg>", "<svg>&lt;b</svg>"},
        {"text p -> before <b> | after </b>", "<p>a</p>", "<p><b>a</b></p>"},
        {"text - -> replace a=b ; p -> remove", "<p>a</p>a", "b"},
        {"comment - -> replace a=b", "<!-- a\r\n--><!a><!--c--!>",
         "<!-- b\r\n--><!--b--><!--c--!>"},
        {"comment - -> after x", "<!--a", "<!--a-->x"},
        {"comment - -> text -->", "<!---->", "!end the comment"},
        {"comment - -> text ->", "<!---->", "!end the comment"},
        {"comment - -> set a=b", "<!---->", "?only an element"},
    };
    CHECK(examples);
}

static void a_noscript_that_breaks_the_head_is_edited_as_written(void **state)
{
    (void)state;
    static const char page[] = "<head><noscript><img></noscript><link></head><body class=a>x";
    static const example examples[] = {
        {"head -> append <meta> ; body -> class b | prepend <hr>", page,
         "<head><noscript><img></noscript><link><meta></head><body class=\"a b\"><hr>x"},
        {"img -> remove", page, "<head><noscript></noscript><link></head><body class=a>x"},
        {"img -> before <br>", page,
         "<head><noscript><br><img></noscript><link></head><body class=a>x"},
        {"noscript -> remove", page, "!unless scripting is on"},
        {"head -> append <meta>", "<noscript><img></noscript><body>",
         "<head><noscript><img></noscript><meta><body>"},
    };
    CHECK(examples);
}

static void a_whole_document_sees_the_final_tree(void **state)
{
    (void)state;
    static const example examples[] = {
        {"li:last-child, p:has(b) -> class k", "<li>a<li>b<p><b>",
         "<li>a<li class=\"k\">b<p class=\"k\"><b>"},
        {"body[y] -> set y=2 | set z=3", "<body x>a<body y='1'>", "<body x z=\"3\">a<body y='2'>"},
        {"p > b -> set id=i", "<b>1<p>2</b>", "<b id=\"i\">1<p>2</b>"},
        {"img -> set alt=a ; hr -> remove",
         "<hr><select><button><selectedcontent></selectedcontent></button><option><img></select>",
         "<select><button><selectedcontent></selectedcontent></button><option><img alt=\"a\">"
         "</select>"},
        {"div:first-child -> remove", "<table><div>a</div></table>", "<table></table>"},
    };
    check_examples(examples, sizeof examples / sizeof *examples, false);
}

static void only_elements_take_edits_of_tags(void **state)
{
    (void)state;
    static const example examples[] = {
        {"text p -> set a=b", "<p>a", "?only an element"},
        {"text p -> unset a", "<p>a", "?only an element"},
        {"text p -> prefix a=b=c", "<p>a", "?only an element"},
        {"comment p -> class a", "<p><!---->", "?only an element"},
        {"comment p -> unclass a", "<p><!---->", "?only an element"},
        {"text p -> rename b", "<p>a", "?only an element has a name"},
        {"comment - -> unwrap", "<!---->", "?only an element can be unwrapped"},
        {"text p -> prepend b", "<p>a", "?only before and after"},
        {"comment - -> append_text b", "<!---->", "?only before and after"},
    };
    CHECK(examples);
}

static void edits_at_their_bounds(void **state)
{
    (void)state;
    static const example examples[] = {
        {"p -> before | prepend_text | append | after_text", "<p>a"},
        {"table -> append_text a", "<table></table>", "!text"},
        {"br -> rename p | append a | rename hr", "<br>", "!void"},
        {"desc -> rename title", "<svg><desc><b>a</b></desc>", "<svg><title><b>a</b></title>"},
        {"mi -> rename mo", "<math><mi><b>a</b></mi>", "<math><mo><b>a</b></mo>"},
        {"p -> rename a-name-longer-than-any-in-the-standard", "<p>a</p>",
         "<a-name-longer-than-any-in-the-standard>a</a-name-longer-than-any-in-the-standard>"},
        /* What the old and new text share at the end starts inside a character. */
        {"text p -> text \xC3\xA9&", "<p>\xC2\xA9&#38;", "<p>\xC3\xA9&#38;"},
    };
    CHECK(examples);
}

static void clones_where_no_tag_can_be_written(void **state)
{
    (void)state;
    static const example examples[] = {
        {"plaintext b -> remove", "<p><b>a</p><plaintext>c", "<p><b>a</p><plaintext>"},
        {"b -> set x=1", "<p><b>a</p><plaintext>c", "<p><b x=\"1\">a</p><plaintext>c"},
        {"b -> set x=1", "<p><b>a</p></body> ", "<p><b x=\"1\">a</p></body> "},
        {"i > p -> set x=1", "<b><i><p>a</b>c", "<b><i><p x=\"1\">a</b>c"},
    };
    CHECK(examples);

    /* Only the clone matches. A stream has written the tag by then. */
    static const example late[] = {
        {"body > b -> set x=1", "<p><b>a</p></body> ", "<p><b x=\"1\">a</p></body> "},
        {"body > i -> set x=1", "<b><i><p>a</b>c", "<b><i x=\"1\"><p>a</b>c"},
    };
    check_examples(late, sizeof late / sizeof *late, false);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_byte_order_mark_stays_first),
        cmocka_unit_test(values_keep_how_they_were_written),
        cmocka_unit_test(neighbours_keep_their_meaning),
        cmocka_unit_test(implied_elements_get_tags),
        cmocka_unit_test(insertions_land_where_they_are_asked_for),
        cmocka_unit_test(text_replaces_content),
        cmocka_unit_test(the_newline_after_pre_is_respected),
        cmocka_unit_test(removal_makes_no_new_markup),
        cmocka_unit_test(removal_leaves_the_rest_of_the_tree),
        cmocka_unit_test(clones_follow_their_original),
        cmocka_unit_test(renaming_keeps_the_content_state),
        cmocka_unit_test(text_and_comments_have_handlers),
        cmocka_unit_test(a_noscript_that_breaks_the_head_is_edited_as_written),
        cmocka_unit_test(a_whole_document_sees_the_final_tree),
        cmocka_unit_test(only_elements_take_edits_of_tags),
        cmocka_unit_test(edits_at_their_bounds),
        cmocka_unit_test(clones_where_no_tag_can_be_written),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

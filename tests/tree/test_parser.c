/* Tree construction and the parser's calls, without the shared data. */
#include <string.h>

#include "trees.h"

typedef struct example {
    const char *context, *html, *sketch;
} example;

/* A document's sketch is that of its body, unless the context is "". */
static void check_examples(const example *examples, size_t count)
{
    tw_parser *parser = tw_parser_new(NULL);
    tw_buffer sketch = {0};
    for (const example *e = examples; e < examples + count; e++) {
        assert_int_equal(
            tw_parser_set_context(parser, e->context && *e->context ? e->context : NULL), TW_OK);
        assert_int_equal(tw_parser_parse(parser, e->html, strlen(e->html)), TW_OK);
        const tw_document *d = tw_parser_document(parser);
        sketch_children(d, e->context ? tw_document_root(d) : tw_document_body(d), &sketch);
        assert_text(sketch, e->sketch);
    }
    tw_buffer_free(&sketch);
    tw_parser_free(parser);
}

#define CHECK_EXAMPLES(...)                                                                        \
    do {                                                                                           \
        static const example examples[] = {__VA_ARGS__};                                           \
        check_examples(examples, sizeof examples / sizeof *examples);                              \
    } while (0)

static void structure_is_implied(void **state)
{
    (void)state;
    CHECK_EXAMPLES(
        {"", "", "html(head body)"},
        {"", "<?a b?><title>t</title> x</html><!--c-->",
         "#ab html(head(title('t') ' ') body('x')) #c"},
        {"", "</head> <meta><html a=1><body b=2><body b=3 c=4>",
         "html[a=1](head(meta) ' ' body[b=2][c=4])"},
        {"", "<noscript><link><p>", "html(head(noscript(link)) body(p))"},
        {"", "<p><frameset><frame>x </frameset><noframes>n",
         "html(head frameset(frame ' ') noframes('n'))"},
        {NULL, "<ul><li>a<li>b<dl><dt>c<dd>d</ul>e", "ul(li('a') li('b' dl(dt('c') dd('d')))) 'e'"},
        {NULL, "<p>a<h1>b<h2>c</h1></p></br><image>", "p('a') h1('b') h2('c') p br img"},
        {NULL, "<pre>\n\na</pre><textarea>\n<b></textarea>", "pre('\na') textarea('<b>')"},
        {NULL, "<form><div></form>a</div><form>", "form(div('a')) form"},
        {NULL, "<ruby>a<rb>b<rtc>c<rt>d", "ruby('a' rb('b') rtc('c' rt('d')))"});
}

static void formatting_is_untangled(void **state)
{
    (void)state;
    CHECK_EXAMPLES(
        {NULL, "<b>1<i>2</b>3</i>4", "b('1' i('2')) i('3') '4'"},
        {NULL, "<b>1<p>2</b>3", "b('1') p(b('2') '3')"},
        {NULL, "<a><b><i><u><s><p></a>x", "a(b(i(u(s)))) i(u(s(p(a 'x'))))"},
        {NULL, "<a>1<a>2", "a('1') a('2')"},
        {NULL, "<p><b x y><b y x><b x y><b y x></p>t",
         "p(b[x=][y=](b[y=][x=](b[x=][y=](b[y=][x=])))) b[y=][x=](b[x=][y=](b[y=][x=]('t')))"},
        {NULL, "<nobr><table><marquee></table><nobr>", "nobr(marquee table) nobr"});
}

static void tables_push_content_out(void **state)
{
    (void)state;
    CHECK_EXAMPLES(
        {NULL, "a<table> <td>b</td>c<i>d", "'ac' i('d') table(' ' tbody(tr(td('b'))))"},
        {NULL, "<table><col><caption>a<tr><table>",
         "table(colgroup(col) caption('a') tbody(tr)) table"},
        {NULL, "<table><form><input type=HIDDEN><input>", "input table(form input[type=HIDDEN])"},
        {NULL, "<p><table>", "p(table)"}, {NULL, "<!DOCTYPE html><p><table>", "p table"},
        {NULL, "<body><template><td>a</td>b</template>", "template(contents(td('a') 'b'))"});
}

static void foreign_content_keeps_its_case(void **state)
{
    (void)state;
    CHECK_EXAMPLES(
        {NULL, "<svg><foreignobject><p>a</p></foreignObject><lineargradient/><p>",
         "svg(foreignObject(p('a')) linearGradient) p"},
        {NULL, "<math definitionurl=u><![CDATA[<]]></math><![CDATA[x]]>",
         "math[definitionURL=u]('<') #[CDATA[x]]"},
        {NULL, "<math><mi><p><b></p>x<![CDATA[y]]>", "math(mi(p(b) b('x' #[CDATA[y]])))"},
        {NULL, "<svg><desc><form><svg><g></form></desc>x", "svg(desc(form(svg(g))) 'x')"});
}

static void selectedcontent_is_filled(void **state)
{
    (void)state;
    CHECK_EXAMPLES(
        {NULL, "<select><selectedcontent></selectedcontent><option>a<option selected><b>b",
         "select(selectedcontent(b('b')) option('a') option[selected=](b('b')))"},
        {NULL,
         "<select size=' +01'><optgroup "
         "disabled><option>a</optgroup><option>b</option><selectedcontent>",
         "select[size= +01](optgroup[disabled=](option('a')) option('b') selectedcontent('b'))"},
        {NULL, "<select size=0><option>a</option><selectedcontent>",
         "select[size=0](option('a') selectedcontent)"},
        {NULL, "<select><datalist><option>a</datalist><selectedcontent>",
         "select(datalist(option('a')) selectedcontent)"},
        {NULL, "<select><selectedcontent><option>x", "select(selectedcontent)"},
        {NULL, "<select><a><p><selectedcontent>x<a>", "select(a p(a(selectedcontent) a))"},
        {NULL, "<select><div><select><hr><input>", "select(div) hr input"});
}

static void fragments_follow_their_context(void **state)
{
    (void)state;
    CHECK_EXAMPLES({"tr", "<td>a<tr><td>b", "td('a') td('b')"},
                   {"TITLE", "<b>&lt;</title>", "'<b><</title>'"},
                   {"svg path", "<div></div><clippath/>a", "div clipPath 'a'"},
                   {"svg", "<title/><clippath/>", "title clipPath"},
                   {"MATH", "<mi/><mi/>", "mi mi"}, {"svgs", "<mi/><mi/>", "mi(mi)"},
                   {"math mi", "<b>a", "b('a')"}, {"select", "<p><input><option>", "p(option)"},
                   {"html", "a", "head body('a')"}, {"x-y", "<td><html a>b", "'b'"});

    tw_parser *parser = tw_parser_new(NULL);
    assert_int_equal(tw_parser_set_context(parser, "svg "), TW_INVALID_ARGUMENT);
    assert_int_equal(tw_parser_set_context(parser, "<td>"), TW_INVALID_ARGUMENT);
    tw_document *quirky = parse_text("<form><div>");
    assert_int_equal(tw_parser_set_context_node(parser, quirky, TW_NO_NODE), TW_INVALID_ARGUMENT);
    assert_int_equal(tw_parser_set_context_node(parser, quirky, find_element(quirky, "div")),
                     TW_OK);
    tw_document_free(quirky);
    assert_int_equal(tw_parser_parse(parser, "<form><p><table>", 16), TW_OK);
    tw_buffer sketch = {0};
    sketch_children(tw_parser_document(parser), tw_document_root(tw_parser_document(parser)),
                    &sketch);
    assert_text(sketch, "p(table)");
    tw_buffer_free(&sketch);
    tw_parser_free(parser);
}

static void doctypes_choose_the_quirks_mode(void **state)
{
    (void)state;
    static const struct {
        const char *html;
        tw_quirks quirks;
    } cases[] = {
        {"<!DOCTYPE html>", TW_NO_QUIRKS},
        {"<p>", TW_QUIRKS},
        {"<!DOCTYPE svg>", TW_QUIRKS},
        {"<!DOCTYPE html PUBLIC '-//w3c//dtd html 3.2 final//en'>", TW_QUIRKS},
        {"<!DOCTYPE html PUBLIC '-//W3C//DTD HTML 4.01//EN'>", TW_NO_QUIRKS},
        {"<!DOCTYPE html PUBLIC '-//W3C//DTD HTML 4.01 Transitional//EN' ''>", TW_QUIRKS},
        {"<!DOCTYPE html PUBLIC '-//W3C//DTD HTML 4.01 Transitional//EN' 'x'>", TW_LIMITED_QUIRKS},
        {"<!DOCTYPE html PUBLIC '-//W3C//DTD XHTML 1.0 Frameset//EN'>", TW_LIMITED_QUIRKS},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        tw_document *d = parse_text(cases[i].html);
        assert_int_equal(tw_document_quirks(d), cases[i].quirks);
        tw_document_free(d);
    }
}

static void scripting_makes_noscript_raw_text(void **state)
{
    (void)state;
    tw_parser_options options = tw_parser_defaults();
    options.scripting = true;
    tw_document *d;
    assert_int_equal(tw_parse("<p><noscript><b>", 16, &options, &d), TW_OK);
    assert_true(tw_document_scripting(d));
    assert_text(tw_node_data(d, tw_node_first_child(d, find_element(d, "noscript"))), "<b>");
    tw_document_free(d);
}

static void errors_have_codes_and_positions(void **state)
{
    (void)state;
#define DOCTYPE "<!DOCTYPE html>\n"
    static const char *const cases[][2] = {
        {DOCTYPE "<title></title><ul><li><p>a<li><table><tr><td><td></table></ul><br/><svg/>", ""},
        {"\n a", "2:2: missing-doctype;"},
        {"<!DOCTYPE html PUBLIC 'x'><!DOCTYPE html>",
         "1:1: obsolete-doctype;1:27: misplaced-doctype;"},
        {DOCTYPE "<p><td>", "2:4: misplaced-start-tag from 2:1;"},
        {DOCTYPE "<frameset> x</frameset>", "2:12: misplaced-text;"},
        {DOCTYPE "<body><body>", "2:7: repeated-start-tag from 2:1;"},
        {DOCTYPE "<q><p></q></p></q></s>", "2:7: stray-end-tag from 2:1;2:19: stray-end-tag;"},
        {DOCTYPE "a</p></br><image>",
         "2:2: stray-p-end-tag;2:6: br-end-tag;2:11: image-start-tag;"},
        {DOCTYPE "<h1></h2>", "2:5: mismatched-heading-end-tag from 2:1;"},
        {DOCTYPE "<div>\n<span a a>\n</div>",
         "3:10: duplicate-attribute;4:1: unclosed-element from 3:1;"},
        {DOCTYPE "<div><q></body>",
         "2:16: unclosed-element-at-eof from 2:6;2:16: unclosed-element-at-eof from 2:1;"},
        {DOCTYPE "<b><i></b></i>",
         "2:7: misnested-end-tag from 2:4;2:11: end-tag-of-closed-element from 2:4;"},
        {DOCTYPE "<a><a></a>", "2:4: nested-link from 2:1;"},
        {DOCTYPE "<form><form></form>", "2:7: nested-form from 2:1;"},
        {DOCTYPE "<h1><h2></h2>", "2:5: nested-heading from 2:1;"},
        {DOCTYPE "<table><table></table>", "2:8: nested-table from 2:1;"},
        {DOCTYPE "<button><button></button>", "2:9: nested-element from 2:1;"},
        {DOCTYPE "<select><input>", "2:9: input-in-select from 2:1;"},
        {DOCTYPE "<p><rt>", "2:4: misplaced-ruby-part from 2:1;"},
        {DOCTYPE "<head></head><meta>", "2:14: head-content-after-head from 2:1;"},
        {DOCTYPE "<noscript><img>", "2:11: body-content-in-head-noscript from 2:1;"},
        {DOCTYPE "<body></body> a", "2:15: content-after-body from 2:1;"},
        {DOCTYPE "<body><frameset>", "2:7: frameset-after-body from 2:1;"},
        {DOCTYPE "<table> a<br></table>",
         "2:9: text-in-table from 2:1;2:10: tag-in-table from 2:1;"},
        {DOCTYPE "<table><td></table>", "2:8: cell-outside-row;"},
        {DOCTYPE "<table><form><input type=hidden></table>",
         "2:8: form-in-table from 2:1;2:14: hidden-input-in-table from 2:1;"},
        {DOCTYPE "<svg><p>", "2:6: html-in-foreign-content from 2:1;"},
        {DOCTYPE "<p/>", "2:1: non-void-html-element-start-tag-with-trailing-solidus;"},
    };
    tw_parser_options options = tw_parser_defaults();
    options.collect_errors = true;
    tw_parser *parser = tw_parser_new(&options);
    tw_buffer found = {0};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_int_equal(tw_parser_parse(parser, cases[i][0], strlen(cases[i][0])), TW_OK);
        size_t count;
        const tw_error *errors = tw_document_errors(tw_parser_document(parser), &count);
        found.len = 0;
        for (size_t k = 0; k < count; k++) {
            tw_error_to_string(&errors[k], &found);
            if (errors[k].related.line)
                append_format(&found, " from %d:%d", (int)errors[k].related.line,
                              (int)errors[k].related.column);
            append_format(&found, ";");
        }
        assert_text(found, cases[i][1]);
    }
    tw_buffer_free(&found);
    tw_parser_free(parser);
}

static void misuse_is_refused(void **state)
{
    (void)state;
    tw_parser_options options = tw_parser_defaults();
    options.collect_errors = true;
    options.keep = TW_KEEP_TREE;
    tw_document *d;
    assert_null(tw_parser_new(&options));
    assert_int_equal(tw_parse("", 0, &options, &d), TW_INVALID_ARGUMENT);
    assert_null(d);

    tw_parser *parser = tw_parser_new(NULL);
    assert_int_equal(tw_parser_parse(parser, NULL, 0), TW_OK);
    assert_int_equal(tw_parser_feed(parser, "a", 1), TW_INVALID_ARGUMENT);
    tw_parser_free(parser);
}

static void a_taken_document_outlives_its_parser(void **state)
{
    (void)state;
    tw_parser *parser = tw_parser_new(NULL);
    assert_int_equal(tw_parser_feed(parser, "<p>a<b", 6), TW_OK);
    assert_int_equal(tw_parser_offset(parser), 4);
    assert_int_equal(tw_parser_feed(parser, " c=d>", 5), TW_OK);
    assert_int_equal(tw_parser_finish(parser), TW_OK);
    tw_document *d = tw_parser_take_document(parser);
    assert_int_equal(tw_parser_feed(parser, "other", 5), TW_OK);
    tw_parser_free(parser);
    assert_text(tw_document_source(d), "<p>a<b c=d>");
    assert_text(tw_element_get(d, find_element(d, "b"), "c"), "d");
    tw_document_free(d);
}

static void a_reused_parser_allocates_nothing(void **state)
{
    (void)state;
    counting_allocator counter;
    tw_parser_options options = tw_parser_defaults();
    options.allocator = counting_allocator_init(&counter);
    tw_parser *parser = tw_parser_new(&options);
    tw_buffer html = {0};
    append_repeated(
        &html, "<x-y a='&lt;'><b>t\r\n<select><option>o</select><body c><table>f</table>", 500);
    assert_int_equal(tw_parser_parse(parser, html.data, html.len), TW_OK);
    size_t requests = counter.requests;
    assert_int_equal(tw_parser_parse(parser, html.data, html.len), TW_OK);
    assert_int_equal(counter.requests, requests);
    tw_parser_free(parser);
    tw_buffer_free(&html);
}

typedef struct failing_job {
    tw_keep keep;
    size_t chunk_size;
    const char *context;
    tw_string html;
} failing_job;

static tw_status parse_and_dump(const tw_allocator *allocator, void *context)
{
    const failing_job *job = context;
    tw_parser_options options = tw_parser_defaults();
    options.allocator = allocator;
    options.keep = job->keep;
    options.collect_errors = job->keep == TW_KEEP_ALL;
    options.text_piece_bytes = job->keep == TW_KEEP_TREE ? 4 : 0;
    tw_parser *parser = tw_parser_new(&options);
    if (!parser)
        return TW_NO_MEMORY;
    tw_status status = tw_parser_set_context(parser, job->context);
    if (status == TW_OK)
        status = job->chunk_size ? parse_in_chunks(parser, job->html, job->chunk_size)
                                 : tw_parser_parse(parser, job->html.data, job->html.len);
    assert_well_linked(tw_parser_document(parser));
    tw_document *d = status == TW_OK ? tw_parser_take_document(parser) : NULL;
    tw_parser_free(parser);
    if (!d)
        return status == TW_OK ? TW_NO_MEMORY : status;
    tw_buffer dump = {.allocator = allocator};
    status = tw_node_dump(d, tw_document_root(d), &dump);
    tw_buffer_free(&dump);
    tw_document_free(d);
    return status;
}

static void each_allocation_may_fail(void **state)
{
    (void)state;
    static const char every_kind[] =
        "<!DOCTYPE html PUBLIC 'a\rb'><html a><html b c><x-y A='&amp;'>a</z>\0b<body d>"
        "<p><b x y><b y x><b x y><b y x><i><div></b>t<svg viewbox=1>\0</svg><!--\r--><?p \r?>"
        "<table>            x<td></table><template><select><selectedcontent></selectedcontent>"
        "<option><u v=w>o</select></template>";
    random_source random = {7};
    tw_buffer html = {0};
    for (int round = 0; round < 40; round++) {
        /* Varying what precedes it varies which step of the builder has to grow an array. */
        make_tag_soup(&random, 150, &html);
        html.len = round > 0 ? html.len : 0;
        tw_buffer_append(&html, every_kind, sizeof every_kind - 1);
        if (round < 3)
            append_repeated(&html, "<p a=b>enough text to have a stream compacted, again and again",
                            1500);
        failing_job job = {.keep = (tw_keep)(round % 3),
                           .chunk_size = round < 3 ? 4096 : (size_t)(round % 2 * 19),
                           .context = random_context(&random),
                           .html = {html.data, html.len}};
        check_each_allocation_failing(parse_and_dump, &job);
    }
    tw_buffer_free(&html);
}

static void a_parser_fills_the_callers_document(void **state)
{
    (void)state;
    tw_parser *parser = tw_parser_new(NULL);
    tw_document *document = tw_document_new(NULL);
    assert_int_equal(tw_parser_parse(parser, "own", 3), TW_OK);
    assert_int_equal(tw_parser_parse_into(parser, document, "<p>first", 8), TW_OK);
    assert_int_equal(tw_parser_parse_into(parser, document, "<b>second", 9), TW_OK);
    tw_buffer text = {0};
    tw_node_text_content(tw_parser_document(parser), tw_document_root(document), &text);
    tw_parser_free(parser);
    tw_node_text_content(document, tw_document_root(document), &text);
    assert_text(text, "ownsecond");
    tw_buffer_free(&text);
    tw_document_free(document);
}

static void rare_tags_and_modes(void **state)
{
    (void)state;
    CHECK_EXAMPLES({"", "<frameset></frameset><!--a--></html><!--b--> x<noframes>n",
                    "html(head frameset #a ' ' noframes('n')) #b"},
                   {"", "<b><frameset></frameset></html> ", "html(head frameset b(' '))"},
                   {"", "<param><source><track><frameset>", "html(head frameset)"},
                   {NULL, "<param>a<source>b<track>c", "param 'a' source 'b' track 'c'"},
                   {NULL, "<applet><b>a</applet>b<marquee><i>c</marquee>d",
                    "applet(b('a')) 'b' marquee(i('c')) 'd'"},
                   {NULL, "<p><b x><b x><b x><b x y></p>t",
                    "p(b[x=](b[x=](b[x=](b[x=][y=])))) b[x=](b[x=](b[x=](b[x=][y=]('t'))))"},
                   {NULL, "<!DOCTYPE html PUBLIC 'html'><p><table>", "p(table)"},
                   {NULL, "<!DOCTYPE html SYSTEM 'a' \n><p><table>", "p table"});
}

static void text_after_written_spaces_has_its_own_span(void **state)
{
    (void)state;
    const char *html = "<head>&#x20;&#X0a&Tab;&#32;</>\r\nx";
    tw_document *d = parse_text(html);
    tw_span span = tw_node_span(d, tw_node_first_child(d, tw_document_body(d)));
    assert_int_equal(span.start, strlen(html) - 1);
    assert_int_equal(span.end, strlen(html));
    tw_document_free(d);
}

static void a_dump_shows_the_identifiers_of_a_doctype(void **state)
{
    (void)state;
    tw_document *d = parse_text("<!DOCTYPE a SYSTEM 'b'>");
    tw_buffer dump = {0};
    assert_int_equal(tw_node_dump(d, tw_node_first_child(d, tw_document_root(d)), &dump), TW_OK);
    assert_text(dump, "| <!DOCTYPE a \"\" \"b\">\n");
    tw_buffer_free(&dump);
    tw_document_free(d);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_parser_fills_the_callers_document),
        cmocka_unit_test(structure_is_implied),
        cmocka_unit_test(formatting_is_untangled),
        cmocka_unit_test(tables_push_content_out),
        cmocka_unit_test(foreign_content_keeps_its_case),
        cmocka_unit_test(selectedcontent_is_filled),
        cmocka_unit_test(fragments_follow_their_context),
        cmocka_unit_test(doctypes_choose_the_quirks_mode),
        cmocka_unit_test(scripting_makes_noscript_raw_text),
        cmocka_unit_test(errors_have_codes_and_positions),
        cmocka_unit_test(misuse_is_refused),
        cmocka_unit_test(a_taken_document_outlives_its_parser),
        cmocka_unit_test(a_reused_parser_allocates_nothing),
        cmocka_unit_test(each_allocation_may_fail),
        cmocka_unit_test(rare_tags_and_modes),
        cmocka_unit_test(text_after_written_spaces_has_its_own_span),
        cmocka_unit_test(a_dump_shows_the_identifiers_of_a_doctype),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

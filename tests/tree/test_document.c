/* Reading and changing a document. */
#include <string.h>

#include "trees.h"

static tw_string text(const char *terminated)
{
    return (tw_string){terminated, strlen(terminated)};
}

#define assert_children(document, parent, expected)                                                \
    do {                                                                                           \
        tw_buffer sketch = {0};                                                                    \
        assert_well_linked(document);                                                              \
        sketch_children(document, parent, &sketch);                                                \
        assert_text(sketch, expected);                                                             \
        tw_buffer_free(&sketch);                                                                   \
    } while (0)

static tw_string written(const tw_document *document, tw_span span)
{
    return (tw_string){tw_document_source(document).data + span.start, span.end - span.start};
}

static void nodes_of_each_type(void **state)
{
    (void)state;
    tw_document *d = parse_text("<!DOCTYPE html PUBLIC 'p' 's'><p>a &amp; <b>b</b><!--c--><?t d?>");
    tw_node doctype = tw_node_first_child(d, tw_document_root(d));
    assert_int_equal(tw_node_type(d, doctype), TW_NODE_DOCTYPE);
    assert_text(tw_node_name(d, doctype), "html");
    assert_text(tw_doctype_public_id(d, doctype), "p");
    assert_text(tw_doctype_system_id(d, doctype), "s");
    assert_int_equal(tw_element_attribute_count(d, doctype), 0);
    assert_int_equal(tw_node_next_sibling(d, doctype), tw_document_element(d));
    assert_true(tw_node_is(d, tw_document_head(d), "HEAD"));

    tw_node p = tw_node_first_child(d, tw_document_body(d));
    tw_node instruction = tw_node_last_child(d, p);
    assert_text(tw_node_name(d, instruction), "t");
    assert_text(tw_node_data(d, instruction), "d");
    assert_text(tw_node_data(d, tw_node_previous_sibling(d, instruction)), "c");
    assert_int_equal(tw_node_namespace(d, instruction), TW_NS_NONE);
    tw_buffer content = {0};
    assert_int_equal(tw_node_text_content(d, p, &content), TW_OK);
    assert_text(content, "a & b");
    tw_buffer_free(&content);
    tw_document_free(d);
}

static void no_node_answers_with_nothing(void **state)
{
    (void)state;
    tw_document *d = parse_text("<p a=b>x");
    assert_int_equal(tw_node_type(d, TW_NO_NODE), TW_NODE_NONE);
    assert_int_equal(tw_node_parent(d, TW_NO_NODE) | tw_node_first_child(d, TW_NO_NODE) |
                         tw_node_last_child(d, TW_NO_NODE) | tw_node_next_sibling(d, TW_NO_NODE) |
                         tw_node_previous_sibling(d, TW_NO_NODE),
                     TW_NO_NODE);
    assert_text(tw_node_name(d, TW_NO_NODE), "");
    assert_text(tw_node_data(d, TW_NO_NODE), "");
    assert_null(tw_element_get(d, TW_NO_NODE, "a").data);
    assert_null(tw_element_get(d, tw_node_first_child(d, find_element(d, "p")), "a").data);
    assert_text(tw_element_attribute(d, find_element(d, "p"), 1).name, "");
    tw_document_free(d);
}

static void walks_pass_templates_by_unless_asked(void **state)
{
    (void)state;
    tw_document *d = parse_text("<p><template><i></i></template><b><u></u></b><s>");
    tw_node p = find_element(d, "p");
    tw_node template = find_element(d, "template");
    assert_int_equal(tw_node_following(d, template, p), find_element(d, "b"));
    assert_int_equal(tw_node_after_subtree(d, find_element(d, "b"), p), find_element(d, "s"));
    assert_int_equal(tw_node_following(d, find_element(d, "u"), find_element(d, "b")), TW_NO_NODE);
    assert_int_equal(tw_template_host(d, tw_template_contents(d, template)), template);
    assert_text(written(d, tw_node_span(d, tw_template_contents(d, template))), "<i></i>");
    assert_children(d, p, "template(contents(i)) b(u) s");
    tw_document_free(d);
}

static void attributes_know_how_they_were_written(void **state)
{
    (void)state;
    tw_document *d = parse_text("<svg VIEWBOX = '0 &#49;' xlink:href=x hidden>");
    tw_node svg = find_element(d, "svg");
    tw_attribute first = tw_element_attribute(d, svg, 0);
    assert_text(first.name, "viewBox");
    assert_text(first.value, "0 1");
    assert_text(written(d, first.name_span), "VIEWBOX");
    assert_text(written(d, first.value_span), "0 &#49;");
    assert_int_equal(first.quote, TW_QUOTE_SINGLE);
    assert_int_equal(tw_element_attribute_namespace(d, svg, 1), TW_NS_XLINK);
    assert_int_equal(tw_element_attribute(d, svg, 2).quote, TW_QUOTE_NO_VALUE);
    assert_non_null(tw_element_get(d, svg, "Hidden").data);
    assert_text(tw_element_get(d, svg, "viewbox"), "0 1");
    tw_document_free(d);
}

static void elements_know_their_tags(void **state)
{
    (void)state;
    enum { BOTH = TW_START_TAG_WRITTEN | TW_END_TAG_WRITTEN, START = TW_START_TAG_WRITTEN };
    static const struct {
        const char *html, *name, *start_tag, *content, *end_tag;
        unsigned origin;
    } cases[] = {
        {"a<P x=1>b</p >c", "p", "<P x=1>", "b", "</p >", BOTH},
        {"<ul><li>a<li>b</ul>", "li", "<li>", "a", "", START},
        {"<table><tr><td>a</table>", "tbody", "", "<tr><td>a", "", 0},
        {"a<br/>b", "br", "<br/>", "", "", START | TW_SELF_CLOSING},
        {"a</p>", "p", "", "", "</p>", TW_END_TAG_WRITTEN},
        {"<h1>a</h2>", "h1", "<h1>", "a", "</h2>", BOTH},
        {"<p>a</body>\n</html>\n", "p", "<p>", "a", "", START},
        {"<body>a</body>\n</html>\n", "body", "<body>", "a", "</body>", BOTH},
        {"<body>a</html>\n", "body", "<body>", "a", "", START},
        {"<title>t</title>\r\n&#32;x", "head", "", "<title>t</title>\r\n&#32;", "", 0},
        {"<table><i>a</i></table>", "i", "<i>", "a", "</i>", BOTH | TW_FOSTER_PARENTED},
        {"<b>1<p>2</b>3", "b", "<b>", "1<p>2", "", START | TW_MISNESTED},
        {"<svg><g/><g>", "g", "<g/>", "", "", START | TW_SELF_CLOSING},
        {"<script>a", "script", "<script>", "a", "", START},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        tw_document *d = parse_text(cases[i].html);
        tw_node element = find_element(d, cases[i].name);
        tw_span start = tw_element_start_tag(d, element);
        tw_span end = tw_element_end_tag(d, element);
        assert_text(written(d, start), cases[i].start_tag);
        assert_text(written(d, (tw_span){start.end, end.start}), cases[i].content);
        assert_text(written(d, end), cases[i].end_tag);
        assert_int_equal(tw_node_span(d, element).start, start.start);
        assert_int_equal(tw_node_span(d, element).end, end.end);
        assert_int_equal(tw_node_origin(d, element), cases[i].origin);
        tw_document_free(d);
    }
}

static void clones_and_split_text_point_at_their_source(void **state)
{
    (void)state;
    tw_document *d = parse_text("<p><b x=1>a</p>b</b><pre>\r\nc</x>d</pre>");
    tw_node clone = tw_node_next_sibling(d, find_element(d, "p"));
    assert_int_equal(tw_node_origin(d, clone), TW_CLONED | TW_END_TAG_WRITTEN);
    assert_text(written(d, tw_element_start_tag(d, clone)), "<b x=1>");
    tw_node joined = tw_node_first_child(d, find_element(d, "pre"));
    assert_text(tw_node_data(d, joined), "cd");
    assert_text(written(d, tw_node_span(d, joined)), "c</x>d");
    tw_document_free(d);
}

static void nodes_are_made_moved_and_removed(void **state)
{
    (void)state;
    tw_document *d = parse_text("<p>a<i>b</i></p><template></template>");
    tw_node body = tw_document_body(d);
    tw_node p = find_element(d, "p");
    tw_node made, leaf;
    assert_int_equal(tw_element_new(d, TW_NS_SVG, "CLIPPATH", &made), TW_OK);
    assert_int_equal(tw_node_insert(d, body, made, p), TW_OK);
    assert_int_equal(tw_node_insert(d, made, find_element(d, "i"), TW_NO_NODE), TW_OK);
    assert_int_equal(tw_comment_new(d, text("c"), &leaf), TW_OK);
    assert_int_equal(tw_node_insert(d, find_element(d, "template"), leaf, TW_NO_NODE), TW_OK);
    assert_int_equal(tw_processing_instruction_new(d, "t", text("d"), &leaf), TW_OK);
    assert_int_equal(tw_node_insert(d, p, leaf, tw_node_first_child(d, p)), TW_OK);
    assert_int_equal(tw_node_insert(d, p, leaf, leaf), TW_OK);
    assert_int_equal(tw_node_set_data(d, tw_node_last_child(d, p), text("z")), TW_OK);
    assert_children(d, body, "clipPath(i('b')) p(#td 'z') template(contents(#c))");

    tw_node_remove(d, made);
    tw_node_remove(d, made);
    assert_children(d, body, "p(#td 'z') template(contents(#c))");
    assert_children(d, made, "i('b')");
    tw_document_free(d);
}

static void attributes_are_set_and_removed(void **state)
{
    (void)state;
    tw_document *d = parse_text("<p><b x=1 y=2></p>t<svg>");
    tw_node b = find_element(d, "b");
    assert_int_equal(tw_element_set(d, b, "X", text("3")), TW_OK);
    assert_int_equal(tw_element_set(d, b, "Z", text("")), TW_OK);
    assert_true(tw_element_unset(d, b, "Y"));
    assert_false(tw_element_unset(d, b, "y"));
    assert_int_equal(tw_element_set(d, find_element(d, "svg"), "viewbox", text("0")), TW_OK);
    assert_children(d, tw_document_body(d), "p(b[x=3][z=]) b[x=1][y=2]('t' svg[viewBox=0])");

    /* Each value comes from the document's own memory, which grows meanwhile. */
    assert_int_equal(tw_element_set(d, b, "x", text("a value of some length")), TW_OK);
    tw_buffer name = {0};
    for (int i = 0; i < 200; i++) {
        name.len = 0;
        append_format(&name, "n%d%c", i, 0);
        assert_int_equal(tw_element_set(d, b, name.data, tw_element_get(d, b, "x")), TW_OK);
        assert_text(tw_element_get(d, b, name.data), "a value of some length");
    }
    assert_int_equal(tw_element_attribute_count(d, b), 202);
    tw_buffer_free(&name);
    tw_document_free(d);
}

static void bad_edits_are_refused(void **state)
{
    (void)state;
    tw_document *d = parse_text("<p>a<template><i></i></template></p><b>");
    tw_node p = find_element(d, "p");
    tw_node b = find_element(d, "b");
    tw_node made;
    const tw_status refusals[] = {
        tw_node_insert(d, p, p, TW_NO_NODE),
        tw_node_insert(d, b, b, TW_NO_NODE),
        tw_node_insert(d, find_element(d, "i"), p, TW_NO_NODE),
        tw_node_insert(d, tw_node_first_child(d, p), b, TW_NO_NODE),
        tw_node_insert(d, p, b, p),
        tw_node_insert(d, p, tw_document_root(d), TW_NO_NODE),
        tw_node_insert(d, p, 1000000, TW_NO_NODE),
        tw_element_new(d, TW_NS_HTML, "a b", &made),
        tw_element_new(d, TW_NS_HTML, "1", &made),
        tw_element_new(d, TW_NS_XML, "a", &made),
        tw_element_set(d, p, "a=b", text("")),
        tw_element_set(d, p, "", text("")),
        tw_element_set(d, tw_node_first_child(d, p), "a", text("")),
        tw_comment_new(d, text("a-->"), &made),
        tw_comment_new(d, text("->"), &made),
        tw_comment_new(d, text("--!>"), &made),
        tw_processing_instruction_new(d, "XML", text(""), &made),
        tw_processing_instruction_new(d, "t", text(">"), &made),
        tw_node_set_data(d, p, text("")),
    };
    for (size_t i = 0; i < sizeof refusals / sizeof *refusals; i++)
        assert_int_equal(refusals[i], TW_INVALID_ARGUMENT);
    assert_children(d, tw_document_body(d), "p('a' template(contents(i))) b");
    tw_document_free(d);
}

static tw_status build_from_a_fragment(const tw_allocator *allocator, void *source)
{
    tw_document *d = tw_document_new(allocator);
    if (!d)
        return TW_NO_MEMORY;
    tw_node parent, copy, leaf;
    tw_status status = tw_element_new(d, TW_NS_HTML, "my-list", &parent);
    if (status == TW_OK)
        status = tw_node_insert(d, tw_document_root(d), parent, TW_NO_NODE);
    for (int i = 0; i < 20 && status == TW_OK; i++)
        status = tw_node_copy(d, source, tw_document_root(source), &copy);
    if (status == TW_OK)
        status = tw_node_insert(d, parent, copy, TW_NO_NODE);
    if (status == TW_OK)
        status = tw_element_set(d, parent, "a", text("b"));
    if (status == TW_OK)
        status = tw_text_new(d, text("t"), &leaf);
    if (status == TW_OK)
        status = tw_node_copy(d, d, parent, &copy);
    if (status == TW_OK) {
        assert_children(d, copy, "x-y[k=v]('a') template(contents(#c))");
        assert_int_equal(tw_node_span(d, tw_node_first_child(d, copy)).end, 0);
    }
    assert_well_linked(d);
    tw_document_free(d);
    return status;
}

static void fragments_are_copied_whatever_allocation_fails(void **state)
{
    (void)state;
    const char *html = "<x-y k=v>a</x-y><template><!--c--></template>";
    tw_document *source;
    assert_int_equal(tw_parse_fragment(html, strlen(html), "div", NULL, &source), TW_OK);
    assert_int_equal(tw_document_body(source), TW_NO_NODE);
    check_each_allocation_failing(build_from_a_fragment, source);
    tw_document_free(source);
}

static void dump_sorts_attributes_by_utf16(void **state)
{
    (void)state;
    tw_document *d =
        parse_text("<svg \xEF\xBC\xA1 \xF0\x90\x80\x80 xml:lang xml-a xmlns xmlns:xlink>");
    tw_buffer dump = {0};
    assert_int_equal(tw_node_dump(d, find_element(d, "svg"), &dump), TW_OK);
    assert_text(dump, "| <svg svg>\n|   xml lang=\"\"\n|   xml-a=\"\"\n|   xmlns xlink=\"\"\n|   "
                      "xmlns xmlns=\"\"\n"
                      "|   \xF0\x90\x80\x80=\"\"\n|   \xEF\xBC\xA1=\"\"\n");
    dump.len = 0;
    assert_int_equal(tw_node_dump_one(d, tw_document_body(d), 2, &dump), TW_OK);
    assert_text(dump, "|     <body>\n");
    tw_buffer_free(&dump);
    tw_document_free(d);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nodes_of_each_type),
        cmocka_unit_test(no_node_answers_with_nothing),
        cmocka_unit_test(walks_pass_templates_by_unless_asked),
        cmocka_unit_test(attributes_know_how_they_were_written),
        cmocka_unit_test(elements_know_their_tags),
        cmocka_unit_test(clones_and_split_text_point_at_their_source),
        cmocka_unit_test(nodes_are_made_moved_and_removed),
        cmocka_unit_test(attributes_are_set_and_removed),
        cmocka_unit_test(bad_edits_are_refused),
        cmocka_unit_test(fragments_are_copied_whatever_allocation_fails),
        cmocka_unit_test(dump_sorts_attributes_by_utf16),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The edits of serialize.h that keep text as text, and the small questions about a document. */
#include "base/ascii.h"
#include "support/support.h"
#include "tagwise/tagwise.h"

static tw_document *page(const char *html)
{
    tw_document *document;
    assert_int_equal(tw_parse(html, strlen(html), NULL, &document), TW_OK);
    return document;
}

static tw_node find(const tw_document *document, const char *name)
{
    tw_node root = tw_document_root(document), node = root;
    while (node && !tw_node_is(document, node, name))
        node = tw_node_following(document, node, root);
    return node;
}

/* Frees the document too. */
static void assert_body(tw_document *document, const char *expected)
{
    tw_buffer out = {0};
    tw_node_inner_html(document, tw_document_body(document), &out);
    assert_text(out, expected);
    tw_buffer_free(&out);
    tw_document_free(document);
}

static void edits_change_the_tree(void **state)
{
    (void)state;
    tw_document *d = page("<p>a<i>b</i></p><b>c</b><table><tr></table><template>d</template><hr>");
    tw_parser *parser = tw_parser_new(NULL);
    assert_int_equal(tw_node_set_text(d, find(d, "b"), TW_LITERAL("<u>"), NULL), TW_OK);
    assert_int_equal(tw_node_set_text(d, find(d, "template"), TW_LITERAL(""), NULL), TW_OK);
    assert_int_equal(tw_node_insert_checked(d, find(d, "p"), find(d, "b"), find(d, "i"), NULL),
                     TW_OK);
    assert_int_equal(tw_element_unwrap(d, find(d, "i"), NULL), TW_OK);
    assert_int_equal(tw_node_set_inner_html(d, find(d, "tr"), TW_LITERAL("<td>1"), parser, NULL),
                     TW_OK);
    assert_int_equal(
        tw_node_set_outer_html(d, find(d, "hr"), TW_LITERAL("<td>2<br>"), parser, NULL), TW_OK);
    tw_parser_free(parser);
    assert_body(d, "<p>a<b>&lt;u&gt;</b>b</p><table><tbody><tr><td>1</td></tr></tbody></table>"
                   "<template></template>2<br>");
}

static const char *reason;

static void assert_refused(tw_status status, const char *words)
{
    assert_int_equal(status, TW_REFUSED);
    assert_non_null(strstr(reason, words));
}

static void a_refused_edit_changes_nothing(void **state)
{
    (void)state;
    const char *html = "<p><br></p><script>a</script><svg><desc><style><b></style></desc></svg>";
    tw_document *d = page(html);
    tw_parser *parser = tw_parser_new(NULL);
    tw_node p = find(d, "p"), br = find(d, "br"), script = find(d, "script");
    tw_string ender = TW_LITERAL("</script>");
    assert_refused(tw_node_set_text(d, script, ender, &reason), "cannot be escaped");
    assert_refused(tw_node_set_text(d, br, ender, &reason), "no children");
    assert_refused(tw_node_set_inner_html(d, script, ender, parser, &reason), "cannot be escaped");
    assert_refused(tw_node_set_outer_html(d, find(d, "body"), ender, parser, &reason), "`body`");
    assert_refused(tw_node_insert_checked(d, script, br, TW_NO_NODE, &reason), "holds one text");
    assert_refused(tw_node_insert_checked(d, p, p, TW_NO_NODE, &reason), "inside itself");
    assert_refused(tw_node_insert_checked(d, find(d, "svg"), find(d, "style"), TW_NO_NODE, &reason),
                   "read as markup");
    assert_refused(tw_element_unwrap(d, find(d, "desc"), &reason), "read as markup");
    assert_refused(tw_element_unwrap(d, tw_document_root(d), &reason), "only an element");
    assert_int_equal(tw_node_insert_checked(d, p, br, script, NULL), TW_INVALID_ARGUMENT);
    tw_parser_free(parser);
    assert_body(d, html);
}

static void a_document_gives_its_title_and_size(void **state)
{
    (void)state;
    tw_document *d = page("<svg><title>a</title></svg><title>b</title><x-y>");
    tw_node title = tw_document_title(d);
    assert_true(tw_string_is(tw_node_data(d, tw_node_first_child(d, title)), "b"));
    assert_string_equal(tw_known_tag_name(tw_node_tag(d, title)), "title");
    assert_null(tw_known_tag_name(tw_node_tag(d, find(d, "x-y"))));
    assert_null(tw_known_tag_name(UINT8_MAX));

    size_t count = tw_document_node_count(d), memory = tw_document_memory(d);
    static const char text[1 << 16];
    tw_node added;
    assert_int_equal(tw_text_new(d, (tw_string){text, sizeof text}, &added), TW_OK);
    assert_int_equal(added, count);
    assert_true(memory < sizeof text && tw_document_memory(d) > sizeof text);
    tw_document_free(d);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(edits_change_the_tree),
        cmocka_unit_test(a_refused_edit_changes_nothing),
        cmocka_unit_test(a_document_gives_its_title_and_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

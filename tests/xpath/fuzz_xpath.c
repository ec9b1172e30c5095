/* The first line is an expression and the rest a page. Nodes must come in document order, and the
 * shortcuts for a first node and for a condition must agree with the whole result. */
#include "base/buffer.h"
#include "fuzz/fuzz.h"
#include "tagwise/parser.h"
#include "tagwise/xpath.h"

enum { MOST_WORK = 200000 };

static tw_xpath *try_compile(const char *before, tw_string text, const char *after)
{
    tw_buffer whole = {0};
    tw_put_text(&whole, before);
    tw_put(&whole, text);
    tw_put_text(&whole, after);
    tw_xpath *xpath;
    tw_selector_error error;
    tw_status status = tw_xpath_compile(whole.data, whole.len, NULL, &xpath, &error);
    assert_int_equal(xpath != NULL, status == TW_OK);
    assert_true(xpath || (error.message && error.offset <= whole.len));
    tw_buffer_free(&whole);
    return xpath;
}

static void check_order(const tw_document *document, const tw_xpath_value *nodes)
{
    tw_node root = tw_document_root(document);
    tw_node node = root;
    for (size_t i = 0; i < nodes->count; i++) {
        if (i > 0 && nodes->items[i].node == node)
            assert_true(nodes->items[i].attribute > nodes->items[i - 1].attribute);
        while (node && node != nodes->items[i].node)
            node = tw_node_following(document, node, root);
        assert_int_not_equal(node, TW_NO_NODE);
    }
}

/* How many nodes satisfy the expression, or -1 if that cannot be found. */
static double count_where(tw_xpath_evaluator *evaluator, const tw_xpath_input *input,
                          const char *before, tw_string text, const char *after)
{
    tw_xpath *xpath = try_compile(before, text, after);
    tw_xpath_value value;
    bool ok = xpath && tw_xpath_evaluate(evaluator, xpath, input, &value) == TW_OK;
    tw_xpath_free(xpath);
    return ok ? value.number : -1;
}

static void check_nodes(tw_xpath_evaluator *evaluator, tw_xpath_input input, const tw_xpath *xpath,
                        tw_string text, tw_xpath_value all)
{
    check_order(input.document, &all);
    tw_item expected = all.count > 0 ? all.items[0] : (tw_item){0};
    input.max_items = 1;
    tw_xpath_value first;
    if (tw_xpath_evaluate(evaluator, xpath, &input, &first) == TW_OK) {
        assert_int_equal(first.count, all.count > 0);
        assert_true(first.count == 0 || memcmp(first.items, &expected, sizeof expected) == 0);
    }
    double quickly = count_where(evaluator, &input, "count((//node() | //@*)[", text, "])");
    double slowly = count_where(evaluator, &input, "count((//node() | //@*)[count(", text, ")>0])");
    assert_true(quickly < 0 || slowly < 0 || quickly == slowly);
}

void check_case(fuzz_case *fuzz)
{
    tw_string page = fuzz->input;
    tw_string text = take_line(&page);
    tw_xpath *xpath = try_compile("", text, "");
    tw_parser_options options = {.max_depth = 300, .max_copied_nodes = 1000};
    tw_document *document = NULL;
    if (xpath && tw_parse(page.data, page.len, &options, &document) == TW_OK) {
        tw_xpath_evaluator *evaluator = tw_xpath_evaluator_new(NULL);
        tw_xpath_input input = {document, {tw_document_root(document)}, .max_work = MOST_WORK};
        tw_xpath_value value;
        tw_status status = tw_xpath_evaluate(evaluator, xpath, &input, &value);
        assert_int_equal(status != TW_OK, *tw_xpath_message(evaluator) != '\0');
        if (status == TW_OK && value.type == TW_XPATH_NODES)
            check_nodes(evaluator, input, xpath, text, value);
        tw_xpath_evaluator_free(evaluator);
    }
    tw_document_free(document);
    tw_xpath_free(xpath);
}

/* Running out of memory in XPath, in selectors that give text, and in the edits that go with them.
 */
#include "base/ascii.h"
#include "base/buffer.h"
#include "inputs.h"
#include "tagwise/tagwise.h"

static tw_status first_argument(void *context, tw_xpath_call *call)
{
    (void)context;
    call->result = call->arguments[0];
    return TW_OK;
}

static void note_items(trial *t, const tw_item *items, size_t count)
{
    NOTE(t, "%zu: ", count);
    for (size_t i = 0; i < count; i++)
        NOTE(t, "%u.%u ", items[i].node, items[i].attribute);
}

static void evaluate(trial *t)
{
    const char *text = t->context;
    const tw_xpath_function function = {"same", 1, 1, TW_XPATH_ANY, first_argument};
    tw_xpath *xpath;
    if (!succeeds(t,
                  tw_xpath_compile(text, strlen(text),
                                   &(tw_xpath_options){&function, 1, t->allocator}, &xpath, NULL)))
        return;
    tw_xpath_evaluator *evaluator = tw_xpath_evaluator_new(t->allocator);
    made(t, evaluator);
    while (attempt(t)) {
        tw_document *document = parse_amply(t);
        const tw_xpath_variable variable = {TW_LITERAL("v"), {TW_XPATH_NUMBER, .number = 0.1}};
        const tw_xpath_input input = {document, {tw_document_root(document)}, &variable, 1};
        tw_xpath_value value;
        if (succeeds(t, tw_xpath_evaluate(evaluator, xpath, &input, &value))) {
            note_items(t, value.items, value.count);
            succeeds(t, tw_xpath_value_string(document, &value, &t->out));
        }
        tw_document_free(document);
    }
    tw_xpath_evaluator_free(evaluator);
    tw_xpath_free(xpath);
}

static void test_xpath(void **state)
{
    (void)state;
    try_on_pages(evaluate, "//*[.//x or following::x or //b][1]/ancestor::* | //@* | //text()", 2);
    try_on_pages(evaluate, "(//*)[position() < 9][same(.) != string(//*)]/preceding::*[1]", 2);
    try_each_allocation(evaluate, small_page(),
                        "concat(same(string(/)), translate(/, 'a', 'é'), normalize-space(), $v)");
}

static void select_items(trial *t)
{
    const char *text = t->context;
    const tw_selector_options options = {
        .allocator = t->allocator, .relative_if_needed = true, .pseudo_elements = true};
    tw_selector *selector;
    if (!succeeds(t, tw_selector_compile(text, strlen(text), &options, &selector, NULL)))
        return;
    tw_query *query = tw_query_new(selector, t->allocator);
    made(t, query);
    while (attempt(t)) {
        tw_document *document = parse_amply(t);
        tw_node body = tw_document_body(document);
        tw_query_use(query, document);
        for (int round = 0; round < 2; round++) {
            tw_items items;
            if (!succeeds(t, tw_query_items(query, body, 0, &items)))
                break;
            note_items(t, items.items, items.count);
            tw_node_remove(document, tw_node_first_child(document, body));
            tw_query_refresh(query);
        }
        succeeds(t, tw_node_strings(document, body, NULL, &t->out));
        tw_document_free(document);
    }
    tw_query_free(query);
    tw_selector_free(selector);
}

static void test_pseudo_elements(void **state)
{
    (void)state;
    try_on_pages(select_items, "> * ::text, :nth-child(2n)::attr(id), :checked", 2);
}

static void copy_and_encode(trial *t)
{
    tw_document *document = parse_amply(t);
    tw_document *copy;
    if (succeeds(t, tw_document_copy(document, t->allocator, &copy))) {
        tw_node body = tw_document_body(copy);
        tw_node wrapper;
        if (succeeds(t,
                     tw_element_rename(copy, tw_node_first_child(copy, body), "template", NULL)) &&
            succeeds(t, tw_element_new(copy, TW_NS_HTML, "x-y", &wrapper)) &&
            succeeds(t, tw_node_check_insert(copy, body, wrapper, NULL)) &&
            succeeds(t, tw_node_wrap(copy, tw_node_first_child(copy, body), wrapper, NULL))) {
            /* UTF-16 needs no library. */
            tw_converter *converter = tw_converter_new(&(tw_codecs){0}, t->allocator);
            if (made(t, converter))
                succeeds(t, tw_document_encode(copy, converter, TW_ENCODING_UTF_16LE, &t->out));
            tw_converter_free(converter);
        }
    }
    tw_document_free(copy);
    tw_document_free(document);
}

static void test_copying_and_encoding(void **state)
{
    (void)state;
    try_each_allocation(copy_and_encode, TW_LITERAL("<p id=a>é<b>x</b>"), NULL);
    try_each_allocation(copy_and_encode, TW_LITERAL("<meta http-equiv=content-type><p>"), NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TRIAL_TEST(test_xpath),
        TRIAL_TEST(test_pseudo_elements),
        TRIAL_TEST(test_copying_and_encoding),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

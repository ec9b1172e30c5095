/* XPath through the C API. tests/python/test_xpath.py compares random expressions with libxml2. */
#include "base/ascii.h"
#include "base/buffer.h"
#include "support/support.h"
#include "tagwise/parser.h"
#include "tagwise/xpath.h"

static const char page[] =
    "<!doctype html><html lang=en-GB><div id=a class='x  y'><p>One<p n=2>T<b>w</b>o<!--c-->"
    "<?pi d?></div><svg viewBox=v><foreignObject/><a xlink:href=h /></svg><o:p>é€</o:p>"
    "<template><p>inert</template>";

static tw_status twice(void *context, tw_xpath_call *call)
{
    tw_buffer *out = context;
    out->len = 0;
    tw_put(out, call->arguments[0].string);
    tw_put(out, call->arguments[0].string);
    call->result = (tw_xpath_value){TW_XPATH_STRING, .string = tw_buffer_string(out)};
    call->error = "nothing to repeat";
    return out->len > 0 ? TW_OK : TW_STOPPED;
}

/* The string of each node in the result with a bar after it, or the value, or the message. */
static tw_status evaluate(tw_string html, const char *text, tw_xpath_input input, tw_buffer *out)
{
    tw_buffer repeated = {0};
    const tw_xpath_function function = {"my:twice", 1, 1, TW_XPATH_STRING, twice, &repeated};
    tw_document *document;
    tw_xpath *xpath;
    assert_int_equal(tw_parse(html.data, html.len, NULL, &document), TW_OK);
    if (tw_xpath_compile(text, strlen(text), &(tw_xpath_options){&function, 1}, &xpath, NULL))
        fail_msg("%s does not compile", text);
    tw_xpath_evaluator *evaluator = tw_xpath_evaluator_new(NULL);
    input.document = document;
    input.context.node += tw_document_root(document);
    tw_xpath_value value;
    tw_status status = tw_xpath_evaluate(evaluator, xpath, &input, &value);
    tw_put_text(out, tw_xpath_message(evaluator));
    if (value.type != TW_XPATH_NODES)
        tw_xpath_value_string(document, &value, out);
    for (size_t i = 0; i < value.count; i++) {
        tw_xpath_value one = {TW_XPATH_NODES, .items = value.items + i, .count = 1};
        tw_xpath_value_string(document, &one, out);
        tw_put_byte(out, '|');
    }
    if (status == TW_OK && tw_xpath_result_type(xpath) != TW_XPATH_ANY)
        assert_int_equal(value.type, tw_xpath_result_type(xpath));
    tw_xpath_evaluator_free(evaluator);
    tw_xpath_free(xpath);
    tw_document_free(document);
    tw_buffer_free(&repeated);
    return status;
}

static void check_with(tw_xpath_input input, const char *text, tw_status status, const char *result)
{
    tw_buffer out = {0};
    if (evaluate(tw_string_of(page), text, input, &out) != status ||
        !tw_string_is(tw_buffer_string(&out), result))
        fail_msg("%s gives '%.*s', not '%s'", text, (int)out.len, out.data, result);
    tw_buffer_free(&out);
}

static void check_all(const char *const (*cases)[2], size_t count)
{
    for (size_t i = 0; i < count; i++)
        check_with((tw_xpath_input){0}, cases[i][0], TW_OK, cases[i][1]);
}

static void paths_follow_the_browsers_tree(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"//P", "One|Two|"},
        {"///p[2]/@N", "2|"},
        {"count(/node())", "1"},
        {"//svg/@viewbox | //@xlink:href", "v|h|"},
        {"name(//foreignobject)", "foreignObject"},
        {"//o:p | //o:*", "é€|"},
        {"concat(local-name(//o:p), local-name(//@xlink:*), name(//@xlink:*))",
         "o:phrefxlink:href"},
        {"namespace-uri(//svg)", "http://www.w3.org/2000/svg"},
        {"//comment() | //processing-instruction('pi') | //processing-instruction('x')", "c|d|"},
        {"//b/ancestor::*[2]/@id", "a|"},
        {"//b/preceding::text()", "One|T|"},
        {"//@n/following::text()[1] | //@n/preceding::text() | //@n/self::node()", "One|2|T|"},
        {"//@n/self::* | //@n/following-sibling::node() | //@n/* | //namespace::*", ""},
        {"(//div | //@class | //@id)/descendant-or-self::node()[. = 'a' or . = 'w']", "a|w|w|"},
        {"(//p | //b)[last()]", "w|"},
        {"id('zz a')/@class | id(//@id)/@id", "a|x  y|"},
        {"//*[has-class('y', 'x')]/@id | //*[has-class('x', 'z')] | //*[has-class('')]", "a|"},
        {"//*[has-class(' y  x ')]/@id", "a|"},
        {"//*[has-class('x z')] | //*[has-class(' ')]", ""},
        {"count(//p[lang('EN')]) * 10 + count(//p[lang('e')])", "20"},
        {"//p[@n = count(//p)]", "Two|"},
        {"//p[b | @zz][not(i | @zz)]", "Two|"},
    };
    check_all(cases, TW_COUNT_OF(cases));
}

static void strings_and_numbers_convert_as_the_standard_says(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"substring('12345', 1.5, 2.6)", "234"},
        {"substring('12345', 0 div 0, 3)", ""},
        {"substring('12345', -42, 1 div 0)", "12345"},
        {"substring('12345', -1 div 0, 1 div 0)", ""},
        {"concat(substring(//o:p, 2), string-length(//o:p))", "€2"},
        {"translate('aébé€', 'é€aé', 'EX')", "EbEX"},
        {"normalize-space(' a \t\n b ')", "a b"},
        {"concat(substring-before('a=b=c', '='), substring-after('a=b=c', '='))", "ab=c"},
        {"concat(substring-after('ab', ''), substring-after('ab', 'x'), //div, //p[2])",
         "abOneTwoTwo"},
        {"starts-with(//div, 'OneT') and contains('abcabd', 'abd')", "true"},
        {"0.1 + 0.2", "0.30000000000000004"},
        {"1 div 3000000", "0.00000033333333333333335"},
        {"1000000 * 1000000 * 1000000 * 1000", "1000000000000000000000"},
        {"concat(-0, ' ', -1 div 0, ' ', 0 div 0, ' ', - - .5)", "0 -Infinity NaN 0.5"},
        {"concat(5 mod 2, 5 mod -2, -5 mod 2, ' ', 5.5 mod 2, ' ', 1 mod 0)", "11-1 1.5 NaN"},
        {"concat(round(2.5), round(-2.5), floor(-0.5), ceiling(0.2), 1 div round(-0.2))",
         "3-2-11-Infinity"},
        {"concat(number(' -012.50 '), number('1e3'), number('+1'), number('.'))", "-12.5NaNNaNNaN"},
        {"number('9007199254740993') = 9007199254740992", "true"},
        {"sum(//@n) + true()", "3"},
        {"//p != //p and //@n >= 2 and 3 > //@n and //zz = false() and '1' < '02' and 1 <= 1",
         "true"},
    };
    check_all(cases, TW_COUNT_OF(cases));
}

static void callers_supply_variables_and_functions(void **state)
{
    (void)state;
    const tw_item items[] = {{2, 1}, {2}, {2, 1}};
    const tw_xpath_variable variables[] = {
        {TW_LITERAL("n"), {TW_XPATH_NUMBER, .number = 2}},
        {TW_LITERAL("s"), {TW_XPATH_STRING, .string = TW_LITERAL("One")}},
        {TW_LITERAL("yes"), {TW_XPATH_BOOLEAN, .boolean = true}},
        {TW_LITERAL("far"), {TW_XPATH_NODES, .items = &(tw_item){9999}, .count = 1}},
        {TW_LITERAL("set"), {TW_XPATH_NODES, .items = items, .count = 3}},
    };
    tw_xpath_input input = {.variables = variables, .variable_count = TW_COUNT_OF(variables)};
    check_with(input, "//p[$n] | //p[. = $s][$yes]", TW_OK, "One|Two|");
    check_with(input, "//p[my:twice(.) = 'TwoTwo']/@n", TW_OK, "2|");
    check_with(input, "//zz[$x]", TW_INVALID_ARGUMENT, "the variable $x has no value");
    check_with(input, "$s/a", TW_INVALID_ARGUMENT,
               "a variable or a function's result is not nodes");
    check_with(input, "$far", TW_INVALID_ARGUMENT, "a node is not in the tree that is searched");
    check_with(input, "my:twice('')", TW_STOPPED, "nothing to repeat");

    tw_buffer out = {0};
    assert_int_equal(evaluate(TW_LITERAL("<html id=r>t"), "$set", input, &out), TW_OK);
    assert_text(out, "t|r|");
    tw_buffer_free(&out);

    check_with((tw_xpath_input){.max_items = 2}, "//text()", TW_OK, "One|T|");
    check_with((tw_xpath_input){.max_items = 1}, "//b/ancestor::*/@*", TW_OK, "en-GB|");
    check_with((tw_xpath_input){.context = {9999}}, ".", TW_INVALID_ARGUMENT,
               "the context is not a node of the document");
    check_with((tw_xpath_input){.max_work = 5}, "//p", TW_LIMIT,
               "the expression visits more than 5 nodes (the work limit)");
}

static void a_fault_has_its_place(void **state)
{
    (void)state;
    /* The place is that of the ^, which is taken out. */
    static const char *const cases[] = {
        "^",        "//a[@x^",     "//a[^]",       "//^'a'",       "//a[. = ^'b]", "//a/^string()",
        "^nope::a", "^lower(.)",   "^contains(.)", "^true(1)",     "count(^'a')",  "^1 | a",
        "a | ^1",   "^'a'[1]",     "//a ^b",       "//a[@x=^“y”]", "$^",           "(a^",
        "text(^1)", "concat(a,^)", "//@^",
    };
    for (size_t i = 0; i < TW_COUNT_OF(cases); i++) {
        size_t place = strcspn(cases[i], "^");
        tw_buffer text = {0};
        append_format(&text, "%.*s%s", (int)place, cases[i], cases[i] + place + 1);
        tw_xpath *xpath;
        tw_selector_error error;
        assert_int_equal(tw_xpath_compile(text.data, text.len, NULL, &xpath, &error),
                         TW_INVALID_ARGUMENT);
        if (xpath || error.offset != place)
            fail_msg("%s: %s, at %zu", cases[i], error.message, error.offset);
        tw_buffer_free(&text);
    }
}

static void deep_expressions_are_refused_and_long_lists_are_not(void **state)
{
    (void)state;
    static const char *const parts[] = {"(", "a[", "-", "a/", "1+", "not(", "a|", "a or "};
    for (size_t i = 0; i < TW_COUNT_OF(parts); i++) {
        tw_buffer text = {0};
        append_repeated(&text, parts[i], 20000);
        tw_put_byte(&text, 'a');
        tw_xpath *xpath;
        assert_int_equal(tw_xpath_compile(text.data, text.len, NULL, &xpath, NULL),
                         i < 6 ? TW_LIMIT : TW_OK);
        tw_xpath_free(xpath);
        tw_buffer_free(&text);
    }
}

static void work_is_linear_on_deep_and_wide_trees(void **state)
{
    (void)state;
    enum { COUNT = 4000, WORK_PER_ELEMENT = 60 };
    static const char *const shapes[] = {"<div>", "<div>t</div>", "<div><i></i>"};
    static const char *const expressions[] = {
        "//div//div//div",
        "//div/following::div",
        "//div/preceding::div",
        "//div/ancestor::div",
        "//div/following-sibling::div/preceding-sibling::div/..",
        "//div/following::x[1] | //div/preceding::x[1] | //div/ancestor::x[1]",
        "//div/following-sibling::x[1] | //div/descendant::x[1]",
        "//div[.//x] | //div[ancestor::x] | //div[preceding-sibling::x]",
        "//div[following::x] | //div[preceding::x]",
        "//div[.//div[.//div[.//x]]]",
        "//div[.//div//div//x]",
        "//div[../*/../*/../*/x]",
        "//div[count(//div) = 1] | //div[//x] | //div[1] | //div[last()]",
    };
    for (size_t shape = 0; shape < TW_COUNT_OF(shapes); shape++) {
        tw_buffer html = {0};
        append_repeated(&html, shapes[shape], COUNT);
        for (size_t i = 0; i < TW_COUNT_OF(expressions); i++) {
            tw_buffer text = {0}, out = {0};
            append_format(&text, "count(%s)", expressions[i]);
            tw_xpath_input input = {.max_work = (uint64_t)2 * COUNT * WORK_PER_ELEMENT};
            if (evaluate(tw_buffer_string(&html), text.data, input, &out) != TW_OK)
                fail_msg("%s on %s", expressions[i], shapes[shape]);
            tw_buffer_free(&text);
            tw_buffer_free(&out);
        }
        tw_buffer_free(&html);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paths_follow_the_browsers_tree),
        cmocka_unit_test(strings_and_numbers_convert_as_the_standard_says),
        cmocka_unit_test(callers_supply_variables_and_functions),
        cmocka_unit_test(a_fault_has_its_place),
        cmocka_unit_test(deep_expressions_are_refused_and_long_lists_are_not),
        cmocka_unit_test(work_is_linear_on_deep_and_wide_trees),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

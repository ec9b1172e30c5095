/* tw_trace(). tests/cli/test_tree.py covers the wording of each note. */
#include "base/ascii.h"
#include "base/buffer.h"
#include "support/support.h"
#include "tagwise/trace.h"

typedef struct recording {
    tw_buffer text;
    size_t steps_left; /* 0 for no end */
} recording;

/* Writes "line:column mode depth/unchanged names [notes]". */
static bool record(void *context, const tw_trace_step *step)
{
    recording *r = context;
    append_format(&r->text, "%d:%d %s %zu/%zu", (int)step->position.line,
                  (int)step->position.column, step->mode, step->depth, step->stack_unchanged);
    for (size_t i = 0; i < step->stack_count; i++) {
        tw_put_byte(&r->text, ' ');
        tw_put(&r->text, tw_trace_stack_name(step, i));
    }
    for (size_t i = 0; i < step->note_count; i++)
        append_format(&r->text, " [%.*s]", (int)step->notes[i].len, step->notes[i].data);
    tw_put_byte(&r->text, '\n');
    return --r->steps_left != 0;
}

static void check_trace(tw_parser *parser, const char *html, size_t max_stack, size_t steps,
                        tw_status status, const char *expected)
{
    recording r = {.steps_left = steps};
    assert_int_equal(tw_trace(parser, html, strlen(html), max_stack, record, &r), status);
    assert_text(r.text, expected);
    tw_buffer_free(&r.text);
}

static tw_parser *fragment_parser(size_t max_depth)
{
    tw_parser *parser = tw_parser_new(&(tw_parser_options){.max_depth = max_depth});
    assert_int_equal(tw_parser_set_context(parser, "div"), TW_OK);
    return parser;
}

static void each_token_gives_a_step(void **state)
{
    (void)state;
    tw_parser *parser = fragment_parser(0);
    check_trace(parser, "<li>é\r\n<x\033><li></li>", 0, 0, TW_OK,
                "1:1 in body 2/0 html li\n"
                "1:5 in body 2/2 html li\n"
                "2:1 in body 3/2 html li x\033\n"
                "2:5 in body 2/1 html li [closed <x␛>, because <li> cannot go inside it here] "
                "[closed <li>, because a sibling <li> began]\n"
                "2:9 in body 1/1 html\n"
                "2:14 in body 0/0\n");
    tw_document *tree = tw_parser_document(parser);
    assert_true(tw_node_is(tree, tw_node_last_child(tree, tw_document_root(tree)), "li"));
    tw_parser_free(parser);
}

static void the_stack_may_be_cut_to_its_innermost_elements(void **state)
{
    (void)state;
    tw_parser *parser = fragment_parser(0);
    check_trace(parser, "<a><b>x", 2, 3, TW_STOPPED,
                "1:1 in body 2/0 html a\n1:4 in body 3/0 a b\n1:7 in body 3/2 a b\n");
    tw_parser_free(parser);
}

static void a_parser_outlives_a_stop_or_a_limit(void **state)
{
    (void)state;
    tw_parser *parser = fragment_parser(2);
    check_trace(parser, "<a>x", 0, 1, TW_STOPPED, "1:1 in body 2/0 html a\n");
    check_trace(parser, "<a><b>", 0, 0, TW_LIMIT, "1:1 in body 2/0 html a\n");
    assert_int_equal(tw_parser_limit(parser), TW_LIMIT_DEPTH);
    assert_int_equal(tw_parser_parse(parser, "<p>", 3), TW_OK);
    check_trace(parser, "", 0, 0, TW_OK, "1:1 in body 0/0\n");
    tw_parser_free(parser);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_token_gives_a_step),
        cmocka_unit_test(the_stack_may_be_cut_to_its_innermost_elements),
        cmocka_unit_test(a_parser_outlives_a_stop_or_a_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

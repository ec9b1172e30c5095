/* Running out of memory in a trace. */
#include "base/buffer.h"
#include "inputs.h"
#include "tagwise/trace.h"

static bool note_step(void *context, const tw_trace_step *step)
{
    trial *t = context;
    tw_put_number(&t->result, step->position.column);
    for (size_t i = step->stack_unchanged; i < step->stack_count; i++)
        tw_put(&t->result, tw_trace_stack_name(step, i));
    for (size_t i = 0; i < step->note_count; i++)
        tw_put(&t->result, step->notes[i]);
    return true;
}

static void trace(trial *t)
{
    tw_parser *parser = tw_parser_new(&(tw_parser_options){.allocator = t->allocator});
    made(t, parser);
    while (attempt(t))
        succeeds(t, tw_trace(parser, t->input.data, t->input.len, 0, note_step, t));
    tw_parser_free(parser);
}

static void test_trace(void **state)
{
    (void)state;
    try_each_allocation(trace, small_page(), NULL);
    try_on_pages(trace, NULL, 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {TRIAL_TEST(test_trace)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

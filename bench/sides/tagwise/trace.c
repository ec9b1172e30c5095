/* Our side of `trace`. */
#include "../side.h"

#include <tagwise/parser.h>

EXPORT job run_tagwise_trace;

enum { INNERMOST_ELEMENTS = 8 };

typedef struct tracer {
    tw_parser *parser;
    tally *seen;
} tracer;

static void after_token(void *context, const tw_token *token)
{
    const tracer *trace = context;
    tw_node stack[INNERMOST_ELEMENTS];
    trace->seen->elements += tw_parser_open_elements(trace->parser, stack, INNERMOST_ELEMENTS);
    trace->seen->bytes += token->name.len + (unsigned char)*tw_parser_mode(trace->parser);
}

bool run_tagwise_trace(const task *work, tally *out)
{
    tracer trace = {tw_parser_new(NULL), out};
    bool ok = trace.parser != NULL;
    if (ok)
        tw_parser_observe(trace.parser, &(tw_observer){.context = &trace, .token = after_token});
    for (size_t p = 0; ok && p < work->page_count; p++)
        ok = tw_parser_parse(trace.parser, work->pages[p].data, work->pages[p].len) == TW_OK;
    tw_parser_free(trace.parser);
    return ok;
}

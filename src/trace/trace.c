/* An observer that gathers the notes for each token, and reports them with the stack after it. */
#include "tagwise/trace.h"

#include "base/ascii.h"
#include "base/memory.h"
#include "trace/notes.h"
#include "tree/view.h"

typedef TW_ARRAY(tw_node) trace_stack;

typedef struct trace_state {
    tw_parser *parser;
    tw_string source;
    size_t max_stack;
    tw_trace_callback *on_step;
    void *context;
    tw_trace_step step;
    trace_stack stacks[2]; /* this step's and the previous one's, in turn */
    tw_buffer text;        /* the current token's notes; its status is the trace's */
    TW_ARRAY(tw_string) notes;
} trace_state;

/* The text may still move, so a note gets its pointer only when the step is reported. */
static void end_trace_note(trace_state *t, size_t start)
{
    tw_string note = {NULL, t->text.len - start};
    if (note.len > 0 && !TW_ARRAY_PUSH(t->text.allocator, &t->notes, note))
        t->text.status = TW_NO_MEMORY;
}

static void trace_recovery(void *context, const tw_recovery *recovery, const tw_token *token)
{
    trace_state *t = context;
    size_t start = t->text.len;
    tw_explain_recovery(&t->text, t->parser, recovery, token);
    end_trace_note(t, start);
}

static void trace_error(void *context, const tw_tree_error *error, const tw_token *token)
{
    trace_state *t = context;
    size_t start = t->text.len;
    tw_explain_tree_error(&t->text, t->parser, error, token);
    end_trace_note(t, start);
}

static bool read_trace_stack(trace_state *t)
{
    tw_trace_step *step = &t->step;
    trace_stack *stack = &t->stacks[step->stack == t->stacks[0].items];
    step->depth = tw_parser_open_elements(t->parser, NULL, 0);
    size_t count = tw_min(step->depth, t->max_stack);
    if (!TW_ARRAY_RESERVE(t->text.allocator, stack, count + 1)) /* so that `items` is not NULL */
        return false;
    tw_parser_open_elements(t->parser, stack->items, count);

    size_t same = 0;
    while (same < tw_min(count, step->stack_count) && stack->items[same] == step->stack[same])
        same++;
    step->stack = stack->items;
    step->stack_count = count;
    step->stack_unchanged = same;
    return true;
}

static void trace_token(void *context, const tw_token *token)
{
    trace_state *t = context;
    if (t->text.status != TW_OK || !read_trace_stack(t)) {
        t->text.status = TW_NO_MEMORY;
        tw_parser_stop(t->parser);
        return;
    }
    for (size_t i = 0, at = 0; i < t->notes.count; at += t->notes.items[i++].len)
        t->notes.items[i].data = t->text.data + at;

    tw_trace_step *step = &t->step;
    step->token = token;
    step->position = tw_locate(t->source, token->span.start, &step->position);
    step->mode = tw_parser_mode(t->parser);
    step->notes = t->notes.items;
    step->note_count = t->notes.count;
    if (!t->on_step(t->context, step))
        tw_parser_stop(t->parser);
    t->text.len = t->notes.count = 0;
}

tw_status tw_trace(tw_parser *parser, const char *html, size_t len, size_t max_stack,
                   tw_trace_callback *on_step, void *context)
{
    const tw_document *document = tw_parser_document(parser);
    const tw_allocator *allocator = tw_view_allocator(document);
    trace_state t = {parser, {html, len}, max_stack ? max_stack : SIZE_MAX, on_step, context};
    t.step.document = document;
    t.text.allocator = allocator;

    tw_observer observer = {&t, trace_token, .recovery = trace_recovery, .error = trace_error};
    tw_parser_observe(parser, &observer);
    tw_status status = tw_parser_parse(parser, html, len);
    tw_parser_observe(parser, NULL);
    if (t.text.status != TW_OK)
        status = t.text.status;

    tw_buffer_free(&t.text);
    tw_release(allocator, t.notes.items);
    tw_release(allocator, t.stacks[0].items);
    tw_release(allocator, t.stacks[1].items);
    return status;
}

tw_string tw_trace_stack_name(const tw_trace_step *step, size_t index)
{
    tw_string name = tw_node_name(step->document, step->stack[index]);
    return name.len > 0 ? name : TW_LITERAL("html");
}

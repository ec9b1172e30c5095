/* trace() and its steps. */
#include "base/ascii.h"
#include "document.h"
#include "jobs.h"
#include "str.h"
#include "token.h"

/* Whole stacks take memory that grows with the depth times the number of tokens. */
enum { MAX_STACK_NAMES = 8000000, STACK_NAMES_PER_BYTE = 16 };

static PyStructSequence_Field step_fields[] = {
    {"token", "The Token."},
    {"line", "From 1."},
    {"column", "From 1, in characters."},
    {"mode", "The insertion mode after it, such as 'in body'."},
    {"stack", "The names of the elements that are open after it, outermost first."},
    {"notes", "What the parser did that the markup did not ask for, in sentences."},
    {0},
};

static PyTypeObject *step_type;

typedef struct tracer {
    py_source *source;
    PyObject *steps;
    PyObject *stack; /* the previous step's */
    int64_t names_left;
} tracer;

/* Steps share a tuple for as long as the stack stays the same. */
static PyObject *stack_of(tracer *t, const tw_trace_step *step)
{
    size_t count = step->stack_count;
    size_t shared = t->stack ? step->stack_unchanged : 0;
    if (t->stack && shared == count && (size_t)PyTuple_GET_SIZE(t->stack) == count)
        return Py_NewRef(t->stack);
    if ((t->names_left -= (int64_t)count) < 0)
        return py_raise(TW_LIMIT,
                        "the stacks would hold more than 8 million names plus 16 for each "
                        "byte of input (the trace limit); max_stack= shortens them");
    PyObject *stack = PyTuple_New((Py_ssize_t)count);
    for (size_t i = 0; stack && i < count; i++)
        py_fill_list(&stack, i,
                     i < shared ? Py_NewRef(PyTuple_GET_ITEM(t->stack, i))
                                : py_name(tw_trace_stack_name(step, i)));
    Py_XSETREF(t->stack, Py_XNewRef(stack));
    return stack;
}

static bool add_step(void *context, const tw_trace_step *step)
{
    tracer *t = context;
    py_token_record token;
    if (!py_record_token(t->source, 0, step->token, &token))
        return PyErr_NoMemory();
    PyObject *notes = PyTuple_New((Py_ssize_t)step->note_count);
    for (size_t i = 0; notes && i < step->note_count; i++)
        py_fill_list(&notes, i, py_string(step->notes[i]));
    PyObject *fields[] = {py_token_new(t->source, &token),
                          PyLong_FromUnsignedLongLong(step->position.line),
                          PyLong_FromUnsignedLongLong(step->position.column),
                          py_name(tw_string_of(step->mode)),
                          stack_of(t, step),
                          notes};
    return py_list_add(t->steps, py_new_record(step_type, fields, TW_COUNT_OF(fields)));
}

static PyObject *list_steps(tw_parser *parser, py_source *source, size_t max_stack)
{
    tw_string text = source->text;
    tracer t = {source, PyList_New(0), NULL,
                MAX_STACK_NAMES + STACK_NAMES_PER_BYTE * (int64_t)text.len};
    if (!t.steps)
        return NULL;
    tw_status status = tw_trace(parser, text.data, text.len, max_stack, add_step, &t);
    Py_XDECREF(t.stack);
    if (status == TW_OK && !PyErr_Occurred())
        return t.steps;
    Py_DECREF(t.steps);
    return py_raise_for_parser(parser, status);
}

static PyObject *trace(PyObject *Py_UNUSED(module), PyObject *const *args, Py_ssize_t count,
                       PyObject *keywords)
{
    enum { SOURCE, CONTEXT, MAX_STACK, PARSE_KEYWORDS };
    static const py_signature signature = {
        "trace", 1, 2, {"source", "context", "max_stack", PY_PARSE_KEYWORDS}};
    PyObject *values[PARSE_KEYWORDS + PY_PARSE_KEYWORD_COUNT] = {0};
    py_parse_options options;
    size_t max_stack = 0;
    if (!py_bind(&signature, args, count, keywords, values) ||
        !py_read_size(values[MAX_STACK], "max_stack", &max_stack) ||
        !py_read_parse_options(values + PARSE_KEYWORDS, values[SOURCE], NULL, &options))
        return NULL;
    tw_parser *parser = tw_parser_new(&options.parser);
    if (!parser)
        return PyErr_NoMemory();
    bool ok = !py_is_given(values[CONTEXT]) || py_set_context(parser, values[CONTEXT]);
    py_source *source = ok ? py_source_from(values[SOURCE], &options.source) : NULL;
    PyObject *steps =
        source && py_check_token_source(source) ? list_steps(parser, source, max_stack) : NULL;
    if (steps && !py_warn_of_xhtml(tw_parser_document(parser)))
        Py_CLEAR(steps);
    tw_parser_free(parser);
    Py_XDECREF(source);
    return steps;
}

static PyMethodDef functions[] = {
    {"trace", PY_FUNCTION(trace), METH_FASTCALL | METH_KEYWORDS,
     "trace(source, context=None, *, max_stack=None, " PY_PARSE_KEYWORDS_IN_DOC ")\n--\n\n"
     "How the parser builds the tree and recovers from mistakes: a TraceStep for each token.\n\n"
     "`context` is as for parse_fragment(). `max_stack` keeps only that many of the innermost\n"
     "elements in each step. The other keywords are those of parse().\n\n"
     ">>> step = tagwise.trace('<li>High<li>Low', 'ul')[2]\n"
     ">>> step.token, step.stack, step.notes\n"
     "(<start-tag li>, ('html', 'li'), ('closed <li>, because a sibling <li> began',))"},
    {0},
};

bool py_add_trace(PyObject *module)
{
    static PyStructSequence_Desc step = {"tagwise.TraceStep", "The parser's state after one token.",
                                         step_fields, TW_COUNT_OF(step_fields) - 1};
    return py_add_record_type(module, &step_type, &step) &&
           PyModule_AddFunctions(module, functions) == 0;
}

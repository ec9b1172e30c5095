/* Python's callbacks as the rules of the core's rewriter. */
#include "rewrite.h"

#include "rewrite/advice.h"
#include "rewrite/rewriter.h"

void py_engine_release_gil(py_engine *engine, size_t bytes)
{
    engine->thread = py_release_gil(bytes);
}

void py_engine_take_gil(py_engine *engine)
{
    py_take_gil(engine->thread);
    engine->thread = NULL;
}

static tw_status run_callback(void *context, tw_edit *edit)
{
    /* Getting the GIL back from a busy thread takes milliseconds, so a short gap is not worth it.
     */
    enum { SHORTEST_GAP = 64 << 10 };
    const py_rule *rule = context;
    py_engine *engine = rule->engine;
    if (engine->only_counts)
        return TW_OK;
    py_engine_take_gil(engine);
    if (!py_offer_edit(rule, edit))
        return TW_STOPPED;
    size_t gap = tw_rewriter_bytes_before_handler(engine->rewriter);
    if (gap >= SHORTEST_GAP)
        py_engine_release_gil(engine, gap);
    return TW_OK;
}

/* ---- Reading rules ---- */

static const char *const subject_names[PY_SUBJECTS] = {"rules", "text", "comments"};

/* A tuple of its pairs, which nothing can change while they are read. */
static PyObject *pairs_of(PyObject *mapping, py_subject subject)
{
    if (!py_is_given(mapping))
        return PyTuple_New(0);
    if (!PyDict_Check(mapping) && !PyObject_HasAttrString(mapping, "items"))
        return PyErr_Format(PyExc_TypeError, "%s must map selectors to callbacks, and is a %s",
                            subject_names[subject], Py_TYPE(mapping)->tp_name);
    PyObject *list = PyMapping_Items(mapping);
    PyObject *pairs = list ? PySequence_Tuple(list) : NULL;
    Py_XDECREF(list);
    return pairs;
}

static bool read_rule(PyObject *pair, py_rule *rule)
{
    if (!PyTuple_Check(pair) || PyTuple_GET_SIZE(pair) != 2)
        return PyErr_Format(PyExc_TypeError, "items() must give pairs");
    PyObject *selector = PyTuple_GET_ITEM(pair, 0);
    rule->callback = Py_NewRef(PyTuple_GET_ITEM(pair, 1));
    if (!PyCallable_Check(rule->callback))
        return PyErr_Format(PyExc_TypeError, "the callback for %R must be callable, and is a %s",
                            selector, Py_TYPE(rule->callback)->tp_name);
    if (selector == Py_None && rule->subject != PY_ELEMENTS)
        return true;
    rule->selector = py_selector_from(selector);
    return rule->selector != NULL;
}

/* An engine with its rules, and no rewriter yet. */
static py_engine *read_pairs(PyObject *const *pairs)
{
    size_t count = 0;
    for (py_subject subject = 0; subject < PY_SUBJECTS; subject++)
        count += (size_t)PyTuple_GET_SIZE(pairs[subject]);
    py_engine *engine = calloc(1, sizeof *engine + count * sizeof *engine->rules);
    if (!engine)
        return (py_engine *)PyErr_NoMemory();
    for (py_subject subject = 0; subject < PY_SUBJECTS; subject++) {
        for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(pairs[subject]); i++) {
            py_rule *rule = &engine->rules[engine->rule_count++];
            *rule = (py_rule){engine, subject};
            if (!read_rule(PyTuple_GET_ITEM(pairs[subject], i), rule)) {
                py_engine_release(engine, false);
                return NULL;
            }
        }
    }
    return engine;
}

static py_engine *read_rules(PyObject *const *mappings)
{
    PyObject *pairs[PY_SUBJECTS] = {0};
    bool ok = true;
    for (py_subject subject = 0; ok && subject < PY_SUBJECTS; subject++)
        ok = (pairs[subject] = pairs_of(mappings[subject], subject)) != NULL;
    py_engine *engine = ok ? read_pairs(pairs) : NULL;
    for (py_subject subject = 0; subject < PY_SUBJECTS; subject++)
        Py_XDECREF(pairs[subject]);
    return engine;
}

static bool make_rewriter(py_engine *engine)
{
    tw_rule *rules = calloc(engine->rule_count + 1, sizeof *rules);
    if (!rules)
        return PyErr_NoMemory();
    for (size_t i = 0; i < engine->rule_count; i++) {
        py_rule *rule = &engine->rules[i];
        rules[i] = (tw_rule){.selector = rule->selector ? rule->selector->compiled : NULL,
                             .element = rule->subject == PY_ELEMENTS ? run_callback : NULL,
                             .text = rule->subject == PY_TEXT ? run_callback : NULL,
                             .comment = rule->subject == PY_COMMENTS ? run_callback : NULL,
                             .context = rule};
    }
    tw_status status =
        tw_rewriter_new(rules, engine->rule_count, &engine->options, &engine->rewriter);
    free(rules);
    if (status == TW_LIMIT)
        return PyErr_Format(py_limit_error, "text and comments take at most %d callbacks together",
                            TW_MAX_CONTENT_RULES);
    return status == TW_OK || py_raise(status, NULL);
}

/* ---- Reusing engines ---- */

static py_engine *idle_engines[4];
static size_t idle_count;

static bool are_alike(const py_engine *a, const py_engine *b)
{
    bool alike = a->rule_count == b->rule_count && py_parse_alike(&a->options, &b->options);
    for (size_t i = 0; alike && i < a->rule_count; i++)
        alike = a->rules[i].subject == b->rules[i].subject &&
                a->rules[i].selector == b->rules[i].selector;
    return alike;
}

static py_engine *remove_idle(size_t index)
{
    py_engine *engine = idle_engines[index];
    for (idle_count--; index < idle_count; index++)
        idle_engines[index] = idle_engines[index + 1];
    return engine;
}

static void free_engine(py_engine *engine)
{
    tw_rewriter_free(engine->rewriter);
    for (size_t i = 0; i < engine->rule_count; i++)
        Py_XDECREF(engine->rules[i].selector);
    free(engine);
}

py_engine *py_engine_take(PyObject *const *mappings, const tw_parser_options *options)
{
    py_engine *wanted = read_rules(mappings);
    if (!wanted)
        return NULL;
    wanted->options = *options;
    wanted->options.keep_bom = true; /* the source's own is left out, so another is text */
    for (size_t i = idle_count; i-- > 0;) {
        if (!are_alike(idle_engines[i], wanted))
            continue;
        py_engine *engine = remove_idle(i);
        for (size_t k = 0; k < engine->rule_count; k++)
            engine->rules[k].callback = wanted->rules[k].callback;
        free_engine(wanted);
        tw_rewriter_reset(engine->rewriter);
        return engine;
    }
    if (make_rewriter(wanted))
        return wanted;
    py_engine_release(wanted, false);
    return NULL;
}

void py_engine_release(py_engine *engine, bool is_reusable)
{
    for (size_t i = 0; i < engine->rule_count; i++)
        Py_CLEAR(engine->rules[i].callback);
    Py_CLEAR(engine->source);
    Py_CLEAR(engine->document);
    free(engine->elements);
    engine->elements = NULL;
    engine->element_count = 0;
    if (!is_reusable) {
        free_engine(engine);
        return;
    }
    if (idle_count == TW_COUNT_OF(idle_engines))
        free_engine(remove_idle(0));
    idle_engines[idle_count++] = engine;
}

/* ---- Outcomes ---- */

bool py_engine_check(py_engine *engine, tw_status status, const char *advice)
{
    if (status == TW_OK || PyErr_Occurred())
        return status == TW_OK;
    tw_rewrite_report report = tw_rewriter_report(engine->rewriter);
    const char *message = tw_rewriter_message(engine->rewriter);
    if (status == TW_LIMIT)
        return py_raise_limit(report.limit, message);
    if (status != TW_INVALID_ARGUMENT)
        return py_raise(status, NULL);
    if (!report.refused || !engine->source)
        return PyErr_Format(py_rewrite_error, "%s%s", message, advice);
    tw_position place = tw_locate(engine->source->text, report.offset + engine->skipped, NULL);
    return PyErr_Format(py_rewrite_error, "cannot edit line %zu, column %zu: %s%s",
                        (size_t)place.line, (size_t)place.column, message, advice);
}

bool py_engine_warn(const py_engine *engine)
{
    tw_rewrite_report report = tw_rewriter_report(engine->rewriter);
    return (report.unclosed == 0 ||
            PyErr_WarnEx(py_rewrite_warning, TW_WIDENED_EDIT_WORDS, 1) == 0) &&
           (report.skipped == 0 ||
            PyErr_WarnEx(py_rewrite_warning, "a match was not edited: " TW_SKIPPED_EDIT_WORDS, 1) ==
                0);
}

/* ---- The unedited tree ----
 *
 * The rewriter's own leaves out what cannot match, and does not outlive the call. So the few
 * callbacks that read a tree get another. */

static int compare_places(const void *left, const void *right)
{
    const py_placed_element *a = left;
    const py_placed_element *b = right;
    return a->start != b->start ? (a->start > b->start) - (a->start < b->start) : a->tag - b->tag;
}

static bool list_elements(py_engine *engine, const tw_document *tree)
{
    engine->elements = calloc(tree->nodes.count, sizeof *engine->elements);
    if (!engine->elements)
        return PyErr_NoMemory();
    for (tw_node node = TW_ROOT; node < tree->nodes.count; node++) {
        const tw_node_record *record = tw_record(tree, node);
        if (record->type == TW_NODE_ELEMENT && !(record->flags & TW_CLONED))
            engine->elements[engine->element_count++] =
                (py_placed_element){record->start, record->tag, node};
    }
    qsort(engine->elements, engine->element_count, sizeof *engine->elements, compare_places);
    return true;
}

PyObject *py_engine_node(py_engine *engine, uint64_t offset, uint8_t tag)
{
    py_placed_element wanted = {(uint32_t)(offset + engine->skipped), tag};
    if (!engine->elements && !list_elements(engine, engine->document->tree))
        return NULL;
    const py_placed_element *found =
        bsearch(&wanted, engine->elements, engine->element_count, sizeof wanted, compare_places);
    return py_wrap_node(engine->document, found ? found->node : TW_NO_NODE);
}

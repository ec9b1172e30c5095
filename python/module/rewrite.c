/* rewrite(). */
#include "rewrite.h"

#include "rewrite/advice.h"

PyObject *py_rewrite_error, *py_rewrite_warning;

#define NOT_A_TEMPLATE "; if it is not a template, give template='none'"

static uint64_t count_matches(py_engine *engine, tw_string text, tw_template_language language)
{
    engine->only_counts = true;
    tw_rewriter_rewrite_template(engine->rewriter, text.data, text.len, language, NULL);
    engine->only_counts = false;
    return tw_rewriter_report(engine->rewriter).matches;
}

/* Delimiters can mislead, so what they hide from the selectors is not passed over in silence. */
static bool warn_of_hidden_matches(py_engine *engine, tw_string text, tw_template_language language)
{
    uint64_t handled = tw_rewriter_report(engine->rewriter).matches; /* none in what was removed */
    py_engine_release_gil(engine, text.len);
    uint64_t as_html = count_matches(engine, text, TW_TEMPLATE_NONE);
    bool hides_some = as_html > handled && as_html > count_matches(engine, text, language);
    py_engine_take_gil(engine);
    return !hides_some ||
           PyErr_WarnEx(py_rewrite_warning, TW_HIDDEN_MATCH_WORDS NOT_A_TEMPLATE, 1) == 0;
}

static PyObject *rewrite_source(py_engine *engine, py_template template)
{
    tw_string text = py_text_after_bom(engine->source);
    engine->skipped = engine->source->text.len - text.len;
    py_engine_release_gil(engine, text.len);
    tw_template_language language = py_template_language(template, text);
    tw_status status =
        tw_rewriter_rewrite_template(engine->rewriter, text.data, text.len, language, NULL);
    py_engine_take_gil(engine);

    bool is_guessed = !template.is_known && language != TW_TEMPLATE_NONE;
    if (!py_engine_check(engine, status, is_guessed ? NOT_A_TEMPLATE : ""))
        return NULL;
    if (tw_rewriter_report(engine->rewriter).unclosed > 0 &&
        (template.is_xhtml || language == TW_TEMPLATE_VUE))
        return PyErr_Format(py_rewrite_error,
                            "cannot edit the document: " TW_SELF_CLOSED_EDIT_WORDS);
    PyObject *result = py_engine_warn(engine)
                           ? py_apply_changes(engine->source, tw_rewriter_changes(engine->rewriter))
                           : NULL;
    if (result && is_guessed && !warn_of_hidden_matches(engine, text, language))
        Py_CLEAR(result);
    return result;
}

static PyObject *rewrite(PyObject *Py_UNUSED(module), PyObject *const *args, Py_ssize_t count,
                         PyObject *keywords)
{
    enum { SOURCE, MAPPINGS, TEMPLATE = MAPPINGS + PY_SUBJECTS, FILENAME, PARSE_KEYWORDS };
    static const py_signature signature = {
        "rewrite",
        1,
        2,
        {"source", "rules", "text", "comments", "template", "filename", PY_PARSE_KEYWORDS}};
    PyObject *values[PARSE_KEYWORDS + PY_PARSE_KEYWORD_COUNT] = {0};
    py_template template;
    py_parse_options options;
    if (!py_bind(&signature, args, count, keywords, values) ||
        !py_read_template(values[TEMPLATE], values[FILENAME], values[SOURCE], &template) ||
        !py_read_parse_options(values + PARSE_KEYWORDS, &options))
        return NULL;
    py_engine *engine = py_engine_take(values + MAPPINGS, &options.parser);
    if (!engine)
        return NULL;
    engine->source = py_source_from(values[SOURCE], &options.source);
    PyObject *result = engine->source ? rewrite_source(engine, template) : NULL;
    py_engine_release(engine, result && engine->source->text.len < PY_LONGEST_FOR_A_KEPT_JOB);
    return result;
}

static PyMethodDef functions[] = {
    {"rewrite", PY_FUNCTION(rewrite), METH_FASTCALL | METH_KEYWORDS,
     "rewrite(source, rules=None, *, text=None, comments=None, template=None, "
     "filename=None, " PY_PARSE_KEYWORDS_IN_DOC ")\n--\n\n"
     "Edits what selectors match, and leaves everything else exactly as it was written.\n\n"
     "`rules` maps selectors to callbacks, which get an ElementEdit for each match. Those of\n"
     "`text` and `comments` get a TextEdit for each run or comment within a match, or in the\n"
     "whole document for the key None. A str gives a str, and bytes give bytes in the same\n"
     "encoding. `template` and `filename` are as for lint(), and the rest as for parse().\n\n"
     ">>> tagwise.rewrite(\"<A HREF='/x'>x</A>\", {'a[href]': lambda a: a.set('rel', 'me')})\n"
     "'<A HREF=\\'/x\\' rel=\"me\">x</A>'"},
    {0},
};

bool py_add_rewrite(PyObject *module)
{
    return py_add_exception(module, &py_rewrite_error, "tagwise.RewriteError",
                            "An edit would corrupt the document, or came too late.", py_error) &&
           py_add_exception(module, &py_rewrite_warning, "tagwise.RewriteWarning",
                            "An edit was made more or less widely than its selector suggests.",
                            PyExc_UserWarning) &&
           py_add_edits(module) && PyModule_AddType(module, &py_rewriter_type) == 0 &&
           PyModule_AddFunctions(module, functions) == 0;
}

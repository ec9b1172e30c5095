/* The function rewrite(), which edits a whole document. */
#include "rewrite.h"

PyObject *py_rewrite_error, *py_rewrite_warning;

static PyObject *rewrite_source(py_engine *engine, py_template template)
{
    if (engine->source->is_archive)
        return PyErr_Format(py_rewrite_error, TW_ARCHIVE_NOT_EDITABLE);
    tw_string text = py_text_after_bom(engine->source);
    engine->skipped = engine->source->text.len - text.len;
    tw_rewriter_set_encoding(engine->rewriter, engine->source->encoding);
    py_engine_release_gil(engine, text.len);
    tw_status status =
        tw_rewriter_rewrite_page(engine->rewriter, text.data, text.len, template, NULL);
    py_engine_take_gil(engine);
    if (!py_engine_check(engine, status, PY_NO_TEMPLATE_OPTION))
        return NULL;
    PyObject *result = py_apply_changes(engine->source, tw_rewriter_changes(engine->rewriter));
    if (result && !py_engine_warn(engine, PY_NO_TEMPLATE_OPTION))
        Py_CLEAR(result);
    return result;
}

static PyObject *rewrite(PyObject *Py_UNUSED(module), PyObject *const *args, Py_ssize_t count,
                         PyObject *keywords)
{
    enum {
        SOURCE,
        MAPPINGS,
        TEMPLATE = MAPPINGS + PY_SUBJECTS,
        FILENAME,
        ALLOW_CODE,
        ONLY_COPY,
        PARSE_KEYWORDS
    };
    static const py_signature signature = {"rewrite",
                                           1,
                                           2,
                                           {"source", "rules", "text", "comments", "template",
                                            "filename", "allow_code", "only_copy",
                                            PY_PARSE_KEYWORDS}};
    PyObject *values[PARSE_KEYWORDS + PY_PARSE_KEYWORD_COUNT] = {0};
    py_template template;
    py_parse_options options;
    if (!py_bind(&signature, args, count, keywords, values) ||
        !py_read_template(values[TEMPLATE], values[FILENAME], values[SOURCE], &template) ||
        !py_read_flag(values[ALLOW_CODE], &template.allows_code) ||
        !py_read_flag(values[ONLY_COPY], &template.is_only_copy) ||
        !py_read_parse_options(values + PARSE_KEYWORDS, values[SOURCE], values[FILENAME], &options))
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
     "filename=None, allow_code=False, only_copy=False, " PY_PARSE_KEYWORDS_IN_DOC ")\n--\n\n"
     "Edits what selectors match, and leaves everything else exactly as it was written.\n\n"
     "`rules` maps selectors to callbacks, which get an ElementEdit for each match. Those of\n"
     "`text` and `comments` get a TextEdit for each run or comment within a match, or in the\n"
     "whole document for the key None. A str gives a str, and bytes give bytes in the same\n"
     "encoding. `template` and `filename` are as for lint(), and the rest as for parse().\n"
     "`allow_code` lets new text hold a template's code. With `only_copy`, for a result that\n"
     "will replace its source, a deletion past a missing end tag is an error, not a warning.\n\n"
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

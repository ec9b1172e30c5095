/* fix(). */
#include "tagwise/fix.h"
#include "lint.h"
#include "rewrite.h"

static PyObject *mend(py_source *source, py_template template, const tw_lint_options *options,
                      py_baseline_use use)
{
    (void)use;
    if (source->is_archive)
        return PyErr_Format(py_rewrite_error, TW_ARCHIVE_NOT_EDITABLE);
    tw_fixer *fixer = tw_fixer_new(options);
    if (!fixer)
        return PyErr_NoMemory();
    tw_string text = py_text_after_bom(source);
    PyThreadState *thread = py_release_gil(text.len);
    if (!template.is_known)
        template.language = tw_template_detect(NULL, text.data, text.len);
    tw_status status = tw_fixer_fix(fixer, text.data, text.len, template.language);
    py_take_gil(thread);
    PyObject *result = status == TW_OK ? py_apply_changes(source, tw_fixer_changes(fixer))
                                       : py_raise_for_linter(tw_fixer_linter(fixer), status);
    tw_fixer_free(fixer);
    return result;
}

static PyObject *fix(PyObject *Py_UNUSED(module), PyObject *const *args, Py_ssize_t count,
                     PyObject *keywords)
{
    static const py_signature signature = {"fix", 1, 1, {PY_LINT_PARAMETERS}};
    return py_run_lint_job(mend, NULL, &signature, args, count, keywords);
}

static PyMethodDef functions[] = {
    {"fix", PY_FUNCTION(fix), METH_FASTCALL | METH_KEYWORDS,
     "fix(" PY_LINT_PARAMETERS_IN_DOC ")\n--\n\n"
     "The source with those findings of lint() mended that have one right answer. The tree that\n"
     "a browser builds stays exactly as it was, and so does every other byte.\n\n"
     "A str gives a str, and bytes give bytes in the same encoding. The keywords are those of\n"
     "lint(), which tells what is left.\n\n"
     ">>> tagwise.fix('<p>3 < 4 &copy 1999</span></p>')\n"
     "'<p>3 &lt; 4 &copy; 1999</p>'"},
    {0},
};

bool py_add_fix(PyObject *module)
{
    return PyModule_AddFunctions(module, functions) == 0;
}

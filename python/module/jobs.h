/* What tables(), lint() and rewrite() share. */
#ifndef TW_PYTHON_JOBS_H
#define TW_PYTHON_JOBS_H

#include "source.h"

#include "tagwise/rewrite.h"

/* The core's objects keep the memory that their last input needed, which can be thirty times its
 * length. After a longer input than this they are freed. */
enum { PY_LONGEST_FOR_A_KEPT_JOB = 2 << 20 };

static inline bool py_is_given(PyObject *value)
{
    return value && value != Py_None;
}

/* Gives `item` to a new list or tuple. If `item` is NULL, it drops the list instead. */
static inline void py_fill_list(PyObject **list, size_t index, PyObject *item)
{
    if (item)
        PySequence_Fast_ITEMS(*list)[index] = item;
    else
        Py_CLEAR(*list);
}

/* Takes the result of PyGC_Disable(). */
static inline void py_resume_collector(bool was_enabled)
{
    if (was_enabled)
        PyGC_Enable();
}

/* Calls a function of a Python module. `format` builds a tuple, as for Py_BuildValue(). */
PyObject *py_call_helper(const char *module, const char *function, const char *format, ...);

/* Adds an immutable named tuple to the module. */
bool py_add_record_type(PyObject *module, PyTypeObject **type, PyStructSequence_Desc *description);

/* An instance of one. It takes the references to `fields`, which may be NULL after a failure. */
PyObject *py_new_record(PyTypeObject *type, PyObject **fields, Py_ssize_t count);

/* ---- Sources ---- */

tw_string py_skip_bom(tw_string text);

static inline tw_string py_text_after_bom(const py_source *source)
{
    return py_skip_bom(source->text);
}

/* For a source that is not a str. */
static inline tw_string py_original_bytes(const py_source *source)
{
    return (tw_string){PyBytes_AS_STRING(source->original),
                       (size_t)PyBytes_GET_SIZE(source->original)};
}

/* ---- Templates ---- */

typedef tw_page_kind py_template;

/* From the arguments `template` and `filename`. A file object's own name serves for the latter. */
bool py_read_template(PyObject *name, PyObject *filename, PyObject *source, py_template *template);

/* It does not need the GIL. */
static inline tw_template_language py_template_language(py_template template, tw_string text)
{
    return template.is_known ? template.language : tw_template_detect(NULL, text.data, text.len);
}

#endif

/* What tables(), lint() and rewrite() share. */
#ifndef TW_PYTHON_JOBS_H
#define TW_PYTHON_JOBS_H

#include "source.h"
#include "str.h"

#include "tagwise/rewrite.h"

/* The core's objects keep the memory that their last input needed, which can be thirty times its
 * length. After a longer input than this they are freed. */
enum { PY_LONGEST_FOR_A_KEPT_JOB = 2 << 20 };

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
    return py_bytes_of(source->original);
}

/* ---- Templates ---- */

typedef tw_page_kind py_template;

/* From the arguments `template` and `filename`. A file object's own name serves for the latter. */
bool py_read_template(PyObject *name, PyObject *filename, PyObject *source, py_template *template);

#endif

#include "jobs.h"

#include "base/ascii.h"
#include "base/bytes.h"
#include "base/utf8.h"
#include "str.h"

bool py_add_record_type(PyObject *module, PyTypeObject **type, PyStructSequence_Desc *description)
{
    *type = PyStructSequence_NewType(description);
    if (*type) /* a record is allocated and freed by its type's attribute `n_fields` */
        (*type)->tp_flags |= Py_TPFLAGS_IMMUTABLETYPE;
    return *type && PyModule_AddType(module, *type) == 0;
}

PyObject *py_new_record(PyTypeObject *type, PyObject **fields, Py_ssize_t count)
{
    bool is_whole = true;
    for (Py_ssize_t i = 0; i < count; i++)
        is_whole &= fields[i] != NULL;
    PyObject *record = is_whole ? PyStructSequence_New(type) : NULL;
    for (Py_ssize_t i = 0; i < count; i++) {
        if (record)
            PyStructSequence_SetItem(record, i, fields[i]);
        else
            Py_XDECREF(fields[i]);
    }
    if (record) /* it holds only strings, numbers and the like, so it is in no cycle */
        PyObject_GC_UnTrack(record);
    return record;
}

/* ---- Sources ---- */

tw_string py_skip_bom(tw_string text)
{
    bool has_bom = tw_has_at(text, 0, TW_LITERAL(TW_BOM));
    return tw_after(text, has_bom ? TW_BOM_BYTES : 0);
}

/* ---- Templates ---- */

static bool read_template_name(PyObject *name, py_template *template)
{
    py_utf8 utf8;
    if (!py_utf8_from(name, "template", &utf8))
        return false;
    template->is_known = tw_template_from_name(utf8.text, &template->language);
    py_utf8_release(&utf8);
    return template->is_known ||
           PyErr_Format(PyExc_ValueError, "template must be one of " TW_TEMPLATE_NAMES ", not %R",
                        name);
}

static bool read_filename(PyObject *filename, py_template *template)
{
    PyObject *path;
    if (!PyUnicode_FSConverter(filename, (void *)&path))
        return false;
    *template = tw_page_kind_of(PyBytes_AS_STRING(path));
    Py_DECREF(path);
    return true;
}

static bool read_name_of_file(PyObject *source, py_template *template)
{
    if (PyUnicode_Check(source) || PyObject_CheckBuffer(source) ||
        !PyObject_HasAttrString(source, "name"))
        return true;
    PyObject *name = PyObject_GetAttrString(source, "name"); /* it may be a descriptor's number */
    bool ok = name && (!PyUnicode_Check(name) || read_filename(name, template));
    Py_XDECREF(name);
    return ok;
}

bool py_read_template(PyObject *name, PyObject *filename, PyObject *source, py_template *template)
{
    *template = (py_template){0};
    return (py_is_given(filename) ? read_filename(filename, template)
                                  : read_name_of_file(source, template)) &&
           (!py_is_given(name) || read_template_name(name, template));
}

/* ParseError: a mistake in the markup, as data. */
#include "token.h"

typedef struct py_parse_error {
    PyObject ob_base;
    PyObject *code; /* exactly a str */
    long long line;
    long long column;
} py_parse_error;

static PyTypeObject error_type;

/* Takes the reference to `code`, which may be NULL after a failure. */
static PyObject *make_error(PyObject *code, long long line, long long column)
{
    py_parse_error *error = code ? PyObject_New(py_parse_error, &error_type) : NULL;
    if (error)
        *error = (py_parse_error){error->ob_base, code, line, column};
    else
        Py_XDECREF(code);
    return (PyObject *)error;
}

bool py_append_errors(PyObject *list, const tw_error *errors, size_t count)
{
    static PyObject *codes[TW_ERROR_CODE_COUNT];
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        PyObject **code = &codes[errors[i].code];
        if (!*code)
            *code = PyUnicode_InternFromString(tw_error_name(errors[i].code));
        ok = py_list_add(list, make_error(Py_XNewRef(*code), (long long)errors[i].position.line,
                                          (long long)errors[i].position.column));
    }
    return ok;
}

static PyObject *error_new(PyTypeObject *Py_UNUSED(type), PyObject *args, PyObject *keywords)
{
    static char *names[] = {"code", "line", "column", NULL};
    PyObject *code;
    long long line, column;
    if (!PyArg_ParseTupleAndKeywords(args, keywords, "ULL:ParseError", names, &code, &line,
                                     &column))
        return NULL;
    return make_error(PyUnicode_FromObject(code), line, column);
}

static void error_dealloc(PyObject *self)
{
    Py_DECREF(((py_parse_error *)self)->code);
    PyObject_Free(self);
}

static PyObject *fields_of(PyObject *self)
{
    const py_parse_error *error = (const py_parse_error *)self;
    return Py_BuildValue("OLL", error->code, error->line, error->column);
}

static PyObject *error_str(PyObject *self)
{
    const py_parse_error *error = (const py_parse_error *)self;
    return PyUnicode_FromFormat("%lld:%lld: %U", error->line, error->column, error->code);
}

static PyObject *error_to_string(PyObject *self, PyObject *Py_UNUSED(none))
{
    return error_str(self);
}

static PyObject *error_repr(PyObject *self)
{
    const py_parse_error *error = (const py_parse_error *)self;
    return PyUnicode_FromFormat("ParseError(%R, %lld, %lld)", error->code, error->line,
                                error->column);
}

static PyObject *error_reduce(PyObject *self, PyObject *Py_UNUSED(none))
{
    return Py_BuildValue("ON", &error_type, fields_of(self));
}

static Py_hash_t error_hash(PyObject *self)
{
    PyObject *fields = fields_of(self);
    Py_hash_t hash = fields ? PyObject_Hash(fields) : -1;
    Py_XDECREF(fields);
    return hash;
}

static PyObject *error_compare(PyObject *self, PyObject *other, int operation)
{
    if (!Py_IS_TYPE(other, &error_type) || (operation != Py_EQ && operation != Py_NE))
        Py_RETURN_NOTIMPLEMENTED;
    const py_parse_error *a = (const py_parse_error *)self, *b = (const py_parse_error *)other;
    bool equal =
        a->line == b->line && a->column == b->column && PyUnicode_Compare(a->code, b->code) == 0;
    return PyBool_FromLong(equal == (operation == Py_EQ));
}

static PyMemberDef members[] = {
    {"code", T_OBJECT_EX, offsetof(py_parse_error, code), READONLY,
     "Its name, such as 'duplicate-attribute'."},
    {"line", T_LONGLONG, offsetof(py_parse_error, line), READONLY, "From 1."},
    {"column", T_LONGLONG, offsetof(py_parse_error, column), READONLY, "In code points, from 1."},
    {0},
};

static PyMethodDef methods[] = {
    {"to_string", error_to_string, METH_NOARGS,
     "to_string($self, /)\n--\n\nThe line, column and code, the same as its str()."},
    {"__reduce__", error_reduce, METH_NOARGS},
    {0},
};

static PyTypeObject error_type = {
    .ob_base = {PyObject_HEAD_INIT(NULL) 0},
    .tp_name = "tagwise.ParseError",
    .tp_doc =
        "ParseError(code, line, column)\n--\n\n"
        "A mistake in the markup that a browser forgives. It is data, and is never raised.\n\n"
        ">>> tagwise.parse_fragment('<p id=a id=b>').errors[0].to_string()\n"
        "'1:11: duplicate-attribute'",
    .tp_basicsize = sizeof(py_parse_error),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_new = error_new,
    .tp_dealloc = error_dealloc,
    .tp_repr = error_repr,
    .tp_str = error_str,
    .tp_hash = error_hash,
    .tp_richcompare = error_compare,
    .tp_members = members,
    .tp_methods = methods,
};

bool py_add_parse_errors(PyObject *module)
{
    return PyModule_AddType(module, &error_type) == 0;
}

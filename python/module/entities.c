/* decode() and escape(). */
#include "base/buffer.h"
#include "str.h"

typedef tw_status converter(const char *text, size_t len, tw_context context, tw_buffer *out);

static PyObject *run(const py_signature *signature, converter *convert, PyObject *const *args,
                     Py_ssize_t count, PyObject *keywords)
{
    PyObject *values[2] = {0};
    bool in_attribute = false;
    py_utf8 utf8;
    if (!py_bind(signature, args, count, keywords, values) ||
        !py_read_flag(values[1], &in_attribute) || !py_utf8_from(values[0], "text", &utf8))
        return NULL;
    tw_buffer out = py_borrow_buffer();
    convert(utf8.text.data, utf8.text.len, in_attribute ? TW_IN_ATTRIBUTE : TW_IN_TEXT, &out);
    py_utf8_release(&utf8);
    return py_finish_string(&out);
}

static PyObject *decode(PyObject *Py_UNUSED(module), PyObject *const *args, Py_ssize_t count,
                        PyObject *keywords)
{
    static const py_signature signature = {"decode", 1, 1, {"text", "attribute"}};
    return run(&signature, tw_decode, args, count, keywords);
}

static PyObject *escape(PyObject *Py_UNUSED(module), PyObject *const *args, Py_ssize_t count,
                        PyObject *keywords)
{
    static const py_signature signature = {"escape", 1, 1, {"text", "attribute"}};
    return run(&signature, tw_escape, args, count, keywords);
}

static PyMethodDef functions[] = {
    {"decode", PY_FUNCTION(decode), METH_FASTCALL | METH_KEYWORDS,
     "decode(text, *, attribute=False)\n--\n\n"
     "Replaces character references, as in text or as in an attribute's value.\n\n"
     ">>> tagwise.decode('1 &lt; 2 &amp; 3')\n"
     "'1 < 2 & 3'\n"
     ">>> tagwise.decode('?type=humidity&regcount=3', attribute=True)\n"
     "'?type=humidity&regcount=3'"},
    {"escape", PY_FUNCTION(escape), METH_FASTCALL | METH_KEYWORDS,
     "escape(text, *, attribute=False)\n--\n\n"
     "Gives markup that reads back as `text`. With `attribute` it is safe between either quote.\n\n"
     "No escaping makes text safe in a script, a style sheet, a comment or an unquoted value.\n\n"
     ">>> tagwise.escape('a < \"b\"', attribute=True)\n"
     "'a &lt; &quot;b&quot;'"},
    {0},
};

bool py_add_entities(PyObject *module)
{
    return PyModule_AddFunctions(module, functions) == 0;
}

/* From the caller's object to UTF-8. */
#include "source.h"

#include "base/buffer.h"
#include "encoding/wide.h"
#include "str.h"

static void source_dealloc(PyObject *self)
{
    py_source *source = (py_source *)self;
    Py_XDECREF(source->converted);
    if (source->decoded.newest)
        tw_arena_free(&source->decoded);
    tw_buffer_free(&source->lines.checkpoints);
    free(source->units.items);
    free(source->character_starts);
    Py_XDECREF(source->original);
    Py_XDECREF(source->codec_state);
    PyObject_Free(self);
}

static PyTypeObject source_type = {
    .ob_base = {PyObject_HEAD_INIT(NULL) 0},
    .tp_name = "tagwise._Source",
    .tp_basicsize = sizeof(py_source),
    .tp_dealloc = source_dealloc,
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION,
};

py_source *py_source_new(void)
{
    py_source *source = PyObject_New(py_source, &source_type);
    if (source)
        *source = (py_source){.ob_base = source->ob_base, .text = {"", 0}, .start = {0, 1, 1}};
    return source;
}

bool py_source_take_text(py_source *source, PyObject *bytes)
{
    source->converted = bytes;
    if (bytes)
        source->text = py_bytes_of(bytes);
    return bytes != NULL;
}

static bool read_str(py_source *source)
{
    PyObject *string = source->original;
    Py_ssize_t len = PyUnicode_GetLength(string); /* before 3.12, this also readies the string */
    if (len < 0)
        return false;
    if (PyUnicode_IS_ASCII(string)) {
        source->text = (tw_string){PyUnicode_DATA(string), (size_t)len};
        return true;
    }
    source->unit = PY_UNIT_CODE_POINT;
    return py_source_take_text(source, py_encode(string));
}

bool py_warn_if_not_text(tw_string bytes, const tw_sniffed *sniffed)
{
    const char *message = NULL;
    if (bytes.len < 4 || (bytes.data[0] == '<' && bytes.data[1] && bytes.data[2]))
        return true;
    if (memcmp(bytes.data, "\x1F\x8B\x08", 3) == 0)
        message = "the bytes are gzip data, not markup; use gzip.decompress() or gzip.open()";
    else if (memcmp(bytes.data, "\xFF\xFE\0\0", 4) == 0 ||
             (py_encoding_unit(sniffed->encoding) != PY_UNIT_UTF16 &&
              tw_looks_wide(sniffed->encoding, sniffed->evidence, bytes)))
        message = "the bytes look like UTF-16 with no byte order mark, or like UTF-32, and are not "
                  "read as such; decode them first";
    return !message || PyErr_WarnEx(PyExc_UnicodeWarning, message, 1) == 0;
}

static bool sniff(py_source *source, const py_source_options *options)
{
    /* The last one is kept, with its options. */
    static tw_sniffer *sniffer;
    static py_source_options kept;
    if (kept.encoding != options->encoding || kept.scripting != options->scripting) {
        tw_sniffer_free(sniffer);
        sniffer = NULL;
        kept = *options;
    }
    if (sniffer)
        tw_sniffer_reset(sniffer);
    else
        sniffer = tw_sniffer_new(&(tw_sniffer_options){options->encoding, options->scripting});
    if (!sniffer)
        return PyErr_NoMemory();
    tw_sniffed sniffed;
    tw_status status =
        tw_sniffer_feed(sniffer, source->text.data, source->text.len, true, &sniffed);
    if (source->text.len > PY_LONGEST_FOR_REUSE) {
        tw_sniffer_free(sniffer);
        sniffer = NULL;
    }
    source->encoding = sniffed.encoding;
    source->evidence = sniffed.evidence;
    if (status != TW_OK)
        return py_raise(status, "a token is longer than 2 GiB");
    return py_warn_if_not_text(source->text, &sniffed);
}

static bool read_bytes(py_source *source, const py_source_options *options)
{
    tw_string bytes = py_bytes_of(source->original);
    source->text = bytes;
    if (!sniff(source, options))
        return false;
    if (!source->encoding)
        source->encoding = py_undeclared_encoding(bytes);
    if (source->encoding == TW_ENCODING_UTF_8 ||
        (py_encoding_keeps_ascii(source->encoding) && py_ascii_prefix(bytes) == bytes.len))
        return true;
    source->unit = py_encoding_unit(source->encoding);
    PyObject *string = py_decode_bytes(bytes, source->encoding);
    bool converted = string && py_source_take_text(source, py_encode(string));
    Py_XDECREF(string);
    return converted;
}

/* A bytearray or a map can change while the GIL is released or a tree still borrows from it, and
 * an instance of a subclass can refer to that tree. */
PyObject *py_immutable_copy(PyObject *object)
{
    if (PyUnicode_CheckExact(object) || PyBytes_CheckExact(object))
        return Py_NewRef(object);
    if (PyUnicode_Check(object))
        return PyUnicode_FromObject(object);
    return PyObject_CheckBuffer(object) ? PyBytes_FromObject(object) : NULL;
}

PyObject *py_refuse_source(PyObject *object)
{
    bool is_path = PyObject_HasAttrString(object, "__fspath__");
    return PyErr_Format(PyExc_TypeError, "source must be a str, bytes or a file object, not %s%s",
                        Py_TYPE(object)->tp_name, is_path ? "; pass path.read_bytes()" : "");
}

PyObject *py_content_of_read(PyObject *result)
{
    PyObject *content = py_immutable_copy(result);
    if (!content && !PyErr_Occurred())
        PyErr_Format(PyExc_TypeError, "read() must return a str or bytes, not %s",
                     Py_TYPE(result)->tp_name);
    return content;
}

static PyObject *read_file(PyObject *file)
{
    if (!PyObject_HasAttrString(file, "read"))
        return py_refuse_source(file);
    PyObject *result = PyObject_CallMethod(file, "read", NULL);
    PyObject *content = result ? py_content_of_read(result) : NULL;
    Py_XDECREF(result);
    return content;
}

py_source *py_source_from(PyObject *object, const py_source_options *options)
{
    static const py_source_options defaults;
    PyObject *original = py_immutable_copy(object);
    if (!original && !PyErr_Occurred())
        original = read_file(object);
    py_source *source = original ? py_source_new() : NULL;
    if (!source) {
        Py_XDECREF(original);
        return NULL;
    }
    source->original = original;
    if (!(PyUnicode_CheckExact(original) ? read_str(source)
                                         : read_bytes(source, options ? options : &defaults)))
        Py_CLEAR(source);
    return source;
}

bool py_add_sources(PyObject *module)
{
    return PyType_Ready(&source_type) == 0 && py_add_encodings(module);
}

/* Python's codecs as the core's library of encodings, their names, and warnings about them. */
#include "source.h"

#include "base/ascii.h"
#include "base/buffer.h"
#include "str.h"

static const char *const codecs[TW_ENCODING_COUNT] = {
    [TW_ENCODING_UTF_8] = "utf-8",
    [TW_ENCODING_IBM866] = "cp866",
    [TW_ENCODING_ISO_8859_2] = "iso8859-2",
    [TW_ENCODING_ISO_8859_3] = "iso8859-3",
    [TW_ENCODING_ISO_8859_4] = "iso8859-4",
    [TW_ENCODING_ISO_8859_5] = "iso8859-5",
    [TW_ENCODING_ISO_8859_6] = "iso8859-6",
    [TW_ENCODING_ISO_8859_7] = "iso8859-7",
    [TW_ENCODING_ISO_8859_8] = "iso8859-8",
    [TW_ENCODING_ISO_8859_8_I] = "iso8859-8",
    [TW_ENCODING_ISO_8859_10] = "iso8859-10",
    [TW_ENCODING_ISO_8859_13] = "iso8859-13",
    [TW_ENCODING_ISO_8859_14] = "iso8859-14",
    [TW_ENCODING_ISO_8859_15] = "iso8859-15",
    [TW_ENCODING_ISO_8859_16] = "iso8859-16",
    [TW_ENCODING_KOI8_R] = "koi8-r",
    [TW_ENCODING_KOI8_U] = "koi8-u",
    [TW_ENCODING_MACINTOSH] = "mac-roman",
    [TW_ENCODING_WINDOWS_874] = "cp874",
    [TW_ENCODING_WINDOWS_1250] = "cp1250",
    [TW_ENCODING_WINDOWS_1251] = "cp1251",
    [TW_ENCODING_WINDOWS_1252] = "cp1252",
    [TW_ENCODING_WINDOWS_1253] = "cp1253",
    [TW_ENCODING_WINDOWS_1254] = "cp1254",
    [TW_ENCODING_WINDOWS_1255] = "cp1255",
    [TW_ENCODING_WINDOWS_1256] = "cp1256",
    [TW_ENCODING_WINDOWS_1257] = "cp1257",
    [TW_ENCODING_WINDOWS_1258] = "cp1258",
    [TW_ENCODING_X_MAC_CYRILLIC] = "mac-cyrillic",
    [TW_ENCODING_GBK] = "gb18030",
    [TW_ENCODING_GB18030] = "gb18030",
    [TW_ENCODING_BIG5] = "big5hkscs",
    [TW_ENCODING_EUC_JP] = "euc_jp",
    [TW_ENCODING_ISO_2022_JP] = "iso2022_jp_ext",
    [TW_ENCODING_SHIFT_JIS] = "cp932",
    [TW_ENCODING_EUC_KR] = "cp949",
    [TW_ENCODING_UTF_16BE] = "utf-16-be",
    [TW_ENCODING_UTF_16LE] = "utf-16-le",
};

/* Takes the reference to `bytes`, which is NULL after an exception. */
static tw_status give_converted(PyObject *bytes, char *to, size_t *len)
{
    if (!bytes)
        return TW_STOPPED;
    *len = (size_t)PyBytes_GET_SIZE(bytes) <= *len ? (size_t)PyBytes_GET_SIZE(bytes) : 0;
    memcpy(to, PyBytes_AS_STRING(bytes), *len);
    Py_DECREF(bytes);
    return TW_OK;
}

static tw_status decode_by_codec(void *Py_UNUSED(context), tw_encoding encoding, tw_string from,
                                 char *to, size_t *len)
{
    PyObject *text = PyUnicode_Decode(from.data, (Py_ssize_t)from.len, codecs[encoding], "replace");
    PyObject *bytes = text ? PyUnicode_AsUTF8String(text) : NULL;
    Py_XDECREF(text);
    return give_converted(bytes, to, len);
}

static tw_status encode_by_codec(void *Py_UNUSED(context), tw_encoding encoding, tw_string from,
                                 char *to, size_t *len)
{
    PyObject *text = py_string(from);
    PyObject *bytes = text ? PyUnicode_AsEncodedString(text, codecs[encoding], "ignore") : NULL;
    Py_XDECREF(text);
    return give_converted(bytes, to, len);
}

static tw_status detect(void *Py_UNUSED(context), tw_string sample,
                        char name[TW_DETECTED_NAME_SIZE])
{
    PyObject *result =
        py_call_helper("cchardet", "detect", "(y#)", sample.data, (Py_ssize_t)sample.len);
    PyObject *found = result ? PyMapping_GetItemString(result, "encoding") : NULL;
    const char *text = !found ? NULL : found == Py_None ? "" : PyUnicode_AsUTF8(found);
    if (text)
        PyOS_snprintf(name, TW_DETECTED_NAME_SIZE, "%s", text);
    Py_XDECREF(found);
    Py_XDECREF(result);
    return text ? TW_OK : TW_STOPPED;
}

tw_converter *py_converter;

tw_reader *py_new_reader(const py_source_options *options, bool keeps_bom)
{
    tw_reader_options own = *options;
    own.keep_bom = keeps_bom;
    tw_reader *reader = tw_reader_new(py_converter, &own);
    return reader ? reader : (tw_reader *)PyErr_NoMemory();
}

bool py_check_reading(tw_status status)
{
    return status == TW_OK ||
           py_raise(status, status == TW_LIMIT ? "a token is longer than 2 GiB" : NULL);
}

bool py_warn(PyObject *category, tw_buffer *message)
{
    PyObject *text =
        py_check_reading(message->status) ? py_string(tw_buffer_string(message)) : NULL;
    bool ok = text && PyErr_WarnFormat(category, 1, "%U", text) == 0;
    Py_XDECREF(text);
    tw_buffer_free(message);
    return ok;
}

bool py_warn_of_doubt(const tw_input_info *info, tw_string first_bytes)
{
    tw_buffer message = {0};
    /* The command inflates these instead. */
    if (tw_has_at(first_bytes, 0, TW_LITERAL("\x1F\x8B\x08")))
        tw_put_text(&message,
                    "the bytes are gzip data, not markup; use gzip.decompress() or gzip.open()");
    else if (info->doubt == TW_DOUBT_NONE)
        return true;
    else
        tw_doubt_message(info, "encoding=", &message);
    return py_warn(PyExc_UnicodeWarning, &message);
}

PyObject *py_encoding_object(tw_encoding encoding)
{
    return encoding ? PyUnicode_FromString(tw_encoding_name(encoding)) : Py_NewRef(Py_None);
}

/* For a spelling that only Python knows, such as "latin-1", "utf_8" or "cp932". */
static tw_encoding encoding_of_codec(PyObject *spelling)
{
    PyObject *codec = py_call_helper("codecs", "lookup", "(O)", spelling);
    PyObject *name = codec ? PyObject_GetAttrString(codec, "name") : NULL;
    const char *text = name ? PyUnicode_AsUTF8(name) : NULL;
    tw_encoding encoding = text ? tw_encoding_from_label(text, strlen(text)) : TW_ENCODING_NONE;
    for (int i = 0; text && !encoding && i < TW_ENCODING_COUNT; i++)
        if (codecs[i] && strcmp(codecs[i], text) == 0)
            encoding = i;
    if (text && strcmp(text, "utf-8-sig") == 0)
        encoding = TW_ENCODING_UTF_8;
    Py_XDECREF(name);
    Py_XDECREF(codec);
    return encoding;
}

/* Sets `*result` to TW_ENCODING_NONE if the label is not known. */
static bool look_up(PyObject *value, tw_encoding *result)
{
    py_utf8 label;
    if (!py_utf8_from(value, "encoding", &label))
        return false;
    *result = tw_encoding_from_label(label.text.data, label.text.len);
    py_utf8_release(&label);
    if (!*result)
        *result = encoding_of_codec(value);
    if (PyErr_Occurred() && !PyErr_ExceptionMatches(PyExc_LookupError) &&
        !PyErr_ExceptionMatches(PyExc_ValueError))
        return false;
    PyErr_Clear();
    return true;
}

bool py_read_encoding(PyObject *value, tw_encoding *result)
{
    if (!py_is_given(value))
        return true;
    if (!look_up(value, result))
        return false;
    return *result || PyUnicode_GET_LENGTH(value) == 0 ||
           PyErr_WarnFormat(PyExc_UnicodeWarning, 1,
                            "%R is not an encoding that HTML can be in, so it is passed over",
                            value) == 0;
}

static PyObject *is_encoding(PyObject *Py_UNUSED(module), PyObject *label)
{
    tw_encoding encoding;
    return look_up(label, &encoding) ? PyBool_FromLong(encoding != TW_ENCODING_NONE) : NULL;
}

bool py_add_encodings(PyObject *module)
{
    static PyMethodDef functions[] = {{"_is_encoding", is_encoding, METH_O}, {0}};
    py_converter =
        tw_converter_new(&(tw_codecs){decode_by_codec, encode_by_codec, .detect = detect}, NULL);
    return (py_converter || PyErr_NoMemory()) && PyModule_AddFunctions(module, functions) == 0;
}

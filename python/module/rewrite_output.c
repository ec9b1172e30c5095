/* The rewriter's changes, applied to the caller's own str or bytes. What they do not touch is
 * copied from there, since the UTF-8 has lost surrogates, malformed bytes and more. */
#include "rewrite.h"

#include "base/buffer.h"
#include "base/bytes.h"
#include "str.h"

bool py_check_patch(const tw_patcher *patcher, tw_status status)
{
    if (status == TW_REFUSED)
        return PyErr_Format(py_rewrite_error, "%s", tw_patcher_error(patcher));
    return status == TW_OK || py_raise(status, NULL);
}

/* The rewriter saw the text without its first `skipped` bytes, the byte order mark. */
static PyObject *patch_bytes(py_source *source, size_t skipped, tw_changes changes)
{
    int64_t bom_len = skipped > 0 ? py_source_offset(source, skipped) : 0;
    tw_patcher *patcher = bom_len >= 0 ? tw_patcher_new_with(py_converter, NULL) : NULL;
    if (!patcher)
        return PyErr_NoMemory();
    tw_string bytes = py_bytes_of(source->original);
    tw_input_info info = {
        .encoding = source->encoding, .bom = {bytes.data, (size_t)bom_len}, .doubt = source->doubt};
    tw_chunk page = {.original = tw_after(bytes, info.bom.len), .is_last = true};
    tw_buffer out = py_borrow_buffer();
    bool ok = py_check_patch(patcher, tw_patcher_apply(patcher, &info, &page, changes, &out));
    PyObject *result = ok ? PyBytes_FromStringAndSize(out.data, (Py_ssize_t)out.len) : NULL;
    py_return_buffer(&out);
    tw_patcher_free(patcher);
    return result;
}

static char *put_bytes(char *out, const char *bytes, size_t len)
{
    return len > 0 ? (char *)memcpy(out, bytes, len) + len : out;
}

/* The source's text is its original, and the new text needs no conversion either. */
static PyObject *splice_unconverted(const py_source *source, size_t skipped, tw_changes changes)
{
    tw_string text = source->text;
    size_t len = text.len;
    for (size_t i = 0; i < changes.count; i++)
        len += changes.items[i].text.len -
               (size_t)(changes.items[i].span.end - changes.items[i].span.start);
    PyObject *result = source->encoding ? PyBytes_FromStringAndSize(NULL, (Py_ssize_t)len)
                                        : PyUnicode_New((Py_ssize_t)len, 127);
    if (!result)
        return NULL;
    char *out = source->encoding ? PyBytes_AS_STRING(result) : PyUnicode_DATA(result);
    PyThreadState *thread =
        py_release_gil(len / 64); /* copying is that much quicker than parsing */
    size_t at = 0;
    for (size_t i = 0; i < changes.count; i++) {
        const tw_splice *splice = &changes.items[i];
        out = put_bytes(out, text.data + at, (size_t)splice->span.start + skipped - at);
        out = put_bytes(out, splice->text.data, splice->text.len);
        at = (size_t)splice->span.end + skipped;
    }
    put_bytes(out, text.data + at, text.len - at);
    py_take_gil(thread);
    return result;
}

/* The limit of the narrowest kind of str that holds the new text. Its largest byte tells. */
static Py_UCS4 widest_added(tw_changes changes)
{
    uint8_t most = 0;
    for (size_t i = 0; i < changes.count; i++)
        for (size_t at = 0; at < changes.items[i].text.len; at++)
            most = Py_MAX(most, (uint8_t)changes.items[i].text.data[at]);
    return most < 0x80 ? 0x7F : most < 0xC4 ? 0xFF : most < 0xF0 ? 0xFFFF : 0x10FFFF;
}

static PyObject *splice_str(py_source *source, size_t skipped, tw_changes changes)
{
    PyObject *original = source->original;
    Py_ssize_t room = PyUnicode_GET_LENGTH(original), len = 0, at = 0;
    for (size_t i = 0; i < changes.count; i++)
        room += (Py_ssize_t)changes.items[i].text.len;
    Py_UCS4 widest = widest_added(changes);
    PyObject *result = PyUnicode_New(room, Py_MAX(widest, PyUnicode_MAX_CHAR_VALUE(original)));
    bool cuts_only_ascii = true;
    for (size_t i = 0; result && i < changes.count; i++) {
        tw_span cut = changes.items[i].span;
        int64_t start = py_source_offset(source, cut.start + skipped);
        int64_t end = cut.end > cut.start ? py_source_offset(source, cut.end + skipped) : start;
        PyObject *text = start < 0 || end < 0 ? NULL : py_string(changes.items[i].text);
        if (!text) {
            Py_DECREF(result);
            return NULL;
        }
        /* Nothing else holds the result, and it is long and wide enough, so these cannot fail. */
        len += PyUnicode_CopyCharacters(result, len, original, at, start - at);
        len += PyUnicode_CopyCharacters(result, len, text, 0, room);
        Py_DECREF(text);
        cuts_only_ascii &= (uint64_t)(end - start) == cut.end - cut.start;
        at = end;
    }
    if (!result)
        return NULL;
    len += PyUnicode_CopyCharacters(result, len, original, at, room);
    if (!cuts_only_ascii) /* a str must be of the narrowest kind that holds it */
        Py_SETREF(result,
                  PyUnicode_FromKindAndData(PyUnicode_KIND(result), PyUnicode_DATA(result), len));
    else if (PyUnicode_Resize(&result, len) < 0)
        Py_CLEAR(result);
    return result;
}

PyObject *py_apply_changes(py_source *source, tw_changes changes)
{
    if (changes.count == 0)
        return Py_NewRef(source->original);
    size_t skipped = source->text.len - py_text_after_bom(source).len;
    if (source->doubt == TW_DOUBT_LOOKS_WIDE) /* the patcher refuses it */
        return patch_bytes(source, skipped, changes);
    if (source->encoding == TW_ENCODING_UTF_8 ||
        (source->unit == PY_UNIT_BYTE && widest_added(changes) < 0x80))
        return splice_unconverted(source, skipped, changes);
    return source->encoding ? patch_bytes(source, skipped, changes)
                            : splice_str(source, skipped, changes);
}

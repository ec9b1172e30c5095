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

/* A change, in characters. */
typedef struct str_change {
    int64_t start, end;
    PyObject *text;
} str_change;

static bool read_change(py_source *source, size_t skipped, const tw_splice *splice,
                        str_change *change)
{
    change->start = change->end = py_source_offset(source, splice->span.start + skipped);
    if (change->start >= 0 && splice->span.end > splice->span.start)
        change->end = py_source_offset(source, splice->span.end + skipped);
    change->text = change->end >= 0 ? py_string(splice->text) : NULL;
    return change->text != NULL;
}

/* Nothing else holds `to`, and it is long and wide enough, so this cannot fail. */
static void append_characters(PyObject *to, Py_ssize_t *len, PyObject *from, int64_t start,
                              int64_t end)
{
    *len += PyUnicode_CopyCharacters(to, *len, from, start, end - start);
}

static PyObject *build_str(PyObject *original, const str_change *changes, size_t count)
{
    Py_ssize_t len = PyUnicode_GET_LENGTH(original);
    Py_UCS4 widest = PyUnicode_MAX_CHAR_VALUE(original);
    for (const str_change *change = changes; change < changes + count; change++) {
        len += PyUnicode_GET_LENGTH(change->text) - (change->end - change->start);
        widest = Py_MAX(widest, PyUnicode_MAX_CHAR_VALUE(change->text));
    }
    PyObject *result = PyUnicode_New(len, widest);
    if (!result)
        return NULL;
    len = 0;
    int64_t at = 0;
    for (const str_change *change = changes; change < changes + count; change++) {
        append_characters(result, &len, original, at, change->start);
        append_characters(result, &len, change->text, 0, PyUnicode_GET_LENGTH(change->text));
        at = change->end;
    }
    append_characters(result, &len, original, at, PyUnicode_GET_LENGTH(original));
    return result;
}

static PyObject *splice_str(py_source *source, size_t skipped, tw_changes changes)
{
    str_change *list = calloc(changes.count, sizeof *list);
    if (!list)
        return PyErr_NoMemory();
    size_t read = 0;
    bool cuts_only_ascii = true;
    for (; read < changes.count && read_change(source, skipped, &changes.items[read], &list[read]);
         read++) {
        tw_span cut = changes.items[read].span;
        cuts_only_ascii &= (uint64_t)(list[read].end - list[read].start) == cut.end - cut.start;
    }
    PyObject *result = read == changes.count ? build_str(source->original, list, read) : NULL;
    for (size_t i = 0; i < read; i++)
        Py_DECREF(list[i].text);
    free(list);
    if (result && !cuts_only_ascii) /* a str must be of the narrowest kind that holds it */
        Py_SETREF(result, PyUnicode_FromKindAndData(PyUnicode_KIND(result), PyUnicode_DATA(result),
                                                    PyUnicode_GET_LENGTH(result)));
    return result;
}

static bool add_only_ascii(tw_changes changes)
{
    for (size_t i = 0; i < changes.count; i++)
        if (tw_ascii_prefix(changes.items[i].text) < changes.items[i].text.len)
            return false;
    return true;
}

PyObject *py_apply_changes(py_source *source, tw_changes changes)
{
    if (changes.count == 0)
        return Py_NewRef(source->original);
    size_t skipped = source->text.len - py_text_after_bom(source).len;
    if (source->doubt == TW_DOUBT_LOOKS_WIDE) /* the patcher refuses it */
        return patch_bytes(source, skipped, changes);
    if (source->encoding == TW_ENCODING_UTF_8 ||
        (source->unit == PY_UNIT_BYTE && add_only_ascii(changes)))
        return splice_unconverted(source, skipped, changes);
    return source->encoding ? patch_bytes(source, skipped, changes)
                            : splice_str(source, skipped, changes);
}

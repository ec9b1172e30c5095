/* The rewriter's changes, applied to the caller's own str or bytes. What they do not touch is
 * copied from there, since the UTF-8 has lost surrogates, malformed bytes and more. */
#include "rewrite.h"

#include "base/ascii.h"
#include "base/buffer.h"
#include "base/bytes.h"
#include "base/utf8.h"
#include "encoding/wide.h"
#include "str.h"

/* ---- Python's codecs, for the core's patcher ---- */

/* A codec does not say whether other bytes could complete what it replaced, so any may. */
static bool may_be_unfinished(const py_source *part, size_t text_at, size_t bytes_at)
{
    if (part->unit == PY_UNIT_UTF16 && bytes_at > 0) { /* half a unit, or half a pair */
        size_t high_byte = bytes_at - (part->encoding == TW_ENCODING_UTF_16BE ? 2 : 1);
        return bytes_at % 2 != 0 || (py_original_bytes(part).data[high_byte] & 0xFC) == 0xD8;
    }
    if (part->unit != PY_UNIT_MULTIBYTE)
        return false;
    const tw_string replacement = TW_LITERAL("\xEF\xBF\xBD");
    bool has_long_sequences =
        part->encoding == TW_ENCODING_GBK || part->encoding == TW_ENCODING_GB18030;
    if (has_long_sequences && text_at > 0 && tw_is_digit(part->text.data[text_at - 1]))
        text_at--;
    return text_at >= replacement.len &&
           tw_equal((tw_string){part->text.data + text_at - replacement.len, replacement.len},
                    replacement);
}

static tw_status advance(void *context, tw_string original, size_t text_len, size_t *original_len,
                         bool *follows_malformed)
{
    py_patcher *p = context;
    size_t len = 0;
    while (text_len > 0 && p->first_part < p->parts.count) {
        py_source *part = p->parts.items[p->first_part];
        size_t step = tw_min(text_len, part->text.len - p->text_at);
        int64_t index = py_source_offset(part, p->text_at + step);
        if (index < 0)
            return TW_STOPPED;
        size_t bytes_at = tw_max((size_t)index - part->start.offset, p->bytes_at);
        len += bytes_at - p->bytes_at;
        text_len -= step;
        p->text_at += step;
        p->bytes_at = bytes_at;
        *follows_malformed = may_be_unfinished(part, p->text_at, bytes_at);
        if (p->text_at == part->text.len) {
            Py_CLEAR(p->parts.items[p->first_part]);
            p->first_part++;
            p->text_at = p->bytes_at = 0;
        }
    }
    *original_len = tw_min(len, original.len);
    return TW_OK;
}

static tw_status encode(void *context, tw_string text, tw_buffer *out, size_t *lacking)
{
    tw_encoding encoding = ((py_patcher *)context)->patch.at.encoding;
    if (py_encoding_keeps_ascii(encoding) && py_ascii_prefix(text) == text.len)
        return tw_buffer_append(out, text.data, text.len);
    PyObject *result = py_call_helper("tagwise._rewrite", "encode", "(Nsz)", py_string(text),
                                      tw_encoding_name(encoding), py_codec_name(encoding));
    const char *bytes;
    Py_ssize_t len, count;
    bool ok = result && PyArg_Parse(result, "(y#n)", &bytes, &len, &count);
    if (ok) {
        tw_buffer_append(out, bytes, (size_t)len);
        *lacking = (size_t)count;
    }
    Py_XDECREF(result);
    return ok ? out->status : TW_STOPPED;
}

static tw_status decode(void *context, tw_string bytes, tw_buffer *out)
{
    PyObject *text = py_decode_bytes(bytes, ((py_patcher *)context)->patch.at.encoding);
    tw_status status = text ? py_append_utf8(text, out) : TW_STOPPED;
    Py_XDECREF(text);
    return status;
}

void py_patcher_init(py_patcher *patcher)
{
    static const tw_patch_codec codec = {advance, encode, decode};
    *patcher = (py_patcher){.patch = {.codec = &codec, .context = patcher}};
    tw_patch_reset(&patcher->patch);
}

void py_patcher_free(py_patcher *patcher)
{
    for (size_t i = patcher->first_part; i < patcher->parts.count; i++)
        Py_DECREF(patcher->parts.items[i]);
    free((void *)patcher->parts.items);
    tw_patch_free(&patcher->patch);
}

static bool keep_part(py_patcher *p, py_source *part)
{
    if (p->first_part > p->parts.count / 2) {
        p->parts.count -= p->first_part;
        for (size_t i = 0; i < p->parts.count; i++)
            p->parts.items[i] = p->parts.items[p->first_part + i];
        p->first_part = 0;
    }
    if (!TW_ARRAY_PUSH(NULL, &p->parts, part))
        return PyErr_NoMemory();
    Py_INCREF(part);
    return true;
}

/* The patcher passes over UTF-8 without the codec. The parts must keep up, since a stream that
 * has been all ASCII can yet turn out to be in another encoding. */
static void pass_utf8(py_patcher *p, size_t len)
{
    size_t original_len;
    bool follows_malformed;
    advance(p, TW_LITERAL(""), len, &original_len, &follows_malformed);
}

static bool looks_wide(const py_source *source)
{
    return source->encoding &&
           tw_looks_wide(source->encoding, source->evidence, py_text_after_bom(source));
}

/* After an escape sequence that the standard lacks, Python's decoder may take the next ones for
 * text. What it then gives as markup a browser may read as kanji, and offsets are only rough. */
static bool has_stray_escape(const py_source *part)
{
    static const char known[][3] = {"(B", "(I", "(J", "$@", "$B"};
    tw_string bytes = py_original_bytes(part);
    for (size_t at = 0; part->encoding == TW_ENCODING_ISO_2022_JP && at < bytes.len; at++) {
        bool is_stray = bytes.data[at] == PY_ESCAPE;
        for (size_t i = 0; is_stray && i < TW_COUNT_OF(known); i++)
            is_stray = !tw_has_at(bytes, at + 1, tw_string_of(known[i]));
        if (is_stray)
            return true;
    }
    return false;
}

bool py_patcher_apply(py_patcher *patcher, py_source *part, tw_changes changes, bool is_last,
                      tw_buffer *out)
{
    py_patcher *p = patcher;
    tw_patch_chunk chunk = {.encoding = p->patch.at.encoding, .is_last = is_last};
    if (part) {
        p->has_stray_escape |= has_stray_escape(part);
        chunk.encoding = part->encoding;
        chunk.original = py_original_bytes(part);
        if (chunk.original.len + part->text.len > 0 && !keep_part(p, part))
            return false;
    }
    if (chunk.original.len > 0 && !p->has_begun) {
        p->has_begun = true;
        p->looks_wide = looks_wide(part);
        p->text_at = part->text.len - py_text_after_bom(part).len;
        p->bytes_at = p->text_at > 0 && part->unit == PY_UNIT_UTF16 ? 2 : p->text_at;
        tw_put(out, (tw_string){chunk.original.data, p->bytes_at});
        chunk.original = tw_after(chunk.original, p->bytes_at);
    }
    if (p->has_stray_escape && changes.count > 0)
        return PyErr_Format(
            py_rewrite_error,
            "cannot edit the document: it is in ISO-2022-JP, and has a malformed escape sequence");
    chunk.looks_wide = p->looks_wide;
    uint64_t offset = p->patch.at.offset;
    tw_status status = tw_patch_apply(&p->patch, &chunk, changes, out);
    if (chunk.encoding == TW_ENCODING_UTF_8)
        pass_utf8(p, (size_t)(p->patch.at.offset - offset));
    if (p->patch.at.refusal && !PyErr_Occurred())
        PyErr_Format(py_rewrite_error, "cannot edit the document: it is in %s, %s",
                     tw_encoding_name(chunk.encoding), p->patch.at.refusal);
    return status == TW_OK || py_raise(status, NULL);
}

/* ---- A whole document ---- */

static PyObject *patch_bytes(py_source *source, tw_changes changes)
{
    py_patcher patcher;
    py_patcher_init(&patcher);
    tw_buffer out = py_borrow_buffer();
    bool ok = py_patcher_apply(&patcher, source, changes, true, &out);
    PyObject *result = ok ? PyBytes_FromStringAndSize(out.data, (Py_ssize_t)out.len) : NULL;
    py_return_buffer(&out);
    py_patcher_free(&patcher);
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
        if (py_ascii_prefix(changes.items[i].text) < changes.items[i].text.len)
            return false;
    return true;
}

PyObject *py_apply_changes(py_source *source, tw_changes changes)
{
    if (changes.count == 0)
        return Py_NewRef(source->original);
    if (looks_wide(source)) /* the patcher refuses it */
        return patch_bytes(source, changes);
    size_t skipped = source->text.len - py_text_after_bom(source).len;
    if (source->encoding == TW_ENCODING_UTF_8 ||
        (source->unit == PY_UNIT_BYTE && add_only_ascii(changes)))
        return splice_unconverted(source, skipped, changes);
    return source->encoding ? patch_bytes(source, changes) : splice_str(source, skipped, changes);
}

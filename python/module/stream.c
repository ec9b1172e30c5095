#include "stream.h"

#include "base/ascii.h"
#include "base/buffer.h"
#include "base/utf8.h"
#include "scan/scan.h"
#include "str.h"

enum {
    READ_SIZE = 32 * 1024,
    LONGEST_SIGNATURE = 6, /* "<?x" in UTF-16 */
    /* Once a byte is not ASCII, this many more are read in search of a declaration. */
    LOOKAHEAD = 1 << 20
};

static py_stream_mark last_mark(const py_stream *stream)
{
    return stream->ends.count ? stream->ends.items[stream->ends.count - 1] : stream->start;
}

/* Some text is always kept, since its first byte tells whether a last CR is half of a CRLF. */
static void drop_chunks(py_stream *stream, uint64_t done)
{
    py_stream_mark *ends = stream->ends.items;
    uint64_t text_end = last_mark(stream).text;
    size_t count = 0;
    while (count < stream->ends.count && ends[count].text <= done && ends[count].text < text_end)
        count++;
    if (count == 0)
        return;

    py_stream_mark start = ends[count - 1];
    size_t text_len = (size_t)(start.text - stream->start.text);
    tw_string text = tw_buffer_string(&stream->text);
    tw_position position = {0, stream->lines_before + 1, stream->columns_before + 1};
    if (stream->start.text == 0)
        position = tw_locate(text, text_len, NULL);
    else
        tw_position_advance(tw_scanner_for(TW_KERNEL_AUTO), &position, text, text_len);
    stream->lines_before = position.line - 1;
    stream->columns_before = position.column - 1;

    stream->text.len -= text_len;
    memmove(stream->text.data, text.data + text_len, stream->text.len);
    if (stream->kind == PY_STREAM_BINARY) {
        size_t bytes_len = (size_t)(start.file - stream->start.file);
        stream->bytes.len -= bytes_len;
        memmove(stream->bytes.data, stream->bytes.data + bytes_len, stream->bytes.len);
    }
    Py_XDECREF(stream->start.codec_state);
    for (size_t i = 0; i + 1 < count; i++)
        Py_XDECREF(ends[i].codec_state);
    stream->start = start;
    stream->ends.count -= count;
    memmove(ends, ends + count, stream->ends.count * sizeof *ends);
}

/* Ends a chunk, which brought the file to the offset `file`. Takes `codec_state`. */
static bool add_mark(py_stream *stream, uint64_t file, PyObject *codec_state)
{
    py_stream_mark mark = {stream->start.text + stream->text.len, file, codec_state};
    if (stream->text.status == TW_OK && TW_ARRAY_PUSH(NULL, &stream->ends, mark))
        return true;
    Py_XDECREF(codec_state);
    return PyErr_NoMemory();
}

/* ---- Bytes ---- */

static tw_string unconverted_bytes(const py_stream *stream)
{
    tw_string bytes = tw_buffer_string(&stream->bytes);
    return (tw_string){bytes.data + bytes.len - stream->unconverted, stream->unconverted};
}

/* Whether they mean the same in every encoding that a later `meta` could declare. */
static bool are_plain(tw_string bytes)
{
    return py_ascii_prefix(bytes) == bytes.len && !memchr(bytes.data, PY_ESCAPE, bytes.len);
}

/* An escape sequence stays with the character after it, where its offset belongs. */
static size_t whole_iso_2022_prefix(tw_string bytes)
{
    enum { LONGEST_CHARACTER = 2 };
    size_t whole = 0;
    size_t since_escape = LONGEST_CHARACTER;
    for (size_t at = 0, step; at < bytes.len; at += step) {
        step = py_iso_2022_step((tw_string){bytes.data + at, bytes.len - at});
        if (step == 0)
            break;
        since_escape = step > 1 ? 0 : since_escape + 1;
        if (since_escape >= LONGEST_CHARACTER)
            whole = at + 1;
    }
    return whole;
}

/* How much can be converted without the bytes that follow. */
static size_t whole_prefix(const py_stream *stream, tw_encoding encoding, tw_string bytes)
{
    if (stream->file_has_ended || bytes.len == 0)
        return bytes.len;
    if (encoding == TW_ENCODING_UTF_8) {
        size_t last = tw_utf8_start(bytes, bytes.len - 1);
        return tw_utf8_decode(bytes.data + last, bytes.len - last).valid ? bytes.len : last;
    }
    return encoding == TW_ENCODING_ISO_2022_JP ? whole_iso_2022_prefix(bytes) : bytes.len;
}

/* Settles the encoding if it can or must. Returns whether the bytes so far can be converted. */
static bool settle_encoding(py_stream *stream)
{
    tw_string bytes = unconverted_bytes(stream);
    if (!stream->sniffed.certain) {
        if (stream->start.file + stream->bytes.len < LONGEST_SIGNATURE)
            return false;
        if (stream->sniffed.encoding != TW_ENCODING_REPLACEMENT && bytes.len < LOOKAHEAD)
            return stream->is_all_plain;
    }
    stream->encoding = stream->sniffed.encoding;
    if (!stream->encoding)
        stream->encoding = py_undeclared_encoding(
            (tw_string){bytes.data, whole_prefix(stream, TW_ENCODING_UTF_8, bytes)});
    return true;
}

/* Returns a str, and sets the part of the decoder's state that is not bytes. */
static PyObject *run_decoder(py_stream *stream, tw_string bytes, bool flushes,
                             PyObject **codec_state)
{
    if (!stream->decoder)
        stream->decoder = py_new_decoder(stream->encoding);
    if (!stream->decoder)
        return NULL;
    PyObject *text = PyObject_CallMethod(stream->decoder, "decode", "y#O", bytes.data,
                                         (Py_ssize_t)bytes.len, flushes ? Py_True : Py_False);
    Py_ssize_t held = text ? py_decoder_state(stream->decoder, codec_state) : -1;
    if (held < 0 || PyUnicode_GetLength(text) < 0) {
        Py_XDECREF(text);
        return NULL;
    }
    stream->bytes_in_decoder = tw_min((size_t)held, stream->bytes_in_decoder + bytes.len);
    return text;
}

static bool convert_bytes(py_stream *stream)
{
    tw_encoding encoding = stream->encoding;
    tw_string bytes = unconverted_bytes(stream);
    size_t whole = whole_prefix(stream, encoding, bytes);
    /* Only a run of escape sequences can be held back for long, and it is not worth waiting for. */
    bool flushes = stream->file_has_ended || bytes.len - whole > LOOKAHEAD;
    bytes.len = flushes ? bytes.len : whole;
    PyObject *codec_state = NULL;
    if (encoding == TW_ENCODING_NONE || encoding == TW_ENCODING_UTF_8) {
        tw_put(&stream->text, bytes);
    } else if (encoding != TW_ENCODING_REPLACEMENT || !stream->is_replaced) {
        PyObject *text = py_encoding_unit(encoding) == PY_UNIT_CODE_POINT
                             ? py_decode_bytes(bytes, encoding)
                             : run_decoder(stream, bytes, flushes, &codec_state);
        if (!text) {
            Py_XDECREF(codec_state);
            return false;
        }
        py_append_utf8(text, &stream->text);
        Py_DECREF(text);
        stream->is_replaced = bytes.len > 0;
    }
    stream->unconverted -= bytes.len;
    size_t converted = stream->bytes.len - stream->unconverted - stream->bytes_in_decoder;
    return add_mark(stream, stream->start.file + converted, codec_state);
}

static bool take_bytes(py_stream *stream, tw_string bytes)
{
    if (tw_buffer_append(&stream->bytes, bytes.data, bytes.len) != TW_OK)
        return PyErr_NoMemory();
    stream->unconverted += bytes.len;
    bool is_first = stream->start.file == 0 && stream->bytes.len == bytes.len;
    if (stream->encoding)
        return convert_bytes(stream);

    if (!stream->sniffer) {
        stream->sniffer = tw_sniffer_new(
            &(tw_sniffer_options){stream->options.encoding, stream->options.scripting});
        stream->is_all_plain = true;
    }
    tw_status status = stream->sniffer ? tw_sniffer_feed(stream->sniffer, bytes.data, bytes.len,
                                                         stream->file_has_ended, &stream->sniffed)
                                       : TW_NO_MEMORY;
    if (status != TW_OK)
        return py_raise(status, NULL);
    if (is_first && !py_warn_if_not_text(bytes, &stream->sniffed))
        return false;
    stream->is_all_plain &= are_plain(bytes);
    return !settle_encoding(stream) || convert_bytes(stream);
}

/* ---- Reading ---- */

static bool take(py_stream *stream, PyObject *content)
{
    bool is_text = PyUnicode_CheckExact(content);
    Py_ssize_t len = is_text ? PyUnicode_GetLength(content) : PyBytes_GET_SIZE(content);
    if (len < 0)
        return false;
    stream->file_has_ended = len == 0;
    if (stream->kind == PY_STREAM_UNREAD)
        stream->kind = is_text ? PY_STREAM_TEXT : PY_STREAM_BINARY;
    if (len == 0)
        return stream->kind == PY_STREAM_TEXT || take_bytes(stream, TW_LITERAL(""));
    if (is_text != (stream->kind == PY_STREAM_TEXT)) {
        PyErr_SetString(PyExc_TypeError, "one input cannot be read() as both str and bytes");
        return false;
    }
    if (!is_text)
        return take_bytes(stream, (tw_string){PyBytes_AS_STRING(content), (size_t)len});
    py_append_utf8(content, &stream->text);
    return add_mark(stream, last_mark(stream).file + (uint64_t)len, NULL);
}

bool py_stream_read(py_stream *stream, uint64_t done, tw_string *chunk, bool *is_last)
{
    if (stream->is_broken || !stream->file) { /* the garbage collector can take the file */
        PyErr_SetString(PyExc_ValueError, "the input cannot be read on after an earlier failure");
        return false;
    }
    PyObject *result = PyObject_CallMethod(stream->file, "read", "i", READ_SIZE);
    if (!result)
        return false;
    PyObject *content = py_content_of_read(result);
    Py_DECREF(result);
    drop_chunks(stream, done);
    size_t old_len = stream->text.len;
    stream->is_broken = !content || !take(stream, content);
    Py_XDECREF(content);
    tw_string text = tw_buffer_string(&stream->text);
    *chunk = (tw_string){text.data + old_len, text.len - old_len};
    *is_last = stream->file_has_ended;
    return !stream->is_broken;
}

py_source *py_stream_source(const py_stream *stream)
{
    py_source *source = py_source_new();
    if (!source)
        return NULL;
    source->start =
        (tw_position){stream->start.file, stream->lines_before + 1, stream->columns_before + 1};
    source->codec_state = Py_XNewRef(stream->start.codec_state);
    source->encoding = stream->encoding;
    if (stream->kind == PY_STREAM_TEXT)
        source->unit = PY_UNIT_CODE_POINT;
    else if (stream->encoding)
        source->unit = py_encoding_unit(stream->encoding);

    bool ok = true;
    if (stream->kind == PY_STREAM_BINARY && source->unit != PY_UNIT_BYTE) {
        size_t len = (size_t)(last_mark(stream).file - stream->start.file);
        source->original = PyBytes_FromStringAndSize(stream->bytes.data, (Py_ssize_t)len);
        ok = source->original != NULL;
    }
    if (!ok || !py_source_take_text(source, PyBytes_FromStringAndSize(
                                                stream->text.data, (Py_ssize_t)stream->text.len)))
        Py_CLEAR(source);
    return source;
}

static py_source *part_since(const py_stream *stream, py_stream_mark from)
{
    py_source *part = py_source_new();
    if (!part)
        return NULL;
    py_stream_mark to = last_mark(stream);
    tw_encoding likely = stream->sniffed.encoding;
    part->encoding = stream->encoding                            ? stream->encoding
                     : likely && py_encoding_keeps_ascii(likely) ? likely
                                                                 : TW_ENCODING_UTF_8;
    part->evidence = stream->sniffed.evidence;
    part->unit = stream->encoding ? py_encoding_unit(stream->encoding) : PY_UNIT_BYTE;
    part->codec_state = Py_XNewRef(from.codec_state);
    size_t len = (size_t)(to.file - from.file);
    part->original = PyBytes_FromStringAndSize(
        tw_buffer_string(&stream->bytes).data + (from.file - stream->start.file), (Py_ssize_t)len);
    const char *text = tw_buffer_string(&stream->text).data + (from.text - stream->start.text);
    if (!part->original ||
        !py_source_take_text(
            part, part->unit == PY_UNIT_BYTE
                      ? Py_NewRef(part->original)
                      : PyBytes_FromStringAndSize(text, (Py_ssize_t)(to.text - from.text))))
        Py_CLEAR(part);
    return part;
}

py_source *py_stream_push(py_stream *stream, tw_string bytes, bool is_last)
{
    drop_chunks(stream, UINT64_MAX);
    py_stream_mark from = last_mark(stream);
    stream->kind = PY_STREAM_BINARY;
    stream->file_has_ended = is_last;
    return take_bytes(stream, bytes) ? part_since(stream, from) : NULL;
}

void py_stream_release(py_stream *stream)
{
    py_stream old = *stream;
    *stream = (py_stream){0};
    tw_sniffer_free(old.sniffer);
    tw_buffer_free(&old.text);
    tw_buffer_free(&old.bytes);
    Py_XDECREF(old.start.codec_state);
    for (size_t i = 0; i < old.ends.count; i++)
        Py_XDECREF(old.ends.items[i].codec_state);
    free(old.ends.items);
    Py_XDECREF(old.decoder);
    Py_XDECREF(old.file);
}

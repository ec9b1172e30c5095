/* From offsets in a source's UTF-8 to lines, columns and indices in the caller's object.
 *
 * Answers are noted at every STRIDE bytes, as far into the text as has been asked about. */
#include "source.h"

#include "base/ascii.h"
#include "base/utf8.h"
#include "str.h"

enum { STRIDE = 256 };

/* ---- Lines and columns ---- */

tw_position py_source_locate(py_source *source, uint64_t offset)
{
    source->lines.text = source->text;
    tw_position position = tw_line_index_locate(&source->lines, offset);
    if (position.line == 1) {
        /* Within a stream U+FEFF takes a column, which tw_locate() does not give it here. */
        bool has_feff = source->start.offset > 0 && offset > 0 &&
                        tw_has_at(source->text, 0, TW_LITERAL(TW_BOM));
        position.column += source->start.column - 1 + has_feff;
    }
    position.line += source->start.line - 1;
    return position;
}

PyObject *py_line_object(py_source *source, uint64_t offset)
{
    return PyLong_FromUnsignedLongLong(py_source_locate(source, offset).line);
}

PyObject *py_column_object(py_source *source, uint64_t offset)
{
    return PyLong_FromUnsignedLongLong(py_source_locate(source, offset).column);
}

/* ---- Indices ---- */

/* Code points, or for UTF-16 code units. Converted text is well formed. */
static size_t count_units(const py_source *source, size_t from, size_t to)
{
    const uint8_t *bytes = (const uint8_t *)source->text.data;
    uint8_t pairs = source->unit == PY_UNIT_UTF16;
    uint16_t count = 0;
    for (size_t i = from; i < to; i++)
        count += !tw_utf8_is_continuation(bytes[i]) + (pairs & (bytes[i] >= 0xF0));
    return count;
}

static int64_t units_before(py_source *source, size_t offset)
{
    size_t index = offset / STRIDE;
    while (source->units.count <= index) {
        size_t count = source->units.count;
        size_t units = count ? source->units.items[count - 1] +
                                   count_units(source, (count - 1) * STRIDE, count * STRIDE)
                             : 0;
        if (!TW_ARRAY_PUSH(NULL, &source->units, units)) {
            PyErr_NoMemory();
            return -1;
        }
    }
    return (int64_t)(source->units.items[index] + count_units(source, index * STRIDE, offset));
}

typedef struct character_map {
    size_t *starts;
    size_t count;
    size_t capacity;
    size_t mapped_bytes;
} character_map;

/* Notes the characters that the bytes up to `end` gave. Only a malformed sequence gives several,
 * and then all but the first are one byte long. ASCII starts at its own byte, after any escape
 * sequence. */
static void note_characters(character_map *map, PyObject *text, size_t end)
{
    size_t count = (size_t)PyUnicode_GET_LENGTH(text);
    for (size_t i = 0; i < count && map->count < map->capacity; i++) {
        bool is_one_byte = i > 0 || PyUnicode_READ_CHAR(text, 0) < 0x80;
        size_t start = is_one_byte && end >= count - i ? end - (count - i) : 0;
        map->starts[map->count++] = tw_max(start, map->mapped_bytes);
    }
    map->mapped_bytes = end;
}

/* Gives the decoder the bytes from `at` to `end`. */
static bool map_bytes(character_map *map, PyObject *decoder, PyObject *decode, tw_string bytes,
                      size_t at, size_t end)
{
    PyObject *arguments[] = {PyBytes_FromStringAndSize(bytes.data + at, (Py_ssize_t)(end - at)),
                             end == bytes.len ? Py_True : Py_False};
    PyObject *text = arguments[0] ? PyObject_Vectorcall(decode, arguments, 2, NULL) : NULL;
    Py_ssize_t len = text ? PyUnicode_GetLength(text) : -1;
    /* A refused byte gives U+FFFD or the euro sign, and only once the decoder has seen the next. */
    Py_UCS4 first = len == 1 ? PyUnicode_READ_CHAR(text, 0) : 0;
    bool may_hold_more = len > 1 || first == TW_REPLACEMENT_CHARACTER || first == 0x20AC;
    Py_ssize_t held = len < 0 ? -1 : may_hold_more ? py_decoder_state(decoder, NULL) : 0;
    if (len > 0 && held >= 0)
        note_characters(map, text, end - tw_min((size_t)held, end));
    Py_XDECREF(text);
    Py_XDECREF(arguments[0]);
    return held >= 0;
}

/* A codec does not say where its characters came from, so it is run again a byte at a time. */
static bool map_characters(const py_source *source, character_map *map)
{
    tw_string bytes = py_bytes_of(source->original);
    PyObject *decoder = py_new_decoder(source->encoding);
    PyObject *decode = decoder ? PyObject_GetAttrString(decoder, "decode") : NULL;
    bool ok = decode != NULL;
    if (ok && source->codec_state) {
        PyObject *none =
            PyObject_CallMethod(decoder, "setstate", "((yO))", "", source->codec_state);
        ok = none != NULL;
        Py_XDECREF(none);
    }
    bool keeps_ascii = py_encoding_keeps_ascii(source->encoding);
    for (size_t at = 0, step; ok && at < bytes.len && map->count < map->capacity; at += step) {
        step = keeps_ascii ? 1 : py_iso_2022_step((tw_string){bytes.data + at, bytes.len - at});
        step = step ? step : bytes.len - at;
        if (keeps_ascii && map->mapped_bytes == at && (unsigned char)bytes.data[at] < 0x80)
            map->starts[map->count++] = map->mapped_bytes++;
        else
            ok = map_bytes(map, decoder, decode, bytes, at, at + step);
    }
    while (map->count <= map->capacity)
        map->starts[map->count++] = map->mapped_bytes;
    Py_XDECREF(decode);
    Py_XDECREF(decoder);
    return ok;
}

static bool find_character_starts(py_source *source)
{
    int64_t count = units_before(source, source->text.len);
    if (count < 0)
        return false;
    character_map map = {.starts = calloc((size_t)count + 1, sizeof(size_t)),
                         .capacity = (size_t)count};
    if (!map.starts) {
        PyErr_NoMemory();
        return false;
    }
    bool ok = map_characters(source, &map);
    if (ok && !source->character_starts) /* another thread may have been quicker */
        source->character_starts = map.starts;
    else
        free(map.starts);
    return ok;
}

int64_t py_source_offset(py_source *source, uint64_t offset)
{
    size_t at = (size_t)(offset < source->text.len ? offset : source->text.len);
    int64_t start = (int64_t)source->start.offset;
    if (source->unit == PY_UNIT_BYTE)
        return start + (int64_t)at;
    /* The last character may stand for half a code unit, or for all of a refused encoding. */
    if (at == source->text.len && source->encoding)
        return start + PyBytes_GET_SIZE(source->original);
    int64_t units = units_before(source, at);
    if (units < 0)
        return -1;
    if (source->unit != PY_UNIT_MULTIBYTE)
        return start + units * (source->unit == PY_UNIT_UTF16 ? 2 : 1);
    if (!source->character_starts && !find_character_starts(source))
        return -1;
    return start + (int64_t)source->character_starts[units];
}

PyObject *py_offset_object(py_source *source, uint64_t offset)
{
    int64_t index = py_source_offset(source, offset);
    return index < 0 ? NULL : PyLong_FromLongLong(index);
}

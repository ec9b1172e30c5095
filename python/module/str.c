#include "str.h"

#include "base/buffer.h"
#include "base/hash.h"
#include "base/utf8.h"

PyObject *py_empty_string, *py_tag_names[TW_TAG_COUNT];

static const uint64_t high_bits = 0x8080808080808080;

/* ---- To str ---- */

size_t py_ascii_prefix(tw_string text)
{
    size_t at = 0;
    for (; text.len - at >= 32; at += 32) {
        const char *block = text.data + at;
        if ((tw_load64(block) | tw_load64(block + 8) | tw_load64(block + 16) |
             tw_load64(block + 24)) &
            high_bits)
            break;
    }
    while (text.len - at >= 8 && !(tw_load64(text.data + at) & high_bits))
        at += 8;
    while (at < text.len && (unsigned char)text.data[at] < 0x80)
        at++;
    return at;
}

PyObject *py_string(tw_string text)
{
    if (text.len == 0)
        return Py_NewRef(py_empty_string);
    /* Python keeps the strings of one character. */
    if (text.len == 1 || py_ascii_prefix(text) < text.len)
        return PyUnicode_DecodeUTF8(text.data, (Py_ssize_t)text.len, "replace");
    PyObject *string = PyUnicode_New((Py_ssize_t)text.len, 127);
    if (string)
        memcpy(PyUnicode_DATA(string), text.data, text.len);
    return string;
}

PyObject *py_string_or_none(tw_string text)
{
    return text.data ? py_string(text) : Py_NewRef(Py_None);
}

/* Python's own interning would keep every name for ever in some versions. */
PyObject *py_name(tw_string name)
{
    enum { SLOTS = 1024, LONGEST = 48 };
    static PyObject *recent[SLOTS];
    if (name.len > LONGEST)
        return py_string(name);
    PyObject **slot = &recent[tw_hash(0, name) % SLOTS];
    if (*slot && (size_t)PyUnicode_GET_LENGTH(*slot) == name.len &&
        memcmp(PyUnicode_DATA(*slot), name.data, name.len) == 0)
        return Py_NewRef(*slot);
    PyObject *string = py_string(name);
    if (string && PyUnicode_IS_ASCII(string))
        Py_XSETREF(*slot, Py_NewRef(string));
    return string;
}

bool py_add_attribute(PyObject *attributes, const tw_attribute *attribute)
{
    PyObject *name = py_name(attribute->name);
    PyObject *value = name ? py_string(attribute->value) : NULL;
    bool ok = value && PyDict_SetItem(attributes, name, value) == 0;
    Py_XDECREF(value);
    Py_XDECREF(name);
    return ok;
}

static tw_buffer spare_buffer;

tw_buffer py_borrow_buffer(void)
{
    tw_buffer buffer = spare_buffer;
    spare_buffer = (tw_buffer){0};
    return buffer;
}

void py_return_buffer(tw_buffer *buffer)
{
    enum { LARGEST_KEPT = 16 << 20 };
    if (buffer->capacity > LARGEST_KEPT || buffer->capacity <= spare_buffer.capacity) {
        tw_buffer_free(buffer);
        return;
    }
    if (spare_buffer.data)
        tw_buffer_free(&spare_buffer);
    spare_buffer = (tw_buffer){.data = buffer->data, .capacity = buffer->capacity};
    *buffer = (tw_buffer){0};
}

PyObject *py_finish_string(tw_buffer *buffer)
{
    PyObject *string = buffer->status == TW_OK ? py_string(tw_buffer_string(buffer))
                                               : py_raise(buffer->status, NULL);
    py_return_buffer(buffer);
    return string;
}

/* ---- From str ---- */

enum { GROUP = 16 };

/* Copies a group of characters as if they were ASCII, and says whether they were. Compilers turn
 * each loop into a few vector instructions. */
TW_INLINE bool narrow_group(int kind, const void *restrict characters, char *restrict out)
{
    uint8_t narrow[GROUP];
    uint64_t words[GROUP / 2];
    uint64_t seen = 0;
    memcpy(words, characters, (size_t)kind * GROUP);
    for (int i = 0; i < kind * GROUP / 8; i++)
        seen |= words[i];
    for (int i = 0; i < GROUP; i++)
        narrow[i] = (uint8_t)PyUnicode_READ(kind, characters, i);
    memcpy(out, narrow, GROUP);
    return !(seen & (kind == PyUnicode_1BYTE_KIND   ? high_bits
                     : kind == PyUnicode_2BYTE_KIND ? 0xFF80FF80FF80FF80
                                                    : 0xFFFFFF80FFFFFF80));
}

TW_INLINE char *encode(int kind, const char *characters, size_t count, char *out)
{
    for (size_t at = 0; at < count;) {
        if (count - at >= GROUP && narrow_group(kind, characters + at * kind, out)) {
            at += GROUP;
            out += GROUP;
            continue;
        }
        for (size_t end = tw_min(at + GROUP, count); at < end; at++) {
            Py_UCS4 c = PyUnicode_READ(kind, characters, at);
            out += tw_utf8_encode(Py_UNICODE_IS_SURROGATE(c) ? TW_REPLACEMENT_CHARACTER : c, out);
        }
    }
    return out;
}

/* Python's encoder takes a character at a time, while markup is mostly ASCII. It also refuses
 * surrogates, and PyUnicode_AsUTF8() would leave a second copy in the caller's string. */
tw_status py_append_utf8(PyObject *string, tw_buffer *out)
{
    enum { STEP = 2048 };
    int kind = (int)PyUnicode_KIND(string);
    const char *characters = PyUnicode_DATA(string);
    size_t left = (size_t)PyUnicode_GET_LENGTH(string);
    while (left > 0) {
        size_t count = tw_min(left, STEP);
        if (tw_buffer_reserve(out, left + left / 16 + count * (TW_UTF8_MAX - 1)) != TW_OK)
            break;
        char *end = out->data + out->len;
        if (kind == PyUnicode_1BYTE_KIND)
            end = encode(PyUnicode_1BYTE_KIND, characters, count, end);
        else if (kind == PyUnicode_2BYTE_KIND)
            end = encode(PyUnicode_2BYTE_KIND, characters, count, end);
        else
            end = encode(PyUnicode_4BYTE_KIND, characters, count, end);
        out->len = (size_t)(end - out->data);
        characters += count * kind;
        left -= count;
    }
    return out->status;
}

bool py_utf8_from(PyObject *value, const char *what, py_utf8 *utf8)
{
    utf8->copy = (tw_buffer){0};
    if (!PyUnicode_Check(value)) {
        PyErr_Format(PyExc_TypeError, "%s must be a str, not %s", what, Py_TYPE(value)->tp_name);
        return false;
    }
    Py_ssize_t len = PyUnicode_GetLength(value); /* before 3.12, this also readies the string */
    if (len < 0)
        return false;
    if (PyUnicode_IS_ASCII(value)) {
        utf8->text = (tw_string){PyUnicode_DATA(value), (size_t)len};
        return true;
    }
    py_append_utf8(value, &utf8->copy);
    if (tw_buffer_append(&utf8->copy, "", 1) != TW_OK) {
        py_utf8_release(utf8);
        PyErr_NoMemory();
        return false;
    }
    utf8->text = (tw_string){utf8->copy.data, utf8->copy.len - 1};
    return true;
}

bool py_utf8_name_from(PyObject *value, const char *what, py_utf8 *utf8)
{
    if (!py_utf8_from(value, what, utf8))
        return false;
    if (strlen(utf8->text.data) == utf8->text.len)
        return true;
    py_utf8_release(utf8);
    PyErr_Format(PyExc_ValueError, "%s must not contain NUL", what);
    return false;
}

bool py_add_strings(PyObject *module)
{
    (void)module;
    for (int tag = 0; tag < TW_TAG_COUNT; tag++) {
        py_tag_names[tag] = PyUnicode_InternFromString(tag ? tw_tag_name(tag).data : "");
        if (!py_tag_names[tag])
            return false;
    }
    py_empty_string = py_tag_names[TW_TAG_UNKNOWN];
    return true;
}

/* Between UTF-8 and the three widths of a str. Python's own codec takes a character at a time once
 * it has met one that is not ASCII, while markup is nearly all ASCII, so these take whole groups.
 */
#include "str.h"

#include "base/utf8.h"
#include "groups.h"
#include "utf8_avx512.h"

bool py_uses_avx512;

/* As py_narrow_group(), the other way. */
TW_INLINE size_t widen_group(int kind, const char *from, char *restrict out)
{
    char bytes[PY_GROUP];
    size_t count = py_narrow_group(PyUnicode_1BYTE_KIND, from, bytes);
    for (int i = 0; i < PY_GROUP; i++)
        PyUnicode_WRITE(kind, out, i, (uint8_t)bytes[i]);
    return count;
}

/* ---- From str ---- */

/* Three bytes are the case of Asian text, which has long runs of them. */
TW_INLINE size_t encode_character(Py_UCS4 c, char *out)
{
    if (c < 0x800 || c > 0xFFFF)
        return tw_utf8_encode(c, out);
    c = Py_UNICODE_IS_SURROGATE(c) ? TW_REPLACEMENT_CHARACTER : c;
    out[0] = (char)(0xE0 | c >> 12);
    out[1] = (char)(0x80 | (c >> 6 & 0x3F));
    out[2] = (char)(0x80 | (c & 0x3F));
    return 3;
}

TW_INLINE char *encode(int kind, const char *characters, size_t count, char *out)
{
    for (size_t at = 0; at < count;) {
        while (count - at >= PY_GROUP) {
            size_t ascii = py_narrow_group(kind, characters + at * kind, out);
            if (TW_UNLIKELY(ascii < PY_GROUP)) {
                at += ascii;
                out += ascii;
                break;
            }
            at += PY_GROUP;
            out += PY_GROUP;
        }
        for (Py_UCS4 c = 0x80; c >= 0x80 && at < count; at++) {
            c = PyUnicode_READ(kind, characters, at);
            out += encode_character(c, out);
        }
    }
    return out;
}

/* PyUnicode_AsUTF8() would also refuse surrogates, and leave a copy in the caller's string. */
tw_status py_append_utf8(PyObject *string, tw_buffer *out)
{
    enum { STEP = 4096, SPARE = 64 };
    int kind = (int)PyUnicode_KIND(string);
    const char *characters = PyUnicode_DATA(string);
    size_t left = (size_t)PyUnicode_GET_LENGTH(string);
    while (left > 0) {
        size_t count = tw_min(left, STEP);
        if (tw_buffer_reserve(out, left + left / 16 + count * (TW_UTF8_MAX - 1) + SPARE) != TW_OK)
            break;
        char *end = out->data + out->len;
#ifdef TW_X86_KERNELS
        if (py_uses_avx512) {
            size_t done = py_encode_avx512(kind, characters, count, &end);
            characters += done * kind;
            left -= done;
            count = tw_min(count - done, 4 * PY_GROUP);
        }
#endif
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

/* ---- To str ---- */

/* The number of characters and a bound on the largest, if the text is well formed. The sums are of
 * single bytes so that compilers use whole vectors for them. */
static size_t measure(tw_string text, Py_UCS4 *largest)
{
    enum { BLOCK = 15 * PY_GROUP };
    const uint8_t *bytes = (const uint8_t *)text.data;
    size_t count = text.len;
    uint8_t highest = 0;
    for (size_t at = 0; at < text.len; at += BLOCK) {
        uint8_t continuations = 0;
        for (size_t i = at; i < tw_min(at + BLOCK, text.len); i++) {
            continuations += (int8_t)bytes[i] < (int8_t)0xC0;
            highest = bytes[i] > highest ? bytes[i] : highest;
        }
        count -= continuations;
    }
    *largest = highest >= 0xF0 ? 0x10FFFF : highest >= 0xC4 ? 0xFFFF : 0xFF;
    return count;
}

TW_INLINE tw_utf8_char decode_character(const char *from, size_t len)
{
    const uint8_t *bytes = (const uint8_t *)from;
    /* After these leads, any two continuation bytes make a character. */
    if (bytes[0] >= 0xE1 && bytes[0] <= 0xEC && len >= 3 &&
        ((bytes[1] ^ 0x80) | (bytes[2] ^ 0x80)) < 0x40)
        return (tw_utf8_char){
            (bytes[0] & 0xFU) << 12 | (bytes[1] & 0x3FU) << 6 | (bytes[2] & 0x3FU), 3, true};
    return tw_utf8_decode(from, len);
}

/* Returns false if the text is ill-formed. */
TW_INLINE bool decode(int kind, tw_string text, char *out, size_t count)
{
    const char *from = text.data, *end = from + text.len;
    for (size_t at = 0; at < count;) {
        while (count - at >= PY_GROUP) {
            size_t ascii = widen_group(kind, from, out + at * kind);
            if (TW_UNLIKELY(ascii < PY_GROUP)) {
                at += ascii;
                from += ascii;
                break;
            }
            at += PY_GROUP;
            from += PY_GROUP;
        }
        for (tw_utf8_char c = {.len = 2}; c.len > 1 && at < count; at++, from += c.len) {
            c = decode_character(from, (size_t)(end - from));
            if (!c.valid)
                return false;
            PyUnicode_WRITE(kind, out, at, c.code_point);
        }
    }
    return from == end;
}

PyObject *py_non_ascii_string(tw_string text)
{
#ifdef TW_X86_KERNELS
    PyObject *decoded = py_uses_avx512 ? py_decode_avx512(text) : NULL;
    if (decoded)
        return decoded;
    if (py_uses_avx512 && PyErr_ExceptionMatches(PyExc_MemoryError))
        return NULL;
#endif
    Py_UCS4 largest;
    size_t count = measure(text, &largest);
    if (count > 1) { /* Python shares the shorter strings */
        PyObject *string = PyUnicode_New((Py_ssize_t)count, largest);
        if (!string)
            return NULL;
        char *out = PyUnicode_DATA(string);
        if (largest == 0xFF     ? decode(PyUnicode_1BYTE_KIND, text, out, count)
            : largest == 0xFFFF ? decode(PyUnicode_2BYTE_KIND, text, out, count)
                                : decode(PyUnicode_4BYTE_KIND, text, out, count))
            return string;
        Py_DECREF(string);
    }
    return PyUnicode_DecodeUTF8(text.data, (Py_ssize_t)text.len, "replace");
}

/* Sixteen characters of a str at a time, whatever its width. */
#ifndef TW_PYTHON_GROUPS_H
#define TW_PYTHON_GROUPS_H

#include "module.h"

enum { PY_GROUP = 16 };

/* Copies a group to bytes as if it were ASCII, and returns how far it is. */
TW_INLINE size_t py_narrow_group(int kind, const char *from, char *out);

/* A bit for each character that is in `wanted`, whose members are below 0xFF. */
TW_INLINE unsigned py_find_in_group(int kind, const char *from, const uint8_t *wanted,
                                    size_t count);

#ifdef __SSE2__
#include <emmintrin.h>

TW_INLINE __m128i py_load_vector(const char *from, int index)
{
    return _mm_loadu_si128((const __m128i *)from + index);
}

/* Packing saturates signed values, so U+8000 and above would become 0. */
TW_INLINE __m128i py_at_most_a_byte(__m128i units)
{
    return _mm_sub_epi16(units, _mm_subs_epu16(units, _mm_set1_epi16(0xFF)));
}

/* What does not fit a byte becomes 0xFF. */
TW_INLINE __m128i py_group_bytes(int kind, const char *from)
{
    __m128i first = py_load_vector(from, 0);
    if (kind == PyUnicode_1BYTE_KIND)
        return first;
    __m128i second = py_load_vector(from, 1);
    if (kind == PyUnicode_2BYTE_KIND)
        return _mm_packus_epi16(py_at_most_a_byte(first), py_at_most_a_byte(second));
    return _mm_packus_epi16(_mm_packs_epi32(first, second),
                            _mm_packs_epi32(py_load_vector(from, 2), py_load_vector(from, 3)));
}

TW_INLINE size_t py_narrow_group(int kind, const char *from, char *out)
{
    __m128i bytes = py_group_bytes(kind, from);
    _mm_storeu_si128((__m128i *)out, bytes);
    unsigned others = (unsigned)_mm_movemask_epi8(bytes);
    return TW_LIKELY(!others) ? PY_GROUP : (size_t)__builtin_ctz(others);
}

TW_INLINE unsigned py_find_in_group(int kind, const char *from, const uint8_t *wanted, size_t count)
{
    __m128i bytes = py_group_bytes(kind, from);
    __m128i found = _mm_setzero_si128();
    for (size_t i = 0; i < count; i++)
        found = _mm_or_si128(found, _mm_cmpeq_epi8(bytes, _mm_set1_epi8((char)wanted[i])));
    return (unsigned)_mm_movemask_epi8(found);
}

#else

TW_INLINE size_t py_narrow_group(int kind, const char *from, char *out)
{
    char bytes[PY_GROUP];
    Py_UCS4 seen = 0;
    for (int i = 0; i < PY_GROUP; i++) {
        seen |= PyUnicode_READ(kind, from, i);
        bytes[i] = (char)PyUnicode_READ(kind, from, i);
    }
    memcpy(out, bytes, sizeof bytes);
    size_t count = seen < 0x80 ? PY_GROUP : 0;
    while (count < PY_GROUP && PyUnicode_READ(kind, from, count) < 0x80)
        count++;
    return count;
}

TW_INLINE unsigned py_find_in_group(int kind, const char *from, const uint8_t *wanted, size_t count)
{
    unsigned found = 0;
    for (size_t w = 0; w < count; w++)
        for (int i = 0; i < PY_GROUP; i++)
            found |= (unsigned)(PyUnicode_READ(kind, from, i) == wanted[w]) << i;
    return found;
}

#endif
#endif

/* Each character has a lane of 32 bits, and one instruction squeezes out what is not used. */
#include "utf8_avx512.h"

#ifdef TW_X86_KERNELS
#include <immintrin.h>

TW_BEGIN_TARGET("avx512f,avx512bw,avx512vl,avx512vbmi2,bmi,bmi2,popcnt")

enum { LANES = 16, VECTOR_BYTES = 64 };

TW_INLINE __m512i all(int value)
{
    return _mm512_set1_epi32(value);
}

TW_INLINE __mmask16 first_lanes(size_t count)
{
    return (__mmask16)_bzhi_u32(0xFFFF, (unsigned)tw_min(count, LANES));
}

TW_INLINE __mmask16 surrogates_in(__m512i characters)
{
    return _mm512_cmpeq_epi32_mask(_mm512_and_si512(characters, all(~0x7FF)), all(0xD800));
}

/* `high << bits | low & 0x3F`. */
TW_INLINE __m512i join(__m512i high, unsigned bits, __m512i low)
{
    return _mm512_or_si512(_mm512_slli_epi32(high, bits), _mm512_and_si512(low, all(0x3F)));
}

/* ---- From str ---- */

TW_INLINE __m512i load_characters(int kind, const char *from, __mmask16 lanes)
{
    if (kind == PyUnicode_1BYTE_KIND)
        return _mm512_cvtepu8_epi32(_mm_maskz_loadu_epi8(lanes, from));
    if (kind == PyUnicode_2BYTE_KIND)
        return _mm512_cvtepu16_epi32(_mm256_maskz_loadu_epi16(lanes, from));
    return _mm512_maskz_loadu_epi32(lanes, from);
}

/* Copies a vector of characters as if they were ASCII, and says whether they were. */
TW_INLINE bool narrow_vector(int kind, const char *from, char *out)
{
    enum { AHEAD = 2048 }; /* a wide str is several times the size of its text, and seldom cached */
    __builtin_prefetch(from + AHEAD);
    __m512i v = _mm512_loadu_si512(from);
    if (kind == PyUnicode_1BYTE_KIND) {
        _mm512_storeu_si512(out, v);
        return !_mm512_movepi8_mask(v);
    }
    if (kind == PyUnicode_2BYTE_KIND) {
        _mm256_storeu_si256((__m256i *)out, _mm512_cvtepi16_epi8(v));
        return !_mm512_cmpgt_epu16_mask(v, _mm512_set1_epi16(0x7F));
    }
    _mm_storeu_si128((__m128i *)out, _mm512_cvtepi32_epi8(v));
    return !_mm512_cmpgt_epu32_mask(v, all(0x7F));
}

TW_INLINE char *encode_lanes(__m512i c, __mmask16 lanes, char *out)
{
    __mmask16 two = _mm512_cmpgt_epu32_mask(c, all(0x7F));
    __mmask16 three = _mm512_cmpgt_epu32_mask(c, all(0x7FF));
    __m512i spread = join(join(_mm512_and_si512(c, all(0x3F)), 8, _mm512_srli_epi32(c, 6)), 8,
                          _mm512_srli_epi32(c, 12));
    __m512i bytes = _mm512_mask_or_epi32(c, two, _mm512_srli_epi32(spread, 8), all(0x80C0));
    bytes = _mm512_mask_or_epi32(bytes, three, spread, all(0x8080E0));
    /* A lane's first byte is always used, and each other one if its top bit is set. */
    uint64_t used = _mm512_movepi8_mask(_mm512_mask_or_epi32(bytes, lanes, bytes, all(0x80)));
    _mm512_storeu_si512(out, _mm512_maskz_compress_epi8(used, bytes));
    return out + _mm_popcnt_u64(used);
}

TW_INLINE size_t encode_kind(int kind, const char *characters, size_t count, char **end)
{
    const size_t per_vector = VECTOR_BYTES / kind;
    char *out = *end;
    size_t at = 0;
    for (bool can_go_on = true; can_go_on && at < count;) {
        for (; count - at >= per_vector && narrow_vector(kind, characters + at * kind, out);
             at += per_vector)
            out += per_vector;
        for (size_t stop = tw_min(at + per_vector, count); can_go_on && at < stop;) {
            __mmask16 lanes = first_lanes(count - at);
            __m512i c = load_characters(kind, characters + at * kind, lanes);
            can_go_on = !(surrogates_in(c) | _mm512_cmpgt_epu32_mask(c, all(0xFFFF)));
            if (can_go_on) {
                out = encode_lanes(c, lanes, out);
                at = tw_min(at + LANES, count);
            }
        }
    }
    *end = out;
    return at;
}

size_t py_encode_avx512(int kind, const char *characters, size_t count, char **out)
{
    if (kind == PyUnicode_1BYTE_KIND)
        return encode_kind(PyUnicode_1BYTE_KIND, characters, count, out);
    if (kind == PyUnicode_2BYTE_KIND)
        return encode_kind(PyUnicode_2BYTE_KIND, characters, count, out);
    return encode_kind(PyUnicode_4BYTE_KIND, characters, count, out);
}

/* ---- To str ---- */

TW_INLINE __m512i load_bytes(tw_string text, size_t at)
{
    at = tw_min(at, text.len);
    return load_characters(PyUnicode_1BYTE_KIND, text.data + at, first_lanes(text.len - at));
}

/* Copies a vector of bytes if they are ASCII, and says whether they were. */
TW_INLINE bool widen_vector(int kind, const char *from, char *out)
{
    __m512i v = _mm512_loadu_si512(from);
    if (_mm512_movepi8_mask(v))
        return false;
    if (kind == PyUnicode_1BYTE_KIND) {
        _mm512_storeu_si512(out, v);
    } else {
        _mm512_storeu_si512(out, _mm512_cvtepu8_epi16(_mm512_castsi512_si256(v)));
        _mm512_storeu_si512(out + VECTOR_BYTES,
                            _mm512_cvtepu8_epi16(_mm512_extracti64x4_epi64(v, 1)));
    }
    return true;
}

/* Each byte that is not a continuation gives a character. Returns false if one is ill-formed. */
TW_INLINE bool decode_kind(int kind, tw_string text, char *out)
{
    unsigned expected = 0; /* the continuation bytes that leads call for, from this group on */
    unsigned faults = 0;
    for (size_t at = 0; at < text.len; at += LANES) {
        while (text.len - at >= VECTOR_BYTES && !expected &&
               widen_vector(kind, text.data + at, out)) {
            at += VECTOR_BYTES;
            out += VECTOR_BYTES * kind;
        }
        __m512i lead = load_bytes(text, at);
        __mmask16 high = _mm512_cmpgt_epu32_mask(lead, all(0x7F));
        __mmask16 two = _mm512_cmpgt_epu32_mask(lead, all(0xBF));
        __mmask16 three = _mm512_cmpgt_epu32_mask(lead, all(0xDF));
        unsigned continuations = high & ~two;
        expected |= (unsigned)two << 1 | (unsigned)three << 2;

        __m512i pair = join(_mm512_and_si512(lead, all(0x1F)), 6, load_bytes(text, at + 1));
        __m512i c = _mm512_mask_mov_epi32(lead, two, pair);
        c = _mm512_mask_mov_epi32(c, three, join(pair, 6, load_bytes(text, at + 2)));
        faults |= ((expected ^ continuations) & 0xFFFF) | surrogates_in(c) |
                  _mm512_mask_cmplt_epu32_mask(two, c, all(0x80)) |
                  _mm512_mask_cmplt_epu32_mask(three, c, all(0x800));
        expected >>= LANES;

        __mmask16 starts = first_lanes(text.len - at) & ~continuations;
        size_t count = (size_t)_mm_popcnt_u32(starts);
        c = _mm512_maskz_compress_epi32(starts, c);
        if (kind == PyUnicode_1BYTE_KIND)
            _mm_mask_storeu_epi8(out, first_lanes(count), _mm512_cvtepi32_epi8(c));
        else
            _mm256_mask_storeu_epi16(out, first_lanes(count), _mm512_cvtepi32_epi16(c));
        out += count * kind;
    }
    return !(faults | expected);
}

PyObject *py_decode_avx512(tw_string text)
{
    size_t count = text.len;
    __m512i highest = _mm512_setzero_si512();
    for (size_t at = 0; at < text.len; at += VECTOR_BYTES) {
        uint64_t present = _bzhi_u64(UINT64_MAX, (unsigned)tw_min(text.len - at, VECTOR_BYTES));
        __m512i bytes = _mm512_maskz_loadu_epi8(present, text.data + at);
        count -=
            (size_t)_mm_popcnt_u64(_mm512_cmplt_epi8_mask(bytes, _mm512_set1_epi8((char)0xC0)));
        highest = _mm512_max_epu8(highest, bytes);
    }
    if (count < 2 || _mm512_cmpge_epu8_mask(highest, _mm512_set1_epi8((char)0xF0)))
        return NULL;
    bool is_wide = _mm512_cmpge_epu8_mask(highest, _mm512_set1_epi8((char)0xC4)) != 0;
    PyObject *string = PyUnicode_New((Py_ssize_t)count, is_wide ? 0xFFFF : 0xFF);
    if (string && !(is_wide ? decode_kind(PyUnicode_2BYTE_KIND, text, PyUnicode_DATA(string))
                            : decode_kind(PyUnicode_1BYTE_KIND, text, PyUnicode_DATA(string))))
        Py_CLEAR(string);
    return string;
}

TW_END_TARGET
#endif

/* The hash is 64-bit FNV-1a, which unlike tw_hash() is fixed. Whitespace is left out, so that
 * indentation, wrapping and line ends do not count. */
#include "lint/fingerprint.h"

#include "base/ascii.h"

enum { FINGERPRINT_BYTES = 128, CONTEXT_BYTES = 32 };

#define FNV_BASIS UINT64_C(0xCBF29CE484222325)

static uint64_t fnv_add(uint64_t hash, char byte)
{
    return (hash ^ (unsigned char)byte) * UINT64_C(0x100000001B3);
}

/* Adds up to `most` bytes that are not whitespace, from `at` up to `end`. */
static uint64_t fnv_add_text(uint64_t hash, tw_string text, size_t at, size_t end, size_t most)
{
    for (; at < end && most > 0; at++) {
        if (!tw_is_space(text.data[at])) {
            hash = fnv_add(hash, text.data[at]);
            most--;
        }
    }
    return hash;
}

uint64_t tw_fingerprint_of(tw_string source, const char *code, tw_span span)
{
    uint64_t hash = FNV_BASIS;
    for (; *code; code++)
        hash = fnv_add(hash, *code);
    return fnv_add_text(fnv_add(hash, ' '), source, (size_t)span.start,
                        tw_min((size_t)span.end, source.len), FINGERPRINT_BYTES);
}

static uint32_t fnv_fold(uint64_t hash)
{
    return (uint16_t)(hash ^ hash >> 16 ^ hash >> 32 ^ hash >> 48);
}

uint32_t tw_context_of(tw_string source, tw_span span)
{
    size_t start = tw_min((size_t)span.start, source.len);
    size_t first = start;
    for (size_t taken = 0; first > 0 && taken < CONTEXT_BYTES;)
        taken += !tw_is_space(source.data[--first]);
    uint64_t before = fnv_add_text(FNV_BASIS, source, first, start, CONTEXT_BYTES);
    uint64_t after = fnv_add_text(FNV_BASIS, source, (size_t)span.end, source.len, CONTEXT_BYTES);
    return fnv_fold(before) << 16 | fnv_fold(after);
}

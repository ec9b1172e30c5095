/* Helpers that examine bytes a machine word at a time. They assume no encoding. */
#ifndef TW_BASE_BYTES_H
#define TW_BASE_BYTES_H

#include "base/compiler.h"
#include "tagwise/base.h"

#define TW_EACH_BYTE(value) (0x0101010101010101U * (value))

/* The number of bytes before the first that is not ASCII. */
static inline size_t tw_ascii_prefix(tw_string bytes)
{
    const uint64_t top_bits = TW_EACH_BYTE(0x80);
    size_t len = 0;
    while (bytes.len - len >= 16 &&
           !((tw_load64(bytes.data + len) | tw_load64(bytes.data + len + 8)) & top_bits))
        len += 16;
    while (len < bytes.len && (unsigned char)bytes.data[len] < 0x80)
        len++;
    return len;
}

/* As tw_load64() of the first `len` >= 1 bytes, padded with NUL if there are too few. */
TW_INLINE uint64_t tw_load_up_to_8(const char *bytes, size_t len)
{
    const unsigned char *at = (const unsigned char *)bytes;
    if (len >= 8)
        return tw_load64(at);
    /* Loads that overlap need no loop. */
    if (len < 4)
        return at[0] | (uint64_t)at[len / 2] << len / 2 * 8 |
               (uint64_t)at[len - 1] << (len - 1) * 8;
    return tw_load32(at) | (uint64_t)tw_load32(at + len - 4) << (len - 4) * 8;
}

/* Sets the top bit of the first byte of `word` that is not printable ASCII, and of none before. */
TW_INLINE uint64_t tw_unprintable_bytes(uint64_t word)
{
    uint64_t controls = word - TW_EACH_BYTE(' ');
    uint64_t deletes = word + TW_EACH_BYTE(1);
    return (word | controls | deletes) & TW_EACH_BYTE(0x80);
}

static inline tw_string tw_after(tw_string bytes, size_t skipped)
{
    return (tw_string){bytes.data + skipped, bytes.len - skipped};
}

#endif

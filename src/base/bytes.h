/* Scans over bytes whose encoding may not be known yet. */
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

/* Scans over bytes whose encoding may not be known yet. */
#ifndef TW_IO_BYTES_H
#define TW_IO_BYTES_H

#include "base/compiler.h"
#include "tagwise/base.h"

/* The number of bytes before the first that is not ASCII. */
static inline size_t tw_ascii_prefix(tw_string bytes)
{
    const uint64_t top_bits = 0x8080808080808080;
    size_t len = 0;
    while (bytes.len - len >= 16 &&
           !((tw_load64(bytes.data + len) | tw_load64(bytes.data + len + 8)) & top_bits))
        len += 16;
    while (len < bytes.len && (unsigned char)bytes.data[len] < 0x80)
        len++;
    return len;
}

static inline tw_string tw_after(tw_string bytes, size_t skipped)
{
    return (tw_string){bytes.data + skipped, bytes.len - skipped};
}

#endif

/* Reading a document's strings 16 bytes at a time. Most are so short that one block covers them,
 * and a call to a kernel would cost more than the work. These are the compiler's own vectors,
 * which need no dispatch. */
#ifndef TW_TREE_SLICE_BLOCKS_H
#define TW_TREE_SLICE_BLOCKS_H

#include "tree/document.h"

enum { TW_SLICE_BLOCK = 16 };

typedef unsigned char tw_slice_block __attribute__((vector_size(TW_SLICE_BLOCK)));

/* How many bytes may be read from the start of a slice, which is usually far past its end. */
TW_INLINE size_t tw_slice_readable(const tw_document *document, tw_slice slice)
{
    return (slice.size & TW_SLICE_POOLED ? document->pool.len : document->source_len) -
           slice.offset;
}

TW_INLINE tw_slice_block tw_slice_block_at(const char *bytes)
{
    tw_slice_block block;
    memcpy(&block, bytes, sizeof block);
    return block;
}

/* The index of the first byte that is not 0, or TW_SLICE_BLOCK. */
TW_INLINE size_t tw_slice_block_first(tw_slice_block block)
{
    uint64_t low = tw_load64(&block);
    uint64_t high = tw_load64((const char *)&block + 8);
    if (TW_LIKELY(!(low | high)))
        return TW_SLICE_BLOCK;
    return low ? (size_t)__builtin_ctzll(low) / 8 : 8 + (size_t)__builtin_ctzll(high) / 8;
}

#endif

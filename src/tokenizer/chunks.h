/* Joins the caller's chunks, so that the tokenizer sees each token in contiguous memory.
 *
 * `view` is what the tokenizer reads. It is the caller's chunk, except when a token began in an
 * earlier one. That token is copied to `carry`, with just enough of the new chunk to finish it. */
#ifndef TW_TOKENIZER_CHUNKS_H
#define TW_TOKENIZER_CHUNKS_H

#include "tokenizer/region.h"

typedef struct tw_chunks {
    tw_region view;
    tw_region chunk;
    tw_buffer carry;
    bool is_carrying;
    bool wants_chunk;
    uint64_t copied; /* bytes, for tw_tokenizer_work() */
} tw_chunks;

TW_INLINE void tw_chunks_reset(tw_chunks *in)
{
    in->view = (tw_region){.bytes = ""}; /* a chained assignment would stall on a reload */
    in->chunk = (tw_region){.bytes = ""};
    in->carry.status = TW_OK;
    in->is_carrying = false;
    in->wants_chunk = true;
    in->copied = 0;
}

TW_INLINE void tw_chunks_add(tw_chunks *in, const char *bytes, size_t len)
{
    tw_region chunk = {bytes, in->chunk.end, in->chunk.end + len, false};
    in->chunk = chunk;
    in->wants_chunk = false;
    if (!in->is_carrying)
        in->view = chunk;
}

TW_INLINE void tw_chunks_finish(tw_chunks *in)
{
    in->chunk.is_last = true;
    in->view.is_last = in->view.end == in->chunk.end;
}

/* Switches the view from the carry back to the chunk, if no earlier byte is needed. Returns whether
 * the view changed. */
TW_INLINE bool tw_chunks_drop_carry(tw_chunks *in, uint64_t needed_from)
{
    if (needed_from < in->chunk.start)
        return false;
    in->view = in->chunk;
    in->is_carrying = false;
    return true;
}

/* Call this at the end of the view. It lengthens the view and returns true if the chunk has more.
 * Otherwise it saves the bytes from `needed_from` on, and releases the chunk. A failure is left in
 * the carry's status. */
bool tw_chunks_extend(tw_chunks *in, uint64_t needed_from);

#endif

/* Joins chunks so that each token is seen in one piece.
 *
 * The view is the caller's chunk, except when a token crosses into it: that token's bytes are then
 * carried over in a buffer, with only as much of the new chunk added as it takes to finish it. */
#ifndef TW_TOKENIZER_CHUNKS_H
#define TW_TOKENIZER_CHUNKS_H

#include "tokenizer/view.h"

typedef struct tw_chunks {
    tw_view view;
    tw_view chunk;
    tw_buffer carry;
    bool is_carrying;
    bool wants_chunk;
    uint64_t copied; /* bytes, for tw_tokenizer_work() */
} tw_chunks;

TW_INLINE void tw_chunks_reset(tw_chunks *in)
{
    in->view = (tw_view){.bytes = ""}; /* a chained assignment stalls on reading the first back */
    in->chunk = (tw_view){.bytes = ""};
    in->carry.status = TW_OK;
    in->is_carrying = false;
    in->wants_chunk = true;
    in->copied = 0;
}

TW_INLINE void tw_chunks_add(tw_chunks *in, const char *bytes, size_t len)
{
    tw_view chunk = {bytes, in->chunk.end, in->chunk.end + len, false};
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

/* Goes back from the carry to the chunk if nothing before it is needed. Returns whether the view
 * changed. */
TW_INLINE bool tw_chunks_drop_carry(tw_chunks *in, uint64_t needed_from)
{
    if (needed_from < in->chunk.start)
        return false;
    in->view = in->chunk;
    in->is_carrying = false;
    return true;
}

/* For a reader at the end of the view: lengthens the view and returns true, or else lets go of
 * the chunk, keeping the bytes from `needed_from`. A failure is in the carry's status. */
bool tw_chunks_extend(tw_chunks *in, uint64_t needed_from);

#endif

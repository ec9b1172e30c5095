#include "tokenizer/chunks.h"

#include "base/buffer.h"

static void carry_more(tw_chunks *in, tw_string bytes, uint64_t carry_start)
{
    tw_put(&in->carry, bytes);
    in->copied += bytes.len;
    uint64_t end = carry_start + in->carry.len;
    in->view = (tw_region){tw_buffer_string(&in->carry).data, carry_start, end,
                           in->chunk.is_last && end == in->chunk.end};
}

bool tw_chunks_extend(tw_chunks *in, uint64_t needed_from)
{
    enum { FIRST_STEP = 256 };
    if (in->view.end < in->chunk.end) {
        /* Doubling keeps the copying in proportion to the token. */
        size_t step = tw_max(FIRST_STEP, (size_t)(in->view.end - in->chunk.start));
        tw_string rest = tw_region_span(&in->chunk, in->view.end, in->chunk.end);
        carry_more(in, (tw_string){rest.data, tw_min(step, rest.len)}, in->view.start);
        return in->carry.status == TW_OK;
    }

    tw_string needed = tw_region_span(&in->view, needed_from, in->view.end);
    if (!in->is_carrying) {
        in->carry.len = 0;
        carry_more(in, needed, needed_from);
    } else if (needed_from > in->view.start) {
        memmove(in->carry.data, needed.data, needed.len);
        in->carry.len = needed.len;
        in->copied += needed.len;
        in->view.start = needed_from;
    }
    in->chunk = (tw_region){"", in->chunk.end, in->chunk.end, false};
    in->is_carrying = in->wants_chunk = true;
    return false;
}

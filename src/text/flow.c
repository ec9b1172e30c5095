/* Copies text into the output, collapsing whitespace 16 bytes at a time. */
#include "text/flow.h"

#include "base/vector.h"

enum { NO_BREAK_LEAD = 0xC2, NO_BREAK_TRAIL = 0xA0 };

/* Writes what is pending, and returns where `len` bytes of text go, or NULL if memory runs out. */
TW_INLINE char *start_text(tw_flow *flow, size_t len)
{
    if (!tw_buffer_room(flow->out, flow->breaks + flow->tabs + 1 + len))
        return NULL;
    char *to = flow->out->data + flow->out->len;
    for (; flow->breaks > 0; flow->breaks--)
        *to++ = '\n';
    for (; flow->tabs > 0; flow->tabs--)
        *to++ = '\t';
    *to = ' ';
    to += flow->space;
    flow->first_text = tw_min(flow->first_text, (size_t)(to - flow->out->data));
    flow->space = false;
    flow->has_text = true;
    flow->mid_line = true;
    flow->empty_boxes = 0;
    return to;
}

/* Loads the block at `at`. Bytes from `limit` on must not be read, and become NUL. */
TW_INLINE tw_vector load_padded_block(const char *at, const char *limit)
{
    if (TW_LIKELY(limit - at >= TW_VECTOR_BYTES))
        return tw_vector_at(at);
    tw_vector block = {0};
    memcpy(&block, at, (size_t)(limit - at));
    return block;
}

TW_INLINE tw_vector spaces_in(tw_vector block)
{
    return (tw_vector)((block == ' ') | ((block - '\t' <= '\r' - '\t') & (block != '\v')));
}

TW_INLINE const char *skip_whitespace(const char *at, const char *end, const char *limit)
{
    for (;;) {
        size_t spaces = tw_vector_first(~spaces_in(load_padded_block(at, limit)));
        if (spaces >= (size_t)(end - at))
            return end;
        at += spaces;
        if ((unsigned char)at[0] == NO_BREAK_LEAD && end - at >= 2 &&
            (unsigned char)at[1] == NO_BREAK_TRAIL)
            at += 2;
        else if (spaces < TW_VECTOR_BYTES)
            return at;
    }
}

/* Copies text for as long as single whitespace bytes separate its words, turning each into a space.
 * Returns the number of bytes copied, and may overwrite one block beyond them. */
TW_INLINE size_t copy_spaced_words(char *to, const char *from, size_t len, const char *limit)
{
    for (size_t done = 0;;) {
        tw_vector block = load_padded_block(from + done, limit);
        tw_vector next = load_padded_block(from + done + 1, limit);
        tw_vector spaces = spaces_in(block);
        tw_vector spaced = (block & ~spaces) | (spaces & ' ');
        memcpy(to + done, &spaced, sizeof spaced);
        size_t plain =
            tw_vector_first((spaces & (tw_vector)((next <= ' ') | (next == NO_BREAK_LEAD))) |
                            (tw_vector)(block == NO_BREAK_LEAD));
        done += plain;
        if (done >= len || plain < TW_VECTOR_BYTES)
            return tw_min(done, len);
    }
}

void tw_flow_words(tw_flow *flow, tw_string text, size_t readable)
{
    if (text.len == 0)
        return;
    const char *end = text.data + text.len;
    const char *limit = text.data + readable;
    const char *at = skip_whitespace(text.data, end, limit);
    flow->space |= (at > text.data) & flow->mid_line & (flow->empty_boxes == 0);
    char *to = at < end ? start_text(flow, (size_t)(end - at) + TW_VECTOR_BYTES) : NULL;
    if (!to)
        return;

    while (at < end) {
        size_t copied = copy_spaced_words(to, at, (size_t)(end - at), limit);
        to += copied;
        at += copied;
        if (at == end)
            break;
        const char *next = skip_whitespace(at, end, limit);
        if (next == at)
            *to++ = *next++;
        else
            *to++ = ' ';
        at = next;
    }
    flow->space = to[-1] == ' ';
    flow->out->len = (size_t)(to - flow->out->data) - flow->space;
}

void tw_flow_preformatted(tw_flow *flow, tw_string text)
{
    for (size_t done = 0; done < text.len;) {
        const char *line = text.data + done;
        const char *line_end = memchr(line, '\n', text.len - done);
        size_t len = line_end ? (size_t)(line_end - line) : text.len - done;
        char *to = len > 0 ? start_text(flow, len) : NULL;
        if (to) {
            memcpy(to, line, len);
            flow->out->len = (size_t)(to - flow->out->data) + len;
        }
        if (line_end)
            tw_flow_break(flow);
        done += len + 1;
    }
}

void tw_flow_repeat(tw_flow *flow, size_t start, size_t len)
{
    char *to = len > 0 ? start_text(flow, len) : NULL;
    if (to) {
        memcpy(to, flow->out->data + start, len);
        flow->out->len = (size_t)(to - flow->out->data) + len;
    }
}

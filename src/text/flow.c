#include "text/flow.h"

#include "base/ascii.h"

enum { NO_BREAK_LEAD = 0xC2, NO_BREAK_TRAIL = 0xA0 };

#define EACH_BYTE(value) (0x0101010101010101ULL * (value))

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

TW_INLINE const char *skip_whitespace(const char *at, const char *end)
{
    for (;;) {
        while (at < end && tw_is_space(*at))
            at++;
        if (end - at < 2 || (unsigned char)at[0] != NO_BREAK_LEAD ||
            (unsigned char)at[1] != NO_BREAK_TRAIL)
            return at;
        at += 2;
    }
}

/* These set the high bit of each byte that is below `limit`, or that may start whitespace. */
TW_INLINE uint64_t bytes_below(uint64_t word, unsigned limit)
{
    return ~(((word & EACH_BYTE(0x7F)) + EACH_BYTE(0x80 - limit)) | word) & EACH_BYTE(0x80);
}

TW_INLINE uint64_t maybe_whitespace(uint64_t word)
{
    return bytes_below(word, ' ' + 1) | bytes_below(word ^ EACH_BYTE(NO_BREAK_LEAD), 1);
}

/* Copies, eight bytes at a time, words with single spaces between them. Returns how many bytes. */
TW_INLINE size_t copy_spaced_words(char *to, const char *from, size_t len)
{
    size_t done = 0;
    for (; len - done > 8; done += 8) {
        uint64_t word = tw_load64(from + done);
        tw_store64(to + done, word);
        uint64_t lone_spaces =
            bytes_below(word ^ EACH_BYTE(' '), 1) & ~maybe_whitespace(tw_load64(from + done + 1));
        uint64_t stops = maybe_whitespace(word) & ~lone_spaces;
        if (stops)
            return done + (size_t)__builtin_ctzll(stops) / 8;
    }
    for (; done < len; done++) {
        unsigned char byte = (unsigned char)from[done];
        if (byte <= ' ' || byte == NO_BREAK_LEAD)
            break;
        to[done] = (char)byte;
    }
    return done;
}

void tw_flow_words(tw_flow *flow, tw_string text)
{
    if (text.len == 0)
        return;
    const char *end = text.data + text.len;
    const char *at = skip_whitespace(text.data, end);
    if (at > text.data && flow->mid_line && flow->empty_boxes == 0)
        flow->space = true;
    char *to = at < end ? start_text(flow, (size_t)(end - at)) : NULL;
    if (!to)
        return;

    while (at < end) {
        size_t copied = copy_spaced_words(to, at, (size_t)(end - at));
        to += copied;
        at += copied;
        if (at == end)
            break;
        const char *next = skip_whitespace(at, end);
        if (next == at)
            *to++ = *next++;
        else if (next < end)
            *to++ = ' ';
        else
            flow->space = true;
        at = next;
    }
    flow->out->len = (size_t)(to - flow->out->data);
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

/* Showing a page's text to people, without the characters that a terminal would act on. */
#ifndef TW_BASE_VISIBLE_H
#define TW_BASE_VISIBLE_H

#include "base/buffer.h"
#include "base/bytes.h"
#include "base/utf8.h"

/* Copies up to the first byte that is not printable ASCII, and returns the length. */
TW_INLINE size_t tw_put_printable_ascii(tw_buffer *out, const char *text, size_t len)
{
    if (!tw_buffer_room(out, len + sizeof(uint64_t)))
        return len;
    size_t at = 0;
    for (; at < len; at += 8) {
        uint64_t word = tw_load_up_to_8(text + at, len - at);
        tw_store64(out->data + out->len + at, word);
        uint64_t others = tw_unprintable_bytes(word); /* the padding is unprintable too */
        if (others) {
            at += (size_t)__builtin_ctzll(others) / 8;
            break;
        }
    }
    out->len += at;
    return at;
}

/* Copies up to the first control character or ill-formed sequence, and returns the length. */
TW_INLINE size_t tw_put_printable(tw_buffer *out, const char *text, size_t len)
{
    size_t at = 0;
    while ((at += tw_put_printable_ascii(out, text + at, len - at)) < len) {
        tw_utf8_char c = tw_utf8_decode(text + at, len - at);
        if (!c.valid || tw_is_control(c.code_point) || tw_is_bidi_control(c.code_point))
            break;
        tw_put_code_point(out, c.code_point);
        at += c.len;
    }
    return at;
}

/* Writes a symbol for the character that tw_put_printable() stopped at, and returns its length. */
static inline size_t tw_put_symbol(tw_buffer *out, const char *text, size_t len)
{
    enum { CONTROL_PICTURES = 0x2400, DELETE_PICTURE = 0x2421 };
    tw_utf8_char c = tw_utf8_decode(text, len);
    tw_put_code_point(out, c.code_point < ' '     ? CONTROL_PICTURES + c.code_point
                           : c.code_point == 0x7F ? DELETE_PICTURE
                                                  : TW_REPLACEMENT_CHARACTER);
    return c.len;
}

/* Appends `text` on one line: every control character becomes a symbol one column wide. */
static inline void tw_put_visible(tw_buffer *out, tw_string text)
{
    for (size_t at = 0; at < text.len;) {
        at += tw_put_printable(out, text.data + at, text.len - at);
        if (at < text.len)
            at += tw_put_symbol(out, text.data + at, text.len - at);
    }
}

#endif

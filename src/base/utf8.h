/* One character of UTF-8 at a time, as the Encoding standard reads it. */
#ifndef TW_BASE_UTF8_H
#define TW_BASE_UTF8_H

#include "base/compiler.h"
#include "tagwise/base.h"

#define TW_BOM "\xEF\xBB\xBF"
enum { TW_BOM_BYTES = 3, TW_UTF8_MAX = 4, TW_REPLACEMENT_CHARACTER = 0xFFFD };

typedef struct tw_utf8_char {
    uint32_t code_point; /* U+FFFD if ill-formed */
    uint8_t len;         /* at least 1; if ill-formed, the bytes that one U+FFFD replaces */
    bool valid;
} tw_utf8_char;

TW_INLINE bool tw_utf8_is_continuation(unsigned char byte)
{
    return (byte & 0xC0) == 0x80;
}

/* The first character of `bytes`, of which there is at least one. */
static inline tw_utf8_char tw_utf8_decode(const char *bytes, size_t len)
{
    unsigned lead = (unsigned char)bytes[0];
    if (lead < 0x80)
        return (tw_utf8_char){lead, 1, true};
    if (lead < 0xC2 || lead > 0xF4)
        return (tw_utf8_char){TW_REPLACEMENT_CHARACTER, 1, false};

    uint8_t needed = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    uint32_t code_point = lead & (0x7FU >> needed);
    /* The second byte's range rules out overlong forms, surrogates and values past U+10FFFF. */
    unsigned lowest = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    unsigned highest = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
    for (uint8_t i = 1; i < needed; i++) {
        unsigned byte = i < len ? (unsigned char)bytes[i] : 0;
        if (byte < lowest || byte > highest)
            return (tw_utf8_char){TW_REPLACEMENT_CHARACTER, i, false};
        code_point = code_point << 6 | (byte & 0x3F);
        lowest = 0x80;
        highest = 0xBF;
    }
    return (tw_utf8_char){code_point, needed, true};
}

/* Where the character that holds byte `at` begins. The end of the text is its own start. */
static inline size_t tw_utf8_start(tw_string text, size_t at)
{
    if (at == text.len)
        return at;
    size_t lead = at;
    while (lead > 0 && at - lead < TW_UTF8_MAX - 1 && tw_utf8_is_continuation(text.data[lead]))
        lead--;
    bool reaches = lead < at && tw_utf8_decode(text.data + lead, text.len - lead).len > at - lead;
    return reaches ? lead : at;
}

/* Writes a scalar value, in at most TW_UTF8_MAX bytes, and returns their number. */
static inline size_t tw_utf8_encode(uint32_t code_point, char *out)
{
    if (code_point < 0x80) {
        out[0] = (char)code_point;
        return 1;
    }
    size_t len = code_point < 0x800 ? 2 : code_point < 0x10000 ? 3 : 4;
    for (size_t i = len - 1; i > 0; i--) {
        out[i] = (char)(0x80 | (code_point & 0x3F));
        code_point >>= 6;
    }
    out[0] = (char)(0xFF00U >> len | code_point);
    return len;
}

/* C0, DEL or C1. */
TW_INLINE bool tw_is_control(uint32_t code_point)
{
    return code_point < 0x20 || (code_point >= 0x7F && code_point <= 0x9F);
}

/* The embeddings, overrides and isolates, which can show the rest of a line in another order. */
TW_INLINE bool tw_is_bidi_control(uint32_t code_point)
{
    return (code_point >= 0x202A && code_point <= 0x202E) ||
           (code_point >= 0x2066 && code_point <= 0x2069);
}

TW_INLINE bool tw_is_noncharacter(uint32_t code_point)
{
    return (code_point >= 0xFDD0 && code_point <= 0xFDEF) || (code_point & 0xFFFE) == 0xFFFE;
}

#endif

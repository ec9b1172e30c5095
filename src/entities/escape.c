#include "entities/escape.h"

#include "base/ascii.h"
#include "base/buffer.h"
#include "base/utf8.h"
#include "tagwise/entities.h"

#define REPLACEMENT(first, text) [(first) % TW_REPLACEMENT_SLOTS] = {text, sizeof(text) - 1}

static const tw_replacement replacements[TW_REPLACEMENT_SLOTS] = {
    REPLACEMENT('&', "&amp;"),   REPLACEMENT('<', "&lt;"),          REPLACEMENT('>', "&gt;"),
    REPLACEMENT('"', "&quot;"),  REPLACEMENT('\'', "&#39;"),        REPLACEMENT('\r', "&#13;"),
    REPLACEMENT(0xC2, "&nbsp;"), REPLACEMENT('\0', "\xEF\xBF\xBD"),
};

void tw_escape_valid(const tw_scanner *scanner, tw_string text, size_t readable, unsigned rules,
                     tw_buffer *out)
{
    enum { PIECE_BYTES = 2048 }; /* room is made for the worst case, so a piece at a time */
    for (size_t at = 0, end; at < text.len; at = end) {
        end = tw_utf8_start(text, tw_min(at + PIECE_BYTES, text.len));
        if (!tw_buffer_room(out, (end - at) * sizeof replacements->text + TW_BLOCK_BYTES))
            return;
        out->len += scanner->copy_escaped(out->data + out->len, text.data + at, end - at,
                                          readable - at, rules, replacements);
    }
}

tw_status tw_escape(const char *text, size_t len, tw_context context, tw_buffer *out)
{
    const tw_scanner *scanner = tw_scanner_for(TW_KERNEL_AUTO);
    unsigned rules = TW_ESCAPE_CR_AND_NUL;
    if (context == TW_IN_ATTRIBUTE)
        rules |= TW_ESCAPE_DOUBLE_QUOTE | TW_ESCAPE_SINGLE_QUOTE;
    for (size_t at = 0; at < len;) {
        size_t valid = scanner->valid_prefix(text + at, len - at);
        tw_escape_valid(scanner, (tw_string){text + at, valid}, len - at, rules, out);
        at += valid;
        if (at < len) {
            tw_put_code_point(out, TW_REPLACEMENT_CHARACTER);
            at += tw_utf8_decode(text + at, len - at).len;
        }
    }
    return out->status;
}

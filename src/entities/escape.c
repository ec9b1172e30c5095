#include "entities/escape.h"

#include "base/ascii.h"
#include "base/buffer.h"
#include "base/utf8.h"
#include "tagwise/entities.h"

/* What to write for a byte at which the kernel stopped. */
static tw_string escaped(const char *byte, unsigned rules)
{
    tw_string unchanged = {byte, 1};
    switch (*byte) {
    case '&':
        return TW_LITERAL("&amp;");
    case '<':
        return TW_LITERAL("&lt;");
    case '>':
        return TW_LITERAL("&gt;");
    case '"':
        return rules & TW_ESCAPE_DOUBLE_QUOTE ? TW_LITERAL("&quot;") : unchanged;
    case '\'':
        return rules & TW_ESCAPE_SINGLE_QUOTE ? TW_LITERAL("&#39;") : unchanged;
    case '\r':
        return rules & TW_ESCAPE_CR_AND_NUL ? TW_LITERAL("&#13;") : unchanged;
    case '\0':
        return rules & TW_ESCAPE_CR_AND_NUL ? TW_LITERAL("\xEF\xBF\xBD") : unchanged;
    default:
        return unchanged;
    }
}

void tw_escape_valid(const tw_scanner *scanner, tw_string text, size_t readable, unsigned rules,
                     tw_buffer *out)
{
    for (size_t at = 0; at < text.len && tw_buffer_room(out, text.len - at + TW_BLOCK_BYTES);) {
        size_t plain = scanner->copy_unescaped(out->data + out->len, text.data + at, text.len - at,
                                               readable - at);
        out->len += plain;
        at += plain;
        if (at == text.len)
            return;
        bool is_nbsp = text.len - at >= 2 && memcmp(text.data + at, "\xC2\xA0", 2) == 0;
        tw_put(out, is_nbsp ? TW_LITERAL("&nbsp;") : escaped(text.data + at, rules));
        at += is_nbsp ? 2 : 1;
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

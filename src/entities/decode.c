#include "entities/decode.h"

#include "base/buffer.h"

/* Decodes well-formed UTF-8 into `out` and returns the length. */
static size_t decode_valid(const tw_decoder *decoder, tw_written span, unsigned rules, char *out)
{
    char also = rules & TW_DECODE_REFERENCES ? '&' : '\0';
    size_t at = 0;
    size_t len = 0;
    for (;;) {
        size_t plain = decoder->scanner->copy_undecoded(out + len, span.bytes + at, span.len - at,
                                                        span.readable - at, also);
        at += plain;
        len += plain;
        if (at == span.len)
            return len;
        tw_reference stop = tw_decode_stop((tw_string){span.bytes + at, span.len - at}, rules,
                                           out + len, decoder->log, span.offset + at);
        at += stop.consumed;
        len += stop.written;
    }
}

bool tw_decodes_to_itself(const tw_decoder *decoder, tw_written span, unsigned rules)
{
    unsigned found = decoder->scanner->survey(span.bytes, span.len);
    unsigned trouble =
        TW_HAS_CR | TW_HAS_NUL | (rules & TW_DECODE_REFERENCES ? TW_HAS_AMPERSAND : 0);
    return !(found & trouble) && (!(found & TW_HAS_NON_ASCII) ||
                                  decoder->scanner->valid_prefix(span.bytes, span.len) == span.len);
}

static void skip(tw_written *span, size_t len)
{
    *span =
        (tw_written){span->bytes + len, span->len - len, span->readable - len, span->offset + len};
}

void tw_decode_append(const tw_decoder *decoder, tw_written span, unsigned rules, tw_buffer *out)
{
    while (span.len > 0) {
        tw_written valid = span;
        valid.len = decoder->scanner->valid_prefix(span.bytes, span.len);
        bool may_triple = rules & TW_DECODE_REPLACE_NUL && memchr(valid.bytes, 0, valid.len);
        if (!tw_buffer_room(out, TW_DECODED_ROOM(valid.len) + (may_triple ? 2 * valid.len : 0)))
            return;
        out->len += decode_valid(decoder, valid, rules, out->data + out->len);
        skip(&span, valid.len);
        if (span.len > 0) {
            tw_put_code_point(out, TW_REPLACEMENT_CHARACTER);
            skip(&span, tw_utf8_decode(span.bytes, span.len).len);
        }
    }
}

tw_status tw_decode(const char *text, size_t len, tw_context context, tw_buffer *out)
{
    tw_decoder decoder = {tw_scanner_for(TW_KERNEL_AUTO), NULL};
    unsigned rules =
        TW_DECODE_REFERENCES | (context == TW_IN_ATTRIBUTE ? TW_DECODE_AS_ATTRIBUTE : 0);
    tw_decode_append(&decoder, (tw_written){text, len, len, 0}, rules, out);
    return out->status;
}

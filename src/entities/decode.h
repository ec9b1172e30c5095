/* Decodes a span of the source: character references, newlines, NUL and ill-formed UTF-8. The state
 * machine and the fast path only find where spans begin and end, and both use this on the rest. */
#ifndef TW_ENTITIES_DECODE_H
#define TW_ENTITIES_DECODE_H

#include "base/utf8.h"
#include "entities/reference.h"
#include "scan/scan.h"

/* The steps of decoding, and the set of them that each kind of content needs. */
enum {
    TW_DECODE_REFERENCES = 1 << 0,
    TW_DECODE_AS_ATTRIBUTE = 1 << 1,
    TW_DECODE_NEWLINES = 1 << 2,
    TW_DECODE_REPORT_NUL = 1 << 3,
    TW_DECODE_REPLACE_NUL = 1 << 4,

    TW_RULES_VERBATIM = TW_DECODE_NEWLINES, /* CDATA and processing instructions */
    TW_RULES_DATA = TW_DECODE_NEWLINES | TW_DECODE_REPORT_NUL | TW_DECODE_REFERENCES,
    TW_RULES_RAW = TW_DECODE_NEWLINES | TW_DECODE_REPORT_NUL | TW_DECODE_REPLACE_NUL,
    TW_RULES_RCDATA = TW_RULES_RAW | TW_DECODE_REFERENCES,
    TW_RULES_ATTRIBUTE = TW_RULES_RCDATA | TW_DECODE_AS_ATTRIBUTE
};

typedef struct tw_decoder {
    const tw_scanner *scanner;
    tw_error_log *log; /* may be NULL */
} tw_decoder;

/* A span of the source that has not been decoded yet. */
typedef struct tw_raw_span {
    const char *bytes;
    size_t len;
    size_t readable; /* at least `len`; more spares the kernels a partial block */
    uint64_t offset; /* in the source, for errors */
} tw_raw_span;

/* The room needed to decode `len` bytes with no NUL, copying in blocks. References grow by a fifth
 * at most: &nGt; is six bytes of UTF-8. */
#define TW_DECODED_ROOM(len) ((len) + (len) / 5 + TW_BLOCK_BYTES)

/* Decodes the `&`, CR or NUL that `text` starts with, which lies at `offset`. */
TW_INLINE tw_reference tw_decode_stop(tw_string text, unsigned rules, char *out, tw_error_log *log,
                                      uint64_t offset)
{
    if (text.data[0] == '&')
        return tw_consume_reference(
            text, rules & TW_DECODE_AS_ATTRIBUTE ? TW_IN_ATTRIBUTE : TW_IN_TEXT, out, log, offset);
    if (text.data[0] == '\r') {
        bool normalize = rules & TW_DECODE_NEWLINES;
        *out = normalize ? '\n' : '\r';
        return (tw_reference){1 + (normalize && text.len > 1 && text.data[1] == '\n'), 1};
    }
    if (rules & TW_DECODE_REPORT_NUL)
        tw_log_error(log, TW_ERR_UNEXPECTED_NULL_CHARACTER, offset);
    uint32_t stands_for = rules & TW_DECODE_REPLACE_NUL ? TW_REPLACEMENT_CHARACTER : 0;
    return (tw_reference){1, tw_utf8_encode(stands_for, out)};
}

enum { TW_HAS_BAD_UTF8 = TW_HAS_NON_ASCII << 1 };

/* What a span holds that may need decoding, as TW_HAS_ flags. */
TW_INLINE unsigned tw_survey(const tw_decoder *decoder, const tw_raw_span *span)
{
    unsigned found = decoder->scanner->survey(span->bytes, span->len);
    if (found & TW_HAS_NON_ASCII &&
        decoder->scanner->valid_prefix(span->bytes, span->len) < span->len)
        found |= TW_HAS_BAD_UTF8;
    return found & ~(unsigned)TW_HAS_NON_ASCII;
}

/* Whether decoding would change nothing, given the result of tw_survey(). */
TW_INLINE bool tw_decodes_to_itself(unsigned found, unsigned rules)
{
    return found == 0 || (found == TW_HAS_AMPERSAND && !(rules & TW_DECODE_REFERENCES));
}

/* Appends the decoded span to `out`. `found` is the result of tw_survey(). */
void tw_decode_append(const tw_decoder *decoder, const tw_raw_span *span, unsigned found,
                      unsigned rules, tw_buffer *out);

#endif

/* From UTF-8 back to a document's own encoding. It serves the short texts of edits, and works a
 * character at a time so that each can be checked. */
#include "base/ascii.h"
#include "base/buffer.h"
#include "base/bytes.h"
#include "base/utf8.h"
#include "decoder.h"

enum { MOST_BYTES_PER_CHARACTER = 16, ESCAPE = 0x1B, SHIFT_OUT = 0x0E, SHIFT_IN = 0x0F };

typedef struct encoder {
    tw_decoder *decoder;
    tw_buffer check;
    tw_buffer *out;
    size_t start; /* of this text in `out` */
} encoder;

static bool encode_by_table(encoder *e, uint32_t code_point)
{
    for (size_t i = 0; i < TW_HIGH_BYTES && code_point != TW_REPLACEMENT_CHARACTER; i++) {
        if (e->decoder->table[i] == code_point) {
            tw_put_byte(e->out, (char)(0x80 + i));
            return true;
        }
    }
    return false;
}

/* ICU substitutes for some missing characters and silently drops others. */
static bool reads_back(encoder *e, tw_string bytes, uint32_t code_point)
{
    char expected[TW_UTF8_MAX];
    size_t len = tw_utf8_encode(code_point, expected);
    e->check.len = 0;
    if (tw_decoder_feed(e->decoder, bytes.data, bytes.len, true, &e->check) != TW_OK)
        e->out->status = e->check.status;
    return tw_equal(tw_buffer_string(&e->check), (tw_string){expected, len});
}

/* In ISO-2022-JP two escape sequences in a row are an error, and the first has no effect. */
static void drop_return_to_ascii(encoder *e)
{
    tw_buffer *out = e->out;
    if (out->len - e->start >= 3 && memcmp(out->data + out->len - 3, "\x1B(B", 3) == 0)
        out->len -= 3;
}

static bool is_utf16(tw_encoding encoding)
{
    return encoding == TW_ENCODING_UTF_16BE || encoding == TW_ENCODING_UTF_16LE;
}

static bool encode_by_icu(encoder *e, uint32_t code_point)
{
    tw_encoding encoding = e->decoder->encoding;
    /* Vendors disagree on private-use characters, and on U+FFFD a round trip proves nothing. */
    bool covers_unicode = is_utf16(encoding) || encoding == TW_ENCODING_GB18030;
    if (!covers_unicode && code_point >= 0xE000 &&
        (code_point <= 0xF8FF || code_point == TW_REPLACEMENT_CHARACTER))
        return false;

    UChar units[2] = {(UChar)code_point};
    int32_t count = U16_LENGTH(code_point);
    if (count == 2) {
        units[0] = U16_LEAD(code_point);
        units[1] = U16_TRAIL(code_point);
    }
    char bytes[MOST_BYTES_PER_CHARACTER];
    UErrorCode error = U_ZERO_ERROR;
    int32_t len =
        tw_icu()->ucnv_fromUChars(e->decoder->converter, bytes, sizeof bytes, units, count, &error);
    tw_string encoded = {bytes, (size_t)len};
    if (U_FAILURE(error) || !reads_back(e, encoded, code_point))
        return false;
    /* The standard reads four-byte sequences in GBK, but other programs do not. */
    if (encoding == TW_ENCODING_GBK && len > 2)
        return false;
    if (encoding == TW_ENCODING_ISO_2022_JP && bytes[0] == ESCAPE)
        drop_return_to_ascii(e);
    tw_put(e->out, encoded);
    return true;
}

static bool encode_character(encoder *e, uint32_t code_point)
{
    tw_encoding encoding = e->decoder->encoding;
    if (code_point >= 0x80 || is_utf16(encoding))
        return e->decoder->has_table ? encode_by_table(e, code_point)
                                     : encode_by_icu(e, code_point);
    if (encoding == TW_ENCODING_ISO_2022_JP &&
        (code_point == ESCAPE || code_point == SHIFT_OUT || code_point == SHIFT_IN))
        return false;
    tw_put_byte(e->out, (char)code_point);
    return true;
}

tw_status tw_encode(tw_encoding encoding, const char *text, size_t len, tw_buffer *out,
                    size_t *lacking)
{
    if (lacking)
        *lacking = 0;
    if (!tw_encoding_is_supported(encoding) || encoding == TW_ENCODING_REPLACEMENT)
        return TW_INVALID_ARGUMENT;
    tw_string rest = {text, len};
    if (encoding == TW_ENCODING_UTF_8 ||
        (!is_utf16(encoding) && encoding != TW_ENCODING_ISO_2022_JP &&
         tw_ascii_prefix(rest) == len))
        return tw_buffer_append(out, text, len);

    encoder e = {.decoder = tw_decoder_new(encoding), .out = out, .start = out->len};
    if (!e.decoder)
        out->status = TW_NO_MEMORY;
    while (e.decoder && rest.len > 0) {
        tw_utf8_char c = tw_utf8_decode(rest.data, rest.len);
        rest = tw_after(rest, c.len);
        if (encode_character(&e, c.code_point))
            continue;
        tw_put_text(out, "&#");
        tw_put_number(out, c.code_point);
        tw_put_byte(out, ';');
        if (lacking)
            ++*lacking;
    }
    tw_buffer_free(&e.check);
    tw_decoder_free(e.decoder);
    return out->status;
}

/* The Encoding standard's encoders, and UTF-16. They serve short texts: edits and queries. */
#include "base/buffer.h"
#include "base/bytes.h"
#include "encoding/converter.h"

typedef struct encoder {
    tw_converter *converter;
    tw_encoding encoding;
    tw_shift shift; /* for ISO-2022-JP */
    tw_buffer *out;
    tw_status status;
} encoder;

/* These return true, for "the character was written". */
static bool put_encoded_byte(encoder *e, unsigned byte)
{
    tw_put_byte(e->out, (char)byte);
    return true;
}

static bool put_encoded_pair(encoder *e, unsigned first, unsigned second)
{
    return put_encoded_byte(e, first) && put_encoded_byte(e, second);
}

static bool encode_utf16_unit(encoder *e, uint32_t unit)
{
    return e->encoding == TW_ENCODING_UTF_16BE ? put_encoded_pair(e, unit >> 8, unit)
                                               : put_encoded_pair(e, unit, unit >> 8);
}

static bool encode_utf16(encoder *e, uint32_t c)
{
    if (c < 0x10000)
        return encode_utf16_unit(e, c);
    return encode_utf16_unit(e, 0xD800 + ((c - 0x10000) >> 10)) &&
           encode_utf16_unit(e, 0xDC00 + (c & 0x3FF));
}

static void shift_encoder(encoder *e, tw_shift shift)
{
    if (e->shift != shift)
        tw_put(e->out, tw_escape_for(shift));
    e->shift = shift;
}

/* Writes the row and the cell of JIS X 0208 for a code of Shift_JIS, counting from `first`. */
static bool encode_jis0208(encoder *e, unsigned code, unsigned first)
{
    unsigned lead = code >> 8;
    unsigned trail = code & 0xFF;
    unsigned pointer =
        (lead - (lead < 0xA0 ? 0x81 : 0xC1)) * 188 + trail - (trail < 0x7F ? 0x40 : 0x41);
    return put_encoded_pair(e, first + pointer / 94, first + pointer % 94);
}

static bool encode_iso_2022_jp(encoder *e, uint32_t c)
{
    if (c == 0xA5 || c == 0x203E) {
        shift_encoder(e, TW_SHIFT_ROMAN);
        return put_encoded_byte(e, c == 0xA5 ? '\\' : '~');
    }
    if (c < 0x80) {
        if (e->shift != TW_SHIFT_ROMAN || c == '\\' || c == '~')
            shift_encoder(e, TW_SHIFT_ASCII);
        return !tw_is_shift_control(c) && put_encoded_byte(e, c);
    }
    unsigned code = tw_index_find(e->converter, e->encoding, c, &e->status);
    if (code)
        shift_encoder(e, TW_SHIFT_JIS0208);
    return code && encode_jis0208(e, code, 0x21);
}

static bool encode_character(encoder *e, uint32_t c)
{
    tw_encoding encoding = e->encoding;
    if (tw_is_utf16(encoding))
        return encode_utf16(e, c);
    if (encoding == TW_ENCODING_ISO_2022_JP)
        return encode_iso_2022_jp(e, c);
    if (c < 0x80 || (c == 0x80 && encoding == TW_ENCODING_SHIFT_JIS))
        return put_encoded_byte(e, c);
    if (c == 0x20AC && encoding == TW_ENCODING_GBK)
        return put_encoded_byte(e, 0x80);
    bool is_katakana = c >= 0xFF61 && c <= 0xFF9F;
    if (is_katakana && encoding == TW_ENCODING_SHIFT_JIS)
        return put_encoded_byte(e, c - 0xFF61 + 0xA1);
    if (is_katakana && encoding == TW_ENCODING_EUC_JP)
        return put_encoded_pair(e, 0x8E, c - 0xFF61 + 0xA1);

    unsigned code = tw_index_find(e->converter, encoding, c, &e->status);
    if (code && encoding == TW_ENCODING_EUC_JP)
        return encode_jis0208(e, code, 0xA1);
    if (code)
        return code > 0xFF ? put_encoded_pair(e, code >> 8, code) : put_encoded_byte(e, code);
    /* A few private-use characters have lost their codes, and lie in none of the ranges. */
    uint32_t pointer = encoding == TW_ENCODING_GB18030 ? tw_gb18030_pointer(c) : 0;
    return encoding == TW_ENCODING_GB18030 && tw_gb18030_code_point(pointer) == c &&
           put_encoded_pair(e, 0x81 + pointer / 12600, '0' + pointer / 1260 % 10) &&
           put_encoded_pair(e, 0x81 + pointer / 10 % 126, '0' + pointer % 10);
}

static void encode_ascii(encoder *e, const char *text)
{
    for (; *text; text++)
        encode_character(e, (unsigned char)*text);
}

tw_status tw_converter_encode(tw_converter *converter, tw_encoding encoding, tw_encode_mode mode,
                              tw_string text, tw_buffer *out, size_t *lacking)
{
    if (lacking)
        *lacking = 0;
    if (encoding <= TW_ENCODING_NONE || encoding >= TW_ENCODING_COUNT ||
        encoding == TW_ENCODING_REPLACEMENT)
        return TW_INVALID_ARGUMENT;
    if (encoding == TW_ENCODING_UTF_8 ||
        (tw_keeps_ascii(encoding) && tw_ascii_prefix(text) == text.len))
        return tw_buffer_append(out, text.data, text.len);

    encoder e = {converter, encoding, TW_SHIFT_ASCII, out, TW_OK};
    while (text.len > 0 && e.status == TW_OK) {
        tw_utf8_char next = tw_utf8_decode(text.data, text.len);
        text = tw_after(text, next.len);
        uint32_t c = next.code_point;
        if (encode_character(&e, c))
            continue;
        uint32_t instead = mode == TW_ENCODE_URL ? tw_look_alike(encoding, c) : c;
        if (instead != c && encode_character(&e, instead))
            continue;
        encode_ascii(&e, mode == TW_ENCODE_URL ? "%26%23" : "&#");
        tw_put_number(out, instead);
        encode_ascii(&e, mode == TW_ENCODE_URL ? "%3B" : ";");
        if (lacking)
            ++*lacking;
    }
    shift_encoder(&e, TW_SHIFT_ASCII);
    return e.status != TW_OK ? e.status : out->status;
}

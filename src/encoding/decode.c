/* The Encoding standard's decoders. One loop both decodes and maps offsets, so the two agree. */
#include "base/ascii.h"
#include "base/buffer.h"
#include "base/vector.h"
#include "encoding/converter.h"

/* In a cursor's state: the last thing read was an escape sequence, or the one character of the
 * encoding "replacement" has been given. */
enum { AFTER_ESCAPE = TW_SHIFT_BITS + 1, REPLACED = AFTER_ESCAPE << 1 };

typedef struct decoding {
    tw_converter *converter;
    tw_encoding encoding;
    tw_cursor *cursor;
    bool is_last;
    tw_status status;
} decoding;

/* What the next bytes give. */
typedef struct sequence {
    tw_packed text;
    size_t len;
    /* If more than `len`: it took this many bytes to see that the first `len` are malformed. If
     * there are not that many, the input has ended too early, or has yet to come. */
    size_t needed;
    bool is_silent; /* it gives no text */
} sequence;

TW_INLINE sequence malformed(size_t len, size_t needed)
{
    return (sequence){TW_PACKED_ERROR, len, needed};
}

TW_INLINE bool in_byte_range(unsigned byte, unsigned first, unsigned last)
{
    return byte - first <= last - first;
}

/* A lead byte and the next. An ASCII byte that completes no character is read again. */
TW_INLINE sequence read_pair(decoding *d, tw_encoding index, const uint8_t *at, size_t left)
{
    if (left < 2 || at[1] < TW_FIRST_TRAIL)
        return malformed(1, 2);
    tw_packed text = tw_index_entry(d->converter, index, at[0] << 8 | at[1], &d->status);
    return text == TW_PACKED_ERROR && at[1] < 0x80 ? malformed(1, 2) : (sequence){text, 2};
}

/* A row and a cell of JIS X 0208, each from 0 to 93. */
TW_INLINE sequence read_jis0208(decoding *d, unsigned row, unsigned cell)
{
    unsigned lead = row / 2 + (row < 62 ? 0x81 : 0xC1);
    unsigned trail = row % 2 * 94 + cell;
    unsigned code = lead << 8 | (trail + (trail < 0x3F ? 0x40 : 0x41));
    return (sequence){tw_index_entry(d->converter, TW_ENCODING_SHIFT_JIS, code, &d->status), 2};
}

TW_INLINE sequence read_shift_jis(decoding *d, const uint8_t *at, size_t left)
{
    if (in_byte_range(at[0], 0x81, 0x9F) || in_byte_range(at[0], 0xE0, 0xFC))
        return read_pair(d, TW_ENCODING_SHIFT_JIS, at, left);
    if (in_byte_range(at[0], 0xA1, 0xDF))
        return (sequence){tw_pack(0xFF61 - 0xA1 + at[0]), 1};
    return at[0] == 0x80 ? (sequence){tw_pack(0x80), 1} : malformed(1, 1);
}

TW_INLINE sequence read_euc_jp(decoding *d, const uint8_t *at, size_t left)
{
    bool is_row = in_byte_range(at[0], 0xA1, 0xFE);
    if (!is_row && at[0] != 0x8E && at[0] != 0x8F)
        return malformed(1, 1);
    if (left < 2 || at[1] < 0x80)
        return malformed(1, 2);
    if (!in_byte_range(at[1], 0xA1, at[0] == 0x8E ? 0xDF : 0xFE))
        return malformed(2, 2);
    if (is_row)
        return read_jis0208(d, at[0] - 0xA1, at[1] - 0xA1);
    if (at[0] == 0x8E)
        return (sequence){tw_pack(0xFF61 - 0xA1 + at[1]), 2};
    if (left < 3 || at[2] < 0x80)
        return malformed(2, 3);
    return (sequence){
        tw_index_entry(d->converter, TW_ENCODING_EUC_JP, at[1] << 8 | at[2], &d->status), 3};
}

TW_INLINE sequence read_gb18030(decoding *d, const uint8_t *at, size_t left)
{
    if (!in_byte_range(at[0], 0x81, 0xFE))
        return at[0] == 0x80 ? (sequence){tw_pack(0x20AC), 1} : malformed(1, 1);
    if (left < 2 || !tw_is_digit(at[1]))
        return read_pair(d, TW_ENCODING_GB18030, at, left);
    if (left > 2 && !in_byte_range(at[2], 0x81, 0xFE))
        return malformed(1, 3);
    if (left < 4 || !tw_is_digit(at[3]))
        return malformed(left < 4 ? left : 1, 4);
    uint32_t pointer = (at[0] - 0x81) * 12600 + (at[1] - '0') * 1260 + (at[2] - 0x81) * 10;
    uint32_t code_point = tw_gb18030_code_point(pointer + (at[3] - '0'));
    return code_point ? (sequence){tw_pack(code_point), 4} : malformed(4, 4);
}

TW_INLINE sequence read_utf16(const uint8_t *at, size_t left, bool is_big_endian)
{
    if (left < 2)
        return malformed(1, 2);
    uint32_t unit = at[!is_big_endian] << 8 | at[is_big_endian];
    if (!in_byte_range(unit, 0xD800, 0xDFFF))
        return (sequence){tw_pack(unit), 2};
    if (unit >= 0xDC00)
        return malformed(2, 2);
    if (left < 4)
        return malformed(left, 4);
    uint32_t next = at[2 + !is_big_endian] << 8 | at[2 + is_big_endian];
    if (!in_byte_range(next, 0xDC00, 0xDFFF))
        return malformed(2, 4);
    return (sequence){tw_pack(0x10000 + ((unit - 0xD800) << 10) + (next - 0xDC00)), 4};
}

bool tw_read_escape(tw_string bytes, tw_shift *shift)
{
    if (bytes.len < TW_ESCAPE_LEN || bytes.data[0] != TW_ESCAPE)
        return false;
    for (tw_shift each = TW_SHIFT_ASCII; each <= TW_SHIFT_JIS0208_1978; each++) {
        if (memcmp(bytes.data, tw_escape_for(each).data, TW_ESCAPE_LEN) == 0) {
            *shift = each;
            return true;
        }
    }
    return false;
}

TW_INLINE sequence read_iso_2022_jp(decoding *d, const uint8_t *at, size_t left, uint32_t *state)
{
    tw_shift shift = *state & TW_SHIFT_BITS;
    bool follows_escape = *state & AFTER_ESCAPE;
    *state = shift;
    if (at[0] == TW_ESCAPE) {
        if (!tw_read_escape((tw_string){(const char *)at, left}, &shift))
            return malformed(1, left > 1 && (at[1] == '$' || at[1] == '(') ? 3 : 2);
        *state = shift | AFTER_ESCAPE;
        /* Two in a row are an error, since they could hide markup from a filter. */
        return (sequence){TW_PACKED_ERROR, TW_ESCAPE_LEN, .is_silent = !follows_escape};
    }
    if (shift == TW_SHIFT_ROMAN && (at[0] == '\\' || at[0] == '~'))
        return (sequence){tw_pack(at[0] == '~' ? 0x203E : 0xA5), 1};
    if (shift <= TW_SHIFT_ROMAN)
        return at[0] < 0x80 && !tw_is_shift_control(at[0]) ? (sequence){at[0], 1} : malformed(1, 1);
    if (!in_byte_range(at[0], 0x21, shift == TW_SHIFT_KATAKANA ? 0x5F : 0x7E))
        return malformed(1, 1);
    if (shift == TW_SHIFT_KATAKANA)
        return (sequence){tw_pack(0xFF61 - 0x21 + at[0]), 1};
    if (left < 2 || at[1] == TW_ESCAPE)
        return malformed(1, 2);
    return in_byte_range(at[1], 0x21, 0x7E) ? read_jis0208(d, at[0] - 0x21, at[1] - 0x21)
                                            : malformed(2, 2);
}

/* `family` is a constant: the encoding, or one that is read by the same rules. */
TW_INLINE sequence read_sequence(decoding *d, tw_encoding family, const uint8_t *at, size_t left,
                                 uint32_t *state)
{
    if (tw_keeps_ascii(family) && at[0] < 0x80)
        return (sequence){at[0], 1};
    switch (family) {
    case TW_ENCODING_SHIFT_JIS:
        return read_shift_jis(d, at, left);
    case TW_ENCODING_EUC_JP:
        return read_euc_jp(d, at, left);
    case TW_ENCODING_GB18030:
        return read_gb18030(d, at, left);
    case TW_ENCODING_BIG5:
        return in_byte_range(at[0], 0x81, 0xFE) ? read_pair(d, d->encoding, at, left)
                                                : malformed(1, 1);
    case TW_ENCODING_ISO_2022_JP:
        return read_iso_2022_jp(d, at, left, state);
    case TW_ENCODING_UTF_16BE:
    case TW_ENCODING_UTF_16LE:
        return read_utf16(at, left, family == TW_ENCODING_UTF_16BE);
    case TW_ENCODING_REPLACEMENT: {
        bool is_silent = *state & REPLACED;
        *state = REPLACED;
        return (sequence){TW_PACKED_ERROR, left, .is_silent = is_silent};
    }
    default:
        return (sequence){tw_index_entry(d->converter, d->encoding, at[0], &d->status), 1};
    }
}

enum { ASCII_BLOCK = TW_VECTOR_BYTES };

TW_INLINE bool starts_with_two_ascii(tw_encoding family, const uint8_t *at, uint32_t state)
{
    if (tw_is_utf16(family))
        return !(tw_load32(at) & (family == TW_ENCODING_UTF_16LE ? 0xFF80FF80 : 0x80FF80FF));
    if (family == TW_ENCODING_ISO_2022_JP && (state != TW_SHIFT_ASCII || at[0] < ' '))
        return false;
    return family != TW_ENCODING_REPLACEMENT && (at[0] | at[1]) < 0x80;
}

/* The fast path for markup. It returns how many of the next ASCII_BLOCK characters are ASCII before
 * any other, and copies at least those to `to` unless that is NULL. */
TW_INLINE size_t copy_ascii(tw_encoding family, const uint8_t *at, char *to)
{
    uint8_t bytes[ASCII_BLOCK];
    if (tw_keeps_ascii(family)) {
        memcpy(bytes, at, ASCII_BLOCK);
    } else { /* Compilers turn this into vector instructions. Any other character becomes FF. */
        bool low = family == TW_ENCODING_UTF_16BE;
#pragma GCC unroll 1
        for (size_t i = 0; i < ASCII_BLOCK; i++)
            bytes[i] = tw_is_utf16(family) ? at[2 * i + low] | (at[2 * i + !low] ? 0xFF : 0)
                                           : at[i] | (tw_is_shift_control(at[i]) ? 0xFF : 0);
    }
    if (to)
        memcpy(to, bytes, ASCII_BLOCK);
    return tw_vector_first(tw_vector_at((const char *)bytes) & 0x80);
}

/* Reads until it has `most` bytes of text, or up to 3 more. They go to `to` unless that is NULL. */
TW_INLINE void decode_family(decoding *d, tw_encoding family, tw_string bytes, char *to,
                             size_t most)
{
    const uint8_t *const start = (const uint8_t *)bytes.data;
    const size_t unit = tw_is_utf16(family) ? 2 : 1;
    uint32_t state = d->cursor->state;
    size_t read = 0;
    size_t written = 0;
    while (read < bytes.len && written < most) {
        const uint8_t *at = start + read;
        size_t left = bytes.len - read;
        /* A lone ASCII character, such as a space between words, is not worth a block. */
        if (left >= ASCII_BLOCK * unit && starts_with_two_ascii(family, at, state)) {
            size_t count;
            do {
                count = copy_ascii(family, start + read, to ? to + written : NULL);
                count = tw_min(count, most - written);
                read += count * unit;
                written += count;
            } while (count == ASCII_BLOCK && bytes.len - read >= ASCII_BLOCK * unit);
            continue;
        }
        uint32_t next_state = state;
        sequence next = read_sequence(d, family, at, left, &next_state);
        if (next.needed > left && !d->is_last)
            break;
        if (next.needed > next.len)
            d->cursor->malformed_until =
                tw_max(d->cursor->malformed_until, d->cursor->original + read + next.needed);
        state = next_state;
        read += next.len;
        if (next.is_silent)
            continue;
        if (to)
            tw_store64(to + written, next.text);
        written += 4 - (size_t)__builtin_clz(next.text | 1) / 8;
    }
    d->cursor->original += read;
    d->cursor->text += written;
    d->cursor->state = state;
}

/* Each call compiles to a loop for one family of encodings. */
static void decode_some(decoding *d, tw_string bytes, char *to, size_t most)
{
    tw_encoding encoding = d->encoding;
    if (encoding == TW_ENCODING_SHIFT_JIS)
        decode_family(d, TW_ENCODING_SHIFT_JIS, bytes, to, most);
    else if (encoding == TW_ENCODING_EUC_JP)
        decode_family(d, TW_ENCODING_EUC_JP, bytes, to, most);
    else if (encoding == TW_ENCODING_ISO_2022_JP)
        decode_family(d, TW_ENCODING_ISO_2022_JP, bytes, to, most);
    else if (tw_is_gb(encoding))
        decode_family(d, TW_ENCODING_GB18030, bytes, to, most);
    else if (encoding == TW_ENCODING_BIG5 || encoding == TW_ENCODING_EUC_KR)
        decode_family(d, TW_ENCODING_BIG5, bytes, to, most);
    else if (encoding == TW_ENCODING_UTF_16BE)
        decode_family(d, TW_ENCODING_UTF_16BE, bytes, to, most);
    else if (encoding == TW_ENCODING_UTF_16LE)
        decode_family(d, TW_ENCODING_UTF_16LE, bytes, to, most);
    else if (encoding == TW_ENCODING_REPLACEMENT)
        decode_family(d, TW_ENCODING_REPLACEMENT, bytes, to, most);
    else
        decode_family(d, TW_ENCODING_WINDOWS_1252, bytes, to, most);
}

static void pass_utf8(tw_cursor *cursor, size_t len)
{
    cursor->text += len;
    cursor->original += len;
}

tw_status tw_converter_decode(tw_converter *converter, tw_encoding encoding, tw_cursor *cursor,
                              tw_string bytes, bool is_last, tw_buffer *out)
{
    if (encoding <= TW_ENCODING_NONE || encoding >= TW_ENCODING_COUNT)
        return TW_INVALID_ARGUMENT;
    if (encoding == TW_ENCODING_UTF_8) {
        pass_utf8(cursor, bytes.len);
        return tw_buffer_append(out, bytes.data, bytes.len);
    }
    decoding d = {converter, encoding, cursor, is_last, TW_OK};
    /* Markup seldom grows by more than a quarter. The loop writes up to a block past its limit. */
    while (bytes.len > 0 && d.status == TW_OK &&
           tw_buffer_room(out, bytes.len + bytes.len / 4 + 1 + ASCII_BLOCK)) {
        tw_cursor before = *cursor;
        size_t most = out->capacity - out->len - ASCII_BLOCK;
        decode_some(&d, bytes, out->data + out->len, most);
        size_t written = (size_t)(cursor->text - before.text);
        out->len += written;
        bytes = tw_after(bytes, (size_t)(cursor->original - before.original));
        if (written < most)
            break;
    }
    return d.status != TW_OK ? d.status : out->status;
}

tw_status tw_converter_seek(tw_converter *converter, tw_encoding encoding, tw_cursor *cursor,
                            tw_string bytes, uint64_t text_offset)
{
    if (encoding <= TW_ENCODING_NONE || encoding >= TW_ENCODING_COUNT)
        return TW_INVALID_ARGUMENT;
    size_t distance = text_offset > cursor->text ? (size_t)(text_offset - cursor->text) : 0;
    if (encoding == TW_ENCODING_UTF_8) {
        pass_utf8(cursor, tw_min(distance, bytes.len));
        return TW_OK;
    }
    /* If the text reaches into an unfinished character, that is because the input ended there. */
    decoding d = {converter, encoding, cursor, .is_last = true};
    uint64_t start = cursor->original;
    decode_some(&d, bytes, NULL, distance);

    tw_shift shift;
    if (encoding == TW_ENCODING_ISO_2022_JP && !(cursor->state & AFTER_ESCAPE) &&
        tw_read_escape(tw_after(bytes, (size_t)(cursor->original - start)), &shift) &&
        shift <= TW_SHIFT_ROMAN) {
        /* An edit may drop this escape sequence, so it does not seal off malformed bytes. */
        if (cursor->malformed_until > cursor->original)
            cursor->malformed_until += TW_ESCAPE_LEN;
        cursor->original += TW_ESCAPE_LEN;
        cursor->state = shift | AFTER_ESCAPE;
    }
    return d.status;
}

/* From the standard's encodings to UTF-8. ICU has the tables; where they differ from the
 * standard's indexes in a few places, the result is put right here. */
#include "decoder.h"

#include "base/buffer.h"
#include "base/bytes.h"
#include "base/utf8.h"

#include <stdlib.h>

enum { MOST_BYTES_PER_UNIT = 3, MOST_AT_ONCE = 1 << 30 };

bool tw_encoding_is_supported(tw_encoding encoding)
{
    return encoding > TW_ENCODING_NONE && encoding < TW_ENCODING_COUNT &&
           encoding != TW_ENCODING_ISO_8859_16;
}

/* The converter that is closest to the standard, which is not always the one of the same name. */
static const char *icu_name(tw_encoding encoding)
{
    switch (encoding) {
    case TW_ENCODING_WINDOWS_874:
        return "ibm-1162";
    case TW_ENCODING_EUC_KR:
        return "windows-949";
    case TW_ENCODING_BIG5:
        return "Big5-HKSCS";
    case TW_ENCODING_GBK:
        return "gb18030";
    default:
        return tw_encoding_name(encoding);
    }
}

/* ICU's own substitute is U+001A for many bytes. */
static void on_malformed(const void *context, UConverterToUnicodeArgs *arguments, const char *bytes,
                         int32_t len, UConverterCallbackReason reason, UErrorCode *error)
{
    if (reason > UCNV_IRREGULAR) /* only news of a reset or a close */
        return;
    tw_encoding encoding = ((const tw_decoder *)context)->encoding;
    UChar result = TW_REPLACEMENT_CHARACTER;
    if (len == 1 && bytes[0] == '\x80') {
        if (encoding == TW_ENCODING_SHIFT_JIS)
            result = 0x80;
        else if (encoding == TW_ENCODING_GBK || encoding == TW_ENCODING_GB18030)
            result = 0x20AC;
    }
    *error = U_ZERO_ERROR;
    tw_icu()->ucnv_cbToUWriteUChars(arguments, &result, 1, 0, error);
}

/* Decodes the upper half once. Copying ASCII and looking up the rest is several times faster than
 * ICU on markup, and avoids its rotation of three controls in IBM866. */
static bool fill_table(tw_decoder *decoder)
{
    static const struct {
        tw_encoding encoding;
        unsigned char byte;
        UChar character;
    } corrections[] = {
        {TW_ENCODING_KOI8_U, 0xAE, 0x045E},
        {TW_ENCODING_KOI8_U, 0xBE, 0x040E},
        {TW_ENCODING_WINDOWS_1253, 0xAA, TW_REPLACEMENT_CHARACTER},
        {TW_ENCODING_WINDOWS_1255, 0xCA, 0x05BA},
    };
    char bytes[TW_HIGH_BYTES];
    for (size_t i = 0; i < TW_HIGH_BYTES; i++)
        bytes[i] = (char)(0x80 + i);
    UErrorCode error = U_ZERO_ERROR;
    tw_icu()->ucnv_toUChars(decoder->converter, decoder->table, TW_HIGH_BYTES, bytes, TW_HIGH_BYTES,
                            &error);
    for (size_t i = 0; i < TW_COUNT_OF(corrections); i++)
        if (corrections[i].encoding == decoder->encoding)
            decoder->table[corrections[i].byte - 0x80] = corrections[i].character;
    tw_icu()->ucnv_close(decoder->converter);
    decoder->converter = NULL;
    decoder->has_table = true;
    return U_SUCCESS(error);
}

static bool prepare(tw_decoder *decoder)
{
    if (decoder->encoding == TW_ENCODING_UTF_8 || decoder->encoding == TW_ENCODING_REPLACEMENT)
        return true;
    if (decoder->encoding == TW_ENCODING_X_USER_DEFINED) {
        for (size_t i = 0; i < TW_HIGH_BYTES; i++)
            decoder->table[i] = (UChar)(0xF780 + i);
        decoder->has_table = true;
        return true;
    }
    if (!tw_icu())
        return false;
    UErrorCode error = U_ZERO_ERROR;
    decoder->converter = tw_icu()->ucnv_open(icu_name(decoder->encoding), &error);
    tw_icu()->ucnv_setToUCallBack(decoder->converter, on_malformed, decoder, NULL, NULL, &error);
    return U_SUCCESS(error) &&
           (tw_icu()->ucnv_getMaxCharSize(decoder->converter) > 1 || fill_table(decoder));
}

tw_decoder *tw_decoder_new(tw_encoding encoding)
{
    tw_decoder *decoder = tw_encoding_is_supported(encoding) ? calloc(1, sizeof *decoder) : NULL;
    if (!decoder)
        return NULL;
    decoder->encoding = encoding;
    if (!prepare(decoder)) {
        tw_decoder_free(decoder);
        return NULL;
    }
    return decoder;
}

void tw_decoder_free(tw_decoder *decoder)
{
    if (decoder && decoder->converter)
        tw_icu()->ucnv_close(decoder->converter);
    free(decoder);
}

static void decode_by_table(const tw_decoder *decoder, tw_string bytes, tw_buffer *out)
{
    while (bytes.len > 0) {
        size_t len = tw_ascii_prefix(bytes);
        tw_put(out, (tw_string){bytes.data, len});
        size_t stop = tw_min(bytes.len, len + TW_PIVOT_UNITS);
        if (!tw_buffer_room(out, (stop - len) * MOST_BYTES_PER_UNIT))
            return;
        char *to = out->data + out->len;
        for (; len < stop && (unsigned char)bytes.data[len] >= 0x80; len++)
            to += tw_utf8_encode(decoder->table[bytes.data[len] & 0x7F], to);
        out->len = (size_t)(to - out->data);
        bytes = tw_after(bytes, len);
    }
}

/* ICU's Shift_JIS follows IBM in rotating three controls. */
static void correct_shift_jis(UChar *units, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        UChar unit = units[i];
        units[i] = unit == 0x1A ? 0x7F : unit == 0x1C ? 0x1A : unit == 0x7F ? 0x1C : unit;
    }
}

/* Before version 73, ICU gives private-use characters where GB 18030-2022 has real ones. */
static void correct_gb18030(UChar *units, size_t count)
{
    static const UChar pairs[][2] = {
        {0xE5E5, 0x3000}, {0xE78D, 0xFE10}, {0xE78E, 0xFE12}, {0xE78F, 0xFE11}, {0xE790, 0xFE13},
        {0xE791, 0xFE14}, {0xE792, 0xFE15}, {0xE793, 0xFE16}, {0xE794, 0xFE17}, {0xE795, 0xFE18},
        {0xE796, 0xFE19}, {0xE81E, 0x9FB4}, {0xE826, 0x9FB5}, {0xE82B, 0x9FB6}, {0xE82C, 0x9FB7},
        {0xE832, 0x9FB8}, {0xE843, 0x9FB9}, {0xE854, 0x9FBA}, {0xE864, 0x9FBB},
    };
    const size_t last = TW_COUNT_OF(pairs) - 1;
    for (size_t i = 0; i < count; i++) {
        if (units[i] < pairs[0][0] || units[i] > pairs[last][0])
            continue;
        for (size_t pair = 0; pair <= last; pair++)
            if (units[i] == pairs[pair][0])
                units[i] = pairs[pair][1];
    }
}

static void put_units(const tw_decoder *decoder, UChar *units, size_t count, tw_buffer *out)
{
    if (decoder->encoding == TW_ENCODING_SHIFT_JIS)
        correct_shift_jis(units, count);
    else if (decoder->encoding == TW_ENCODING_GBK || decoder->encoding == TW_ENCODING_GB18030)
        correct_gb18030(units, count);

    size_t room = count * MOST_BYTES_PER_UNIT + 1;
    if (!tw_buffer_room(out, room))
        return;
    int32_t len = 0;
    UErrorCode error = U_ZERO_ERROR;
    tw_icu()->u_strToUTF8WithSub(out->data + out->len, (int32_t)room, &len, units, (int32_t)count,
                                 TW_REPLACEMENT_CHARACTER, NULL, &error);
    out->len += (size_t)len;
}

static void decode_by_icu(tw_decoder *decoder, tw_string bytes, bool is_last, tw_buffer *out)
{
    const char *at = bytes.data;
    const char *end = at + bytes.len;
    UChar *pivot = decoder->pivot;
    size_t carried = 0;
    /* It goes on when `out` has failed, so that the converter's state stays that of the input. */
    for (bool more = true; more;) {
        const char *stop = at + tw_min((size_t)(end - at), MOST_AT_ONCE);
        UChar *filled = pivot + carried;
        UErrorCode error = U_ZERO_ERROR;
        tw_icu()->ucnv_toUnicode(decoder->converter, &filled, pivot + TW_PIVOT_UNITS, &at, stop,
                                 NULL, (UBool)(is_last && stop == end), &error);
        /* The callback clears every error that the bytes can cause. */
        if (U_FAILURE(error) && error != U_BUFFER_OVERFLOW_ERROR) {
            out->status = TW_NO_MEMORY;
            return;
        }
        more = error == U_BUFFER_OVERFLOW_ERROR || at < end;

        /* A full pivot can end in half a surrogate pair. */
        size_t count = (size_t)(filled - pivot);
        carried = more && count > 0 && U16_IS_LEAD(pivot[count - 1]);
        put_units(decoder, pivot, count - carried, out);
        if (carried)
            pivot[0] = pivot[count - 1];
    }
}

tw_status tw_decoder_feed(tw_decoder *decoder, const char *bytes, size_t len, bool is_last,
                          tw_buffer *out)
{
    tw_string chunk = {len > 0 ? bytes : "", len};
    if (decoder->has_table) {
        decode_by_table(decoder, chunk, out);
    } else if (decoder->converter) {
        decode_by_icu(decoder, chunk, is_last, out);
    } else if (decoder->encoding == TW_ENCODING_UTF_8) {
        tw_put(out, chunk);
    } else { /* "replacement", which keeps unsafe encodings from being read at all */
        if (len > 0 && !decoder->replaced)
            tw_put_code_point(out, TW_REPLACEMENT_CHARACTER);
        decoder->replaced = !is_last && (decoder->replaced || len > 0);
    }
    return out->status;
}

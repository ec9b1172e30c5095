/* The core's converter over ICU's tables and uchardet, and small objects that each own one. */
#include "tagwise/io/convert.h"

#include "base/buffer.h"
#include "base/bytes.h"
#include "libraries.h"
#include "tagwise/io/patch.h"

#include <stdio.h>
#include <stdlib.h>

/* ---- ICU ---- */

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
    default:
        return tw_encoding_name(encoding);
    }
}

/* The context is an array of ICU's converters, each opened on first use. */
static tw_status convert(UConverter **opened, tw_encoding encoding, bool decodes, tw_string from,
                         char *to, size_t *len)
{
    const tw_icu_table *icu = tw_icu();
    if (!icu)
        return TW_IO_ERROR;
    UErrorCode error = U_ZERO_ERROR;
    if (!opened[encoding])
        opened[encoding] = icu->ucnv_open(icu_name(encoding), &error);
    if (!opened[encoding])
        return error == U_MEMORY_ALLOCATION_ERROR ? TW_NO_MEMORY : TW_IO_ERROR;
    int32_t room = (int32_t)*len;
    int32_t written = decodes ? icu->ucnv_toAlgorithmic(UCNV_UTF8, opened[encoding], to, room,
                                                        from.data, (int32_t)from.len, &error)
                              : icu->ucnv_fromAlgorithmic(opened[encoding], UCNV_UTF8, to, room,
                                                          from.data, (int32_t)from.len, &error);
    *len = U_SUCCESS(error) ? (size_t)written : 0;
    return error == U_MEMORY_ALLOCATION_ERROR ? TW_NO_MEMORY : TW_OK;
}

static tw_status decode(void *context, tw_encoding encoding, tw_string from, char *to, size_t *len)
{
    return convert((UConverter **)context, encoding, true, from, to, len);
}

static tw_status encode(void *context, tw_encoding encoding, tw_string from, char *to, size_t *len)
{
    return convert((UConverter **)context, encoding, false, from, to, len);
}

static void release(void *context)
{
    UConverter **opened = (UConverter **)context;
    for (size_t i = 0; i < TW_ENCODING_COUNT; i++)
        if (opened[i])
            tw_icu()->ucnv_close(opened[i]);
    free(context);
}

/* ---- uchardet ---- */

static tw_status detect(void *context, tw_string sample, char name[TW_DETECTED_NAME_SIZE])
{
    (void)context;
    const tw_uchardet_table *library = tw_uchardet();
    if (!library)
        return TW_IO_ERROR;
    uchardet_t detector = library->uchardet_new();
    bool is_read = library->uchardet_handle_data(detector, sample.data, sample.len) == 0;
    library->uchardet_data_end(detector);
    (void)snprintf(name, TW_DETECTED_NAME_SIZE, "%s", library->uchardet_get_charset(detector));
    library->uchardet_delete(detector);
    return is_read ? TW_OK : TW_NO_MEMORY;
}

/* ---- The public calls ---- */

tw_converter *tw_icu_converter_new(void)
{
    tw_codecs codecs = {decode, encode, release, calloc(TW_ENCODING_COUNT, sizeof(UConverter *)),
                        detect};
    tw_converter *converter = codecs.context ? tw_converter_new(&codecs, NULL) : NULL;
    if (!converter)
        free(codecs.context);
    return converter;
}

bool tw_encoding_is_supported(tw_encoding encoding)
{
    return encoding > TW_ENCODING_NONE && encoding < TW_ENCODING_COUNT;
}

tw_status tw_encode(tw_encoding encoding, const char *text, size_t len, tw_buffer *out,
                    size_t *lacking)
{
    tw_converter *converter = tw_icu_converter_new();
    tw_status status = converter ? tw_converter_encode(converter, encoding, TW_ENCODE_HTML,
                                                       (tw_string){text, len}, out, lacking)
                                 : TW_NO_MEMORY;
    tw_converter_free(converter);
    if (status == TW_NO_MEMORY)
        out->status = status;
    return status;
}

tw_patcher *tw_patcher_new(void)
{
    tw_converter *converter = tw_icu_converter_new();
    tw_patcher *patcher = converter ? tw_patcher_new_with(converter, NULL) : NULL;
    tw_converter_free(converter);
    return patcher;
}

/* ---- Decoders ---- */

struct tw_decoder {
    tw_converter *converter;
    tw_encoding encoding;
    tw_cursor cursor;
    tw_buffer unfinished; /* the bytes after the cursor */
    uint64_t text_offset; /* for an offset map: the sum of the lengths that it was given */
};

tw_decoder *tw_decoder_new(tw_encoding encoding)
{
    tw_converter *converter = tw_encoding_is_supported(encoding) ? tw_icu_converter_new() : NULL;
    tw_decoder *decoder = converter ? malloc(sizeof *decoder) : NULL;
    if (decoder)
        *decoder = (tw_decoder){converter, encoding};
    else
        tw_converter_free(converter);
    return decoder;
}

void tw_decoder_free(tw_decoder *decoder)
{
    if (!decoder)
        return;
    tw_converter_free(decoder->converter);
    tw_buffer_free(&decoder->unfinished);
    free(decoder);
}

tw_status tw_decoder_feed(tw_decoder *decoder, const char *bytes, size_t len, bool is_last,
                          tw_buffer *out)
{
    tw_buffer *held = &decoder->unfinished;
    tw_string chunk = {len > 0 ? bytes : "", len};
    if (held->len > 0) {
        tw_put(held, chunk);
        chunk = tw_buffer_string(held);
    }
    uint64_t start = decoder->cursor.original;
    tw_status status = tw_converter_decode(decoder->converter, decoder->encoding, &decoder->cursor,
                                           chunk, is_last, out);
    size_t used = status == TW_OK ? (size_t)(decoder->cursor.original - start) : chunk.len;
    if (held->len > 0)
        tw_buffer_drop(held, used);
    else
        tw_put(held, tw_after(chunk, used));
    if (status == TW_NO_MEMORY || held->status != TW_OK)
        out->status = TW_NO_MEMORY;
    if (is_last) {
        decoder->cursor = (tw_cursor){0};
        held->len = 0;
        held->status = TW_OK;
    }
    return status != TW_OK ? status : out->status;
}

/* ---- Offset maps ---- */

/* A map is a decoder that only moves its cursor. */
struct tw_offset_map {
    tw_decoder decoder;
};

tw_offset_map *tw_offset_map_new(tw_encoding encoding)
{
    return (tw_offset_map *)tw_decoder_new(encoding);
}

void tw_offset_map_free(tw_offset_map *map)
{
    tw_decoder_free((tw_decoder *)map);
}

tw_status tw_offset_map_advance(tw_offset_map *map, tw_string original, size_t text_len,
                                size_t *original_len)
{
    tw_decoder *decoder = &map->decoder;
    uint64_t start = decoder->cursor.original;
    decoder->text_offset += text_len;
    tw_status status = tw_converter_seek(decoder->converter, decoder->encoding, &decoder->cursor,
                                         original, decoder->text_offset);
    *original_len = (size_t)(decoder->cursor.original - start);
    return status;
}

bool tw_offset_map_follows_malformed(const tw_offset_map *map)
{
    return map->decoder.cursor.original < map->decoder.cursor.malformed_until;
}

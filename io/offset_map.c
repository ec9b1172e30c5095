/* Places are found by decoding again: in long steps while the place is far off, then a byte at a
 * time. That needs no table of offsets, and so works on a stream. */
#include "base/buffer.h"
#include "base/bytes.h"
#include "base/utf8.h"
#include "decoder.h"

#include <stdlib.h>

enum {
    MOST_TEXT_PER_BYTE = 3,
    MOST_TEXT_HELD_BACK = 16, /* what the bytes of an unfinished character may yet give */
    LONGEST_STEP = 1 << 14
};

struct tw_offset_map {
    tw_decoder *decoder;
    /* A sequence is known to be malformed only from the bytes after it, so the decoder can get
     * ahead of the place: by this text, and by this many bytes. */
    tw_buffer text_ahead;
    size_t bytes_ahead;
    bool follows_malformed;
};

tw_offset_map *tw_offset_map_new(tw_encoding encoding)
{
    tw_offset_map *map = calloc(1, sizeof *map);
    if (!map)
        return NULL;
    map->decoder = tw_decoder_new(encoding);
    if (!map->decoder) {
        free(map);
        return NULL;
    }
    return map;
}

void tw_offset_map_free(tw_offset_map *map)
{
    if (!map)
        return;
    tw_decoder_free(map->decoder);
    tw_buffer_free(&map->text_ahead);
    free(map);
}

/* What is read again after a malformed sequence is always one code unit a character. */
static size_t bytes_behind(const tw_offset_map *map)
{
    tw_encoding encoding = map->decoder->encoding;
    size_t unit = encoding == TW_ENCODING_UTF_16BE || encoding == TW_ENCODING_UTF_16LE ? 2 : 1;
    size_t bytes = 0;
    for (size_t i = 0; i < map->text_ahead.len; i++)
        bytes += tw_utf8_is_continuation(map->text_ahead.data[i]) ? 0 : unit;
    return bytes;
}

/* The bytes that show a sequence to be malformed may begin a character or an escape sequence. */
static size_t bytes_undecoded(const tw_decoder *decoder)
{
    UErrorCode error = U_ZERO_ERROR;
    int32_t count =
        decoder->converter ? tw_icu()->ucnv_toUCountPending(decoder->converter, &error) : 0;
    return count > 0 ? (size_t)count : 0;
}

/* In ISO-2022-JP the place is after a return to ASCII, so that markup can be put there. */
static size_t return_to_ascii_len(const tw_offset_map *map, tw_string rest)
{
    bool found = map->decoder->encoding == TW_ENCODING_ISO_2022_JP && rest.len >= 3 &&
                 (memcmp(rest.data, "\x1B(B", 3) == 0 || memcmp(rest.data, "\x1B(J", 3) == 0);
    return found ? 3 : 0;
}

tw_status tw_offset_map_advance(tw_offset_map *map, tw_string original, size_t text_len,
                                size_t *original_len)
{
    *original_len = tw_min(text_len, original.len);
    if (map->decoder->encoding == TW_ENCODING_UTF_8 || text_len == 0)
        return TW_OK;

    tw_buffer *text = &map->text_ahead;
    size_t fed = tw_min(map->bytes_ahead, original.len);
    while (text->len < text_len && fed < original.len && text->status == TW_OK) {
        text_len -= text->len;
        text->len = 0;
        size_t safe = text_len > MOST_TEXT_HELD_BACK ? text_len - MOST_TEXT_HELD_BACK : 0;
        size_t step = tw_min(tw_max(safe / MOST_TEXT_PER_BYTE, 1), LONGEST_STEP);
        step = tw_min(step, original.len - fed);
        tw_decoder_feed(map->decoder, original.data + fed, step, false, text);
        fed += step;
    }

    size_t passed = tw_min(text_len, text->len);
    text->len -= passed;
    size_t undecoded = passed == text_len ? bytes_undecoded(map->decoder) : 0;
    map->follows_malformed = text->len > 0 || undecoded > 0 || passed < text_len;
    if (text->len > 0) {
        memmove(text->data, text->data + passed, text->len);
    } else if (fed < original.len && undecoded == 0) {
        size_t escape_len = return_to_ascii_len(map, tw_after(original, fed));
        tw_decoder_feed(map->decoder, original.data + fed, escape_len, false, text);
        fed += escape_len;
    }
    map->bytes_ahead = tw_min(bytes_behind(map) + undecoded, fed);
    *original_len = fed - map->bytes_ahead;
    return text->status;
}

bool tw_offset_map_follows_malformed(const tw_offset_map *map)
{
    return map->follows_malformed;
}

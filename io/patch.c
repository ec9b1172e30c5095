/* The core's patcher, with ICU's conversions. */
#include "tagwise/io/patch.h"

#include "rewrite/patcher.h"
#include "tagwise/io/convert.h"

#include <stdio.h>
#include <stdlib.h>

struct tw_patcher {
    tw_patch patch;
    tw_encoding encoding; /* of `map` */
    tw_offset_map *map;
    char error[200];
};

static tw_status advance(void *context, tw_string original, size_t text_len, size_t *original_len,
                         bool *follows_malformed)
{
    tw_patcher *patcher = context;
    if (!patcher->map)
        patcher->map = tw_offset_map_new(patcher->encoding);
    if (!patcher->map)
        return TW_NO_MEMORY;
    tw_status status = tw_offset_map_advance(patcher->map, original, text_len, original_len);
    *follows_malformed = tw_offset_map_follows_malformed(patcher->map);
    return status;
}

static tw_status encode(void *context, tw_string text, tw_buffer *out, size_t *lacking)
{
    const tw_patcher *patcher = context;
    return tw_encode(patcher->encoding, text.data, text.len, out, lacking);
}

static tw_status decode(void *context, tw_string bytes, tw_buffer *out)
{
    const tw_patcher *patcher = context;
    tw_decoder *decoder = tw_decoder_new(patcher->encoding);
    tw_status status =
        decoder ? tw_decoder_feed(decoder, bytes.data, bytes.len, true, out) : TW_NO_MEMORY;
    tw_decoder_free(decoder);
    return status;
}

static void use_encoding(tw_patcher *patcher, tw_encoding encoding)
{
    tw_offset_map_free(patcher->map);
    patcher->map = NULL;
    patcher->encoding = encoding;
}

tw_patcher *tw_patcher_new(void)
{
    static const tw_patch_codec codec = {advance, encode, decode};
    tw_patcher *patcher = calloc(1, sizeof *patcher);
    if (patcher) {
        patcher->patch = (tw_patch){.codec = &codec, .context = patcher};
        tw_patcher_reset(patcher);
    }
    return patcher;
}

void tw_patcher_free(tw_patcher *patcher)
{
    if (!patcher)
        return;
    tw_offset_map_free(patcher->map);
    tw_patch_free(&patcher->patch);
    free(patcher);
}

void tw_patcher_reset(tw_patcher *patcher)
{
    use_encoding(patcher, TW_ENCODING_NONE);
    tw_patch_reset(&patcher->patch);
}

const char *tw_patcher_error(const tw_patcher *patcher)
{
    const tw_patch_progress *at = &patcher->patch.at;
    return at->refusal ? patcher->error : tw_status_message(at->status);
}

tw_status tw_patcher_apply(tw_patcher *patcher, const tw_input_info *info, const tw_chunk *chunk,
                           tw_changes changes, tw_buffer *out)
{
    if (info->encoding != patcher->encoding)
        use_encoding(patcher, info->encoding);
    tw_patch_chunk saved = {info->encoding, info->bom, chunk->original,
                            info->doubt == TW_DOUBT_LOOKS_WIDE, chunk->is_last};
    tw_status status = tw_patch_apply(&patcher->patch, &saved, changes, out);
    if (patcher->patch.at.refusal)
        (void)snprintf(patcher->error, sizeof patcher->error, "it is in %s, %s",
                       tw_encoding_name(info->encoding), patcher->patch.at.refusal);
    return status;
}

#include "tagwise/io/patch.h"

#include "base/ascii.h"
#include "base/buffer.h"
#include "bytes.h"
#include "tagwise/io/convert.h"
#include "tagwise/tokenizer.h"

#include <stdio.h>
#include <stdlib.h>

/* An escape sequence of ISO-2022-JP, which chooses a character set. */
enum { ESCAPE = 0x1B, ESCAPE_LEN = 3 };
typedef struct shift {
    char bytes[ESCAPE_LEN];
} shift;

static const shift to_ascii = {{ESCAPE, '(', 'B'}};

typedef struct shift_states {
    shift input;   /* in force at the place reached in the input */
    shift output;  /* in force after the bytes written */
    shift waiting; /* ended the last bytes, and is held back: two in a row are an error */
    bool is_waiting;
} shift_states;

typedef struct progress {
    tw_status status;
    tw_encoding encoding;
    uint64_t offset; /* in the text */
    bool has_begun;
    bool wrote_non_ascii;
    bool at_seam;         /* the next bytes did not follow the last in the input */
    bool after_malformed; /* the output ends in bytes that may begin a character */
    shift_states shifts;
} progress;

struct tw_patcher {
    progress at;
    tw_offset_map *map; /* NULL for UTF-8 */
    tw_buffer held;     /* of the input, from the place reached */
    tw_string rest;     /* the same with the current chunk */
    tw_buffer encoded;
    tw_buffer decoded;
    char error[200];
};

tw_patcher *tw_patcher_new(void)
{
    tw_patcher *patcher = calloc(1, sizeof *patcher);
    if (patcher)
        tw_patcher_reset(patcher);
    return patcher;
}

void tw_patcher_free(tw_patcher *patcher)
{
    if (!patcher)
        return;
    tw_offset_map_free(patcher->map);
    tw_buffer_free(&patcher->held);
    tw_buffer_free(&patcher->encoded);
    tw_buffer_free(&patcher->decoded);
    free(patcher);
}

void tw_patcher_reset(tw_patcher *patcher)
{
    patcher->at = (progress){.shifts = {.input = to_ascii, .output = to_ascii}};
    patcher->held.len = 0;
    patcher->held.status = patcher->encoded.status = patcher->decoded.status = TW_OK;
}

const char *tw_patcher_error(const tw_patcher *patcher)
{
    tw_status status = patcher->at.status;
    return status == TW_INVALID_ARGUMENT ? patcher->error : tw_status_message(status);
}

static void check(tw_patcher *p, tw_status status)
{
    if (p->at.status == TW_OK)
        p->at.status = status;
}

static void refuse(tw_patcher *p, const char *why)
{
    if (p->at.status == TW_OK)
        (void)snprintf(p->error, sizeof p->error, "it is in %s, %s",
                       tw_encoding_name(p->at.encoding), why);
    check(p, TW_INVALID_ARGUMENT);
}

/* ---- ISO-2022-JP ---- */

static bool read_shift(tw_string bytes, size_t at, shift *found)
{
    static const char *const known[] = {"\x1B(B", "\x1B(J", "\x1B(I", "\x1B$@", "\x1B$B"};
    if (bytes.len - at < ESCAPE_LEN || bytes.data[at] != ESCAPE)
        return false;
    for (size_t i = 0; i < TW_COUNT_OF(known); i++) {
        if (memcmp(bytes.data + at, known[i], ESCAPE_LEN) == 0) {
            memcpy(found->bytes, known[i], ESCAPE_LEN);
            return true;
        }
    }
    return false;
}

static void follow_shifts(tw_string bytes, shift *state)
{
    for (size_t at = bytes.len; at > 0 && !read_shift(bytes, at - 1, state);)
        at--;
}

static void write_waiting_shift(shift_states *shifts, tw_buffer *out)
{
    if (!shifts->is_waiting)
        return;
    tw_put(out, (tw_string){shifts->waiting.bytes, ESCAPE_LEN});
    shifts->output = shifts->waiting;
    shifts->is_waiting = false;
}

/* Writes bytes that are to be read from the state `start`. */
static void write_shifted(tw_patcher *p, tw_string bytes, shift start, tw_buffer *out)
{
    shift_states *shifts = &p->at.shifts;
    if (p->at.at_seam) {
        if (read_shift(bytes, 0, &start))
            bytes = tw_after(bytes, ESCAPE_LEN);
        shifts->waiting = start;
        shifts->is_waiting = memcmp(&start, &shifts->output, sizeof start) != 0;
    }
    if (bytes.len == 0)
        return;
    write_waiting_shift(shifts, out);
    shifts->is_waiting =
        bytes.len >= ESCAPE_LEN && read_shift(bytes, bytes.len - ESCAPE_LEN, &shifts->waiting);
    bytes.len -= shifts->is_waiting ? ESCAPE_LEN : 0;
    follow_shifts(bytes, &shifts->output);
    tw_put(out, bytes);
}

/* ---- Writing ---- */

/* No encoding of the standard continues a character with a control, a space or one of !-/ and :-?,
 * apart from those in which every byte may. */
static bool may_continue_character(const tw_patcher *p, unsigned char byte)
{
    tw_encoding encoding = p->at.encoding;
    return byte >= '@' || tw_is_digit(byte) || encoding == TW_ENCODING_ISO_2022_JP ||
           encoding == TW_ENCODING_UTF_16BE || encoding == TW_ENCODING_UTF_16LE;
}

static void write_bytes(tw_patcher *p, tw_string bytes, shift start, tw_buffer *out)
{
    if (bytes.len == 0)
        return;
    if (p->at.at_seam && p->at.after_malformed && may_continue_character(p, bytes.data[0]))
        refuse(p, "and an edit would join malformed bytes to what follows them");
    if (p->at.encoding == TW_ENCODING_ISO_2022_JP)
        write_shifted(p, bytes, start, out);
    else
        tw_put(out, bytes);
    p->at.at_seam = p->at.after_malformed = false;
}

static void pass_bytes(tw_patcher *p, size_t len, tw_buffer *copy_to)
{
    tw_string bytes = {p->rest.data, len};
    if (copy_to)
        write_bytes(p, bytes, p->at.shifts.input, copy_to);
    if (p->at.encoding == TW_ENCODING_ISO_2022_JP)
        follow_shifts(bytes, &p->at.shifts.input);
    p->rest = tw_after(p->rest, len);
}

/* Moves on to an offset in the text. The bytes passed are copied, unless `copy_to` is NULL. */
static void pass_until(tw_patcher *p, uint64_t offset, tw_buffer *copy_to)
{
    if (offset <= p->at.offset)
        return;
    size_t len = tw_min(offset - p->at.offset, p->rest.len);
    if (p->map)
        check(p, tw_offset_map_advance(p->map, p->rest, offset - p->at.offset, &len));
    p->at.offset = offset;
    pass_bytes(p, len, copy_to);
    if (copy_to && p->map)
        p->at.after_malformed = tw_offset_map_follows_malformed(p->map);
}

/* ---- Encoding new text ---- */

static bool same_token(const tw_token *a, const tw_token *b)
{
    if (a->type != b->type || a->attribute_count != b->attribute_count ||
        !tw_equal(a->name, b->name) || !tw_equal(a->data, b->data) ||
        !tw_equal(tw_token_public_id(a), tw_token_public_id(b)) ||
        !tw_equal(tw_token_system_id(a), tw_token_system_id(b)))
        return false;
    for (size_t i = 0; i < a->attribute_count; i++)
        if (!tw_equal(a->attributes[i].name, b->attributes[i].name) ||
            !tw_equal(a->attributes[i].value, b->attributes[i].value))
            return false;
    return true;
}

/* Whether `encoded`, with its references, gives the same tokens as `text`. */
static bool reads_back(tw_patcher *p, tw_string text)
{
    tw_decoder *decoder = tw_decoder_new(p->at.encoding);
    p->decoded.len = 0;
    check(p, decoder ? tw_decoder_feed(decoder, p->encoded.data, p->encoded.len, true, &p->decoded)
                     : TW_NO_MEMORY);
    tw_decoder_free(decoder);

    tw_tokenizer_options options = tw_tokenizer_defaults();
    options.keep_bom = options.scripting = true;
    tw_token_list *meant = NULL;
    tw_token_list *read = NULL;
    check(p, tw_tokenize(text.data, text.len, &options, &meant));
    check(p, tw_tokenize(p->decoded.data, p->decoded.len, &options, &read));
    bool same = meant && read && meant->count == read->count;
    for (size_t i = 0; same && i < meant->count; i++)
        same = same_token(&meant->tokens[i], &read->tokens[i]);
    tw_token_list_free(meant);
    tw_token_list_free(read);
    return same;
}

static void write_text(tw_patcher *p, const tw_splice *splice, tw_buffer *out)
{
    tw_string text = splice->text;
    p->at.wrote_non_ascii |= tw_ascii_prefix(text) < text.len;
    if (p->map && text.len > 0) {
        size_t lacking = 0;
        p->encoded.len = 0;
        check(p, tw_encode(p->at.encoding, text.data, text.len, &p->encoded, &lacking));
        if (lacking > 0 && (splice->kind == TW_SPLICE_VERBATIM || !reads_back(p, text)))
            refuse(p, "which lacks a character of the new text, and a character reference would "
                      "not be read as that character where it stands");
        text = tw_buffer_string(&p->encoded);
    }
    p->at.at_seam = true;
    write_bytes(p, text, to_ascii, out);
    p->at.at_seam = true;
}

/* ---- Chunks ---- */

/* A stream's encoding can change while all that has been read is ASCII. */
static void use_encoding(tw_patcher *p, tw_encoding encoding)
{
    if (encoding == p->at.encoding)
        return;
    p->at.encoding = encoding;
    if (p->at.wrote_non_ascii)
        refuse(p, "which showed only after an edit had been written in another encoding");
    tw_offset_map_free(p->map);
    p->map = encoding == TW_ENCODING_UTF_8 ? NULL : tw_offset_map_new(encoding);
    if (!p->map && encoding != TW_ENCODING_UTF_8)
        check(p, TW_NO_MEMORY);
}

static void hold_the_rest(tw_patcher *p)
{
    if (p->held.len == 0) {
        tw_put(&p->held, p->rest);
        return;
    }
    if (p->rest.len < p->held.len)
        memmove(p->held.data, p->rest.data, p->rest.len);
    p->held.len = p->rest.len;
}

tw_status tw_patcher_apply(tw_patcher *patcher, const tw_input_info *info, const tw_chunk *chunk,
                           tw_changes changes, tw_buffer *out)
{
    tw_patcher *p = patcher;
    use_encoding(p, info->encoding);
    if (!p->at.has_begun && (chunk->original.len > 0 || chunk->is_last)) {
        p->at.has_begun = true;
        tw_put(out, info->bom);
    }
    p->rest = chunk->original.len > 0 ? chunk->original : TW_LITERAL("");
    if (p->held.len > 0) {
        tw_put(&p->held, p->rest);
        p->rest = tw_buffer_string(&p->held);
    }
    check(p, p->held.status);
    if (changes.count > 0 && info->encoding == TW_ENCODING_REPLACEMENT)
        refuse(p, "the stand-in for encodings that browsers refuse to read");
    if (changes.count > 0 && info->doubt == TW_DOUBT_LOOKS_WIDE)
        refuse(p, "as far as it says, but looks like UTF-16 or UTF-32, which an edit would ruin");

    for (size_t i = 0; i < changes.count && p->at.status == TW_OK; i++) {
        pass_until(p, changes.items[i].span.start, out);
        write_text(p, &changes.items[i], out);
        pass_until(p, changes.items[i].span.end, NULL);
    }
    if (chunk->is_last) {
        pass_bytes(p, p->rest.len, out);
        write_waiting_shift(&p->at.shifts, out);
    } else {
        pass_until(p, changes.final, out);
    }
    hold_the_rest(p);
    check(p, p->held.status);
    check(p, out->status);
    return p->at.status;
}

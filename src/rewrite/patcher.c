#include "rewrite/patcher.h"

#include "base/ascii.h"
#include "base/buffer.h"
#include "base/bytes.h"
#include "tagwise/tokenizer.h"

static const tw_shift shift_to_ascii = {{'\x1B', '(', 'B'}};

void tw_patch_reset(tw_patch *patch)
{
    patch->at = (tw_patch_progress){.shifts = {.input = shift_to_ascii, .output = shift_to_ascii}};
    patch->held.len = 0;
    patch->held.status = patch->encoded.status = patch->decoded.status = TW_OK;
}

void tw_patch_free(tw_patch *patch)
{
    tw_buffer_free(&patch->held);
    tw_buffer_free(&patch->encoded);
    tw_buffer_free(&patch->decoded);
}

static void check_patch(tw_patch *p, tw_status status)
{
    if (p->at.status == TW_OK)
        p->at.status = status;
}

static void refuse_patch(tw_patch *p, const char *why)
{
    if (p->at.status == TW_OK)
        p->at.refusal = why;
    check_patch(p, TW_INVALID_ARGUMENT);
}

static bool needs_codec(const tw_patch *p)
{
    return p->at.encoding != TW_ENCODING_UTF_8;
}

/* ---- ISO-2022-JP ---- */

static bool read_shift(tw_string bytes, size_t at, tw_shift *found)
{
    static const char *const known[] = {"\x1B(B", "\x1B(J", "\x1B(I", "\x1B$@", "\x1B$B"};
    if (bytes.len - at < TW_SHIFT_LEN || bytes.data[at] != '\x1B')
        return false;
    for (size_t i = 0; i < TW_COUNT_OF(known); i++) {
        if (memcmp(bytes.data + at, known[i], TW_SHIFT_LEN) == 0) {
            memcpy(found->bytes, known[i], TW_SHIFT_LEN);
            return true;
        }
    }
    return false;
}

static void follow_shifts(tw_string bytes, tw_shift *state)
{
    for (size_t at = bytes.len; at > 0 && !read_shift(bytes, at - 1, state);)
        at--;
}

/* A line break among characters other than ASCII is malformed. Some decoders, ICU among them, go
 * back to ASCII there, so the state is unknown until the next escape sequence. */
static void follow_input_shifts(tw_string bytes, tw_shift_states *shifts)
{
    for (size_t at = 0; at < bytes.len; at++) {
        if (read_shift(bytes, at, &shifts->input))
            shifts->is_input_unknown = false;
        else if (bytes.data[at] == '\n' || bytes.data[at] == '\r')
            shifts->is_input_unknown |=
                shifts->input.bytes[1] == '$' || shifts->input.bytes[2] == 'I';
    }
}

static void write_waiting_shift(tw_shift_states *shifts, tw_buffer *out)
{
    if (!shifts->is_waiting)
        return;
    tw_put(out, (tw_string){shifts->waiting.bytes, TW_SHIFT_LEN});
    shifts->output = shifts->waiting;
    shifts->is_waiting = false;
}

/* Writes bytes that are to be read from the state `start`. */
static void write_shifted(tw_patch *p, tw_string bytes, tw_shift start, tw_buffer *out)
{
    tw_shift_states *shifts = &p->at.shifts;
    if (p->at.at_seam) {
        if (read_shift(bytes, 0, &start))
            bytes = tw_after(bytes, TW_SHIFT_LEN);
        shifts->waiting = start;
        shifts->is_waiting = memcmp(&start, &shifts->output, sizeof start) != 0;
    }
    if (bytes.len == 0)
        return;
    write_waiting_shift(shifts, out);
    shifts->is_waiting =
        bytes.len >= TW_SHIFT_LEN && read_shift(bytes, bytes.len - TW_SHIFT_LEN, &shifts->waiting);
    bytes.len -= shifts->is_waiting ? TW_SHIFT_LEN : 0;
    follow_shifts(bytes, &shifts->output);
    tw_put(out, bytes);
}

/* ---- Writing ---- */

/* No encoding of the standard continues a character with a control, a space or one of !-/ and :-?,
 * apart from those in which every byte may. */
static bool may_continue_character(const tw_patch *p, unsigned char byte)
{
    tw_encoding encoding = p->at.encoding;
    return byte >= '@' || tw_is_digit(byte) || encoding == TW_ENCODING_ISO_2022_JP ||
           encoding == TW_ENCODING_UTF_16BE || encoding == TW_ENCODING_UTF_16LE;
}

static void write_patch_bytes(tw_patch *p, tw_string bytes, tw_shift start, tw_buffer *out)
{
    if (p->at.at_seam && p->at.shifts.is_input_unknown)
        refuse_patch(p, "and an edit would follow a line that does not end in ASCII");
    if (bytes.len == 0)
        return;
    if (p->at.at_seam && p->at.after_malformed && may_continue_character(p, bytes.data[0]))
        refuse_patch(p, "and an edit would join malformed bytes to what follows them");
    if (p->at.encoding == TW_ENCODING_ISO_2022_JP)
        write_shifted(p, bytes, start, out);
    else
        tw_put(out, bytes);
    p->at.at_seam = p->at.after_malformed = false;
}

static void pass_original_bytes(tw_patch *p, size_t len, tw_buffer *copy_to)
{
    tw_string bytes = {p->rest.data, len};
    if (copy_to)
        write_patch_bytes(p, bytes, p->at.shifts.input, copy_to);
    if (p->at.encoding == TW_ENCODING_ISO_2022_JP)
        follow_input_shifts(bytes, &p->at.shifts);
    p->rest = tw_after(p->rest, len);
}

/* Moves on to an offset in the text. The bytes passed are copied, unless `copy_to` is NULL. */
static void pass_original_until(tw_patch *p, uint64_t offset, tw_buffer *copy_to)
{
    if (offset <= p->at.offset)
        return;
    size_t len = tw_min(offset - p->at.offset, p->rest.len);
    bool follows_malformed = false;
    if (needs_codec(p) && p->at.status == TW_OK)
        check_patch(p, p->codec->advance(p->context, p->rest, offset - p->at.offset, &len,
                                         &follows_malformed));
    p->at.offset = offset;
    pass_original_bytes(p, len, copy_to);
    if (copy_to)
        p->at.after_malformed = follows_malformed;
}

/* ---- Encoding new text ---- */

static bool tokens_read_alike(const tw_token *a, const tw_token *b)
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
static bool encoding_reads_back(tw_patch *p, tw_string text)
{
    p->decoded.len = 0;
    check_patch(p, p->codec->decode(p->context, tw_buffer_string(&p->encoded), &p->decoded));

    tw_tokenizer_options options = tw_tokenizer_defaults();
    options.keep_bom = options.scripting = true;
    tw_token_list *meant = NULL;
    tw_token_list *read = NULL;
    check_patch(p, tw_tokenize(text.data, text.len, &options, &meant));
    check_patch(p, tw_tokenize(p->decoded.data, p->decoded.len, &options, &read));
    bool same = meant && read && meant->count == read->count;
    for (size_t i = 0; same && i < meant->count; i++)
        same = tokens_read_alike(&meant->tokens[i], &read->tokens[i]);
    tw_token_list_free(meant);
    tw_token_list_free(read);
    return same;
}

static void write_patch_text(tw_patch *p, const tw_splice *splice, tw_buffer *out)
{
    tw_string text = splice->text;
    p->at.wrote_non_ascii |= tw_ascii_prefix(text) < text.len;
    if (needs_codec(p) && text.len > 0 && p->at.status == TW_OK) {
        size_t lacking = 0;
        p->encoded.len = 0;
        check_patch(p, p->codec->encode(p->context, text, &p->encoded, &lacking));
        if (lacking > 0 && (splice->kind == TW_SPLICE_VERBATIM || !encoding_reads_back(p, text)))
            refuse_patch(p,
                         "which lacks a character of the new text, and a character reference would "
                         "not be read as that character where it stands");
        text = tw_buffer_string(&p->encoded);
    }
    p->at.at_seam = true;
    write_patch_bytes(p, text, shift_to_ascii, out);
    p->at.at_seam = true;
}

/* ---- Chunks ---- */

/* A stream's encoding can change while all that has been read is ASCII. */
static void patch_in_encoding(tw_patch *p, tw_encoding encoding)
{
    if (encoding == p->at.encoding)
        return;
    p->at.encoding = encoding;
    if (p->at.wrote_non_ascii)
        refuse_patch(p, "which showed only after an edit had been written in another encoding");
}

static void hold_unpatched_rest(tw_patch *p)
{
    if (p->held.len == 0) {
        tw_put(&p->held, p->rest);
        return;
    }
    if (p->rest.len < p->held.len)
        memmove(p->held.data, p->rest.data, p->rest.len);
    p->held.len = p->rest.len;
}

tw_status tw_patch_apply(tw_patch *patch, const tw_patch_chunk *chunk, tw_changes changes,
                         tw_buffer *out)
{
    tw_patch *p = patch;
    patch_in_encoding(p, chunk->encoding);
    if (!p->at.has_begun && (chunk->original.len > 0 || chunk->is_last)) {
        p->at.has_begun = true;
        tw_put(out, chunk->bom);
    }
    p->rest = chunk->original.len > 0 ? chunk->original : TW_LITERAL("");
    if (p->held.len > 0) {
        tw_put(&p->held, p->rest);
        p->rest = tw_buffer_string(&p->held);
    }
    check_patch(p, p->held.status);
    if (changes.count > 0 && chunk->encoding == TW_ENCODING_REPLACEMENT)
        refuse_patch(p, "the stand-in for encodings that browsers refuse to read");
    if (changes.count > 0 && chunk->looks_wide)
        refuse_patch(
            p, "as far as it says, but looks like UTF-16 or UTF-32, which an edit would ruin");

    for (size_t i = 0; i < changes.count && p->at.status == TW_OK; i++) {
        pass_original_until(p, changes.items[i].span.start, out);
        write_patch_text(p, &changes.items[i], out);
        pass_original_until(p, changes.items[i].span.end, NULL);
    }
    if (chunk->is_last) {
        pass_original_bytes(p, p->rest.len, out);
        write_waiting_shift(&p->at.shifts, out);
    } else {
        pass_original_until(p, changes.final, out);
    }
    hold_unpatched_rest(p);
    check_patch(p, p->held.status);
    check_patch(p, out->status);
    return p->at.status;
}

/* The steps of the fast lane: each reads one part of the markup from an indexed window. They are
 * inline so that a loop can use what they read without first storing a token: lane.c makes batches
 * of tokens from them, and tree/direct.c makes nodes.
 *
 * Places are counted from the start of the window. The window's index lists its "stops", so the end
 * of a text or a quoted value is usually just the next entry, and no search waits on the last one.
 * Its padding is NUL, which no step accepts, so running out needs no check of its own.
 *
 * A step that returns false has declined the token, and leaves the cursor undefined. */
#ifndef TW_TOKENIZER_STEPS_H
#define TW_TOKENIZER_STEPS_H

#include "base/ascii.h"
#include "tokenizer/lane.h"

typedef const uint16_t *tw_stops;

typedef struct tw_lane_cursor {
    size_t at;
    tw_stops stop; /* the first at or after `at` */
} tw_lane_cursor;

/* Rarer shapes go out of line, to steps.c. These return the stop at which to go on, or NULL to
 * decline. They leave what they read in the lane, so that no variable of a loop needs an address.
 */
#pragma GCC visibility push(hidden)
tw_stops tw_lane_decode_text(tw_lane *lane, size_t from, tw_stops stop);
tw_stops tw_lane_any_comment(tw_lane *lane, tw_stops stop);
tw_stops tw_lane_any_attributes(tw_lane *lane, size_t at, tw_stops stop, tw_attribute *first,
                                uint32_t count, uint64_t names);
tw_tag tw_lane_any_tag_name(tw_lane *lane, size_t at);
#pragma GCC visibility pop

/* The end of the run of a-z, 0-9, `-` and `:` at `at`. A run of over 31 bytes is
 * cut short, which the caller notices as it does any character that cannot end a name. */
TW_INLINE size_t tw_plain_name_end(const tw_window *window, size_t at)
{
    uint32_t ends = (uint32_t)(tw_load64(window->name_ends + at / 8) >> at % 8);
    return at + (unsigned)__builtin_ctz(ends | 1U << 31);
}

TW_INLINE bool tw_is_pair(const char *bytes, const char *pair)
{
    return memcmp(bytes, pair, 2) == 0;
}

TW_INLINE tw_stops tw_first_stop_from(tw_stops stop, size_t at)
{
    while (*stop < at)
        stop++;
    return stop;
}

/* Starts reading at an offset that the window covers. What was read before is given up. */
TW_INLINE tw_lane_cursor tw_lane_cursor_at(tw_lane *lane, uint64_t offset)
{
    size_t at = (size_t)(offset - lane->start);
    tw_stops stop = lane->stop;
    while (stop > lane->window.stops && stop[-1] >= at)
        stop--;
    lane->stop = tw_first_stop_from(stop, at);
    lane->unused_text = lane->text;
    return (tw_lane_cursor){at, lane->stop};
}

/* The next window arrives from memory best when asked for a little with each token. */
TW_INLINE void tw_lane_prefetch(const tw_lane *lane, const tw_lane_cursor *in)
{
    tw_prefetch(lane->source, in->at + TW_WINDOW_BYTES);
}

/* Whether the text at the cursor is just as written. */
TW_INLINE bool tw_lane_sees_plain_text(const tw_lane *lane, const tw_lane_cursor *in)
{
    return lane->window.bytes[*in->stop] == '<';
}

/* Reads the text, which may be empty, up to the next `<`. */
TW_INLINE bool tw_step_over_text(tw_lane *lane, tw_lane_cursor *in, tw_string *text)
{
    size_t open = *in->stop;
    *text = (tw_string){lane->source + in->at, open - in->at};
    if (TW_UNLIKELY(!tw_lane_sees_plain_text(lane, in))) {
        in->stop = tw_lane_decode_text(lane, in->at, in->stop);
        if (!in->stop)
            return false;
        *text = lane->found;
        open = *in->stop;
    }
    in->at = open;
    return true;
}

/* Whether the `<` at `open` surely ends the text before it. */
TW_INLINE bool tw_lane_ends_text(const tw_lane *lane, size_t open)
{
    const char *after = lane->window.bytes + open + 1;
    return TW_LIKELY(tw_is_alpha(after[*after == '/'])) || tw_is_pair(after, "!-") ||
           lane->start + open == lane->end;
}

/* Reads the comment at the cursor, if there is one. */
TW_INLINE bool tw_step_over_comment(tw_lane *lane, tw_lane_cursor *in, tw_string *data)
{
    in->stop = tw_lane_any_comment(lane, in->stop);
    in->at = lane->found_end;
    *data = lane->found;
    return in->stop != NULL;
}

/* Reads the `<` or `</` at the cursor and the name after it. If there is none, the cursor's stop
 * stays where it was. */
TW_INLINE bool tw_step_over_tag_name(tw_lane *lane, tw_lane_cursor *in, size_t is_end,
                                     tw_string *name, size_t *tag)
{
    size_t from = in->at + 1 + is_end;
    /* Starting at a fixed place spares the search a wait; the key checks the byte skipped. */
    in->at = tw_plain_name_end(&lane->window, in->at + 2);
    *name = (tw_string){lane->source + from, in->at - from};
    uint64_t key = tw_load64(lane->window.bytes + from) & tw_tag_hash.key_mask[name->len];
    *tag = tw_tag_candidate(key);
    if (TW_UNLIKELY(tw_tag_hash.short_key[*tag] != key)) {
        if (!tw_is_alpha(lane->window.bytes[from]))
            return false;
        *tag = tw_lane_any_tag_name(lane, from);
        *name = lane->rare_name;
        in->at = from + name->len;
    }
    in->stop++;
    return true;
}

/* A bit for a name. Only names that share a bit need to be compared. */
enum { TW_NAME_BITS = 64 };

TW_INLINE unsigned tw_name_bit(const char *name, size_t len)
{
    return ((unsigned char)name[0] + 4 * len) % TW_NAME_BITS;
}

/* Reads ` name="value"` if the name is plain, its bit is new to `names`, and the value needs no
 * decoding. Otherwise nothing moves. So it succeeds at most TW_NAME_BITS times in a tag. */
TW_INLINE bool tw_step_over_usual_attribute(const tw_lane *lane, tw_lane_cursor *in,
                                            uint64_t *names, tw_attribute *attribute)
{
    const char *bytes = lane->window.bytes;
    size_t name = in->at + 1;
    size_t name_end = tw_plain_name_end(&lane->window, name);
    size_t value = name_end + 2;
    size_t value_end = in->stop[1];
    size_t name_len = name_end - name;
    if (TW_UNLIKELY(!tw_is_pair(bytes + name_end, "=\"")) || TW_UNLIKELY(bytes[in->at] != ' ') ||
        TW_UNLIKELY(name_len == 0) || TW_UNLIKELY(bytes[value_end] != '"'))
        return false;
    uint64_t before = *names;
    *names |= 1ULL << tw_name_bit(bytes + name, name_len);
    if (TW_UNLIKELY(*names == before))
        return false;

    const char *source = lane->source;
    uint64_t start = lane->start;
    attribute->name = (tw_string){source + name, name_len};
    attribute->value = (tw_string){source + value, value_end - value};
    attribute->name_span = (tw_span){start + name, start + name_end};
    attribute->value_span = (tw_span){start + value, start + value_end};
    attribute->quote = TW_QUOTE_DOUBLE;
    in->at = value_end + 1;
    in->stop += 2;
    return true;
}

/* Moves to the `>` of `/>` or ` />`, if that comes next. */
TW_INLINE bool tw_step_over_slash(const tw_lane *lane, tw_lane_cursor *in)
{
    size_t slash = in->at + (lane->window.bytes[in->at] == ' ');
    if (!tw_is_pair(lane->window.bytes + slash, "/>"))
        return false;
    in->at = slash + 1;
    return true;
}

/* Reads attributes in any correct form up to the tag's `>`. They follow the `*count` that lie at
 * `first` in the lane's array, whose bits are in `names`. */
TW_INLINE bool tw_step_over_any_attributes(tw_lane *lane, tw_lane_cursor *in, tw_attribute *first,
                                           uint64_t names, uint32_t *count, bool *self_closing)
{
    in->stop = tw_lane_any_attributes(lane, in->at, in->stop, first, *count, names);
    if (TW_UNLIKELY(!in->stop)) /* what it found is then not set */
        return false;
    in->at = lane->found_end;
    *count = lane->found_count;
    *self_closing = lane->found_slash;
    return true;
}

#endif

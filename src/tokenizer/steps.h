/* The steps of the tokenizer's fast path. Each reads one piece of markup from an indexed window.
 * They are inline so that a loop can use what they read without first storing a token: fast_path.c
 * makes batches of tokens with them, and tree/direct.c makes nodes.
 *
 * Offsets count from the start of the window. Its index lists the "stops", which are the offsets of
 * `<`, `"`, `&`, CR and NUL, so text or a quoted value usually ends at the next entry. The window
 * is padded with NUL, which no step accepts, so there are no bounds checks.
 *
 * A step that returns false has declined the token, and leaves the cursor undefined. */
#ifndef TW_TOKENIZER_STEPS_H
#define TW_TOKENIZER_STEPS_H

#include "base/ascii.h"
#include "tokenizer/fast_path.h"

typedef const uint16_t *tw_stops;

typedef struct tw_window_cursor {
    size_t at;
    tw_stops stop; /* the first stop at or after `at` */
} tw_window_cursor;

/* Rarer markup is read out of line, in steps.c. These return the next stop, or NULL to decline.
 * Other results go to the `found` fields, so that a loop's variables can stay in registers. */
#pragma GCC visibility push(hidden)
tw_stops tw_read_any_text(tw_fast_path *fast, size_t from, tw_stops stop);
tw_stops tw_read_any_comment(tw_fast_path *fast, tw_stops stop);
tw_stops tw_read_any_attributes(tw_fast_path *fast, size_t at, tw_stops stop, tw_attribute *first,
                                uint32_t count, uint64_t names);
tw_tag tw_read_any_tag_name(tw_fast_path *fast, size_t at);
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

/* Starts reading at an offset that the window covers. Earlier decoded strings become invalid. */
TW_INLINE tw_window_cursor tw_window_cursor_at(tw_fast_path *fast, uint64_t offset)
{
    size_t at = (size_t)(offset - fast->start);
    tw_stops stop = fast->stop;
    while (stop > fast->window.stops && stop[-1] >= at)
        stop--;
    fast->stop = tw_first_stop_from(stop, at);
    fast->unused_text = fast->text;
    return (tw_window_cursor){at, fast->stop};
}

/* Prefetches the next window a little with each token, which is faster than all at once. */
TW_INLINE void tw_fast_path_prefetch(const tw_fast_path *fast, const tw_window_cursor *in)
{
    tw_prefetch(fast->source, in->at + TW_WINDOW_BYTES);
}

/* Whether the text at the cursor has no stop before the next `<`, and so needs no decoding. */
TW_INLINE bool tw_at_plain_text(const tw_fast_path *fast, const tw_window_cursor *in)
{
    return fast->window.bytes[*in->stop] == '<';
}

/* Reads the text, which may be empty, up to the next `<`. */
TW_INLINE bool tw_step_over_text(tw_fast_path *fast, tw_window_cursor *in, tw_string *text)
{
    size_t open = *in->stop;
    *text = (tw_string){fast->source + in->at, open - in->at};
    if (TW_UNLIKELY(!tw_at_plain_text(fast, in))) {
        in->stop = tw_read_any_text(fast, in->at, in->stop);
        if (!in->stop)
            return false;
        *text = fast->found;
        open = *in->stop;
    }
    in->at = open;
    return true;
}

/* Whether the `<` at `open` surely ends the text before it. */
TW_INLINE bool tw_fast_path_ends_text(const tw_fast_path *fast, size_t open)
{
    const char *after = fast->window.bytes + open + 1;
    return TW_LIKELY(tw_is_alpha(after[*after == '/'])) || tw_is_pair(after, "!-") ||
           fast->start + open == fast->end;
}

/* Reads the comment at the cursor, if there is one. */
TW_INLINE bool tw_step_over_comment(tw_fast_path *fast, tw_window_cursor *in, tw_string *data)
{
    in->stop = tw_read_any_comment(fast, in->stop);
    in->at = fast->found_end;
    *data = fast->found;
    return in->stop != NULL;
}

/* Reads the `<` or `</` at the cursor and the name after it. If there is none, the cursor's stop
 * stays where it was. */
TW_INLINE bool tw_step_over_tag_name(tw_fast_path *fast, tw_window_cursor *in, size_t is_end,
                                     tw_string *name, size_t *tag)
{
    size_t from = in->at + 1 + is_end;
    /* A fixed start avoids a dependency on `is_end`. The key checks the skipped byte. */
    in->at = tw_plain_name_end(&fast->window, in->at + 2);
    *name = (tw_string){fast->source + from, in->at - from};
    uint64_t key = tw_load64(fast->window.bytes + from) & tw_tag_hash.key_mask[name->len];
    *tag = tw_tag_candidate(key);
    if (TW_UNLIKELY(tw_tag_hash.short_key[*tag] != key)) {
        if (!tw_is_alpha(fast->window.bytes[from]))
            return false;
        *tag = tw_read_any_tag_name(fast, from);
        *name = fast->rare_name;
        in->at = from + name->len;
    }
    in->stop++;
    return true;
}

/* A one-word Bloom filter for duplicate attributes: only names that share a bit are compared. */
enum { TW_NAME_BITS = 64 };

TW_INLINE unsigned tw_name_bit(const char *name, size_t len)
{
    return ((unsigned char)name[0] + 4 * len) % TW_NAME_BITS;
}

/* Reads ` name="value"` if the name is plain, its bit is new to `names`, and the value needs no
 * decoding. Otherwise nothing moves. So it succeeds at most TW_NAME_BITS times in a tag. */
TW_INLINE bool tw_step_over_usual_attribute(const tw_fast_path *fast, tw_window_cursor *in,
                                            uint64_t *names, tw_attribute *attribute)
{
    const char *bytes = fast->window.bytes;
    size_t name = in->at + 1;
    size_t name_end = tw_plain_name_end(&fast->window, name);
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

    const char *source = fast->source;
    uint64_t start = fast->start;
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
TW_INLINE bool tw_step_over_slash(const tw_fast_path *fast, tw_window_cursor *in)
{
    size_t slash = in->at + (fast->window.bytes[in->at] == ' ');
    if (!tw_is_pair(fast->window.bytes + slash, "/>"))
        return false;
    in->at = slash + 1;
    return true;
}

/* Reads attributes in any correct form up to the tag's `>`. They follow the `*count` that lie at
 * `first` in the fast path's array, whose bits are in `names`. */
TW_INLINE bool tw_step_over_any_attributes(tw_fast_path *fast, tw_window_cursor *in,
                                           tw_attribute *first, uint64_t names, uint32_t *count,
                                           bool *self_closing)
{
    in->stop = tw_read_any_attributes(fast, in->at, in->stop, first, *count, names);
    if (TW_UNLIKELY(!in->stop)) /* the `found` fields are then not set */
        return false;
    in->at = fast->found_end;
    *count = fast->found_count;
    *self_closing = fast->found_slash;
    return true;
}

#endif

/* The steps of the fast path: each reads one part of the markup from an indexed window. They are
 * inline so that a loop can use what they read without first storing a token: fast_path.c makes
 * batches of tokens from them, and tree/direct.c makes nodes.
 *
 * Places are counted from the start of the window. The window's index lists its "stops", so the end
 * of a text or a quoted value is usually just the next entry, and no search waits on the last one.
 * Its padding is NUL, which no step accepts, so running out needs no check of its own.
 *
 * A step that returns false has declined the token, and leaves the cursor undefined. */
#ifndef TW_TOKENIZER_STEPS_H
#define TW_TOKENIZER_STEPS_H

#include "base/ascii.h"
#include "tokenizer/fast_path.h"

typedef const uint16_t *tw_stops;

typedef struct tw_fast_path_cursor {
    size_t at;
    tw_stops stop; /* the first at or after `at` */
} tw_fast_path_cursor;

/* Rarer shapes go out of line, to steps.c. These return the stop at which to go on, or NULL to
 * decline. They leave what they read in the fast path, so that no variable of a loop needs an
 * address.
 */
#pragma GCC visibility push(hidden)
tw_stops tw_fast_path_decode_text(tw_fast_path *fast_path, size_t from, tw_stops stop);
tw_stops tw_fast_path_any_comment(tw_fast_path *fast_path, tw_stops stop);
tw_stops tw_fast_path_any_attributes(tw_fast_path *fast_path, size_t at, tw_stops stop,
                                     tw_attribute *first, uint32_t count, uint64_t names);
tw_tag tw_fast_path_any_tag_name(tw_fast_path *fast_path, size_t at);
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
TW_INLINE tw_fast_path_cursor tw_fast_path_cursor_at(tw_fast_path *fast_path, uint64_t offset)
{
    size_t at = (size_t)(offset - fast_path->start);
    tw_stops stop = fast_path->stop;
    while (stop > fast_path->window.stops && stop[-1] >= at)
        stop--;
    fast_path->stop = tw_first_stop_from(stop, at);
    fast_path->unused_text = fast_path->text;
    return (tw_fast_path_cursor){at, fast_path->stop};
}

/* The next window arrives from memory best when asked for a little with each token. */
TW_INLINE void tw_fast_path_prefetch(const tw_fast_path *fast_path, const tw_fast_path_cursor *in)
{
    tw_prefetch(fast_path->source, in->at + TW_WINDOW_BYTES);
}

/* Whether the text at the cursor is just as written. */
TW_INLINE bool tw_fast_path_sees_plain_text(const tw_fast_path *fast_path,
                                            const tw_fast_path_cursor *in)
{
    return fast_path->window.bytes[*in->stop] == '<';
}

/* Reads the text, which may be empty, up to the next `<`. */
TW_INLINE bool tw_step_over_text(tw_fast_path *fast_path, tw_fast_path_cursor *in, tw_string *text)
{
    size_t open = *in->stop;
    *text = (tw_string){fast_path->source + in->at, open - in->at};
    if (TW_UNLIKELY(!tw_fast_path_sees_plain_text(fast_path, in))) {
        in->stop = tw_fast_path_decode_text(fast_path, in->at, in->stop);
        if (!in->stop)
            return false;
        *text = fast_path->found;
        open = *in->stop;
    }
    in->at = open;
    return true;
}

/* Whether the `<` at `open` surely ends the text before it. */
TW_INLINE bool tw_fast_path_ends_text(const tw_fast_path *fast_path, size_t open)
{
    const char *after = fast_path->window.bytes + open + 1;
    return TW_LIKELY(tw_is_alpha(after[*after == '/'])) || tw_is_pair(after, "!-") ||
           fast_path->start + open == fast_path->end;
}

/* Reads the comment at the cursor, if there is one. */
TW_INLINE bool tw_step_over_comment(tw_fast_path *fast_path, tw_fast_path_cursor *in,
                                    tw_string *data)
{
    in->stop = tw_fast_path_any_comment(fast_path, in->stop);
    in->at = fast_path->found_end;
    *data = fast_path->found;
    return in->stop != NULL;
}

/* Reads the `<` or `</` at the cursor and the name after it. If there is none, the cursor's stop
 * stays where it was. */
TW_INLINE bool tw_step_over_tag_name(tw_fast_path *fast_path, tw_fast_path_cursor *in,
                                     size_t is_end, tw_string *name, size_t *tag)
{
    size_t from = in->at + 1 + is_end;
    /* Starting at a fixed place spares the search a wait; the key checks the byte skipped. */
    in->at = tw_plain_name_end(&fast_path->window, in->at + 2);
    *name = (tw_string){fast_path->source + from, in->at - from};
    uint64_t key = tw_load64(fast_path->window.bytes + from) & tw_tag_hash.key_mask[name->len];
    *tag = tw_tag_candidate(key);
    if (TW_UNLIKELY(tw_tag_hash.short_key[*tag] != key)) {
        if (!tw_is_alpha(fast_path->window.bytes[from]))
            return false;
        *tag = tw_fast_path_any_tag_name(fast_path, from);
        *name = fast_path->rare_name;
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
TW_INLINE bool tw_step_over_usual_attribute(const tw_fast_path *fast_path, tw_fast_path_cursor *in,
                                            uint64_t *names, tw_attribute *attribute)
{
    const char *bytes = fast_path->window.bytes;
    size_t name = in->at + 1;
    size_t name_end = tw_plain_name_end(&fast_path->window, name);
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

    const char *source = fast_path->source;
    uint64_t start = fast_path->start;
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
TW_INLINE bool tw_step_over_slash(const tw_fast_path *fast_path, tw_fast_path_cursor *in)
{
    size_t slash = in->at + (fast_path->window.bytes[in->at] == ' ');
    if (!tw_is_pair(fast_path->window.bytes + slash, "/>"))
        return false;
    in->at = slash + 1;
    return true;
}

/* Reads attributes in any correct form up to the tag's `>`. They follow the `*count` that lie at
 * `first` in the fast path's array, whose bits are in `names`. */
TW_INLINE bool tw_step_over_any_attributes(tw_fast_path *fast_path, tw_fast_path_cursor *in,
                                           tw_attribute *first, uint64_t names, uint32_t *count,
                                           bool *self_closing)
{
    in->stop = tw_fast_path_any_attributes(fast_path, in->at, in->stop, first, *count, names);
    if (TW_UNLIKELY(!in->stop)) /* what it found is then not set */
        return false;
    in->at = fast_path->found_end;
    *count = fast_path->found_count;
    *self_closing = fast_path->found_slash;
    return true;
}

#endif

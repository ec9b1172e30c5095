/* Makes batches of tokens from the fast path's steps, and moves its window along the input.
 *
 * Time goes to instructions and mispredicted branches in equal parts. The loop therefore has no
 * branch for whether there is text before a tag, or whether the tag is an end tag. */
#include "tokenizer/steps.h"

/* The loop writes each field once: a compound literal would first clear them all. */
TW_INLINE void begin_token(tw_token *token, size_t type)
{
    tw_store64(token, type);
}
_Static_assert(offsetof(tw_token, type) == 0 && offsetof(tw_token, attributes) == 8,
               "one store sets the type and clears the flags and the count");

/* Reads from the end of a tag's name, which is not at a `>`, up to one. */
TW_INLINE bool read_attributes(tw_fast_path *fast_path, tw_fast_path_cursor *in,
                               tw_attribute **unused, tw_token *tag)
{
    uint64_t names = 0;
    uint32_t count = 0;
    do {
        if (TW_UNLIKELY(!tw_step_over_usual_attribute(fast_path, in, &names, *unused))) {
            tw_attribute *first = *unused - count;
            tag->self_closing = tw_step_over_slash(fast_path, in);
            if (!tag->self_closing && !tw_step_over_any_attributes(fast_path, in, first, names,
                                                                   &count, &tag->self_closing))
                return false;
            *unused = first + count;
            if (count == 0 && !tag->self_closing)
                return true;
            break;
        }
        ++*unused;
        count++;
    } while (fast_path->window.bytes[in->at] != '>');
    tag->attribute_count = count;
    if (TW_UNLIKELY(*unused > fast_path->attributes + TW_BATCH_ATTRIBUTES - TW_NAME_BITS))
        fast_path->enough = tag;
    return tag->type == TW_TOKEN_START_TAG;
}

/* Reads the tag or comment that opens at the cursor. */
TW_INLINE bool read_markup(tw_fast_path *fast_path, tw_fast_path_cursor *in, tw_attribute **unused,
                           tw_token *token)
{
    const char *bytes = fast_path->window.bytes;
    size_t is_end = bytes[in->at + 1] == '/';
    size_t tag;
    token->attributes = *unused;
    token->data = fast_path->nothing;
    if (TW_UNLIKELY(!tw_step_over_tag_name(fast_path, in, is_end, &token->name, &tag))) {
        if (bytes[*in->stop + 1] != '!')
            return false;
        begin_token(token, TW_TOKEN_COMMENT);
        token->attributes = NULL;
        token->name = fast_path->nothing;
        return tw_step_over_comment(fast_path, in, &token->data);
    }
    begin_token(token, TW_TOKEN_START_TAG + is_end);
    token->tag = (uint8_t)tag;
    if (TW_UNLIKELY(tw_tag_traits[tag] & fast_path->final_traits) && !is_end)
        fast_path->enough = token;
    if (bytes[in->at] != '>' && !read_attributes(fast_path, in, unused, token))
        return false;
    in->at++;
    return true;
}

/* Returns the end of the tokens. */
TW_INLINE tw_token *put_eof(const tw_fast_path *fast_path, tw_token *token, uint64_t offset)
{
    begin_token(token, TW_TOKEN_EOF);
    token->attributes = NULL;
    token->name = token->data = fast_path->nothing;
    token->span = (tw_span){offset, offset};
    return token + 1;
}

/* Ends a batch at markup that the fast path has declined, and returns the end of its tokens. */
TW_NOINLINE static tw_token *stop_at(tw_fast_path *fast_path, tw_token *markup,
                                     const tw_token *first)
{
    uint64_t open = markup->span.start;
    if (open == fast_path->end) { /* the `<` that marks the end of the input */
        return put_eof(fast_path, markup, open);
    }
    if (markup > first && markup[-1].type == TW_TOKEN_CHARACTER &&
        !tw_fast_path_ends_text(fast_path, (size_t)(open - fast_path->start)))
        markup--;
    fast_path->declined_at = markup->span.start;
    return markup;
}

/* Returns the end of the tokens. */
static tw_token *fill_batch(tw_fast_path *fast_path, tw_fast_path_cursor in, tw_token *first)
{
    tw_token *token = first;
    tw_attribute *unused = fast_path->attributes;
    uint64_t offset = fast_path->start + in.at;
    do {
        size_t from = in.at;
        tw_fast_path_prefetch(fast_path, &in);
        begin_token(token, TW_TOKEN_CHARACTER);
        token->attributes = NULL;
        token->name = fast_path->nothing;
        token->span.start = offset;
        if (TW_UNLIKELY(!tw_step_over_text(fast_path, &in, &token->data))) {
            fast_path->declined_at = token->span.start;
            return token;
        }
        token->span.end = offset = fast_path->start + in.at;
        token += in.at != from;

        token->span.start = offset;
        if (TW_UNLIKELY(!read_markup(fast_path, &in, &unused, token))) {
            token = stop_at(fast_path, token, first);
            break;
        }
        token->span.end = offset = fast_path->start + in.at;
    } while (++token < fast_path->enough);
    if (in.stop)
        fast_path->stop = in.stop;
    return token;
}

/* ---- Windows ---- */

void tw_fast_path_index_from(tw_fast_path *fast_path, const tw_view *view, uint64_t offset)
{
    const tw_scanner *scanner = fast_path->decoder.scanner;
    tw_string rest = tw_view_span(view, offset, view->end);
    size_t len = scanner->index(rest.data, tw_min(rest.len, fast_path->window_bytes),
                                fast_path->decoder.log != NULL, &fast_path->window);
    if (view->is_last && len == rest.len)
        fast_path->window.bytes[len] = '<'; /* ends the last text as a tag would */
    fast_path->source = rest.data;
    fast_path->start = offset;
    fast_path->end = offset + len;
    fast_path->is_full = rest.len > fast_path->window_bytes && len + 4 > fast_path->window_bytes;
    fast_path->stop = fast_path->window.stops;
    fast_path->declined_at = UINT64_MAX;
    fast_path->indexed += len;
}

static size_t read_batch_from(tw_fast_path *fast_path, uint64_t offset, tw_token *tokens,
                              size_t wanted)
{
    if (offset == fast_path->declined_at)
        return 0;
    fast_path->enough = tokens + wanted;
    return (size_t)(fill_batch(fast_path, tw_fast_path_cursor_at(fast_path, offset), tokens) -
                    tokens);
}

size_t tw_fast_path_read(tw_fast_path *fast_path, const tw_view *view, uint64_t offset,
                         tw_token *tokens, size_t wanted)
{
    if (offset == view->end)
        return view->is_last ? (size_t)(put_eof(fast_path, tokens, offset) - tokens) : 0;
    if (tw_fast_path_covers(fast_path, offset)) {
        size_t count = read_batch_from(fast_path, offset, tokens, wanted);
        if (count > 0 || !tw_fast_path_may_have_cut(fast_path, offset))
            return count;
    }
    tw_fast_path_index_from(fast_path, view, offset);
    return read_batch_from(fast_path, offset, tokens, wanted);
}

/* Makes batches of tokens from the lane's steps, and moves its window along the input.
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
TW_INLINE bool read_attributes(tw_lane *lane, tw_lane_cursor *in, tw_attribute **unused,
                               tw_token *tag)
{
    uint64_t names = 0;
    uint32_t count = 0;
    do {
        if (TW_UNLIKELY(!tw_step_over_usual_attribute(lane, in, &names, *unused))) {
            tw_attribute *first = *unused - count;
            tag->self_closing = tw_step_over_slash(lane, in);
            if (!tag->self_closing &&
                !tw_step_over_any_attributes(lane, in, first, names, &count, &tag->self_closing))
                return false;
            *unused = first + count;
            if (count == 0 && !tag->self_closing)
                return true;
            break;
        }
        ++*unused;
        count++;
    } while (lane->window.bytes[in->at] != '>');
    tag->attribute_count = count;
    if (TW_UNLIKELY(*unused > lane->attributes + TW_BATCH_ATTRIBUTES - TW_NAME_BITS))
        lane->enough = tag;
    return tag->type == TW_TOKEN_START_TAG;
}

/* Reads the tag or comment that opens at the cursor. */
TW_INLINE bool read_markup(tw_lane *lane, tw_lane_cursor *in, tw_attribute **unused,
                           tw_token *token)
{
    const char *bytes = lane->window.bytes;
    size_t is_end = bytes[in->at + 1] == '/';
    size_t tag;
    token->attributes = *unused;
    token->data = lane->nothing;
    if (TW_UNLIKELY(!tw_step_over_tag_name(lane, in, is_end, &token->name, &tag))) {
        if (bytes[*in->stop + 1] != '!')
            return false;
        begin_token(token, TW_TOKEN_COMMENT);
        token->attributes = NULL;
        token->name = lane->nothing;
        return tw_step_over_comment(lane, in, &token->data);
    }
    begin_token(token, TW_TOKEN_START_TAG + is_end);
    token->tag = (uint8_t)tag;
    if (TW_UNLIKELY(tw_tag_traits[tag] & lane->final_traits) && !is_end)
        lane->enough = token;
    if (bytes[in->at] != '>' && !read_attributes(lane, in, unused, token))
        return false;
    in->at++;
    return true;
}

/* Returns the end of the tokens. */
TW_INLINE tw_token *put_eof(const tw_lane *lane, tw_token *token, uint64_t offset)
{
    begin_token(token, TW_TOKEN_EOF);
    token->attributes = NULL;
    token->name = token->data = lane->nothing;
    token->span = (tw_span){offset, offset};
    return token + 1;
}

/* Ends a batch at markup that the lane has declined, and returns the end of its tokens. */
TW_NOINLINE static tw_token *stop_at(tw_lane *lane, tw_token *markup, const tw_token *first)
{
    uint64_t open = markup->span.start;
    if (open == lane->end) { /* the `<` that marks the end of the input */
        return put_eof(lane, markup, open);
    }
    if (markup > first && markup[-1].type == TW_TOKEN_CHARACTER &&
        !tw_lane_ends_text(lane, (size_t)(open - lane->start)))
        markup--;
    lane->declined_at = markup->span.start;
    return markup;
}

/* Returns the end of the tokens. */
static tw_token *fill_batch(tw_lane *lane, tw_lane_cursor in, tw_token *first)
{
    tw_token *token = first;
    tw_attribute *unused = lane->attributes;
    uint64_t offset = lane->start + in.at;
    do {
        size_t from = in.at;
        tw_lane_prefetch(lane, &in);
        begin_token(token, TW_TOKEN_CHARACTER);
        token->attributes = NULL;
        token->name = lane->nothing;
        token->span.start = offset;
        if (TW_UNLIKELY(!tw_step_over_text(lane, &in, &token->data))) {
            lane->declined_at = token->span.start;
            return token;
        }
        token->span.end = offset = lane->start + in.at;
        token += in.at != from;

        token->span.start = offset;
        if (TW_UNLIKELY(!read_markup(lane, &in, &unused, token))) {
            token = stop_at(lane, token, first);
            break;
        }
        token->span.end = offset = lane->start + in.at;
    } while (++token < lane->enough);
    if (in.stop)
        lane->stop = in.stop;
    return token;
}

/* ---- Windows ---- */

void tw_lane_index_from(tw_lane *lane, const tw_view *view, uint64_t offset)
{
    const tw_scanner *scanner = lane->decoder.scanner;
    tw_string rest = tw_view_span(view, offset, view->end);
    size_t len = scanner->index(rest.data, tw_min(rest.len, lane->window_bytes),
                                lane->decoder.log != NULL, &lane->window);
    if (view->is_last && len == rest.len)
        lane->window.bytes[len] = '<'; /* ends the last text as a tag would */
    lane->source = rest.data;
    lane->start = offset;
    lane->end = offset + len;
    lane->is_full = rest.len > lane->window_bytes && len + 4 > lane->window_bytes;
    lane->stop = lane->window.stops;
    lane->declined_at = UINT64_MAX;
    lane->indexed += len;
}

static size_t read_batch_from(tw_lane *lane, uint64_t offset, tw_token *tokens, size_t wanted)
{
    if (offset == lane->declined_at)
        return 0;
    lane->enough = tokens + wanted;
    return (size_t)(fill_batch(lane, tw_lane_cursor_at(lane, offset), tokens) - tokens);
}

size_t tw_lane_read(tw_lane *lane, const tw_view *view, uint64_t offset, tw_token *tokens,
                    size_t wanted)
{
    if (offset == view->end)
        return view->is_last ? (size_t)(put_eof(lane, tokens, offset) - tokens) : 0;
    if (tw_lane_covers(lane, offset)) {
        size_t count = read_batch_from(lane, offset, tokens, wanted);
        if (count > 0 || !tw_lane_may_have_cut(lane, offset))
            return count;
    }
    tw_lane_index_from(lane, view, offset);
    return read_batch_from(lane, offset, tokens, wanted);
}

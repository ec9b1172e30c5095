/* Deciding, in source order, what stays; and the end tags that a token stands for. */
#include "rewrite/structure.h"

static void cut(tw_rewriter *r, tw_span span)
{
    tw_closers *closers = &r->structure.closers;
    if (closers->at >= span.start && closers->at < span.end)
        tw_write_closers(r, closers->at);
    tw_splice_in_text(&r->splicer, span, TW_SPLICE_ESCAPED);
}

void tw_decide_until(tw_rewriter *r, uint64_t offset)
{
    tw_structure *s = &r->structure;
    if (offset <= s->decided)
        return;
    if (s->dropping > 0)
        cut(r, (tw_span){s->decided, offset});
    s->decided = offset;
}

void tw_decide(tw_rewriter *r, tw_span token, bool keeps)
{
    tw_structure *s = &r->structure;
    tw_decide_until(r, token.start);
    if (token.end <= s->decided)
        return;
    if (!keeps)
        cut(r, (tw_span){s->decided, token.end});
    s->decided = token.end;
}

void tw_check_not_endless(tw_rewriter *r, uint64_t at)
{
    if (r->structure.is_endless)
        tw_rewriter_refuse(r, "the input ends within text that would swallow the insertion", at);
}

void tw_insert_at(tw_rewriter *r, uint64_t at, tw_string markup, tw_state state)
{
    if (markup.len == 0)
        return;
    tw_check_not_endless(r, at);
    tw_put(&r->splicer.text, markup);
    if (tw_syntax_in(state) == TW_SYNTAX_VERBATIM)
        tw_splice_markup(&r->splicer, tw_point(at), TW_SPLICE_VERBATIM);
    else
        tw_splice_in_text(&r->splicer, tw_point(at),
                          state == TW_STATE_DATA ? TW_SPLICE_HTML : TW_SPLICE_ESCAPED);
}

void tw_put_end_tag(tw_buffer *out, tw_string name)
{
    tw_put_text(out, "</");
    tw_put(out, name);
    tw_put_byte(out, '>');
}

void tw_insert_end_tag(tw_rewriter *r, uint64_t at, tw_string name)
{
    tw_put_end_tag(&r->splicer.text, name);
    tw_splice_in_text(&r->splicer, tw_point(at), TW_SPLICE_VERBATIM);
}

tw_buffer *tw_extend_closers(tw_rewriter *r, uint64_t at, tw_tag outermost, bool is_optional)
{
    tw_closers *closers = &r->structure.closers;
    if (closers->at != at || closers->tags.len == 0) {
        closers->at = at;
        closers->tags.len = 0;
        closers->are_optional = true;
    }
    closers->outermost = outermost;
    closers->are_optional &= is_optional;
    return &closers->tags;
}

void tw_note_closer(tw_rewriter *r, const tw_token *token, const tw_node_record *element,
                    bool has_new_tag)
{
    tw_tag tag = element->ns == TW_NS_HTML ? element->tag : TW_TAG_UNKNOWN;
    /* Rows that are appended to a table should join those of its implied body. */
    bool stays_open = !(element->flags & TW_START_TAG_WRITTEN) && !has_new_tag &&
                      token->type != TW_TOKEN_START_TAG;
    /* An end tag would keep formatting from being reopened, and could not close an element that
     * the adoption agency takes from under an open block. The others end by themselves. */
    if (element->flags & TW_FLAG_LISTED || r->structure.adopted || tag == TW_TAG_HTML ||
        tw_is_broken_off(r, element) || tag == TW_TAG_HEAD || tag == TW_TAG_BODY ||
        (stays_open && (tag == TW_TAG_TBODY || tag == TW_TAG_COLGROUP)))
        return;
    tw_buffer *tags = tw_extend_closers(r, tw_place_of(r, token), tag,
                                        tw_has_class(element, TW_CLASS_OPTIONAL_END));
    tw_put_end_tag(tags, tw_element_name(r->document, element));
}

void tw_write_closers(tw_rewriter *r, uint64_t at)
{
    tw_closers *closers = &r->structure.closers;
    if (closers->at != at || closers->tags.len == 0 || r->structure.is_endless)
        return;
    tw_put(&r->splicer.text, tw_buffer_string(&closers->tags));
    tw_splice_in_text(&r->splicer, tw_point(at), TW_SPLICE_VERBATIM);
    closers->tags.len = 0;
}

uint64_t tw_place_of(const tw_rewriter *r, const tw_token *token)
{
    const tw_structure *s = &r->structure;
    if (token->type != TW_TOKEN_EOF)
        return token->span.start;
    if (s->epilogue != TW_NOWHERE)
        return s->epilogue;
    return s->unfinished < s->last_token_end ? s->unfinished : s->last_token_end;
}

/* Many pages have `<noscript><img></noscript>` in their head. Without scripting, the `img` ends the
 * `noscript` and the head, and implies the body. A browser that runs scripts sees none of that, and
 * tags written there would change the page for it. So the end of such a head and the start of its
 * body are edited where their tags are written. */
#include "rewrite/structure.h"

void tw_note_implied_end(tw_rewriter *r, const tw_node_record *element, const tw_token *token)
{
    if (tw_is_html(element, TW_TAG_NOSCRIPT) &&
        tw_is_html(tw_record(r->document, element->parent), TW_TAG_HEAD) &&
        token->type != TW_TOKEN_EOF && token->tag != TW_TAG_BODY)
        r->structure.broken_head.is_open = true;
}

bool tw_is_broken_off(const tw_rewriter *r, const tw_node_record *element)
{
    return r->structure.broken_head.is_open &&
           (tw_is_html(element, TW_TAG_HEAD) ||
            (tw_is_html(element, TW_TAG_NOSCRIPT) &&
             tw_is_html(tw_record(r->document, element->parent), TW_TAG_HEAD)));
}

static void refuse(tw_rewriter *r, const tw_token *token)
{
    tw_rewriter_refuse(r,
                       "the content of a noscript ends the head early, unless scripting is on; "
                       "turn that on to make this edit",
                       token->span.start);
}

bool tw_postpone_closing(tw_rewriter *r, tw_node element, const tw_token *token)
{
    const tw_node_record *record = tw_record(r->document, element);
    if (!tw_is_broken_off(r, record))
        return false;
    tw_settle_opening(r, token->span.start, TW_NO_NODE);
    const tw_node_state *state = tw_state_of(r, element);
    if (state->is_hidden)
        return false;
    if (state->drops_content || (state->plan && !state->is_unwrapped && record->tag != TW_TAG_HEAD))
        refuse(r, token);
    if (record->tag != TW_TAG_HEAD || !state->plan)
        return false;
    r->structure.broken_head.head = element;
    return true;
}

bool tw_postpone_opening(tw_rewriter *r, tw_node element, tw_rule_list rules)
{
    tw_broken_head *broken = &r->structure.broken_head;
    if (!tw_is_early_body(r, element) || rules.count == 0)
        return false;
    broken->rules.count = 0;
    if (!TW_ARRAY_RESERVE(r->options.allocator, &broken->rules, rules.count)) {
        tw_rewriter_fail(r, TW_NO_MEMORY);
        return true;
    }
    memcpy(broken->rules.items, rules.items, rules.count * sizeof *rules.items);
    broken->rules.count = rules.count;
    broken->body = element;
    return true;
}

void tw_close_broken_head(tw_rewriter *r, const tw_token *token)
{
    tw_node head = r->structure.broken_head.head;
    r->structure.broken_head.head = TW_NO_NODE;
    if (head)
        tw_edit_closed(r, head, token);
}

void tw_open_postponed_body(tw_rewriter *r, const tw_token *token)
{
    tw_broken_head *broken = &r->structure.broken_head;
    tw_close_broken_head(r, token);
    tw_node body = broken->body;
    broken->body = TW_NO_NODE;
    broken->is_open = false;
    if (!body)
        return;
    tw_settle_opening(r, token->span.start, TW_NO_NODE);
    tw_enter(r, body, (tw_rule_list){broken->rules.items, broken->rules.count}, token);

    /* A body that had no tag is entered at its end, too late for edits at its start. */
    const tw_edit *edit = &r->edit;
    if (token->type != TW_TOKEN_START_TAG &&
        (edit->is_removed || edit->has_text || edit->insertions[TW_BEFORE].len > 0 ||
         edit->insertions[TW_PREPEND].len > 0))
        refuse(r, token);
}

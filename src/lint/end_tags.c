/* Accounting for end tags that have nothing to close: see inquiry.h. */
#include "lint/inquiry.h"

enum { NEARBY_BYTES = 64 }; /* bytes */

/* An extra end tag makes each later one of its name close the element around its own. Returns
 * the first closer in that chain, or NULL if it starts from a start tag that has its finding. */
static tw_mistake *first_early_closer(tw_inquiry *inquiry, tw_mistake *closer, uint32_t name)
{
    for (uint32_t *top = &inquiry->name_facts[name].expected_end; *top;) {
        tw_expected_end expected = inquiry->expected_ends.items[*top - 1];
        tw_mistake *earlier = expected.closer ? tw_mistake_at(inquiry, expected.closer) : NULL;
        if (expected.element || (earlier && earlier->record.rule != TW_ERR_MISNESTED_END_TAG &&
                                 !inquiry->node_facts[earlier[1].element].has_finding))
            break;
        *top = expected.previous;
        closer->record.rule = TW_NO_RULE;
        closer = earlier;
        if (!closer)
            break;
    }
    return closer;
}

/* The closer took the place of this end tag, so it is the one too many. */
static bool blame_closer(tw_inquiry *inquiry, tw_mistake *closer, const tw_lint_event *late,
                         uint32_t name)
{
    if (closer->record.rule == TW_ERR_MISNESTED_END_TAG) {
        closer = first_early_closer(inquiry, closer, name);
        if (closer) {
            tw_lint_event first = *closer->event;
            first.holder = late->holder;
            tw_retell(closer, TW_ERR_STRAY_END_TAG, TW_EXTRA_END_TAG,
                      tw_find_extra_end_tag(&inquiry->search, &first, name), TW_NO_RANGE);
        }
        return true;
    }
    /* Nothing has come for the element that it closed by the way: it was meant for that. */
    tw_range token = closer->event->token;
    tw_range extra = tw_find_extra_end_tag(&inquiry->search, late, name);
    tw_mistake *unclosed = closer + 1;
    bool is_near = late->token.start - token.end < NEARBY_BYTES && extra.start == late->token.start;
    if (closer->record.rule != TW_NO_RULE || inquiry->node_facts[unclosed->element].has_finding ||
        !(extra.start == token.start || is_near))
        return false;
    tw_retell(closer, TW_ERR_STRAY_END_TAG, TW_WRONG_END_TAG, token,
              tw_start_tag_at(inquiry, unclosed->element));
    unclosed->record.rule = TW_NO_RULE;
    return true;
}

/* The element had an end tag after all, which came too late. */
static void blame_overlap(tw_inquiry *inquiry, tw_mistake *closer, const tw_lint_event *late,
                          tw_node element)
{
    tw_range token = closer->event->token;
    tw_range opener = tw_start_tag_at(inquiry, element);
    if (late->kind == TW_EVENT_ERROR && late->code == TW_ERR_END_TAG_OF_CLOSED_ELEMENT &&
        closer->event->token_type == TW_TOKEN_END_TAG)
        tw_retell(closer, late->code, TW_USUAL_WORDS, late->token, token);
    else if (closer->event->token_type == TW_TOKEN_END_TAG)
        tw_retell(closer, TW_ERR_MISNESTED_END_TAG, TW_USUAL_WORDS, token, opener);
    else if (tw_end_tag_is_optional(&inquiry->nodes[element]))
        tw_retell(closer, late->code, TW_ALREADY_ENDED, late->token, token);
    else
        tw_retell(closer, TW_ERR_UNCLOSED_ELEMENT, TW_CLOSED_EARLY, token, opener);
}

bool tw_was_expected(tw_inquiry *inquiry, const tw_lint_event *late, uint32_t name)
{
    uint32_t *top = &inquiry->name_facts[name].expected_end;
    while (*top) {
        tw_expected_end expected = inquiry->expected_ends.items[*top - 1];
        tw_mistake *closer = expected.closer ? tw_mistake_at(inquiry, expected.closer) : NULL;
        /* Inside an element that opened since, it has to do with that element instead. */
        if (closer && late->holder &&
            inquiry->nodes[late->holder].start >= closer->event->token.start)
            return false;
        *top = expected.previous;
        if (closer && !expected.element) {
            if (late->kind == TW_EVENT_ERROR && blame_closer(inquiry, closer, late, name))
                return true;
            continue;
        }
        if (expected.unclosed)
            tw_mistake_at(inquiry, expected.unclosed)->record.rule = TW_NO_RULE;
        if (closer && closer->record.rule == TW_NO_RULE)
            blame_overlap(inquiry, closer, late, expected.element);
        return true;
    }
    return false;
}

/* Whether one name is the other with a letter added, dropped or changed, or two swapped. */
static bool is_slip(tw_string a, tw_string b)
{
    while (a.len > 0 && b.len > 0 && tw_to_lower(a.data[0]) == tw_to_lower(b.data[0])) {
        a = tw_between(a, 1, a.len);
        b = tw_between(b, 1, b.len);
    }
    while (a.len > 0 && b.len > 0 &&
           tw_to_lower(a.data[a.len - 1]) == tw_to_lower(b.data[b.len - 1])) {
        a.len--;
        b.len--;
    }
    return (a.len <= 1 && b.len <= 1) ||
           (a.len == 2 && b.len == 2 && a.data[0] == b.data[1] && a.data[1] == b.data[0]);
}

void tw_judge_stray_end_tag(tw_inquiry *inquiry, uint32_t number, uint32_t name)
{
    tw_mistake *mistake = tw_mistake_at(inquiry, number);
    const tw_lint_event *event = mistake->event;
    const tw_lint_pass *pass = &inquiry->linter->pass;
    bool is_footer = pass->reading != TW_AS_PAGE && !tw_is_empty(pass->body_end);
    bool ends_told_cell =
        (name == TW_TAG_TD || name == TW_TAG_TH) && tw_is_still_outside_cells(inquiry, event);
    if (tw_was_expected(inquiry, event, name) || ends_told_cell ||
        (is_footer && (!event->holder || name == TW_TAG_BODY || name == TW_TAG_HTML)) ||
        event->code == TW_ERR_END_TAG_OF_CLOSED_ELEMENT) {
        mistake->record.rule = TW_NO_RULE;
        return;
    }
    mistake->record.related = TW_NO_RANGE;
    if (name < TW_TAG_COUNT && tw_tag_traits[name] & TW_TRAIT_VOID) {
        mistake->record.variant = TW_VOID_END_TAG;
        return;
    }
    tw_range holder = tw_start_tag_at(inquiry, event->holder);
    if (name == 0 && event->holder &&
        is_slip(tw_written_name(pass->text, event->token.start),
                tw_written_name(pass->text, holder.start))) {
        tw_retell(mistake, event->code, TW_WRONG_END_TAG, event->token, holder);
        tw_excuse_element(inquiry, event->holder, number);
        return;
    }
    bool is_out_of_reach = event->node && event->holder != event->node &&
                           !(inquiry->nodes[event->node].flags & TW_CLONED);
    if (is_out_of_reach && event->holder > event->node) {
        mistake->record.variant = TW_OUT_OF_REACH;
        mistake->record.related = holder;
        mistake->cause = event->holder;
        tw_expect_open(inquiry, event->holder, TW_EXCUSE_INNER, number, true);
    } else if (!is_out_of_reach) {
        tw_expect_open(inquiry, event->holder, TW_EXCUSE_TYPO, number, false);
    }
    if (is_out_of_reach)
        tw_expect_open(inquiry, event->node, TW_EXCUSE_OUTER, number, true);
    tw_range extra = tw_find_extra_end_tag(&inquiry->search, event, name);
    if (extra.start != event->token.start)
        tw_retell(mistake, event->code, TW_EXTRA_END_TAG, extra, TW_NO_RANGE);
}

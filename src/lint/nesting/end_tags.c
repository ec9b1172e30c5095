#include "lint/nesting/end_tags.h"

#include "lint/nesting/indentation.h"

enum { NEARBY_BYTES = 64 };

/* After an extra end tag, each later one of that name closes one element too far out. Returns the
 * first of that chain, or NULL if it began with a start tag that is already reported. */
static tw_mistake *first_early_closer(tw_nesting *nesting, tw_mistake *closer, uint32_t name)
{
    for (uint32_t *top = &nesting->name_facts[name].expected_end; *top;) {
        tw_expected_end expected = nesting->expected_ends.items[*top - 1];
        tw_mistake *earlier = expected.closer ? tw_mistake_at(nesting, expected.closer) : NULL;
        if (expected.element || (earlier && earlier->record.rule != TW_ERR_MISNESTED_END_TAG &&
                                 !nesting->node_facts[earlier[1].element].has_finding))
            break;
        *top = expected.previous;
        closer->record.rule = TW_NO_RULE;
        closer = earlier;
        if (!closer)
            break;
    }
    return closer;
}

/* The closer did the job of this late end tag, so the closer may be the extra one. Returns whether
 * that explains the late tag. */
static bool blame_closer(tw_nesting *nesting, tw_mistake *closer, const tw_lint_event *late,
                         uint32_t name)
{
    if (closer->record.rule == TW_ERR_MISNESTED_END_TAG) {
        closer = first_early_closer(nesting, closer, name);
        if (closer) {
            tw_lint_event first = *closer->event;
            first.container = late->container;
            tw_set_finding(closer, TW_ERR_STRAY_END_TAG, TW_EXTRA_END_TAG,
                           tw_find_extra_end_tag(nesting, &first, name), TW_NO_RANGE);
        }
        return true;
    }
    /* The closer also closed an element that has had no end tag, so it may be meant for that one.
     */
    tw_range token = closer->event->token;
    tw_range extra = tw_find_extra_end_tag(nesting, late, name);
    tw_mistake *unclosed = closer + 1;
    bool is_near = late->token.start - token.end < NEARBY_BYTES && extra.start == late->token.start;
    if (closer->record.rule != TW_NO_RULE || nesting->node_facts[unclosed->element].has_finding ||
        !(extra.start == token.start || is_near))
        return false;
    tw_set_finding(closer, TW_ERR_STRAY_END_TAG, TW_WRONG_END_TAG, token,
                   tw_start_tag_of(nesting->document, unclosed->element));
    unclosed->record.rule = TW_NO_RULE;
    return true;
}

/* The element had an end tag after all, which came too late. */
static void blame_overlap(tw_nesting *nesting, tw_mistake *closer, const tw_lint_event *late,
                          tw_node element)
{
    tw_range token = closer->event->token;
    tw_range opener = tw_start_tag_of(nesting->document, element);
    if (late->kind == TW_EVENT_ERROR && late->code == TW_ERR_END_TAG_OF_CLOSED_ELEMENT &&
        closer->event->token_type == TW_TOKEN_END_TAG)
        tw_set_finding(closer, late->code, TW_USUAL_WORDS, late->token, token);
    else if (closer->event->token_type == TW_TOKEN_END_TAG)
        tw_set_finding(closer, TW_ERR_MISNESTED_END_TAG, TW_USUAL_WORDS, token, opener);
    else if (tw_end_tag_is_optional(nesting->document, element))
        tw_set_finding(closer, late->code, TW_ALREADY_ENDED, late->token, token);
    else
        tw_set_finding(closer, TW_ERR_UNCLOSED_ELEMENT, TW_CLOSED_EARLY, token, opener);
}

bool tw_was_expected(tw_nesting *nesting, const tw_lint_event *late, uint32_t name)
{
    uint32_t *top = &nesting->name_facts[name].expected_end;
    while (*top) {
        tw_expected_end expected = nesting->expected_ends.items[*top - 1];
        tw_mistake *closer = expected.closer ? tw_mistake_at(nesting, expected.closer) : NULL;
        /* An end tag inside an element that opened after the closer has nothing to do with it. */
        if (closer && late->container &&
            tw_view_start(nesting->document, late->container) >= closer->event->token.start)
            return false;
        *top = expected.previous;
        if (closer && !expected.element) {
            if (late->kind == TW_EVENT_ERROR && blame_closer(nesting, closer, late, name))
                return true;
            continue;
        }
        if (expected.unclosed)
            tw_mistake_at(nesting, expected.unclosed)->record.rule = TW_NO_RULE;
        if (closer && closer->record.rule == TW_NO_RULE)
            blame_overlap(nesting, closer, late, expected.element);
        return true;
    }
    return false;
}

/* Whether one name is the other with a letter added, dropped or changed, or two swapped. */
static bool is_one_edit_apart(tw_string a, tw_string b)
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

void tw_diagnose_stray_end_tag(tw_nesting *nesting, uint32_t number, uint32_t name)
{
    tw_mistake *mistake = tw_mistake_at(nesting, number);
    const tw_lint_event *event = mistake->event;
    const tw_page_facts *page = &nesting->notes->page;
    bool is_footer = page->context != TW_AS_PAGE && !tw_is_empty(page->body_end);
    bool ends_reported_cell =
        (name == TW_TAG_TD || name == TW_TAG_TH) && tw_is_still_outside_cells(nesting, event);
    if (tw_was_expected(nesting, event, name) || ends_reported_cell ||
        (is_footer && (!event->container || name == TW_TAG_BODY || name == TW_TAG_HTML)) ||
        event->code == TW_ERR_END_TAG_OF_CLOSED_ELEMENT) {
        mistake->record.rule = TW_NO_RULE;
        return;
    }
    mistake->record.related = TW_NO_RANGE;
    if (name < TW_TAG_COUNT && tw_tag_traits[name] & TW_TRAIT_VOID) {
        mistake->record.variant = TW_VOID_END_TAG;
        return;
    }
    tw_range container = tw_start_tag_of(nesting->document, event->container);
    if (name == 0 && event->container &&
        is_one_edit_apart(tw_written_name(nesting->check->text, event->token.start),
                          tw_written_name(nesting->check->text, container.start))) {
        tw_set_finding(mistake, event->code, TW_WRONG_END_TAG, event->token, container);
        tw_excuse_element(nesting, event->container, number);
        return;
    }
    bool is_out_of_reach = event->node && event->container != event->node &&
                           !tw_has_origin(nesting->document, event->node, TW_CLONED);
    if (is_out_of_reach && event->container > event->node) {
        mistake->record.variant = TW_OUT_OF_REACH;
        mistake->record.related = container;
        mistake->cause = event->container;
        tw_expect_open(nesting, event->container, TW_EXCUSE_INNER, number, true);
    } else if (!is_out_of_reach) {
        tw_expect_open(nesting, event->container, TW_EXCUSE_TYPO, number, false);
    }
    if (is_out_of_reach)
        tw_expect_open(nesting, event->node, TW_EXCUSE_OUTER, number, true);
    tw_range extra = tw_find_extra_end_tag(nesting, event, name);
    if (extra.start != event->token.start)
        tw_set_finding(mistake, event->code, TW_EXTRA_END_TAG, extra, TW_NO_RANGE);
}

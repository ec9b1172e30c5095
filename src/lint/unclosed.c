/* The second half of the inquiry: see inquiry.h. */
#include "lint/inquiry.h"

static tw_expected_open *expectation_at(const tw_inquiry *inquiry, uint32_t number)
{
    tw_expected_open *expected = number ? &inquiry->expected_opens.items[number - 1] : NULL;
    return expected && expected->excuse != TW_NO_EXCUSE ? expected : NULL;
}

/* The latest unused expectation that arose inside an element of this name. */
static tw_expected_open *expectation_within(tw_inquiry *inquiry, const tw_node_record *element)
{
    uint32_t *top = &inquiry->name_facts[tw_name_id(element)].expected_open;
    while (*top && !expectation_at(inquiry, *top))
        *top = inquiry->expected_opens.items[*top - 1].previous;
    tw_expected_open *expected = expectation_at(inquiry, *top);
    bool is_inside =
        expected && tw_mistake_at(inquiry, expected->mistake)->event->token.end > element->start;
    return is_inside ? expected : NULL;
}

/* Moves the finding from the element that the builder left open to the one at fault. */
static void blame(tw_inquiry *inquiry, tw_mistake *mistake, tw_node culprit)
{
    const tw_node_record *element = &inquiry->nodes[culprit];
    if (inquiry->node_facts[culprit].unclosed)
        mistake->record.rule = TW_NO_RULE;
    else if (culprit != mistake->element)
        tw_retell(mistake, TW_ERR_UNCLOSED_ELEMENT, TW_END_TAG_TAKEN, tw_start_tag_of(element),
                  element->flags & TW_END_TAG_WRITTEN ? tw_end_tag_of(element) : (tw_range){0, 0});
    mistake->element = culprit;
    inquiry->node_facts[culprit].unclosed = true;
}

static void account_for(tw_inquiry *inquiry, tw_mistake *mistake)
{
    tw_node culprit = tw_find_unclosed(&inquiry->search, mistake->element);
    tw_expected_open *expected =
        expectation_at(inquiry, inquiry->node_facts[culprit].expected_open);
    if (!expected)
        expected = expectation_within(inquiry, &inquiry->nodes[culprit]);
    if (!expected) {
        blame(inquiry, mistake, culprit);
        return;
    }
    tw_excuse excuse = expected->excuse;
    expected->excuse = TW_NO_EXCUSE;
    tw_mistake *earlier = tw_mistake_at(inquiry, expected->mistake);
    if (excuse == TW_EXCUSE_INNER) {
        earlier->cause = expected->element;
        blame(inquiry, mistake, expected->element);
        if (mistake->record.rule != TW_NO_RULE)
            tw_retell(mistake, TW_ERR_UNCLOSED_ELEMENT, TW_USUAL_WORDS, mistake->record.span,
                      earlier->event->token);
        return;
    }
    mistake->record.rule = TW_NO_RULE;
    if (excuse == TW_EXCUSE_TYPO)
        tw_retell(earlier, earlier->event->code, TW_WRONG_END_TAG, earlier->event->token,
                  tw_start_tag_of(&inquiry->nodes[expected->element]));
    else if (excuse == TW_EXCUSE_OUTER && earlier->record.variant == TW_OUT_OF_REACH)
        tw_retell(earlier, TW_ERR_MISNESTED_END_TAG, TW_USUAL_WORDS, earlier->record.span,
                  earlier->record.related);
}

/* Whether the element's content is text, so that with no end tag it swallows the rest. */
static bool swallows_rest(const tw_inquiry *inquiry, const tw_node_record *element)
{
    return element->ns == TW_NS_HTML &&
           tw_tag_content_state(element->tag, inquiry->linter->options.parser.scripting) !=
               TW_STATE_DATA;
}

/* A template that opens a page and does not end it is a header, which another file completes. */
static bool is_header(const tw_linter *linter)
{
    const tw_lint_pass *pass = &linter->pass;
    return linter->language != TW_TEMPLATE_NONE && tw_is_empty(pass->body_end) &&
           !(tw_is_empty(pass->body) && tw_is_empty(pass->html));
}

/* Elements are closed innermost first. */
static void account_for_at_end(tw_inquiry *inquiry, tw_mistake *mistake)
{
    tw_lint_pass *pass = &inquiry->linter->pass;
    const tw_node_record *element = &inquiry->nodes[mistake->element];
    bool swallows = swallows_rest(inquiry, element);
    if (pass->runs_to_end || (!swallows && is_header(inquiry->linter))) {
        mistake->record.rule = TW_NO_RULE;
        return;
    }
    if (swallows)
        mistake->record.variant = TW_TEXT_RUNS_ON;
    else if (pass->body_end.start > element->start)
        tw_retell(mistake, TW_ERR_UNCLOSED_ELEMENT, TW_USUAL_WORDS, mistake->record.span,
                  pass->body_end);
    account_for(inquiry, mistake);
    bool is_cut_short = !tw_is_empty(pass->body) && tw_is_empty(pass->body_end);
    pass->runs_to_end = swallows || (is_cut_short && mistake->record.rule != TW_NO_RULE);
}

/* `<b>bold<b>` leaves two elements open, for want of one slash. */
static void find_forgotten_slashes(tw_inquiry *inquiry)
{
    for (size_t i = 0; i < inquiry->mistakes.count; i++) {
        tw_mistake *mistake = &inquiry->mistakes.items[i];
        const tw_node_record *inner = &inquiry->nodes[mistake->element];
        const tw_node_record *outer = &inquiry->nodes[inner->parent];
        tw_node_facts *outer_facts = &inquiry->node_facts[inner->parent];
        if (mistake->element && mistake->record.rule != TW_NO_RULE && outer_facts->unclosed &&
            !outer_facts->closed_without_slash &&
            !inquiry->node_facts[mistake->element].closed_without_slash &&
            inner->attribute_count == 0 && tw_name_id(inner) == tw_name_id(outer) &&
            inner->start > outer->content_start &&
            tw_are_aligned(inquiry->linter, inner->start, outer->start)) {
            tw_retell(mistake, TW_ERR_UNCLOSED_ELEMENT, TW_SLASH_FORGOTTEN, tw_start_tag_of(inner),
                      tw_start_tag_of(outer));
            outer_facts->closed_without_slash = true;
        }
    }
    for (size_t i = 0; i < inquiry->mistakes.count; i++)
        if (inquiry->node_facts[inquiry->mistakes.items[i].element].closed_without_slash)
            inquiry->mistakes.items[i].record.rule = TW_NO_RULE;
}

void tw_account_for_unclosed(tw_inquiry *inquiry)
{
    uint32_t arisen = 0;
    for (uint32_t number = 1; number <= inquiry->mistakes.count; number++) {
        for (; arisen < inquiry->expected_opens.count &&
               inquiry->expected_opens.items[arisen].mistake < number;
             arisen++) {
            tw_expected_open *expected = &inquiry->expected_opens.items[arisen];
            if (expected->by_name) {
                expected->previous = inquiry->name_facts[expected->name].expected_open;
                inquiry->name_facts[expected->name].expected_open = arisen + 1;
            }
        }
        tw_mistake *mistake = tw_mistake_at(inquiry, number);
        if (!mistake->element || mistake->record.rule == TW_NO_RULE)
            continue;
        const tw_node_record *element = &inquiry->nodes[mistake->element];
        size_t name_end =
            element->start + 1 + tw_written_name(inquiry->linter->pass.text, element->start).len;
        if (tw_byte_at(inquiry->linter->pass.text, name_end) == '<') /* an unfinished tag */
            mistake->record.rule = TW_NO_RULE;
        else if (mistake->record.rule == TW_ERR_UNCLOSED_ELEMENT_AT_EOF)
            account_for_at_end(inquiry, mistake);
        else
            account_for(inquiry, mistake);
    }
    find_forgotten_slashes(inquiry);
}

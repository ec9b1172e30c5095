/* Accounting for elements that are left open: see inquiry.h. */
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

/* The expectation that accounts for an element, which it uses up. */
static tw_expected_open take_expectation(tw_inquiry *inquiry, tw_node element)
{
    tw_expected_open *expected =
        expectation_at(inquiry, inquiry->node_facts[element].expected_open);
    if (!expected)
        expected = expectation_within(inquiry, &inquiry->nodes[element]);
    if (!expected)
        return (tw_expected_open){0};
    tw_expected_open taken = *expected;
    expected->excuse = TW_NO_EXCUSE;
    return taken;
}

/* Moves the finding from the element that the builder left open to the one at fault. */
static void account_for(tw_inquiry *inquiry, tw_mistake *mistake)
{
    tw_expected_open expected;
    for (;;) {
        bool is_sure;
        tw_node culprit = tw_find_unclosed(&inquiry->search, mistake->element, &is_sure);
        const tw_node_record *element = &inquiry->nodes[culprit];
        if (culprit != mistake->element)
            tw_retell(mistake, TW_ERR_UNCLOSED_ELEMENT, TW_END_TAG_TAKEN, tw_start_tag_of(element),
                      tw_end_tag_of(element));
        else if (!is_sure)
            mistake->record.variant = TW_IT_OR_ONE_INSIDE;
        mistake->element = culprit;
        expected = take_expectation(inquiry, culprit);
        if (expected.excuse != TW_EXCUSE_INNER)
            break;
        tw_mistake *earlier = tw_mistake_at(inquiry, expected.mistake);
        mistake->element = earlier->cause = expected.element;
        inquiry->node_facts[expected.element].hides_findings = true;
        tw_retell(mistake, TW_ERR_UNCLOSED_ELEMENT, TW_USUAL_WORDS,
                  tw_start_tag_of(&inquiry->nodes[expected.element]), earlier->event->token);
    }

    tw_node_facts *facts = &inquiry->node_facts[mistake->element];
    if (expected.excuse != TW_NO_EXCUSE || facts->unclosed || facts->has_finding)
        mistake->record.rule = TW_NO_RULE;
    if (expected.excuse != TW_EXCUSE_OUTER)
        facts->unclosed = facts->hides_findings = true;
    tw_mistake *earlier = expected.mistake ? tw_mistake_at(inquiry, expected.mistake) : mistake;
    if (expected.excuse == TW_EXCUSE_TYPO)
        tw_retell(earlier, earlier->event->code, TW_WRONG_END_TAG, earlier->event->token,
                  tw_start_tag_of(&inquiry->nodes[expected.element]));
    else if (expected.excuse == TW_EXCUSE_OUTER && earlier->record.variant == TW_OUT_OF_REACH &&
             earlier->record.rule != TW_NO_RULE)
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
            (inner->start > outer->content_start || outer->attribute_count > 0) &&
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
        if (mistake->record.rule == TW_ERR_UNCLOSED_ELEMENT_AT_EOF)
            account_for_at_end(inquiry, mistake);
        else
            account_for(inquiry, mistake);
    }
    find_forgotten_slashes(inquiry);
}

#include "lint/nesting/unclosed.h"

#include "lint/nesting/indentation.h"

static tw_expected_open *expectation_at(const tw_nesting *nesting, uint32_t number)
{
    tw_expected_open *expected = number ? &nesting->expected_opens.items[number - 1] : NULL;
    return expected && expected->excuse != TW_NO_EXCUSE ? expected : NULL;
}

/* The latest unused expectation that arose inside an element of this name. */
static tw_expected_open *expectation_within(tw_nesting *nesting, tw_node element)
{
    uint32_t *top = &nesting->name_facts[tw_view_name_id(nesting->document, element)].expected_open;
    while (*top && !expectation_at(nesting, *top))
        *top = nesting->expected_opens.items[*top - 1].previous;
    tw_expected_open *expected = expectation_at(nesting, *top);
    bool is_inside = expected && tw_mistake_at(nesting, expected->mistake)->event->token.end >
                                     tw_view_start(nesting->document, element);
    return is_inside ? expected : NULL;
}

/* Returns the expectation that explains an element, and marks it as used. */
static tw_expected_open take_expectation(tw_nesting *nesting, tw_node element)
{
    tw_expected_open *expected =
        expectation_at(nesting, nesting->node_facts[element].expected_open);
    if (!expected)
        expected = expectation_within(nesting, element);
    if (!expected)
        return (tw_expected_open){0};
    tw_expected_open taken = *expected;
    expected->excuse = TW_NO_EXCUSE;
    return taken;
}

/* Moves the finding from the element that the builder left open to the one at fault. */
static void account_for(tw_nesting *nesting, tw_mistake *mistake)
{
    const tw_document *document = nesting->document;
    tw_expected_open expected;
    for (;;) {
        bool is_sure;
        tw_node culprit = tw_find_unclosed(nesting, mistake->element, &is_sure);
        if (culprit != mistake->element)
            tw_set_finding(mistake, TW_ERR_UNCLOSED_ELEMENT, TW_END_TAG_TAKEN,
                           tw_start_tag_of(document, culprit), tw_end_tag_of(document, culprit));
        else if (!is_sure)
            mistake->record.variant = TW_IT_OR_ONE_INSIDE;
        mistake->element = culprit;
        expected = take_expectation(nesting, culprit);
        if (expected.excuse != TW_EXCUSE_INNER)
            break;
        tw_mistake *earlier = tw_mistake_at(nesting, expected.mistake);
        mistake->element = earlier->cause = expected.element;
        nesting->node_facts[expected.element].hides_findings = true;
        tw_set_finding(mistake, TW_ERR_UNCLOSED_ELEMENT, TW_USUAL_WORDS,
                       tw_start_tag_of(document, expected.element), earlier->event->token);
    }

    tw_node_facts *facts = &nesting->node_facts[mistake->element];
    if (expected.excuse != TW_NO_EXCUSE || facts->unclosed || facts->has_finding)
        mistake->record.rule = TW_NO_RULE;
    if (expected.excuse != TW_EXCUSE_OUTER)
        facts->unclosed = facts->hides_findings = true;
    tw_mistake *earlier = expected.mistake ? tw_mistake_at(nesting, expected.mistake) : mistake;
    if (expected.excuse == TW_EXCUSE_TYPO)
        tw_set_finding(earlier, earlier->event->code, TW_WRONG_END_TAG, earlier->event->token,
                       tw_start_tag_of(document, expected.element));
    else if (expected.excuse == TW_EXCUSE_OUTER && earlier->record.variant == TW_OUT_OF_REACH &&
             earlier->record.rule != TW_NO_RULE)
        tw_set_finding(earlier, TW_ERR_MISNESTED_END_TAG, TW_USUAL_WORDS, earlier->record.span,
                       earlier->record.related);
}

/* Whether the element's content is text, so that with no end tag it swallows the rest. */
static bool swallows_rest(const tw_nesting *nesting, tw_node element)
{
    return tw_view_namespace(nesting->document, element) == TW_NS_HTML &&
           tw_tag_content_state(tw_view_tag(nesting->document, element),
                                nesting->check->options.parser.scripting) != TW_STATE_DATA;
}

/* A template that opens a page and does not end it is a header, which another file completes. */
static bool is_header(const tw_nesting *nesting)
{
    const tw_page_facts *page = &nesting->notes->page;
    return nesting->check->language != TW_TEMPLATE_NONE && tw_is_empty(page->body_end) &&
           !(tw_is_empty(page->body) && tw_is_empty(page->html));
}

/* The end of the input closes elements innermost first, so this sees them in that order. */
static void account_for_at_end(tw_nesting *nesting, tw_mistake *mistake)
{
    tw_page_facts *page = &nesting->notes->page;
    tw_node element = mistake->element;
    bool swallows = swallows_rest(nesting, element);
    if (page->runs_to_end || (!swallows && is_header(nesting))) {
        mistake->record.rule = TW_NO_RULE;
        return;
    }
    if (swallows)
        mistake->record.variant = TW_TEXT_RUNS_ON;
    else if (page->body_end.start > tw_view_start(nesting->document, element))
        tw_set_finding(mistake, TW_ERR_UNCLOSED_ELEMENT, TW_USUAL_WORDS, mistake->record.span,
                       page->body_end);
    account_for(nesting, mistake);
    bool is_cut_short = !tw_is_empty(page->body) && tw_is_empty(page->body_end);
    page->runs_to_end = swallows || (is_cut_short && mistake->record.rule != TW_NO_RULE);
}

/* `<b>bold<b>` leaves two elements open, because one slash is missing. */
static void find_forgotten_slashes(tw_nesting *nesting)
{
    const tw_document *document = nesting->document;
    for (size_t i = 0; i < nesting->mistakes.count; i++) {
        tw_mistake *mistake = &nesting->mistakes.items[i];
        tw_node inner = mistake->element;
        tw_node outer = tw_view_parent(document, inner);
        tw_node_facts *outer_facts = &nesting->node_facts[outer];
        if (inner && mistake->record.rule != TW_NO_RULE && outer_facts->unclosed &&
            !outer_facts->closed_without_slash &&
            !nesting->node_facts[inner].closed_without_slash &&
            tw_looks_like_end_tag(document, inner, outer) &&
            (tw_view_start(document, inner) > tw_view_content_start(document, outer) ||
             tw_view_attribute_count(document, outer) > 0) &&
            tw_are_aligned(nesting->check, tw_view_start(document, inner),
                           tw_view_start(document, outer))) {
            tw_set_finding(mistake, TW_ERR_UNCLOSED_ELEMENT, TW_SLASH_FORGOTTEN,
                           tw_start_tag_of(document, inner), tw_start_tag_of(document, outer));
            outer_facts->closed_without_slash = true;
        }
    }
    for (size_t i = 0; i < nesting->mistakes.count; i++)
        if (nesting->node_facts[nesting->mistakes.items[i].element].closed_without_slash)
            nesting->mistakes.items[i].record.rule = TW_NO_RULE;
}

void tw_account_for_unclosed(tw_nesting *nesting)
{
    uint32_t next = 0;
    for (uint32_t number = 1; number <= nesting->mistakes.count; number++) {
        for (; next < nesting->expected_opens.count &&
               nesting->expected_opens.items[next].mistake < number;
             next++) {
            tw_expected_open *expected = &nesting->expected_opens.items[next];
            if (expected->by_name) {
                expected->previous = nesting->name_facts[expected->name].expected_open;
                nesting->name_facts[expected->name].expected_open = next + 1;
            }
        }
        tw_mistake *mistake = tw_mistake_at(nesting, number);
        if (!mistake->element || mistake->record.rule == TW_NO_RULE)
            continue;
        if (mistake->record.rule == TW_ERR_UNCLOSED_ELEMENT_AT_EOF)
            account_for_at_end(nesting, mistake);
        else
            account_for(nesting, mistake);
    }
    find_forgotten_slashes(nesting);
}

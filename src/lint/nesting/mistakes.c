#include "lint/nesting/mistakes.h"

uint32_t tw_name_at(const tw_nesting *nesting, size_t at)
{
    char lower[TW_LONGEST_NAME] = {0};
    tw_string name = tw_lower_name(tw_written_name(nesting->check->text, at), lower);
    return name.len > 0 ? tw_find_name(nesting->document, name) : 0;
}

void tw_expect_end(tw_nesting *nesting, uint32_t name, tw_expected_end expected)
{
    expected.previous = nesting->name_facts[name].expected_end;
    if (TW_LINT_PUSH(nesting->check, &nesting->expected_ends, expected))
        nesting->name_facts[name].expected_end = (uint32_t)nesting->expected_ends.count;
}

static void expect_open_by_name(tw_nesting *nesting, uint32_t name, uint32_t mistake)
{
    tw_expected_open expected = {
        .mistake = mistake, .name = name, .excuse = TW_EXCUSE_REPORTED, .by_name = true};
    TW_LINT_PUSH(nesting->check, &nesting->expected_opens, expected);
}

void tw_expect_open(tw_nesting *nesting, tw_node element, tw_excuse excuse, uint32_t mistake,
                    bool by_name)
{
    tw_node_facts *facts = &nesting->node_facts[element];
    bool is_repeat = facts->expected_open && excuse == TW_EXCUSE_INNER &&
                     nesting->expected_opens.items[facts->expected_open - 1].excuse == excuse;
    if (!element || is_repeat || tw_end_tag_is_optional(nesting->document, element))
        return;
    tw_expected_open expected = {.mistake = mistake,
                                 .element = element,
                                 .name = tw_view_name_id(nesting->document, element),
                                 .excuse = (uint8_t)excuse,
                                 .by_name = by_name};
    if (TW_LINT_PUSH(nesting->check, &nesting->expected_opens, expected))
        facts->expected_open = (uint32_t)nesting->expected_opens.count;
}

void tw_excuse_element(tw_nesting *nesting, tw_node element, uint32_t number)
{
    nesting->node_facts[element].has_finding = true;
    tw_expect_open(nesting, element, TW_EXCUSE_REPORTED, number, true);
}

void tw_expect_partners(tw_nesting *nesting, tw_range range, uint32_t mistake)
{
    tw_string text = tw_between(nesting->check->text, 0, range.end);
    size_t ends_before = nesting->expected_ends.count;
    for (size_t at = range.start; (at = tw_find_text(text, at, "<")) < text.len; at++) {
        size_t slash_at = tw_skip_spaces(text, at + 1);
        bool is_end = tw_is_one_of(tw_byte_at(text, slash_at), "/\\");
        tw_string word = tw_word_at(text, tw_skip_spaces(text, slash_at + is_end));
        word.len = tw_min(word.len, TW_LONGEST_NAME);
        uint32_t name =
            tw_written_name(text, at).len ? tw_name_at(nesting, at) : tw_written_tag(word);
        if (name < TW_TAG_COUNT && tw_is_table_tag(name)) {
            nesting->table_is_damaged = true;
            nesting->outside_cell_end = range.end;
        }
        /* The end tag of a swallowed component has no partner, and so gets a name of its own. */
        if (!is_end && tw_has_components(nesting->check))
            tw_expect_end(nesting, 0, (tw_expected_end){0});
        if (!is_end)
            tw_expect_end(nesting, name, (tw_expected_end){0});
        else if (nesting->name_facts[name].expected_end > ends_before)
            nesting->name_facts[name].expected_end =
                nesting->expected_ends.items[nesting->name_facts[name].expected_end - 1].previous;
        else
            expect_open_by_name(nesting, name, mistake);
    }
}

void tw_mark_damaged_elements(tw_nesting *nesting)
{
    const tw_document *document = nesting->document;
    const tw_markup *markup = nesting->notes->markup.items;
    size_t count = nesting->notes->markup.count;
    size_t next = 0;
    while (count > 0 && !markup[count - 1].damaged)
        count--;
    for (tw_node node = TW_ROOT; node < tw_view_node_count(document) && next < count; node++) {
        if (!tw_has_origin(document, node, TW_START_TAG_WRITTEN))
            continue;
        for (; next < count && markup[next].span.start <= tw_view_start(document, node); next++)
            nesting->node_facts[node].has_finding |=
                markup[next].damaged && markup[next].span.start == tw_view_start(document, node);
    }
}

bool tw_note_damage_before(tw_nesting *nesting, tw_range token, uint32_t mistake)
{
    bool damaged = false;
    for (; nesting->next_markup < nesting->notes->markup.count; nesting->next_markup++) {
        const tw_markup *markup = &nesting->notes->markup.items[nesting->next_markup];
        tw_range damage = markup->span;
        if (!markup->damaged)
            continue;
        if (damage.start > token.start)
            break;
        damaged = damage.start == token.start;
        tw_expect_partners(nesting, damage, mistake);
        /* Its own element may have a mangled name, or its own end tag among its attributes. */
        tw_string name = tw_written_name(nesting->check->text, damage.start);
        if (name.len > 0)
            expect_open_by_name(nesting, tw_name_at(nesting, damage.start), mistake);
    }
    return damaged;
}

bool tw_is_still_outside_cells(tw_nesting *nesting, const tw_lint_event *event)
{
    tw_string text = tw_between(nesting->check->text, 0, event->token.start);
    size_t at = nesting->outside_cell_end;
    for (; at > 0 && (at = tw_find_text(text, at, "<")) < text.len; at++)
        if (tw_is_table_tag(tw_written_tag(tw_written_name(text, at))))
            break;
    nesting->outside_cell_end = at == text.len ? event->token.end : 0;
    return at > 0 && at == text.len;
}

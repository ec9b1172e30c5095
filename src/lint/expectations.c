/* Recording what a mistake has yet to cause: see inquiry.h. */
#include "lint/inquiry.h"

uint32_t tw_name_at(const tw_inquiry *inquiry, size_t at)
{
    char lower[TW_LONGEST_NAME] = {0};
    tw_string name = tw_lower_name(tw_written_name(inquiry->linter->pass.text, at), lower);
    return name.len > 0 ? tw_find_name(inquiry->linter->document, name) : 0;
}

void tw_expect_end(tw_inquiry *inquiry, uint32_t name, tw_expected_end expected)
{
    expected.previous = inquiry->name_facts[name].expected_end;
    if (TW_LINT_PUSH(inquiry->linter, &inquiry->expected_ends, expected))
        inquiry->name_facts[name].expected_end = (uint32_t)inquiry->expected_ends.count;
}

static void expect_open_by_name(tw_inquiry *inquiry, uint32_t name, uint32_t mistake)
{
    tw_expected_open expected = {
        .mistake = mistake, .name = name, .excuse = TW_EXCUSE_TOLD, .by_name = true};
    TW_LINT_PUSH(inquiry->linter, &inquiry->expected_opens, expected);
}

void tw_expect_open(tw_inquiry *inquiry, tw_node element, tw_excuse excuse, uint32_t mistake,
                    bool by_name)
{
    tw_node_facts *facts = &inquiry->node_facts[element];
    bool is_repeat = facts->expected_open && excuse == TW_EXCUSE_INNER &&
                     inquiry->expected_opens.items[facts->expected_open - 1].excuse == excuse;
    if (!element || is_repeat || tw_end_tag_is_optional(&inquiry->nodes[element]))
        return;
    tw_expected_open expected = {.mistake = mistake,
                                 .element = element,
                                 .name = tw_name_id(&inquiry->nodes[element]),
                                 .excuse = (uint8_t)excuse,
                                 .by_name = by_name};
    if (TW_LINT_PUSH(inquiry->linter, &inquiry->expected_opens, expected))
        facts->expected_open = (uint32_t)inquiry->expected_opens.count;
}

void tw_excuse_element(tw_inquiry *inquiry, tw_node element, uint32_t number)
{
    inquiry->node_facts[element].has_finding = true;
    tw_expect_open(inquiry, element, TW_EXCUSE_TOLD, number, true);
}

void tw_expect_partners(tw_inquiry *inquiry, tw_range range, uint32_t mistake)
{
    tw_string text = tw_between(inquiry->linter->pass.text, 0, range.end);
    size_t ends_before = inquiry->expected_ends.count;
    for (size_t at = range.start; (at = tw_find_text(text, at, "<")) < text.len; at++) {
        size_t slash_at = tw_skip_spaces(text, at + 1);
        bool is_end = tw_is_one_of(tw_byte_at(text, slash_at), "/\\");
        tw_string word = tw_word_at(text, tw_skip_spaces(text, slash_at + is_end));
        word.len = tw_min(word.len, TW_LONGEST_NAME);
        uint32_t name =
            tw_written_name(text, at).len ? tw_name_at(inquiry, at) : tw_written_tag(word);
        if (name < TW_TAG_COUNT && tw_is_table_tag(name)) {
            inquiry->table_is_damaged = true;
            inquiry->outside_cell_end = range.end;
        }
        /* The end tag of a swallowed component has no partner, and so gets a name of its own. */
        if (!is_end && inquiry->linter->component_view.pieces.count > 0)
            tw_expect_end(inquiry, 0, (tw_expected_end){0});
        if (!is_end)
            tw_expect_end(inquiry, name, (tw_expected_end){0});
        else if (inquiry->name_facts[name].expected_end > ends_before)
            inquiry->name_facts[name].expected_end =
                inquiry->expected_ends.items[inquiry->name_facts[name].expected_end - 1].previous;
        else
            expect_open_by_name(inquiry, name, mistake);
    }
}

void tw_mark_damaged_elements(tw_inquiry *inquiry)
{
    const tw_linter *linter = inquiry->linter;
    size_t next = 0;
    for (tw_node node = TW_ROOT;
         node < linter->document->nodes.count && next < linter->damage.count; node++) {
        const tw_node_record *element = &inquiry->nodes[node];
        if (!(element->flags & TW_START_TAG_WRITTEN))
            continue;
        for (; next < linter->damage.count && linter->damage.items[next].start <= element->start;
             next++)
            inquiry->node_facts[node].has_finding |=
                linter->damage.items[next].start == element->start;
    }
}

bool tw_note_damage_before(tw_inquiry *inquiry, tw_range token, uint32_t mistake)
{
    const tw_linter *linter = inquiry->linter;
    bool damaged = false;
    for (; inquiry->next_damage < linter->damage.count; inquiry->next_damage++) {
        tw_damage damage = linter->damage.items[inquiry->next_damage];
        if (damage.start > token.start)
            break;
        damaged = damage.start == token.start;
        tw_expect_partners(inquiry, damage, mistake);
        /* Its own element may have a mangled name, or its own end tag among its attributes. */
        tw_string name = tw_written_name(linter->pass.text, damage.start);
        if (name.len > 0)
            expect_open_by_name(inquiry, tw_name_at(inquiry, damage.start), mistake);
    }
    return damaged;
}

bool tw_is_still_outside_cells(tw_inquiry *inquiry, const tw_lint_event *event)
{
    tw_string text = tw_between(inquiry->linter->pass.text, 0, event->token.start);
    size_t at = inquiry->outside_cell_end;
    for (; at > 0 && (at = tw_find_text(text, at, "<")) < text.len; at++)
        if (tw_is_table_tag(tw_written_tag(tw_written_name(text, at))))
            break;
    inquiry->outside_cell_end = at == text.len ? event->token.end : 0;
    return at > 0 && at == text.len;
}

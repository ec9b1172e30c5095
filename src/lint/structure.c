/* The first half of the inquiry: see inquiry.h. */
#include "lint/inquiry.h"

enum { NEARBY = 64 };

static const tw_range nowhere = {0, 0};

static uint32_t name_at(const tw_inquiry *inquiry, size_t at)
{
    char lower[TW_LONGEST_NAME] = {0};
    tw_string name = tw_lower_name(tw_written_name(inquiry->linter->pass.text, at), lower);
    return name.len > 0 ? tw_find_name(inquiry->linter->document, name) : 0;
}

static tw_range start_tag(const tw_inquiry *inquiry, tw_node element)
{
    return tw_start_tag_of(&inquiry->nodes[element]);
}

/* ---- Expectations ---- */

static void expect_end(tw_inquiry *inquiry, uint32_t name, tw_expected_end expected)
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

static void expect_open(tw_inquiry *inquiry, tw_node element, tw_excuse excuse, uint32_t mistake,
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

/* The tags in the range never reached the builder. */
static void expect_partners(tw_inquiry *inquiry, tw_range range, uint32_t mistake)
{
    tw_string text = tw_between(inquiry->linter->pass.text, 0, range.end);
    for (size_t at = range.start; (at = tw_find_text(text, at, "<")) < text.len; at++) {
        size_t slash_at = tw_skip_spaces(text, at + 1);
        bool is_end = tw_byte_at(text, slash_at) == '/';
        tw_string word = tw_word_at(text, tw_skip_spaces(text, slash_at + is_end));
        word.len = tw_min(word.len, TW_LONGEST_NAME);
        uint32_t name = tw_written_name(text, at).len ? name_at(inquiry, at) : tw_written_tag(word);
        if (name < TW_TAG_COUNT && tw_is_table_tag(name)) {
            inquiry->table_is_damaged = true;
            inquiry->outside_cell_end = range.end;
        }
        /* The end tag of a swallowed component has no partner, and so gets a name of its own. */
        if (!is_end && inquiry->linter->component_view.pieces.count > 0)
            expect_end(inquiry, 0, (tw_expected_end){0});
        if (!is_end)
            expect_end(inquiry, name, (tw_expected_end){0});
        else if (inquiry->name_facts[name].expected_end > inquiry->ends_before_damage)
            inquiry->name_facts[name].expected_end =
                inquiry->expected_ends.items[inquiry->name_facts[name].expected_end - 1].previous;
        else
            expect_open_by_name(inquiry, name, mistake);
    }
}

/* Both lists are in source order. */
static void mark_damaged_elements(tw_inquiry *inquiry)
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

/* Returns whether the token is itself damaged. */
static bool note_damage_before(tw_inquiry *inquiry, tw_range token, uint32_t mistake)
{
    const tw_linter *linter = inquiry->linter;
    bool damaged = false;
    for (; inquiry->next_damage < linter->damage.count; inquiry->next_damage++) {
        tw_damage damage = linter->damage.items[inquiry->next_damage];
        if (damage.start > token.start)
            break;
        damaged = damage.start == token.start;
        inquiry->ends_before_damage = inquiry->expected_ends.count;
        expect_partners(inquiry, damage, mistake);
        /* Its own element may have a mangled name, or its own end tag among its attributes. */
        tw_string name = tw_written_name(linter->pass.text, damage.start);
        if (name.len > 0)
            expect_open_by_name(inquiry, name_at(inquiry, damage.start), mistake);
    }
    return damaged;
}

/* Whether no table tag has come since the last thing that stood outside the cells of a table. */
static bool is_still_outside_cells(tw_inquiry *inquiry, const tw_lint_event *event)
{
    tw_string text = tw_between(inquiry->linter->pass.text, 0, event->token.start);
    size_t at = inquiry->outside_cell_end;
    for (; at > 0 && (at = tw_find_text(text, at, "<")) < text.len; at++)
        if (tw_is_table_tag(tw_written_tag(tw_written_name(text, at))))
            break;
    inquiry->outside_cell_end = at == text.len ? event->token.end : 0;
    return at > 0 && at == text.len;
}

/* ---- End tags with nothing to close ---- */

/* An extra end tag makes each later one of its name close the element around its own. Returns
 * the first closer in that chain, or NULL if it starts from a start tag that has its finding. */
static tw_mistake *first_early_closer(tw_inquiry *inquiry, tw_mistake *closer, uint32_t name)
{
    for (uint32_t *top = &inquiry->name_facts[name].expected_end; *top;) {
        tw_expected_end expected = inquiry->expected_ends.items[*top - 1];
        tw_mistake *earlier = expected.closer ? tw_mistake_at(inquiry, expected.closer) : NULL;
        if (expected.element || (earlier && earlier->record.rule != TW_ERR_MISNESTED_END_TAG))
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
                      tw_find_extra_end_tag(&inquiry->search, &first, name), nowhere);
        }
        return true;
    }
    /* Nothing has come for the element that it closed by the way: it was meant for that. */
    tw_range token = closer->event->token;
    tw_range extra = tw_find_extra_end_tag(&inquiry->search, late, name);
    tw_mistake *unclosed = closer + 1;
    bool is_near = late->token.start - token.end < NEARBY && extra.start == late->token.start;
    if (closer->record.rule != TW_NO_RULE || inquiry->node_facts[unclosed->element].has_finding ||
        !(extra.start == token.start || is_near))
        return false;
    tw_retell(closer, TW_ERR_STRAY_END_TAG, TW_WRONG_END_TAG, token,
              start_tag(inquiry, unclosed->element));
    unclosed->record.rule = TW_NO_RULE;
    return true;
}

/* The element had an end tag after all, which came too late. */
static void blame_overlap(tw_inquiry *inquiry, tw_mistake *closer, const tw_lint_event *late,
                          tw_node element)
{
    tw_range token = closer->event->token;
    tw_range opener = start_tag(inquiry, element);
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

/* Whether an earlier mistake accounts for this end tag. */
static bool was_expected(tw_inquiry *inquiry, const tw_lint_event *late, uint32_t name)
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

/* The finding of `number` says why the element has no end tag of its own. */
static void excuse(tw_inquiry *inquiry, tw_node element, uint32_t number)
{
    inquiry->node_facts[element].has_finding = true;
    expect_open(inquiry, element, TW_EXCUSE_TOLD, number, true);
}

static void judge_stray_end_tag(tw_inquiry *inquiry, uint32_t number, uint32_t name)
{
    tw_mistake *mistake = tw_mistake_at(inquiry, number);
    const tw_lint_event *event = mistake->event;
    const tw_lint_pass *pass = &inquiry->linter->pass;
    bool is_footer = pass->reading != TW_AS_PAGE && !tw_is_empty(pass->body_end);
    bool ends_told_cell = (name == TW_TAG_TD || name == TW_TAG_TH) && is_still_outside_cells(inquiry, event);
if (was_expected(inquiry, event, name) || ends_told_cell ||
        (is_footer && (!event->holder || name == TW_TAG_BODY || name == TW_TAG_HTML)) ||
        event->code == TW_ERR_END_TAG_OF_CLOSED_ELEMENT) {
        mistake->record.rule = TW_NO_RULE;
        return;
    }
    mistake->record.related = nowhere;
    if (name < TW_TAG_COUNT && tw_tag_traits[name] & TW_TRAIT_VOID) {
        mistake->record.variant = TW_VOID_END_TAG;
        return;
    }
    tw_range holder = start_tag(inquiry, event->holder);
    if (name == 0 && event->holder &&
        is_slip(tw_written_name(pass->text, event->token.start),
                tw_written_name(pass->text, holder.start))) {
        tw_retell(mistake, event->code, TW_WRONG_END_TAG, event->token, holder);
        excuse(inquiry, event->holder, number);
        return;
    }
    bool is_out_of_reach = event->node && event->holder != event->node &&
                           !(inquiry->nodes[event->node].flags & TW_CLONED);
    if (is_out_of_reach && event->holder > event->node) {
        mistake->record.variant = TW_OUT_OF_REACH;
        mistake->record.related = holder;
        mistake->cause = event->holder;
        expect_open(inquiry, event->holder, TW_EXCUSE_INNER, number, true);
    } else if (!is_out_of_reach) {
        expect_open(inquiry, event->holder, TW_EXCUSE_TYPO, number, false);
    }
    if (is_out_of_reach)
        expect_open(inquiry, event->node, TW_EXCUSE_OUTER, number, true);
    tw_range extra = tw_find_extra_end_tag(&inquiry->search, event, name);
    if (extra.start != event->token.start)
        tw_retell(mistake, event->code, TW_EXTRA_END_TAG, extra, nowhere);
}

/* ---- The page's first and last tags ---- */

static bool is_about_skeleton(const tw_lint_event *event, uint32_t name)
{
    switch (event->code) {
    case TW_ERR_MISPLACED_DOCTYPE:
    case TW_ERR_REPEATED_START_TAG:
    case TW_ERR_HEAD_CONTENT_AFTER_HEAD:
    case TW_ERR_BODY_CONTENT_IN_HEAD_NOSCRIPT:
        return true;
    case TW_ERR_MISPLACED_START_TAG:
    case TW_ERR_STRAY_END_TAG:
        return name == TW_TAG_HEAD;
    default:
        return false;
    }
}

/* What made the builder begin the body, if no tag did. */
static tw_range find_early_content(const tw_inquiry *inquiry)
{
    const tw_linter *linter = inquiry->linter;
    const tw_node_record *body = &inquiry->nodes[tw_document_body(linter->document)];
    if (!tw_is_html(body, TW_TAG_BODY) || body->flags & TW_START_TAG_WRITTEN)
        return nowhere;
    uint32_t start = (uint32_t)tw_skip_spaces(linter->pass.text, body->start);
    uint32_t len = (uint32_t)tw_written_name(linter->pass.text, start).len;
    return (tw_range){start, start + 1 + len};
}

/* Once one of them is out of place the others are too, so the first alone is told. */
static void judge_skeleton(tw_inquiry *inquiry, tw_mistake *mistake, uint32_t name)
{
    const tw_lint_event *event = mistake->event;
    const tw_lint_pass *pass = &inquiry->linter->pass;
    tw_range first = name == TW_TAG_BODY   ? pass->body
                     : name == TW_TAG_HTML ? pass->html
                     : name == TW_TAG_HEAD ? pass->head
                                           : pass->doctype;
    bool is_repeat = event->token_type != TW_TOKEN_END_TAG && !tw_is_empty(first) &&
                     first.start < event->token.start &&
                     (name == TW_TAG_BODY || name == TW_TAG_HTML);
    /* A page within the page also ends within it. */
    inquiry->ending_told |= is_repeat;
    if (is_repeat)
        expect_end(inquiry, name, (tw_expected_end){0});
    if (inquiry->opening_told || pass->reading != TW_AS_PAGE) {
        mistake->record.rule = TW_NO_RULE;
        return;
    }
    inquiry->opening_told = true;
    tw_range early = find_early_content(inquiry);
    if (event->code == TW_ERR_MISPLACED_DOCTYPE) {
        mistake->record.related = inquiry->first_content;
    } else if (event->code == TW_ERR_HEAD_CONTENT_AFTER_HEAD) {
        mistake->record.related = nowhere;
    } else if (event->code != TW_ERR_BODY_CONTENT_IN_HEAD_NOSCRIPT && !is_repeat &&
               !tw_is_empty(early) && early.start < event->token.start) {
        mistake->record.variant = TW_BODY_BEGAN_EARLY;
        mistake->record.related = early;
    }
}

static bool needs_doctype(const tw_linter *linter, tw_range first_token)
{
    const tw_lint_pass *pass = &linter->pass;
    bool is_whole_page =
        !tw_is_empty(pass->html) || (!tw_is_empty(pass->head) && !tw_is_empty(pass->body));
    tw_span before = {0, tw_lint_origin(linter, first_token.start)};
    return is_whole_page && tw_is_empty(pass->doctype) && pass->number == 0 &&
           !tw_template_prints_in(&linter->outline, before);
}

/* ---- Other errors ---- */

static bool was_swallowed(const tw_inquiry *inquiry, tw_tag table_tag)
{
    return inquiry->table_is_damaged && inquiry->name_facts[table_tag].expected_end;
}

/* All that stands between two of a table's own tags makes one finding. */
static void judge_outside_cell(tw_inquiry *inquiry, tw_mistake *mistake)
{
    const tw_lint_event *event = mistake->event;
    bool goes_on = is_still_outside_cells(inquiry, event);
    /* In a component, only its use shows which of its roots is rendered, and where. */
    bool in_component = !event->node && inquiry->linter->component_view.pieces.count > 0;
    if (goes_on || in_component)
        mistake->record.rule = TW_NO_RULE;
    inquiry->outside_cell_end = event->token.end;
    mistake->cause = event->node;
}

static void judge_misplaced_tag(tw_inquiry *inquiry, tw_mistake *mistake, uint32_t name)
{
    const tw_lint_event *event = mistake->event;
    if (name >= TW_TAG_COUNT || !tw_is_table_tag(name))
        return;
    tw_node_facts *around = &inquiry->node_facts[event->holder];
    bool in_component = tw_is_html(&inquiry->nodes[event->holder], TW_TAG_TEMPLATE) &&
                        inquiry->linter->component_view.pieces.count > 0;
    mistake->record.variant = TW_OUTSIDE_TABLE;

    if (around->holds_table_parts || in_component || was_swallowed(inquiry, TW_TAG_TABLE))
        mistake->record.rule = TW_NO_RULE;
    else
        expect_end(inquiry, TW_TAG_TABLE, (tw_expected_end){0});
    around->holds_table_parts = true;
}

static void judge_ignored_slash(tw_inquiry *inquiry, const tw_lint_event *event, uint32_t number)
{
    const tw_node_record *element = &inquiry->nodes[event->node];
    if (element->start != event->token.start)
        return;
    excuse(inquiry, event->node, number);
    if (tw_tag_traits[element->tag] & TW_TRAIT_TEXT_CONTENT) {
        inquiry->ends_before_damage = inquiry->expected_ends.count;
        expect_partners(inquiry, (tw_range){element->content_start, element->content_end}, number);
    }
}

/* The element that a start tag opened, if any. Reopened formatting may come before it. */
static tw_node element_opened_by(const tw_inquiry *inquiry, const tw_lint_event *event)
{
    size_t end = tw_min(inquiry->linter->document->nodes.count, event->newest + (size_t)NEARBY);
    for (tw_node node = event->newest + 1; node < end; node++)
        if (inquiry->nodes[node].flags & TW_START_TAG_WRITTEN)
            return inquiry->nodes[node].start == event->token.start ? node : TW_NO_NODE;
    return TW_NO_NODE;
}

static void judge_nesting(tw_inquiry *inquiry, uint32_t number, uint32_t name)
{
    tw_mistake *mistake = tw_mistake_at(inquiry, number);
    const tw_lint_event *event = mistake->event;
    const tw_node_record *outer = &inquiry->nodes[event->node];
    tw_node opened = element_opened_by(inquiry, event);
    const tw_node_record *inner = &inquiry->nodes[opened];
    if (name == TW_TAG_SELECT)
        expect_end(inquiry, name, (tw_expected_end){0});
    /* A link that another tag closed, and the builder reopened, has its finding already. */
    if (outer->flags & TW_CLONED || outer->end < event->token.start ||
        inquiry->node_facts[event->node].has_finding) {
        mistake->record.rule = TW_NO_RULE;
    } else if (opened && name == tw_name_id(outer) && inner->attribute_count == 0 &&
               !(inner->flags & TW_END_TAG_WRITTEN)) {
        mistake->record.variant = TW_SLASH_FORGOTTEN;
        excuse(inquiry, opened, number);
    }
}

static void judge_error(tw_inquiry *inquiry, uint32_t number, uint32_t name)
{
    tw_mistake *mistake = tw_mistake_at(inquiry, number);
    const tw_lint_event *event = mistake->event;
    const tw_lint_pass *pass = &inquiry->linter->pass;
    tw_retell(mistake, event->code, TW_USUAL_WORDS, event->token, start_tag(inquiry, event->node));
    if (is_about_skeleton(event, name)) {
        judge_skeleton(inquiry, mistake, name);
        return;
    }
    if (tw_is_outside_cell(event->code))
        judge_outside_cell(inquiry, mistake);
    switch (event->code) {
    case TW_ERR_STRAY_END_TAG:
    case TW_ERR_STRAY_P_END_TAG:
    case TW_ERR_END_TAG_OF_CLOSED_ELEMENT:
        judge_stray_end_tag(inquiry, number, name);
        break;
    case TW_ERR_MISPLACED_START_TAG:
        judge_misplaced_tag(inquiry, mistake, name);
        /* fall through */
    case TW_ERR_FORM_IN_TABLE:
    case TW_ERR_FRAMESET_AFTER_BODY:
    case TW_ERR_IMAGE_START_TAG:
        expect_end(inquiry, name, (tw_expected_end){0});
        break;
    case TW_ERR_NESTED_FORM:
        expect_end(inquiry, name, (tw_expected_end){0});
        inquiry->form_is_nested = true;
        if (inquiry->node_facts[event->node].has_finding)
            mistake->record.rule = TW_NO_RULE;
        if (!(inquiry->nodes[event->node].flags & TW_END_TAG_WRITTEN))
            excuse(inquiry, event->node, number);
        break;
    case TW_ERR_MISNESTED_END_TAG:
        mistake->cause = event->node;
        if (inquiry->nodes[event->node].flags & TW_CLONED ||
            (name == TW_TAG_FORM && inquiry->form_is_nested))
            mistake->record.rule = TW_NO_RULE;
        else
            expect_open(inquiry, event->holder > event->node ? event->holder : event->node,
                        TW_EXCUSE_INNER, number, true);
        break;
    case TW_ERR_NESTED_LINK:
    case TW_ERR_NESTED_HEADING:
    case TW_ERR_NESTED_TABLE:
    case TW_ERR_NESTED_ELEMENT:
    case TW_ERR_INPUT_IN_SELECT:
        judge_nesting(inquiry, number, name);
        break;
    case TW_ERR_CELL_OUTSIDE_ROW:
        mistake->cause = event->holder;
        if (was_swallowed(inquiry, TW_TAG_TR))
            mistake->record.rule = TW_NO_RULE;
        break;
    case TW_ERR_CONTENT_AFTER_BODY:
        mistake->record.related = pass->body_end;
        if (inquiry->ending_told)
            mistake->record.rule = TW_NO_RULE;
        inquiry->ending_told = true;
        break;
    case TW_ERR_NON_VOID_HTML_ELEMENT_START_TAG_WITH_TRAILING_SOLIDUS:
        mistake->record.related = nowhere;
        break;
    default:
        break;
    }
}

/* ---- Elements closed without their end tags ---- */

static bool closes_by_nesting(const tw_lint_event *error)
{
    switch (error->kind == TW_EVENT_ERROR ? (tw_rule)error->code : (tw_rule)TW_NO_RULE) {
    case TW_ERR_NESTED_LINK:
    case TW_ERR_NESTED_HEADING:
    case TW_ERR_NESTED_TABLE:
    case TW_ERR_NESTED_ELEMENT:
    case TW_ERR_INPUT_IN_SELECT:
    case TW_ERR_HTML_IN_FOREIGN_CONTENT:
    case TW_ERR_BODY_CONTENT_IN_HEAD_NOSCRIPT:
    case TW_ERR_FRAMESET_AFTER_BODY:
        return true;
    default:
        return false;
    }
}

static void note_closing(tw_inquiry *inquiry, const tw_lint_event *event, uint32_t closer,
                         bool is_told)
{
    tw_linter *linter = inquiry->linter;
    const tw_node_record *element = &inquiry->nodes[event->node];
    tw_expected_end expected = {.closer = is_told ? 0 : closer, .element = event->node};
    bool at_end = event->token_type == TW_TOKEN_EOF;
    if (inquiry->node_facts[event->node].has_finding)
        expected.closer = 0;
    if (tw_end_tag_is_optional(element)) {
        if (linter->checks_style)
            tw_lint_report(linter, (tw_lint_record){.rule = TW_RULE_OMITTED_END_TAG,
                                                    .offset = element->start,
                                                    .span = tw_start_tag_of(element),
                                                    .related = at_end ? nowhere : event->token});
    } else if (is_told) {
        inquiry->node_facts[event->node].hides_findings = true;
        inquiry->node_facts[event->node].has_finding = true;
    } else {
        tw_mistake unclosed = {.event = event, .element = event->node};
        tw_retell(&unclosed, at_end ? TW_ERR_UNCLOSED_ELEMENT_AT_EOF : TW_ERR_UNCLOSED_ELEMENT,
                  TW_USUAL_WORDS, tw_start_tag_of(element), event->token);
        if (TW_LINT_PUSH(linter, &inquiry->mistakes, unclosed))
            expected.unclosed = (uint32_t)inquiry->mistakes.count;
    }
    expect_end(inquiry, tw_name_id(element), expected);
}

/* ---- Each token ---- */

/* A token can raise several errors, of which one says the most. */
static int weight_of(const tw_lint_event *event)
{
    if (event->kind != TW_EVENT_ERROR)
        return event->kind == TW_EVENT_LATE_END;
    if (event->code == TW_ERR_MISSING_DOCTYPE)
        return 0;
    bool is_circumstance =
        event->code == TW_ERR_TAG_IN_TABLE || event->code == TW_ERR_CONTENT_AFTER_BODY;
    if (is_circumstance)
        return event->token_type == TW_TOKEN_END_TAG ? 2 : 4;
    return 3;
}

static void judge_token(tw_inquiry *inquiry, const tw_lint_event *first, const tw_lint_event *end)
{
    tw_linter *linter = inquiry->linter;
    const tw_lint_event *chief = first;
    const tw_lint_event *told_until = first; /* earlier closings follow from another finding */
    for (const tw_lint_event *event = first; event < end; event++) {
        if (weight_of(event) > weight_of(chief))
            chief = event;
        if (closes_by_nesting(event))
told_until = end;
else if (event->kind == TW_EVENT_CLOSED && inquiry->nodes[event->node].flags & TW_FOSTER_PARENTED && told_until != end)
told_until = event + 1;
    }
    if (!TW_LINT_PUSH(linter, &inquiry->mistakes, (tw_mistake){{.rule = TW_NO_RULE}, chief}))
        return;
    uint32_t number = (uint32_t)inquiry->mistakes.count;
    uint32_t name = name_at(inquiry, first->token.start);
    bool is_misnested = chief->kind == TW_EVENT_ERROR && chief->code == TW_ERR_MISNESTED_END_TAG;
    bool damaged = note_damage_before(inquiry, first->token, number);
    if (chief->kind == TW_EVENT_LATE_END)
        was_expected(inquiry, chief, tw_name_id(&inquiry->nodes[chief->node]));
    else if (weight_of(chief) > 0 && !damaged)
        judge_error(inquiry, number, name);

    for (const tw_lint_event *event = first; event < end; event++) {
        if (event->kind == TW_EVENT_CLOSED) {
            /* Misnested formatting hands its end tag to a copy. */
            bool has_end_tag = is_misnested && tw_name_id(&inquiry->nodes[event->node]) == name;
            if (!has_end_tag)
                note_closing(inquiry, event, number, event < told_until);
        } else if (event->kind != TW_EVENT_ERROR) {
            continue;
        } else if (event->code == TW_ERR_MISSING_DOCTYPE) {
            inquiry->first_content = event->token;
            if (needs_doctype(linter, event->token))
                tw_lint_report_at(linter, event->code, event->token);
        } else if (event->code == TW_ERR_NON_VOID_HTML_ELEMENT_START_TAG_WITH_TRAILING_SOLIDUS) {
            judge_ignored_slash(inquiry, event, number);
        } else if (event != chief && !closes_by_nesting(event) &&
                   event->token_type == TW_TOKEN_START_TAG) {
            expect_end(inquiry, name, (tw_expected_end){0});
        }
    }
    if (first->token_type == TW_TOKEN_END_TAG && inquiry->mistakes.count > number)
        expect_end(inquiry, name, (tw_expected_end){.closer = number});
}

/* A tag whose name the template prints may be any tag. */
static bool has_printed_name(const tw_linter *linter, tw_range tag)
{
    tw_string name = tw_written_name(linter->pass.text, tag.start);
    uint32_t start = name.len > 0 ? (uint32_t)(name.data - linter->pass.text.data) : 0;
    return !tw_is_empty(tag) &&
           tw_lint_is_printed(linter, (tw_range){start, start + (uint32_t)name.len});
}

static void report_mistakes(const tw_inquiry *inquiry)
{
    for (size_t i = 0; i < inquiry->mistakes.count; i++) {
        const tw_mistake *mistake = &inquiry->mistakes.items[i];
        if (mistake->record.rule != TW_NO_RULE &&
            !inquiry->node_facts[mistake->cause].hides_findings &&
            !has_printed_name(inquiry->linter, mistake->record.span) &&
            !has_printed_name(inquiry->linter, mistake->record.related))
            tw_lint_report(inquiry->linter, mistake->record);
    }
}

void tw_lint_structure(tw_linter *linter)
{
    const tw_document *document = linter->document;
    if (linter->events.count == 0 || (!linter->pass.has_tree_errors && !linter->checks_style))
        return;
    const tw_allocator *allocator = linter->allocator;
    tw_inquiry inquiry = {
        .linter = linter,
        .nodes = document->nodes.items,
        .node_facts = tw_allocate_zeroed(allocator, document->nodes.count, sizeof(tw_node_facts)),
        .name_facts = tw_allocate_zeroed(allocator, TW_TAG_COUNT + document->names.count,
                                         sizeof(tw_name_facts)),
        .search = tw_start_indentation_search(linter)};
    if (tw_lint_allocated(linter, inquiry.node_facts && inquiry.name_facts))
        mark_damaged_elements(&inquiry);

    const tw_lint_event *last = linter->events.items + linter->events.count;
    for (const tw_lint_event *first = linter->events.items, *end = first;
         first < last && linter->status == TW_OK; first = end) {
        while (end < last && end->token.end == first->token.end &&
               end->token_type == first->token_type)
            end++;
        judge_token(&inquiry, first, end);
    }
    if (linter->status == TW_OK) {
        tw_account_for_unclosed(&inquiry);
        report_mistakes(&inquiry);
    }
    tw_release(allocator, inquiry.node_facts);
    tw_release(allocator, inquiry.name_facts);
    tw_release(allocator, inquiry.mistakes.items);
    tw_release(allocator, inquiry.expected_ends.items);
    tw_release(allocator, inquiry.expected_opens.items);
}

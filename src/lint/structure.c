/* Going through the builder's events, token by token: see inquiry.h. */
#include "lint/inquiry.h"

enum { MOST_REOPENED = 64 };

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
        return TW_NO_RANGE;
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
        tw_expect_end(inquiry, name, (tw_expected_end){0});
    if (inquiry->opening_told || pass->reading != TW_AS_PAGE) {
        mistake->record.rule = TW_NO_RULE;
        return;
    }
    inquiry->opening_told = true;
    tw_range early = find_early_content(inquiry);
    if (event->code == TW_ERR_MISPLACED_DOCTYPE) {
        mistake->record.related = inquiry->first_content;
    } else if (event->code == TW_ERR_HEAD_CONTENT_AFTER_HEAD) {
        mistake->record.related = TW_NO_RANGE;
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
    /* `<!DOCTPYE html>` has its finding as a comment. */
    bool is_misspelt = tw_stands_at(pass->text, tw_skip_spaces(pass->text, 0), "<!d");
    return is_whole_page && !is_misspelt && tw_is_empty(pass->doctype) && pass->number == 0 &&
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
    bool goes_on = tw_is_still_outside_cells(inquiry, event);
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
        tw_expect_end(inquiry, TW_TAG_TABLE, (tw_expected_end){0});
    around->holds_table_parts = true;
}

static void judge_ignored_slash(tw_inquiry *inquiry, const tw_lint_event *event, uint32_t number)
{
    const tw_node_record *element = &inquiry->nodes[event->node];
    if (element->start != event->token.start)
        return;
    tw_excuse_element(inquiry, event->node, number);
    if (tw_tag_traits[element->tag] & TW_TRAIT_TEXT_CONTENT) {
        tw_expect_partners(inquiry, (tw_range){element->content_start, element->content_end},
                           number);
    }
    /* `<b>bold<b/>` */
    const tw_node_record *outer = &inquiry->nodes[element->parent];
    tw_mistake *mistake = tw_mistake_at(inquiry, number);
    if (mistake->record.rule == event->code && element->attribute_count == 0 &&
        outer->flags & TW_START_TAG_WRITTEN && tw_name_id(outer) == tw_name_id(element) &&
        !(outer->flags & TW_SELF_CLOSING) &&
        !((outer->flags | element->flags) & TW_END_TAG_WRITTEN)) {
        tw_retell(mistake, event->code, TW_SLASH_FORGOTTEN, event->token, tw_start_tag_of(outer));
        tw_excuse_element(inquiry, element->parent, number);
    }
}

/* The element that a start tag opened, if any. Reopened formatting may come before it. */
static tw_node element_opened_by(const tw_inquiry *inquiry, const tw_lint_event *event)
{
    size_t end =
        tw_min(inquiry->linter->document->nodes.count, event->newest + (size_t)MOST_REOPENED);
    for (tw_node node = event->newest + 1; node < end; node++)
        if (inquiry->nodes[node].flags & TW_START_TAG_WRITTEN)
            return inquiry->nodes[node].start == event->token.start ? node : TW_NO_NODE;
    return TW_NO_NODE;
}

static void judge_missing_doctype(tw_inquiry *inquiry, const tw_lint_event *event, uint32_t number)
{
    tw_linter *linter = inquiry->linter;
    inquiry->first_content = event->token;
    if (!needs_doctype(linter, event->token))
        return;
    tw_lint_report_at(linter, event->code, event->token);
    /* Without its `!` it is an element, and begins the body. */
    if (tw_stands_at(linter->pass.text, event->token.start, "<doctype")) {
        inquiry->opening_told = true;
        tw_excuse_element(inquiry, element_opened_by(inquiry, event), number);
    }
}

/* Django Cotton and Twig replace these before a browser sees them. */
static bool is_server_component(const tw_linter *linter, tw_range tag)
{
    return linter->language == TW_TEMPLATE_JINJA &&
           (tw_stands_at(linter->pass.text, tag.start, "<c-") ||
            tw_stands_at(linter->pass.text, tag.start, "<twig:"));
}

static void judge_nesting(tw_inquiry *inquiry, uint32_t number, uint32_t name)
{
    tw_mistake *mistake = tw_mistake_at(inquiry, number);
    const tw_lint_event *event = mistake->event;
    const tw_node_record *outer = &inquiry->nodes[event->node];
    tw_node opened = element_opened_by(inquiry, event);
    const tw_node_record *inner = &inquiry->nodes[opened];
    if (name == TW_TAG_SELECT)
        tw_expect_end(inquiry, name, (tw_expected_end){0});
    /* A link that another tag closed, and the builder reopened, has its finding already. */
    if (outer->flags & TW_CLONED || outer->end < event->token.start ||
        inquiry->node_facts[event->node].has_finding) {
        mistake->record.rule = TW_NO_RULE;
    } else if (opened && name == tw_name_id(outer) && inner->attribute_count == 0 &&
               !(inner->flags & TW_END_TAG_WRITTEN)) {
        mistake->record.variant = TW_SLASH_FORGOTTEN;
        tw_excuse_element(inquiry, opened, number);
    }
}

static void judge_error(tw_inquiry *inquiry, uint32_t number, uint32_t name)
{
    tw_mistake *mistake = tw_mistake_at(inquiry, number);
    const tw_lint_event *event = mistake->event;
    const tw_lint_pass *pass = &inquiry->linter->pass;
    tw_retell(mistake, event->code, TW_USUAL_WORDS, event->token,
              tw_start_tag_at(inquiry, event->node));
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
        tw_judge_stray_end_tag(inquiry, number, name);
        break;
    case TW_ERR_MISPLACED_START_TAG:
        judge_misplaced_tag(inquiry, mistake, name);
        /* fall through */
    case TW_ERR_FORM_IN_TABLE:
    case TW_ERR_FRAMESET_AFTER_BODY:
    case TW_ERR_IMAGE_START_TAG:
        tw_expect_end(inquiry, name, (tw_expected_end){0});
        break;
    case TW_ERR_NESTED_FORM:
        tw_expect_end(inquiry, name, (tw_expected_end){0});
        inquiry->form_is_nested = true;
        if (inquiry->node_facts[event->node].has_finding)
            mistake->record.rule = TW_NO_RULE;
        if (!(inquiry->nodes[event->node].flags & TW_END_TAG_WRITTEN))
            tw_excuse_element(inquiry, event->node, number);
        break;
    case TW_ERR_MISNESTED_END_TAG:
        mistake->cause = event->node;
        if (inquiry->nodes[event->node].flags & TW_CLONED ||
            (name == TW_TAG_FORM && inquiry->form_is_nested))
            mistake->record.rule = TW_NO_RULE;
        else
            tw_expect_open(inquiry, event->holder > event->node ? event->holder : event->node,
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
        mistake->record.related = TW_NO_RANGE;
        if (is_server_component(inquiry->linter, event->token))
            mistake->record.rule = TW_NO_RULE;
        break;
    default:
        break;
    }
}

/* ---- Elements closed without their end tags ---- */

static bool closes_by_nesting(const tw_lint_event *error)
{
    switch (error->kind == TW_EVENT_ERROR ? (tw_lint_rule)error->code : (tw_lint_rule)TW_NO_RULE) {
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
            tw_lint_report(linter,
                           (tw_lint_record){.rule = TW_RULE_OMITTED_END_TAG,
                                            .offset = element->start,
                                            .span = tw_start_tag_of(element),
                                            .related = at_end ? TW_NO_RANGE : event->token});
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
    tw_expect_end(inquiry, tw_name_id(element), expected);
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
        else if (event->kind == TW_EVENT_CLOSED &&
                 inquiry->nodes[event->node].flags & TW_FOSTER_PARENTED && told_until != end)
            told_until = event + 1;
    }
    if (!TW_LINT_PUSH(linter, &inquiry->mistakes, (tw_mistake){{.rule = TW_NO_RULE}, chief}))
        return;
    uint32_t number = (uint32_t)inquiry->mistakes.count;
    uint32_t name = tw_name_at(inquiry, first->token.start);
    bool is_misnested = chief->kind == TW_EVENT_ERROR && chief->code == TW_ERR_MISNESTED_END_TAG;
    bool damaged = tw_note_damage_before(inquiry, first->token, number);
    if (chief->kind == TW_EVENT_LATE_END)
        tw_was_expected(inquiry, chief, tw_name_id(&inquiry->nodes[chief->node]));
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
            judge_missing_doctype(inquiry, event, number);
        } else if (event->code == TW_ERR_NON_VOID_HTML_ELEMENT_START_TAG_WITH_TRAILING_SOLIDUS) {
            judge_ignored_slash(inquiry, event, number);
        } else if (event != chief && !closes_by_nesting(event) &&
                   event->token_type == TW_TOKEN_START_TAG) {
            tw_expect_end(inquiry, name, (tw_expected_end){0});
        }
    }
    if (first->token_type == TW_TOKEN_END_TAG && inquiry->mistakes.count > number)
        tw_expect_end(inquiry, name, (tw_expected_end){.closer = number});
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
        tw_mark_damaged_elements(&inquiry);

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

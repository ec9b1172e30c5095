/* Turns the tree builder's errors into findings, token by token. mistakes.h explains the method. */
#include "lint/diagnose.h"
#include "lint/nesting/end_tags.h"
#include "lint/nesting/unclosed.h"

enum { MOST_REOPENED = 64, SEARCH_BUDGET_PER_NODE = 32 };

/* ---- The doctype, html, head and body tags ---- */

static bool is_about_page_structure(const tw_lint_event *event, uint32_t name)
{
    if (event->code == TW_ERR_MISPLACED_START_TAG || event->code == TW_ERR_STRAY_END_TAG)
        return name == TW_TAG_HEAD;
    return event->code == TW_ERR_MISPLACED_DOCTYPE || event->code == TW_ERR_REPEATED_START_TAG ||
           event->code == TW_ERR_HEAD_CONTENT_AFTER_HEAD ||
           event->code == TW_ERR_BODY_CONTENT_IN_HEAD_NOSCRIPT;
}

/* The content that made the builder begin the body, if there is no `<body>` tag before it. */
static tw_range find_early_content(const tw_nesting *nesting)
{
    const tw_document *document = nesting->document;
    const tw_lint_check *check = nesting->check;
    tw_node body = tw_document_body(document);
    if (!tw_view_is_html(document, body, TW_TAG_BODY) ||
        tw_has_origin(document, body, TW_START_TAG_WRITTEN))
        return TW_NO_RANGE;
    uint32_t start = (uint32_t)tw_skip_spaces(check->text, tw_view_start(document, body));
    uint32_t len = (uint32_t)tw_written_name(check->text, start).len;
    return (tw_range){start, start + 1 + len};
}

/* Once one of these tags is out of place the others are too, so only the first is reported. */
static void diagnose_page_structure(tw_nesting *nesting, tw_mistake *mistake, uint32_t name)
{
    const tw_lint_event *event = mistake->event;
    const tw_page_facts *page = &nesting->notes->page;
    tw_range first = name == TW_TAG_BODY   ? page->body
                     : name == TW_TAG_HTML ? page->html
                     : name == TW_TAG_HEAD ? page->head
                                           : page->doctype;
    bool is_repeat = event->token_type != TW_TOKEN_END_TAG && !tw_is_empty(first) &&
                     first.start < event->token.start &&
                     (name == TW_TAG_BODY || name == TW_TAG_HTML);
    /* A page pasted into another brings its own `</body>` and `</html>`. */
    nesting->ending_reported |= is_repeat;
    if (is_repeat)
        tw_expect_end(nesting, name, (tw_expected_end){0});
    bool is_component = name == TW_TAG_TEMPLATE && tw_has_components(nesting->check);
    if (nesting->opening_reported || page->context != TW_AS_PAGE || is_component) {
        mistake->record.rule = TW_NO_RULE;
        return;
    }
    nesting->opening_reported = true;
    tw_range early = find_early_content(nesting);
    if (event->code == TW_ERR_MISPLACED_DOCTYPE) {
        mistake->record.related = nesting->first_content;
    } else if (event->code == TW_ERR_HEAD_CONTENT_AFTER_HEAD) {
        mistake->record.related = TW_NO_RANGE;
    } else if (event->code != TW_ERR_BODY_CONTENT_IN_HEAD_NOSCRIPT && !is_repeat &&
               !tw_is_empty(early) && early.start < event->token.start) {
        mistake->record.variant = TW_BODY_BEGAN_EARLY;
        mistake->record.related = early;
    }
}

static bool needs_doctype(const tw_nesting *nesting, tw_range first_token)
{
    const tw_lint_check *check = nesting->check;
    const tw_page_facts *page = &nesting->notes->page;
    bool is_whole_page =
        !tw_is_empty(page->html) || (!tw_is_empty(page->head) && !tw_is_empty(page->body));
    tw_span before = {0, tw_lint_origin(check, first_token.start)};
    /* `<!DOCTPYE html>` is already reported as a malformed comment. */
    bool is_misspelt = tw_stands_at(check->text, tw_skip_spaces(check->text, 0), "<!d");
    return is_whole_page && !is_misspelt && tw_is_empty(page->doctype) && check->pass == 0 &&
           !tw_template_prints_in(&check->outline, before);
}

/* ---- Other errors ---- */

static bool was_swallowed(const tw_nesting *nesting, tw_tag table_tag)
{
    return nesting->table_is_damaged && nesting->name_facts[table_tag].expected_end;
}

/* All the content between two of a table's own tags makes one finding. */
static void diagnose_outside_cell(tw_nesting *nesting, tw_mistake *mistake)
{
    const tw_lint_event *event = mistake->event;
    bool goes_on = tw_is_still_outside_cells(nesting, event);
    /* In a component, only its use shows which of its roots is rendered, and where. */
    bool in_component = !event->node && tw_has_components(nesting->check);
    if (goes_on || in_component)
        mistake->record.rule = TW_NO_RULE;
    nesting->outside_cell_end = event->token.end;
    mistake->cause = event->node;
}

static void diagnose_misplaced_tag(tw_nesting *nesting, tw_mistake *mistake, uint32_t name)
{
    const tw_lint_event *event = mistake->event;
    if (name >= TW_TAG_COUNT || !tw_is_table_tag(name))
        return;
    tw_node_facts *around = &nesting->node_facts[event->container];
    bool in_component = tw_view_is_html(nesting->document, event->container, TW_TAG_TEMPLATE) &&
                        tw_has_components(nesting->check);
    /* A fragment of Thymeleaf is put in its table by another file. */
    tw_string tag = tw_between(nesting->check->text, event->token.start, event->token.end);
    in_component |= tw_find_text(tag, 0, ":fragment=") < tag.len ||
                    tw_find_text(tag, 0, "-th-fragment=") < tag.len;
    mistake->record.variant = TW_OUTSIDE_TABLE;

    if (around->holds_table_parts || in_component || was_swallowed(nesting, TW_TAG_TABLE))
        mistake->record.rule = TW_NO_RULE;
    else
        tw_expect_end(nesting, TW_TAG_TABLE, (tw_expected_end){0});
    around->holds_table_parts = true;
}

static void diagnose_ignored_slash(tw_nesting *nesting, const tw_lint_event *event, uint32_t number)
{
    const tw_document *document = nesting->document;
    tw_node element = event->node;
    if (tw_view_start(document, element) != event->token.start)
        return;
    tw_excuse_element(nesting, element, number);
    tw_range content = {tw_view_content_start(document, element),
                        tw_view_content_end(document, element)};
    if (tw_tag_traits[tw_view_tag(document, element)] & TW_TRAIT_TEXT_CONTENT)
        tw_expect_partners(nesting, content, number);
    /* In `<b>bold<b/>`, the slash is at the wrong end. */
    tw_node outer = tw_view_parent(document, element);
    tw_mistake *mistake = tw_mistake_at(nesting, number);
    if (mistake->record.rule == event->code &&
        tw_has_origin(document, outer, TW_START_TAG_WRITTEN) &&
        !tw_has_origin(document, outer, TW_SELF_CLOSING | TW_END_TAG_WRITTEN) &&
        !tw_has_origin(document, element, TW_END_TAG_WRITTEN) &&
        tw_looks_like_end_tag(document, element, outer)) {
        tw_set_finding(mistake, event->code, TW_SLASH_FORGOTTEN, event->token,
                       tw_start_tag_of(document, outer));
        tw_excuse_element(nesting, outer, number);
    }
}

/* The element that a start tag opened, if any. Reopened formatting may come before it. */
static tw_node element_opened_by(const tw_nesting *nesting, const tw_lint_event *event)
{
    const tw_document *document = nesting->document;
    size_t end = tw_min(tw_view_node_count(document), event->newest + (size_t)MOST_REOPENED);
    for (tw_node node = event->newest + 1; node < end; node++)
        if (tw_has_origin(document, node, TW_START_TAG_WRITTEN))
            return tw_view_start(document, node) == event->token.start ? node : TW_NO_NODE;
    return TW_NO_NODE;
}

static void diagnose_missing_doctype(tw_nesting *nesting, const tw_lint_event *event,
                                     uint32_t number)
{
    tw_lint_check *check = nesting->check;
    nesting->first_content = event->token;
    if (!needs_doctype(nesting, event->token))
        return;
    tw_lint_report_at(check, event->code, event->token);
    /* Without its `!` it is an element, and begins the body. */
    if (tw_stands_at(check->text, event->token.start, "<doctype")) {
        nesting->opening_reported = true;
        tw_excuse_element(nesting, element_opened_by(nesting, event), number);
    }
}

/* Mail programs differ in what they make of HTML's own doctype, so e-mail keeps to these. */
static bool is_customary_in_mail(const tw_nesting *nesting, tw_range doctype)
{
    tw_string text = tw_between(nesting->check->text, doctype.start, doctype.end);
    return tw_document_quirks(nesting->document) != TW_QUIRKS &&
           (tw_find_text(text, 0, "-//w3c//dtd xhtml 1.0 ") < text.len ||
            tw_find_text(text, 0, "-//w3c//dtd html 4.01") < text.len);
}

static void diagnose_nested_element(tw_nesting *nesting, uint32_t number, uint32_t name)
{
    const tw_document *document = nesting->document;
    tw_mistake *mistake = tw_mistake_at(nesting, number);
    const tw_lint_event *event = mistake->event;
    tw_node outer = event->node;
    tw_node inner = element_opened_by(nesting, event);
    if (name == TW_TAG_SELECT)
        tw_expect_end(nesting, name, (tw_expected_end){0});
    /* A link that another tag closed, and the builder reopened, has its finding already. */
    if (tw_has_origin(document, outer, TW_CLONED) ||
        tw_view_end(document, outer) < event->token.start ||
        nesting->node_facts[event->node].has_finding) {
        mistake->record.rule = TW_NO_RULE;
    } else if (inner && tw_looks_like_end_tag(document, inner, outer) &&
               !tw_has_origin(document, inner, TW_END_TAG_WRITTEN)) {
        mistake->record.variant = TW_SLASH_FORGOTTEN;
        tw_excuse_element(nesting, inner, number);
    }
}

static void diagnose_error(tw_nesting *nesting, uint32_t number, uint32_t name)
{
    const tw_document *document = nesting->document;
    tw_mistake *mistake = tw_mistake_at(nesting, number);
    const tw_lint_event *event = mistake->event;
    const tw_page_facts *page = &nesting->notes->page;
    tw_set_finding(mistake, event->code, TW_USUAL_WORDS, event->token,
                   tw_start_tag_of(document, event->node));
    if (is_about_page_structure(event, name)) {
        diagnose_page_structure(nesting, mistake, name);
        return;
    }
    if (tw_is_outside_cell(event->code))
        diagnose_outside_cell(nesting, mistake);
    else if (tw_is_nested_element(event->code))
        diagnose_nested_element(nesting, number, name);
    switch (event->code) {
    case TW_ERR_STRAY_END_TAG:
    case TW_ERR_STRAY_P_END_TAG:
    case TW_ERR_END_TAG_OF_CLOSED_ELEMENT:
        tw_diagnose_stray_end_tag(nesting, number, name);
        break;
    case TW_ERR_MISPLACED_START_TAG:
        diagnose_misplaced_tag(nesting, mistake, name);
        /* fall through */
    case TW_ERR_FORM_IN_TABLE:
    case TW_ERR_FRAMESET_AFTER_BODY:
    case TW_ERR_IMAGE_START_TAG:
        tw_expect_end(nesting, name, (tw_expected_end){0});
        break;
    case TW_ERR_NESTED_FORM:
        tw_expect_end(nesting, name, (tw_expected_end){0});
        nesting->form_is_nested = true;
        if (nesting->node_facts[event->node].has_finding)
            mistake->record.rule = TW_NO_RULE;
        if (!tw_has_origin(document, event->node, TW_END_TAG_WRITTEN))
            tw_excuse_element(nesting, event->node, number);
        break;
    case TW_ERR_MISNESTED_END_TAG:
        mistake->cause = event->node;
        if (tw_has_origin(document, event->node, TW_CLONED) ||
            (name == TW_TAG_FORM && nesting->form_is_nested))
            mistake->record.rule = TW_NO_RULE;
        else
            tw_expect_open(nesting, event->container > event->node ? event->container : event->node,
                           TW_EXCUSE_INNER, number, true);
        break;
    case TW_ERR_CELL_OUTSIDE_ROW:
        mistake->cause = event->container;
        if (was_swallowed(nesting, TW_TAG_TR))
            mistake->record.rule = TW_NO_RULE;
        break;
    case TW_ERR_CONTENT_AFTER_BODY:
        mistake->record.related = page->body_end;
        if (nesting->ending_reported)
            mistake->record.rule = TW_NO_RULE;
        nesting->ending_reported = true;
        break;
    case TW_ERR_NON_VOID_HTML_ELEMENT_START_TAG_WITH_TRAILING_SOLIDUS:
        mistake->record.related = TW_NO_RANGE;
        break;
    case TW_ERR_OBSOLETE_DOCTYPE:
        if (is_customary_in_mail(nesting, event->token))
            mistake->record.rule = TW_NO_RULE;
        break;
    default:
        break;
    }
}

/* ---- Elements closed without their end tags ---- */

static bool closes_by_nesting(const tw_lint_event *error)
{
    return error->kind == TW_EVENT_ERROR &&
           (tw_is_nested_element(error->code) || error->code == TW_ERR_HTML_IN_FOREIGN_CONTENT ||
            error->code == TW_ERR_BODY_CONTENT_IN_HEAD_NOSCRIPT ||
            error->code == TW_ERR_FRAMESET_AFTER_BODY);
}

static void note_closing(tw_nesting *nesting, const tw_lint_event *event, uint32_t closer,
                         bool is_reported)
{
    const tw_document *document = nesting->document;
    tw_lint_check *check = nesting->check;
    tw_node element = event->node;
    tw_node_facts *facts = &nesting->node_facts[element];
    tw_expected_end expected = {.closer = is_reported || facts->has_finding ? 0 : closer,
                                .element = element};
    bool at_end = event->token_type == TW_TOKEN_EOF;
    if (tw_end_tag_is_optional(document, element)) {
        if (check->checks_style)
            tw_lint_report(check, tw_finding_at(TW_RULE_OMITTED_END_TAG, TW_USUAL_WORDS,
                                                tw_start_tag_of(document, element),
                                                at_end ? TW_NO_RANGE : event->token));
    } else if (is_reported) {
        facts->hides_findings = facts->has_finding = true;
    } else {
        tw_mistake unclosed = {.event = event, .element = event->node};
        tw_set_finding(&unclosed, at_end ? TW_ERR_UNCLOSED_ELEMENT_AT_EOF : TW_ERR_UNCLOSED_ELEMENT,
                       TW_USUAL_WORDS, tw_start_tag_of(document, element), event->token);
        if (TW_LINT_PUSH(check, &nesting->mistakes, unclosed))
            expected.unclosed = (uint32_t)nesting->mistakes.count;
    }
    tw_expect_end(nesting, tw_view_name_id(document, element), expected);
}

/* ---- Each token ---- */

/* A token can raise several errors. The one with the highest weight is reported. */
static int weight_of(const tw_lint_event *event)
{
    if (event->kind != TW_EVENT_ERROR)
        return event->kind == TW_EVENT_LATE_END;
    if (event->code == TW_ERR_MISSING_DOCTYPE)
        return 0;
    bool is_about_position =
        event->code == TW_ERR_TAG_IN_TABLE || event->code == TW_ERR_CONTENT_AFTER_BODY;
    if (is_about_position)
        return event->token_type == TW_TOKEN_END_TAG ? 2 : 4;
    return 3;
}

static void diagnose_token(tw_nesting *nesting, const tw_lint_event *first,
                           const tw_lint_event *end)
{
    const tw_document *document = nesting->document;
    tw_lint_check *check = nesting->check;
    const tw_lint_event *primary = first;
    const tw_lint_event *reported_until = first; /* earlier closings follow from another finding */
    for (const tw_lint_event *event = first; event < end; event++) {
        if (weight_of(event) > weight_of(primary))
            primary = event;
        if (closes_by_nesting(event))
            reported_until = end;
        else if (event->kind == TW_EVENT_CLOSED &&
                 tw_has_origin(document, event->node, TW_FOSTER_PARENTED) && reported_until != end)
            reported_until = event + 1;
    }
    if (!TW_LINT_PUSH(check, &nesting->mistakes, (tw_mistake){{.rule = TW_NO_RULE}, primary}))
        return;
    uint32_t number = (uint32_t)nesting->mistakes.count;
    uint32_t name = tw_name_at(nesting, first->token.start);
    bool is_misnested =
        primary->kind == TW_EVENT_ERROR && primary->code == TW_ERR_MISNESTED_END_TAG;
    bool damaged = tw_note_damage_before(nesting, first->token, number);
    if (primary->kind == TW_EVENT_LATE_END)
        tw_was_expected(nesting, primary, tw_view_name_id(document, primary->node));
    else if (weight_of(primary) > 0 && !damaged)
        diagnose_error(nesting, number, name);

    for (const tw_lint_event *event = first; event < end; event++) {
        if (event->kind == TW_EVENT_CLOSED) {
            /* Misnested formatting hands its end tag to a copy. */
            bool has_end_tag = is_misnested && tw_view_name_id(document, event->node) == name;
            if (!has_end_tag)
                note_closing(nesting, event, number, event < reported_until);
        } else if (event->kind != TW_EVENT_ERROR) {
            continue;
        } else if (event->code == TW_ERR_MISSING_DOCTYPE) {
            diagnose_missing_doctype(nesting, event, number);
        } else if (event->code == TW_ERR_NON_VOID_HTML_ELEMENT_START_TAG_WITH_TRAILING_SOLIDUS) {
            diagnose_ignored_slash(nesting, event, number);
        } else if (event != primary && !closes_by_nesting(event) &&
                   event->token_type == TW_TOKEN_START_TAG) {
            tw_expect_end(nesting, name, (tw_expected_end){0});
        }
    }
    if (first->token_type == TW_TOKEN_END_TAG && nesting->mistakes.count > number)
        tw_expect_end(nesting, name, (tw_expected_end){.closer = number});
}

/* A tag whose name the template prints may be any tag. */
static bool has_printed_name(const tw_lint_check *check, tw_range tag)
{
    return !tw_is_empty(tag) && tw_lint_is_printed(check, tw_name_of_tag(check->text, tag.start));
}

static void report_mistakes(const tw_nesting *nesting)
{
    for (size_t i = 0; i < nesting->mistakes.count; i++) {
        const tw_mistake *mistake = &nesting->mistakes.items[i];
        if (mistake->record.rule != TW_NO_RULE &&
            !nesting->node_facts[mistake->cause].hides_findings &&
            !has_printed_name(nesting->check, mistake->record.span) &&
            !has_printed_name(nesting->check, mistake->record.related))
            tw_lint_report(nesting->check, mistake->record);
    }
}

void tw_diagnose_nesting(tw_parse_notes *notes)
{
    tw_lint_check *check = notes->check;
    const tw_document *document = notes->document;
    if (notes->events.count == 0 || (!notes->page.has_tree_errors && !check->checks_style))
        return;
    const tw_allocator *allocator = check->allocator;
    size_t nodes = tw_view_node_count(document);
    size_t names = tw_view_name_id_count(document);
    tw_nesting nesting = {check, notes, document, .search_budget = SEARCH_BUDGET_PER_NODE * nodes};
    nesting.node_facts = tw_allocate_zeroed(allocator, nodes, sizeof(tw_node_facts));
    nesting.name_facts = tw_allocate_zeroed(allocator, names, sizeof(tw_name_facts));
    if (tw_lint_allocated(check, nesting.node_facts && nesting.name_facts))
        tw_mark_damaged_elements(&nesting);

    const tw_lint_event *last = notes->events.items + notes->events.count;
    for (const tw_lint_event *first = notes->events.items, *end = first;
         first < last && check->status == TW_OK; first = end) {
        while (end < last && end->token.end == first->token.end &&
               end->token_type == first->token_type)
            end++;
        diagnose_token(&nesting, first, end);
    }
    if (check->status == TW_OK) {
        tw_account_for_unclosed(&nesting);
        report_mistakes(&nesting);
    }
    tw_release(allocator, nesting.node_facts);
    tw_release(allocator, nesting.name_facts);
    tw_release(allocator, nesting.mistakes.items);
    tw_release(allocator, nesting.expected_ends.items);
    tw_release(allocator, nesting.expected_opens.items);
}

/* Notes on what the tree builder does. Nothing is judged here: whether an element was left open
 * or merely closed too late is not known until the input has ended. */
#include "lint/linter.h"

enum { HOLDER_REACH = 8 };

static bool is_drawing_tag(const tw_token *token)
{
    return token->tag > TW_TAG_SVG ||
           (token->tag == TW_TAG_UNKNOWN &&
            tw_is_listed(token->name, "ellipse clippath mask pattern marker filter tspan "
                                      "lineargradient radialgradient"));
}

/* A view is first read as content. Its tags may show that it is something else. */
static tw_reading reading_shown_by(tw_linter *linter, const tw_token *token)
{
    tw_lint_pass *pass = &linter->pass;
    tw_tag tag = token->tag;
    bool is_skeleton = token->type == TW_TOKEN_DOCTYPE || tag == TW_TAG_HTML ||
                       tag == TW_TAG_HEAD || tag == TW_TAG_BODY || tag == TW_TAG_FRAMESET;
    if (is_skeleton && linter->id_scopes.count == 0)
        return TW_AS_PAGE;
    if (pass->reading_is_settled || tag == TW_TAG_SCRIPT || tag == TW_TAG_STYLE)
        return pass->reading;
    pass->reading_is_settled = true;
    if (tag == TW_TAG_TD || tag == TW_TAG_TH)
        return TW_AS_CELLS;
    return tw_is_table_tag(tag) && tag != TW_TAG_TABLE ? TW_AS_ROWS
           : is_drawing_tag(token)                     ? TW_AS_SVG
                                                       : TW_AS_CONTENT;
}

static void keep_first(tw_range *first, const tw_token *token)
{
    if (tw_is_empty(*first))
        *first = tw_range_of(token->span);
}

static void note_opening(tw_linter *linter, const tw_token *token)
{
    tw_lint_pass *pass = &linter->pass;
    if (pass->reading != TW_AS_PAGE) {
        tw_reading shown = reading_shown_by(linter, token);
        if (shown != pass->reading)
            tw_parser_stop(linter->parser);
        pass->reading = shown;
    }
    if (token->type == TW_TOKEN_DOCTYPE)
        keep_first(&pass->doctype, token);
    else if (token->tag == TW_TAG_HTML)
        keep_first(&pass->html, token);
    else if (token->tag == TW_TAG_HEAD)
        keep_first(&pass->head, token);
    else if (token->tag == TW_TAG_BODY)
        keep_first(&pass->body, token);
}

static void on_token(void *context, const tw_token *token)
{
    tw_linter *linter = context;
    if (token->type == TW_TOKEN_CHARACTER || token->type == TW_TOKEN_EOF)
        return;
    tw_markup markup = {tw_range_of(token->span), token->type, token->tag};
    if (token->type == TW_TOKEN_START_TAG) {
        note_opening(linter, token);
        if (token->attribute_count > 0)
            markup.explained = tw_lint_start_tag(linter, token);
        if (token->tag == TW_TAG_TEMPLATE)
            TW_LINT_PUSH(linter, &linter->id_scopes, tw_lint_origin(linter, markup.span.start) + 1);
    } else if (token->type == TW_TOKEN_DOCTYPE) {
        note_opening(linter, token);
    } else if (token->tag == TW_TAG_BODY || token->tag == TW_TAG_HTML) {
        keep_first(&linter->pass.body_end, token);
    } else if (token->tag == TW_TAG_TEMPLATE && linter->id_scopes.count > 0) {
        linter->id_scopes.count--;
    }
    if (tw_is_table_tag(token->tag))
        linter->pass.table_gap = markup.span.end;
    if (TW_UNLIKELY(linter->checks_style))
        tw_lint_style(linter, token);
    TW_LINT_PUSH(linter, &linter->markup, markup);
}

static tw_node find_holder(const tw_linter *linter)
{
    tw_node open[HOLDER_REACH];
    size_t count =
        tw_min(tw_parser_open_elements(linter->parser, open, HOLDER_REACH), HOLDER_REACH);
    while (count-- > 0) {
        const tw_node_record *element = tw_record(linter->document, open[count]);
        if (element->flags & TW_START_TAG_WRITTEN && !tw_end_tag_is_optional(element))
            return open[count];
    }
    return TW_NO_NODE;
}

static void add_event(tw_linter *linter, tw_lint_event event, const tw_token *token)
{
    event.token.end = (uint32_t)token->span.end;
    event.token_type = token->type;
    event.newest = (tw_node)linter->document->nodes.count - 1;
    event.table_gap = linter->pass.table_gap;
    TW_LINT_PUSH(linter, &linter->events, event);
}

static void on_error(void *context, const tw_tree_error *error, const tw_token *token)
{
    tw_linter *linter = context;
    /* White space between the rows of a partial is an error only for want of a table around it. */
    if (token->type == TW_TOKEN_CHARACTER && error->offset == token->span.end)
        return;
    linter->pass.has_tree_errors = true;
    /* on_closed() sees these, and also the elements that another error excuses. */
    if (error->code == TW_ERR_UNCLOSED_ELEMENT || error->code == TW_ERR_UNCLOSED_ELEMENT_AT_EOF)
        return;
    tw_lint_event event = {.kind = TW_EVENT_ERROR,
                           .code = (uint8_t)error->code,
                           .token.start = (uint32_t)error->offset,
                           .node = error->element,
                           .holder = find_holder(linter)};
    if (error->code == TW_ERR_NON_VOID_HTML_ELEMENT_START_TAG_WITH_TRAILING_SOLIDUS)
        tw_parser_open_elements(linter->parser, &event.node, 1);
    add_event(linter, event, token);
}

static bool on_closed(void *context, tw_node element, const tw_token *token)
{
    tw_linter *linter = context;
    const tw_node_record *record = tw_record(linter->document, element);
    unsigned origin = record->flags & (TW_START_TAG_WRITTEN | TW_END_TAG_WRITTEN | TW_CLONED);
    bool left_open = origin == TW_START_TAG_WRITTEN && record->start != token->span.start;
    if (TW_UNLIKELY(left_open || origin == (TW_CLONED | TW_END_TAG_WRITTEN)))
        add_event(linter,
                  (tw_lint_event){.kind = left_open ? TW_EVENT_CLOSED : TW_EVENT_LATE_END,
                                  .token.start = (uint32_t)token->span.start,
                                  .node = element},
                  token);
    return false;
}

/* A `recovery` callback would tell the same, but it keeps the builder off its fast lane. */
tw_observer tw_lint_observer(tw_linter *linter)
{
    return (tw_observer){
        .context = linter, .token = on_token, .closed = on_closed, .error = on_error};
}

/* Notes on what the tree builder does. Nothing is judged here: whether an element was left open
 * or merely closed too late is not known until the input has ended. */
#include "lint/linter.h"

enum { HOLDER_REACH = 8 };

/* ---- What the text is ---- */

static bool is_drawing_tag(tw_tag tag, tw_string name)
{
    return tag > TW_TAG_SVG ||
           (tag == TW_TAG_UNKNOWN &&
            tw_is_listed(name, "ellipse clippath mask pattern marker filter tspan textpath "
                               "lineargradient radialgradient animate animatetransform feblend "
                               "fecolormatrix fecomposite fedropshadow feflood fegaussianblur "
                               "femerge feoffset feturbulence"));
}

static bool is_formula_tag(tw_string name)
{
    return tw_is_listed(name, "mi mn mo ms mtext mspace mrow mfrac msqrt mroot msub msup msubsup "
                              "munder mover munderover mstyle mtable semantics");
}

/* A partial is read as what its first element, scripts and the like aside, can stand in. */
static tw_reading reading_of_partial(tw_linter *linter, const tw_token *token)
{
    const tw_document *document = linter->document;
    tw_tag tag = token->tag;
    tw_string name = token->name;
    uint32_t passed = 0;
    for (tw_node node = TW_ROOT; node < document->nodes.count; node++) {
        const tw_node_record *element = tw_record(document, node);
        if (!(element->flags & TW_START_TAG_WRITTEN) || element->start < passed)
            continue;
        if (!(element->flags & TW_END_TAG_WRITTEN) ||
            !tw_is_listed(tw_element_name(document, element), "script style template title")) {
            tag = element->tag;
            name = tw_element_name(document, element);
            break;
        }
        passed = element->end;
    }
    linter->pass.reading_is_settled = true;
    if (tag == TW_TAG_TD || tag == TW_TAG_TH)
        return TW_AS_CELLS;
    if (tw_is_table_tag(tag) && tag != TW_TAG_TABLE)
        return TW_AS_ROWS;
    if (is_formula_tag(name))
        return TW_AS_MATHML;
    return is_drawing_tag(tag, name) ? TW_AS_SVG : TW_AS_CONTENT;
}

/* A view is first read as content. An error on a start tag or doctype may show that it is
 * something else, and then the parse starts again. */
static void reconsider_reading(tw_linter *linter, const tw_token *token)
{
    tw_lint_pass *pass = &linter->pass;
    tw_tag tag = token->tag;
    bool is_skeleton = token->type == TW_TOKEN_DOCTYPE || tag == TW_TAG_HTML ||
                       tag == TW_TAG_HEAD || tag == TW_TAG_BODY || tag == TW_TAG_FRAMESET;
    tw_reading shown = pass->reading;
    if (is_skeleton && linter->language != TW_TEMPLATE_VUE)
        shown = TW_AS_PAGE;
    else if (pass->reading == TW_AS_CONTENT && !pass->reading_is_settled)
        shown = reading_of_partial(linter, token);
    if (shown != pass->reading)
        tw_parser_stop(linter->parser);
    pass->reading = shown;
}

/* ---- Tokens ---- */

static void keep_first(tw_range *first, const tw_token *token)
{
    if (tw_is_empty(*first))
        *first = tw_range_of(token->span);
}

static tw_markup markup_of(const tw_token *token)
{
    return (tw_markup){tw_range_of(token->span), token->type, token->tag};
}

/* A `<` in a name is no parse error. */
static void note_unfinished_tag(tw_linter *linter, const tw_token *token)
{
    size_t count = linter->markup.count;
    bool is_listed = count > 0 && linter->markup.items[count - 1].span.start == token->span.start;
    if (!is_listed && !TW_LINT_PUSH(linter, &linter->markup, markup_of(token)))
        return;
    tw_markup *tag = &linter->markup.items[linter->markup.count - 1];
    tag->damaged = tag->explained = true;
    tw_lint_report_at(linter, TW_RULE_UNFINISHED_TAG,
                      tw_head_of_tag(linter->pass.text, tag->span.start));
}

/* The tags that are noted here are none of them taken by the builder's fast path. */
static void note_tag(tw_linter *linter, const tw_token *token)
{
    tw_lint_pass *pass = &linter->pass;
    bool is_start = token->type == TW_TOKEN_START_TAG;
    if (token->tag == TW_TAG_HTML)
        keep_first(is_start ? &pass->html : &pass->body_end, token);
    else if (token->tag == TW_TAG_BODY)
        keep_first(is_start ? &pass->body : &pass->body_end, token);
    else if (token->tag == TW_TAG_HEAD && is_start)
        keep_first(&pass->head, token);
    pass->has_templates |= token->tag == TW_TAG_TEMPLATE;
}

static void on_token(void *context, const tw_token *token)
{
    tw_linter *linter = context;
    if (token->type == TW_TOKEN_CHARACTER)
        return;
    if (token->type == TW_TOKEN_DOCTYPE)
        keep_first(&linter->pass.doctype, token);
    if (token->type == TW_TOKEN_START_TAG || token->type == TW_TOKEN_END_TAG) {
        note_tag(linter, token);
        if (token->tag == TW_TAG_UNKNOWN && memchr(token->name.data, '<', token->name.len))
            note_unfinished_tag(linter, token);
        if (linter->has_choices)
            TW_LINT_PUSH(linter, &linter->tags, markup_of(token));
    }
    if (linter->checks_style)
        tw_lint_style(linter, token);
}

/* Notes text whose tags the builder will miss, unless markup within or after it is listed. */
static void note_lost_tags(tw_linter *linter, tw_range text)
{
    size_t count = linter->markup.count;
    if (count == 0 || linter->markup.items[count - 1].span.end <= text.start)
        TW_LINT_PUSH(linter, &linter->markup,
                     (tw_markup){text, TW_TOKEN_CHARACTER, .damaged = true});
}

/* `< b>`, `< /b>` and `<\b>` are text. `at` is just after the `<`. */
static void note_spoilt_tag(tw_linter *linter, uint32_t at)
{
    tw_string text = linter->pass.text;
    size_t slash = tw_skip_spaces(text, at);
    tw_string name = tw_word_at(text, slash + tw_is_one_of(tw_byte_at(text, slash), "/\\"));
    size_t end = (size_t)(name.data - text.data) + name.len;
    if (tw_byte_at(text, at - 1) == '<' && tw_byte_at(text, end) == '>')
        note_lost_tags(linter, (tw_range){at - 1, (uint32_t)end});
}

void tw_lint_note_errors(void *context, const tw_token *token, uint64_t from,
                         const tw_error *errors, size_t count)
{
    tw_linter *linter = context;
    if (!tw_lint_has_room(linter, linter->errors.count + count - 1)) {
        tw_parser_stop(linter->parser);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        tw_lint_error error = {(uint32_t)errors[i].position.offset, (uint8_t)errors[i].code};
        TW_LINT_PUSH(linter, &linter->errors, error);
        if (error.code == TW_ERR_INVALID_FIRST_CHARACTER_OF_TAG_NAME)
            note_spoilt_tag(linter, error.offset);
    }
    if (token->type == TW_TOKEN_EOF)
        linter->pass.cut_from = (uint32_t)from;
    else if (token->type != TW_TOKEN_CHARACTER)
        TW_LINT_PUSH(linter, &linter->markup, markup_of(token));
}

/* ---- The builder's errors and closings ---- */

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
    TW_LINT_PUSH(linter, &linter->events, event);
}

static void on_error(void *context, const tw_tree_error *error, const tw_token *token)
{
    tw_linter *linter = context;
    /* White space between the rows of a partial is an error only for want of a table around it. */
    if (token->type == TW_TOKEN_CHARACTER && error->offset == token->span.end)
        return;
    if (token->type == TW_TOKEN_START_TAG || token->type == TW_TOKEN_DOCTYPE)
        reconsider_reading(linter, token);
    linter->pass.has_tree_errors = true;
    /* on_closed() sees these, and also the elements that another error excuses. */
    if (error->code == TW_ERR_UNCLOSED_ELEMENT || error->code == TW_ERR_UNCLOSED_ELEMENT_AT_EOF)
        return;
    if (!tw_lint_has_room(linter, linter->pass.tree_errors++)) {
        tw_parser_stop(linter->parser);
        return;
    }
    tw_lint_event event = {.kind = TW_EVENT_ERROR,
                           .code = (uint8_t)error->code,
                           .token.start = (uint32_t)error->offset,
                           .node = error->element,
                           .holder = find_holder(linter)};
    if (error->code == TW_ERR_NON_VOID_HTML_ELEMENT_START_TAG_WITH_TRAILING_SOLIDUS)
        tw_parser_open_elements(linter->parser, &event.node, 1);
    add_event(linter, event, token);
}

static bool has_source(const tw_document *document, const tw_node_record *script)
{
    const tw_attribute_record *attributes = tw_attributes(document, script);
    for (size_t i = 0; i < script->attribute_count; i++)
        if (tw_string_is(tw_slice_string(document, attributes[i].name), "src"))
            return true;
    return false;
}

/* A script or textarea with no end tag takes that of the next one, which is no parse error. Code
 * often holds `<script`, so a script is looked into only if it should be empty and begins with a
 * tag. */
static void check_for_taken_end_tag(tw_linter *linter, const tw_node_record *element)
{
    tw_string text = tw_between(linter->pass.text, 0, element->content_end);
    bool is_script = element->tag == TW_TAG_SCRIPT;
    size_t first = tw_skip_spaces(text, element->content_start);
    if (element->ns != TW_NS_HTML || element->flags & TW_SELF_CLOSING ||
        (is_script &&
         (tw_written_name(text, first).len == 0 || !has_source(linter->document, element))))
        return;
    uint32_t next = (uint32_t)tw_find_text(text, first, is_script ? "<script" : "<textarea");
    if (next == text.len)
        return;
    tw_range next_tag = tw_head_of_tag(text, next);
    note_lost_tags(linter, (tw_range){element->content_start, next_tag.end});
    tw_lint_report(linter, (tw_lint_record){.rule = TW_ERR_UNCLOSED_ELEMENT,
                                            .variant = TW_TEXT_RUNS_TO_NEXT,
                                            .offset = element->start,
                                            .span = tw_start_tag_of(element),
                                            .related = next_tag});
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
    else if (record->tag == TW_TAG_SCRIPT || record->tag == TW_TAG_TEXTAREA)
        check_for_taken_end_tag(linter, record);
    return false;
}

tw_observer tw_lint_observer(tw_linter *linter)
{
    return (tw_observer){
        .context = linter, .token = on_token, .closed = on_closed, .error = on_error};
}

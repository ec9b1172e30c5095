#include "lint/parse.h"

#include "lint/style.h"
#include "tree/observe.h"

enum { CONTAINER_REACH = 8 };

/* ---- Choosing the context ---- */

static bool is_svg_tag(tw_tag tag, tw_string name)
{
    return tag > TW_TAG_SVG ||
           (tag == TW_TAG_UNKNOWN &&
            tw_is_listed(name, "ellipse clippath mask pattern marker filter tspan textpath "
                               "lineargradient radialgradient animate animatetransform feblend "
                               "fecolormatrix fecomposite fedropshadow feflood fegaussianblur "
                               "femerge feoffset feturbulence"));
}

/* A partial's context is one that can hold its first element, not counting scripts and the like. */
static tw_lint_context context_of_partial(tw_parse_notes *notes, const tw_token *token)
{
    const tw_document *document = notes->document;
    tw_tag tag = token->tag;
    tw_string name = token->name;
    uint32_t passed = 0;
    for (tw_node element = TW_ROOT; element < tw_view_node_count(document); element++) {
        if (!tw_has_origin(document, element, TW_START_TAG_WRITTEN) ||
            tw_view_start(document, element) < passed)
            continue;
        if (!tw_has_origin(document, element, TW_END_TAG_WRITTEN) ||
            !tw_is_listed(tw_view_name(document, element), "script style template title")) {
            tag = tw_view_tag(document, element);
            name = tw_view_name(document, element);
            break;
        }
        passed = tw_view_end(document, element);
    }
    notes->page.context_is_known = true;
    if (tw_tag_is_cell(tag))
        return TW_AS_CELLS;
    if (tw_is_table_tag(tag) && tag != TW_TAG_TABLE)
        return TW_AS_ROWS;
    if (tw_is_listed(name, "mi mn mo ms mtext mspace mrow mfrac msqrt mroot msub msup msubsup "
                           "munder mover munderover mstyle mtable semantics"))
        return TW_AS_MATHML;
    return is_svg_tag(tag, name) ? TW_AS_SVG : TW_AS_CONTENT;
}

/* Text is first parsed as body content. An error on a start tag or doctype may show that it is
 * something else, and then the parse starts again. */
static void reconsider_context(tw_parse_notes *notes, const tw_token *token)
{
    tw_page_facts *page = &notes->page;
    tw_tag tag = token->tag;
    bool is_page_structure = token->type == TW_TOKEN_DOCTYPE || tag == TW_TAG_HTML ||
                             tag == TW_TAG_HEAD || tag == TW_TAG_BODY || tag == TW_TAG_FRAMESET;
    tw_lint_context shown = page->context;
    if (is_page_structure && !tw_language_of(notes->check->language)->builds_nodes)
        shown = TW_AS_PAGE;
    else if (page->context == TW_AS_CONTENT && !page->context_is_known)
        shown = context_of_partial(notes, token);
    if (shown != page->context)
        tw_parser_stop(notes->parser);
    page->context = shown;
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

/* A `<` in a name, as in `<p<b>`, is not a parse error, so it is looked for here. */
static void note_unfinished_tag(tw_parse_notes *notes, const tw_token *token)
{
    size_t count = notes->markup.count;
    bool is_listed = count > 0 && notes->markup.items[count - 1].span.start == token->span.start;
    if (!is_listed && !TW_LINT_PUSH(notes->check, &notes->markup, markup_of(token)))
        return;
    tw_markup *tag = &notes->markup.items[notes->markup.count - 1];
    tag->damaged = tag->explained = true;
    tw_lint_report_at(notes->check, TW_RULE_UNFINISHED_TAG,
                      tw_head_of_tag(notes->check->text, tag->span.start));
}

/* The builder's fast path takes none of these tags, so they are always observed. */
static void note_tag(tw_parse_notes *notes, const tw_token *token)
{
    tw_page_facts *page = &notes->page;
    bool is_start = token->type == TW_TOKEN_START_TAG;
    if (token->tag == TW_TAG_HTML)
        keep_first(is_start ? &page->html : &page->body_end, token);
    else if (token->tag == TW_TAG_BODY)
        keep_first(is_start ? &page->body : &page->body_end, token);
    else if (token->tag == TW_TAG_HEAD && is_start)
        keep_first(&page->head, token);
    page->has_templates |= token->tag == TW_TAG_TEMPLATE;
}

static bool is_in_foreign_content(const tw_parse_notes *notes)
{
    tw_node current = TW_NO_NODE;
    tw_parser_open_elements(notes->parser, &current, 1);
    return tw_view_namespace(notes->document, current) != TW_NS_HTML ||
           notes->page.context == TW_AS_SVG;
}

static void on_token(void *context, const tw_token *token)
{
    tw_parse_notes *notes = context;
    if (token->type == TW_TOKEN_CHARACTER)
        return;
    if (token->type == TW_TOKEN_DOCTYPE)
        keep_first(&notes->page.doctype, token);
    if (token->type == TW_TOKEN_START_TAG || token->type == TW_TOKEN_END_TAG) {
        note_tag(notes, token);
        if (token->tag == TW_TAG_UNKNOWN && memchr(token->name.data, '<', token->name.len))
            note_unfinished_tag(notes, token);
        if (notes->has_choices)
            TW_LINT_PUSH(notes->check, &notes->tags, markup_of(token));
    }
    if (notes->check->checks_style)
        tw_check_style(notes->check, token, is_in_foreign_content(notes));
}

/* Notes text that holds tags which the builder will never see. The list stays in source order. */
static void note_lost_tags(tw_parse_notes *notes, tw_range text)
{
    size_t count = notes->markup.count;
    if (count == 0 || notes->markup.items[count - 1].span.end <= text.start)
        TW_LINT_PUSH(notes->check, &notes->markup,
                     (tw_markup){text, TW_TOKEN_CHARACTER, .damaged = true});
}

/* `< b>`, `< /b>` and `<\b>` are text. `at` is just after the `<`. */
static void note_mistyped_tag(tw_parse_notes *notes, uint32_t at)
{
    tw_string text = notes->check->text;
    size_t slash = tw_skip_spaces(text, at);
    tw_string name = tw_word_at(text, slash + tw_is_one_of(tw_byte_at(text, slash), "/\\"));
    size_t end = (size_t)(name.data - text.data) + name.len;
    if (tw_byte_at(text, at - 1) == '<' && tw_byte_at(text, end) == '>')
        note_lost_tags(notes, (tw_range){at - 1, (uint32_t)end});
}

static void on_syntax_errors(void *context, const tw_token *token, uint64_t from,
                             const tw_error *errors, size_t count)
{
    tw_parse_notes *notes = context;
    if (!tw_lint_has_room(notes->check, notes->errors.count + count - 1)) {
        tw_parser_stop(notes->parser);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        tw_lint_error error = {(uint32_t)errors[i].position.offset, (uint8_t)errors[i].code};
        TW_LINT_PUSH(notes->check, &notes->errors, error);
        if (error.code == TW_ERR_INVALID_FIRST_CHARACTER_OF_TAG_NAME)
            note_mistyped_tag(notes, error.offset);
    }
    if (token->type == TW_TOKEN_EOF)
        notes->page.cut_from = (uint32_t)from;
    else if (token->type != TW_TOKEN_CHARACTER)
        TW_LINT_PUSH(notes->check, &notes->markup, markup_of(token));
}

/* ---- Tree errors and closed elements ---- */

/* The innermost open element that needs an end tag. */
static tw_node find_container(const tw_parse_notes *notes)
{
    tw_node open[CONTAINER_REACH];
    size_t count =
        tw_min(tw_parser_open_elements(notes->parser, open, CONTAINER_REACH), CONTAINER_REACH);
    while (count-- > 0)
        if (tw_has_origin(notes->document, open[count], TW_START_TAG_WRITTEN) &&
            !tw_end_tag_is_optional(notes->document, open[count]))
            return open[count];
    return TW_NO_NODE;
}

static void add_event(tw_parse_notes *notes, tw_lint_event event, const tw_token *token)
{
    event.token.end = (uint32_t)token->span.end;
    event.token_type = token->type;
    event.newest = (tw_node)tw_view_node_count(notes->document) - 1;
    TW_LINT_PUSH(notes->check, &notes->events, event);
}

static void on_error(void *context, const tw_tree_error *error, const tw_token *token)
{
    tw_parse_notes *notes = context;
    /* White space between the rows of a partial is an error only because it has no table around it.
     */
    if (token->type == TW_TOKEN_CHARACTER && error->offset == token->span.end)
        return;
    if (token->type == TW_TOKEN_START_TAG || token->type == TW_TOKEN_DOCTYPE)
        reconsider_context(notes, token);
    notes->page.has_tree_errors = true;
    /* on_closed() notes these, along with unclosed elements that raise no error. */
    if (error->code == TW_ERR_UNCLOSED_ELEMENT || error->code == TW_ERR_UNCLOSED_ELEMENT_AT_EOF)
        return;
    if (!tw_lint_has_room(notes->check, notes->page.tree_errors++)) {
        tw_parser_stop(notes->parser);
        return;
    }
    tw_lint_event event = {.kind = TW_EVENT_ERROR,
                           .code = (uint8_t)error->code,
                           .token.start = (uint32_t)error->offset,
                           .node = error->element,
                           .container = find_container(notes)};
    if (error->code == TW_ERR_NON_VOID_HTML_ELEMENT_START_TAG_WITH_TRAILING_SOLIDUS)
        tw_parser_open_elements(notes->parser, &event.node, 1);
    add_event(notes, event, token);
}

/* A script or textarea with no end tag takes that of the next one, which is no parse error. Code
 * often holds `<script`, so a script is looked into only if it should be empty and begins with a
 * tag. */
static void check_for_taken_end_tag(tw_parse_notes *notes, tw_node element)
{
    const tw_document *document = notes->document;
    tw_string text = tw_between(notes->check->text, 0, tw_view_content_end(document, element));
    bool is_script = tw_view_tag(document, element) == TW_TAG_SCRIPT;
    size_t first = tw_skip_spaces(text, tw_view_content_start(document, element));
    if (tw_view_namespace(document, element) != TW_NS_HTML ||
        tw_has_origin(document, element, TW_SELF_CLOSING) ||
        (is_script && (tw_written_name(text, first).len == 0 ||
                       !tw_view_get(document, element, TW_LITERAL("src")).data)))
        return;
    uint32_t next = (uint32_t)tw_find_text(text, first, is_script ? "<script" : "<textarea");
    if (next == text.len)
        return;
    tw_range next_tag = tw_head_of_tag(text, next);
    note_lost_tags(notes, (tw_range){tw_view_content_start(document, element), next_tag.end});
    tw_lint_report(notes->check, tw_finding_at(TW_ERR_UNCLOSED_ELEMENT, TW_TEXT_RUNS_TO_NEXT,
                                               tw_start_tag_of(document, element), next_tag));
}

static bool on_closed(void *context, tw_node element, const tw_token *token)
{
    tw_parse_notes *notes = context;
    const tw_document *document = notes->document;
    unsigned origin =
        tw_view_origin(document, element) & (TW_START_TAG_WRITTEN | TW_END_TAG_WRITTEN | TW_CLONED);
    bool left_open =
        origin == TW_START_TAG_WRITTEN && tw_view_start(document, element) != token->span.start;
    if (TW_UNLIKELY(left_open || origin == (TW_CLONED | TW_END_TAG_WRITTEN)))
        add_event(notes,
                  (tw_lint_event){.kind = left_open ? TW_EVENT_CLOSED : TW_EVENT_LATE_END,
                                  .token.start = (uint32_t)token->span.start,
                                  .node = element},
                  token);
    else if (tw_view_tag(document, element) == TW_TAG_SCRIPT ||
             tw_view_tag(document, element) == TW_TAG_TEXTAREA)
        check_for_taken_end_tag(notes, element);
    return false;
}

/* ---- Parsing ---- */

bool tw_parse_notes_init(tw_parse_notes *notes, tw_lint_check *check)
{
    tw_parser_options options = check->options.parser;
    options.observer =
        &(tw_observer){.context = notes, .token = on_token, .closed = on_closed, .error = on_error};
    options.collect_errors = true;
    options.keep = TW_KEEP_ALL;
    notes->check = check;
    notes->parser = tw_parser_new(&options);
    if (!notes->parser)
        return false;
    tw_parser_divert_errors(notes->parser, on_syntax_errors);
    notes->document = tw_parser_document(notes->parser);
    return true;
}

/* A quick guess, which saves most pages from being parsed twice. */
static tw_lint_context guess_context(tw_string text)
{
    size_t first = tw_skip_spaces(text, 0);
    bool is_page = tw_stands_at(text, first, "<!doctype") || tw_stands_at(text, first, "<?xml");
    return is_page ? TW_AS_PAGE : TW_AS_CONTENT;
}

static bool has_unfinished_tags(const tw_document *document)
{
    for (uint32_t id = TW_TAG_COUNT; id < tw_view_name_id_count(document); id++) {
        tw_string name = tw_view_name_of_id(document, id);
        if (memchr(name.data, '<', name.len))
            return true;
    }
    return false;
}

/* The text is parsed again if its context was guessed wrongly, or if a name holds a `<`, which only
 * observing every token can locate. */
tw_status tw_parse_with_notes(tw_parse_notes *notes)
{
    static const char *const contexts[] = {
        [TW_AS_CONTENT] = "body", [TW_AS_ROWS] = "table",       [TW_AS_CELLS] = "tr",
        [TW_AS_SVG] = "svg g",    [TW_AS_MATHML] = "math mrow", [TW_AS_PAGE] = NULL};
    tw_string text = notes->check->text;
    size_t records = notes->check->records.count;
    tw_lint_context context = guess_context(text);
    bool sees_every_token = notes->has_choices;
    for (;;) {
        notes->page = (tw_page_facts){.context = context};
        notes->errors.count = notes->markup.count = notes->tags.count = notes->events.count = 0;
        notes->check->records.count = records;
        tw_parser_observe_fast_path(notes->parser, sees_every_token);
        tw_status status = tw_parser_set_context(notes->parser, contexts[context]);
        if (status == TW_OK)
            status = tw_parser_parse(notes->parser, text.data, text.len);
        if (notes->check->status != TW_OK)
            return notes->check->status;
        if (status == TW_STOPPED)
            context = notes->page.context;
        else if (status == TW_OK && !sees_every_token && has_unfinished_tags(notes->document))
            sees_every_token = true;
        else if (status != TW_OK)
            return status;
        else
            break;
    }
    if (notes->check->checks_style && !sees_every_token)
        tw_check_style_of_tree(notes->check, notes->document, context == TW_AS_SVG);
    return notes->check->status;
}

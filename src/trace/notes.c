/* Chooses a sentence for each recovery, and fills in the names. In a sentence, %n is the element
 * concerned, %o the other element, %t the token, and %s a start tag with the token's name. */
#include "trace/notes.h"

#include "base/search.h"
#include "base/visible.h"

/* How many of the innermost open elements are searched to explain an ignored end tag. */
enum { SEARCHED_ELEMENTS = 256 };

typedef struct note_subject {
    tw_parser *parser;
    const tw_document *document;
    const tw_recovery *recovery;
    const tw_token *token;
} note_subject;

static tw_string subject_name(const note_subject *s)
{
    return tw_node_name(s->document, s->recovery->node);
}

static bool is_listed_start_tag(const note_subject *s, const char *list)
{
    return s->token->type == TW_TOKEN_START_TAG && tw_is_listed(s->token->name, list);
}

static const char *implied_note(const note_subject *s)
{
    tw_string name = subject_name(s);
    if (tw_is_listed(name, "html head body"))
        return "opened an implied %n, which every page has";
    if (tw_is_listed(name, "p"))
        return "opened an implied %n, so that %t has something to close";
    if (tw_is_listed(name, "br"))
        return "kept %n off the stack: it is void, with no content and no end tag";
    return "opened an implied %n, which the table needs around %t";
}

static bool starts_a_sibling(const note_subject *s)
{
    static const char *const families[] = {
        "li",           "dd dt", "p",     "option",
        "optgroup",     "tr",    "td th", "thead tbody tfoot colgroup caption",
        "rb rt rp rtc",
    };
    for (size_t i = 0; i < TW_COUNT_OF(families); i++)
        if (tw_is_listed(subject_name(s), families[i]))
            return is_listed_start_tag(s, families[i]);
    return false;
}

/* Whether the token is an end tag with the name of the element concerned. */
static bool is_subject_end_tag(const note_subject *s)
{
    return s->token->type == TW_TOKEN_END_TAG &&
           tw_equal_ignoring_case(s->token->name, subject_name(s));
}

static const char *closed_note(const note_subject *s)
{
    const tw_token *token = s->token;
    /* These close at the end of every page, which is not worth a note. */
    if (tw_is_listed(subject_name(s), "html body"))
        return "";
    if (token->type == TW_TOKEN_EOF)
        return "closed %n, which was left open at the end";
    if (tw_is_listed(subject_name(s), "head"))
        return "closed %n, because %t belongs after it";
    if (is_subject_end_tag(s))
        return "closed the copy of %n";
    if (starts_a_sibling(s))
        return "closed %n, because a sibling %t began";
    bool is_foreign = tw_node_namespace(s->document, s->recovery->node) != TW_NS_HTML;
    if (token->type != TW_TOKEN_END_TAG || tw_is_listed(token->name, is_foreign ? "br p" : "br") ||
        (tw_is_listed(subject_name(s), "colgroup") && !tw_is_listed(token->name, "table template")))
        return "closed %n, because %t cannot go inside it here";
    return "closed %n too, because it was still open inside %s";
}

static const char *ignored_end_tag_note(const note_subject *s)
{
    tw_node open[SEARCHED_ELEMENTS];
    size_t count = tw_parser_open_elements(s->parser, open, SEARCHED_ELEMENTS);
    for (size_t i = 0; i < tw_min(count, SEARCHED_ELEMENTS); i++)
        if (tw_equal_ignoring_case(tw_node_name(s->document, open[i]), s->token->name))
            return "ignored %t: an open %s cannot be closed from here";
    return count > SEARCHED_ELEMENTS ? "ignored %t: no %s is open within its reach"
                                     : "ignored %t: no %s is open";
}

static const char *ignored_note(const note_subject *s)
{
    const tw_token *token = s->token;
    if (token->type == TW_TOKEN_END_TAG)
        return ignored_end_tag_note(s);
    if (token->type == TW_TOKEN_DOCTYPE)
        return "ignored the doctype, which counts only at the very start";
    if (is_listed_start_tag(s, "caption col colgroup tbody td tfoot th thead tr"))
        return "ignored %t, which needs its place in a table";
    if (token->type != TW_TOKEN_CHARACTER)
        return "ignored %t, which cannot appear here";
    if (tw_skip_spaces(token->data, 0) == token->data.len)
        return "dropped whitespace, which does not count before the head";
    return token->has_null ? "dropped a NUL character" : "dropped text that cannot appear here";
}

static const char *quirks_note(const note_subject *s)
{
    if (s->token->type != TW_TOKEN_DOCTYPE)
        return "chose quirks mode (the rules for old pages): no <!DOCTYPE html> came first";
    return tw_document_quirks(s->document) == TW_QUIRKS
               ? "chose quirks mode, because the doctype is old or malformed"
               : "chose limited-quirks mode, because the doctype is a transitional one";
}

static const char *recovery_note(const note_subject *s)
{
    switch (s->recovery->type) {
    case TW_RECOVERY_IMPLIED:
        return implied_note(s);
    case TW_RECOVERY_CLOSED:
        return closed_note(s);
    case TW_RECOVERY_VOID:
        if (tw_node_namespace(s->document, s->recovery->node) != TW_NS_HTML)
            return "kept %n off the stack: in SVG and MathML, /> closes an element";
        if (tw_document_xhtml(s->document) &&
            tw_node_origin(s->document, s->recovery->node) & TW_SELF_CLOSING)
            return "kept %n off the stack: in XHTML, /> closes an element";
        return tw_is_listed(subject_name(s), "form")
                   ? "kept %n off the stack: directly in a table it stays empty"
                   : "kept %n off the stack: it is void, with no content and no end tag";
    case TW_RECOVERY_IGNORED:
        return ignored_note(s);
    case TW_RECOVERY_REOPENED:
        return is_subject_end_tag(s)
                   ? "wrapped its content so far in a copy of %n, to keep the formatting"
                   : "reopened %n as a copy: formatting carries on until its own end tag";
    case TW_RECOVERY_FORGOTTEN:
        return is_subject_end_tag(s)
                   ? "%t closes nothing, but without it later text would have reopened %n"
                   : "will no longer reopen %n";
    case TW_RECOVERY_FOSTERED:
        return s->recovery->node ? "moved %n out of the table, which cannot hold it there"
                                 : "moved text out of the table, which holds text only in cells";
    case TW_RECOVERY_ADOPTED:
        return "moved %n out of %o, because their tags overlap";
    case TW_RECOVERY_MERGED:
        return "gave any new attributes to the first %n, since a page has only one";
    case TW_RECOVERY_RENAMED:
        return s->token->type == TW_TOKEN_END_TAG ? "read %t as %s" : "read %t as <img>";
    case TW_RECOVERY_SLASH_IGNORED:
        return "left %n open: in HTML, /> does not close an element";
    case TW_RECOVERY_NEWLINE_DROPPED:
        return "dropped the line break that directly follows the start tag";
    case TW_RECOVERY_KEPT_OPEN:
        return "kept %n open, in case more content follows";
    case TW_RECOVERY_RESUMED:
        return "went back into %n, where %t belongs";
    case TW_RECOVERY_BODY_REMOVED:
        return "removed %n, to make way for %t";
    case TW_RECOVERY_QUIRKS:
        return quirks_note(s);
    case TW_RECOVERY_FILLED:
        return "filled %n with a copy of the selected %o";
    }
    return "";
}

static void put_note_tag(tw_buffer *out, const char *opening, tw_string name)
{
    tw_put_text(out, opening);
    tw_put_visible(out, name);
    tw_put_byte(out, '>');
}

static void put_note_token(tw_buffer *out, const tw_token *token)
{
    if (token->type == TW_TOKEN_START_TAG || token->type == TW_TOKEN_END_TAG)
        put_note_tag(out, token->type == TW_TOKEN_END_TAG ? "</" : "<", token->name);
    else
        tw_put_text(out, token->type == TW_TOKEN_CHARACTER ? "text" : "what follows");
}

static void put_note(tw_buffer *out, const note_subject *s, const char *sentence)
{
    for (const char *at = sentence; *at; at++) {
        if (*at != '%')
            tw_put_byte(out, *at);
        else if (*++at == 't')
            put_note_token(out, s->token);
        else if (*at == 's')
            put_note_tag(out, "<", s->token->name);
        else
            put_note_tag(
                out, "<",
                tw_node_name(s->document, *at == 'n' ? s->recovery->node : s->recovery->other));
    }
}

void tw_explain_recovery(tw_buffer *out, tw_parser *parser, const tw_recovery *recovery,
                         const tw_token *token)
{
    note_subject s = {parser, tw_parser_document(parser), recovery, token};
    put_note(out, &s, recovery_note(&s));
}

/* The parser mends this one error without reporting a recovery. */
void tw_explain_tree_error(tw_buffer *out, tw_parser *parser, const tw_tree_error *error,
                           const tw_token *token)
{
    note_subject s = {parser, tw_parser_document(parser), &(tw_recovery){.node = error->element},
                      token};
    if (error->code == TW_ERR_MISMATCHED_HEADING_END_TAG)
        put_note(out, &s, "let %t close %n: the end tag of any heading will do");
}

#include "recovery_words.h"

#include "base/ascii.h"
#include "base/buffer.h"
#include "terminal.h"

/* How many of the innermost open elements are searched to explain an ignored end tag. */
enum { SEARCHED_ELEMENTS = 256 };

typedef struct scene {
    tw_parser *parser;
    const tw_document *document;
    const tw_recovery *recovery;
    const tw_token *token;
} scene;

/* `list` is names with a space on both sides of each. */
static bool is_among(tw_string name, const char *list)
{
    for (const char *at = list; at[1]; at += strcspn(at + 1, " ") + 1)
        if (tw_equal_ignoring_case(name, (tw_string){at + 1, strcspn(at + 1, " ")}))
            return true;
    return false;
}

static tw_string node_name(const scene *s)
{
    return tw_node_name(s->document, s->recovery->node);
}

static bool is_start_of(const scene *s, const char *list)
{
    return s->token->type == TW_TOKEN_START_TAG && is_among(s->token->name, list);
}

/* An empty sentence means that there is nothing worth saying. In the others, %n is the element
 * concerned, %o the other one, %t the token, and %s the start tag of the token's name. */

static const char *implied(const scene *s)
{
    tw_string name = node_name(s);
    if (is_among(name, " html head body "))
        return "opened an implied %n, which every page has";
    if (is_among(name, " p "))
        return "opened an implied %n, so that %t has something to close";
    if (is_among(name, " br "))
        return "kept %n off the stack: it is void, with no content and no end tag";
    return "opened an implied %n, which the table needs around %t";
}

static bool starts_a_sibling(const scene *s)
{
    static const char *const families[] = {
        " li ",           " dd dt ", " p ",     " option ",
        " optgroup ",     " tr ",    " td th ", " thead tbody tfoot colgroup caption ",
        " rb rt rp rtc ",
    };
    for (size_t i = 0; i < TW_COUNT_OF(families); i++)
        if (is_among(node_name(s), families[i]))
            return is_start_of(s, families[i]);
    return false;
}

/* Whether the token is an end tag with the name of the element concerned. */
static bool is_own_end_tag(const scene *s)
{
    return s->token->type == TW_TOKEN_END_TAG &&
           tw_equal_ignoring_case(s->token->name, node_name(s));
}

static const char *closed(const scene *s)
{
    const tw_token *token = s->token;
    /* Every snippet would end with these, and they would teach nothing. */
    if (is_among(node_name(s), " html body "))
        return "";
    if (token->type == TW_TOKEN_EOF)
        return "closed %n, which was left open at the end";
    if (is_among(node_name(s), " head "))
        return "closed %n, because %t belongs after it";
    if (is_own_end_tag(s))
        return "closed the copy of %n";
    if (starts_a_sibling(s))
        return "closed %n, because a sibling %t began";
    bool is_foreign = tw_node_namespace(s->document, s->recovery->node) != TW_NS_HTML;
    if (token->type != TW_TOKEN_END_TAG || is_among(token->name, is_foreign ? " br p " : " br ") ||
        (is_among(node_name(s), " colgroup ") && !is_among(token->name, " table template ")))
        return "closed %n, because %t cannot go inside it here";
    return "closed %n too, because it was still open inside %s";
}

static const char *reopened(const scene *s)
{
    return is_own_end_tag(s) ? "wrapped its content so far in a copy of %n, to keep the formatting"
                             : "reopened %n as a copy: formatting carries on until its own end tag";
}

static const char *forgotten(const scene *s)
{
    return is_own_end_tag(s) ? "%t closes nothing, but without it later text would have reopened %n"
                             : "will no longer reopen %n";
}

static const char *ignored_end_tag(const scene *s)
{
    tw_node open[SEARCHED_ELEMENTS];
    size_t count = tw_parser_open_elements(s->parser, open, SEARCHED_ELEMENTS);
    for (size_t i = 0; i < tw_min(count, SEARCHED_ELEMENTS); i++)
        if (tw_equal_ignoring_case(tw_node_name(s->document, open[i]), s->token->name))
            return "ignored %t: an open %s cannot be closed from here";
    return count > SEARCHED_ELEMENTS ? "ignored %t: no %s is open within its reach"
                                     : "ignored %t: no %s is open";
}

static const char *ignored(const scene *s)
{
    const tw_token *token = s->token;
    if (token->type == TW_TOKEN_END_TAG)
        return ignored_end_tag(s);
    if (token->type == TW_TOKEN_DOCTYPE)
        return "ignored the doctype, which counts only at the very start";
    if (is_start_of(s, " caption col colgroup tbody td tfoot th thead tr "))
        return "ignored %t, which needs its place in a table";
    if (token->type != TW_TOKEN_CHARACTER)
        return "ignored %t, which cannot appear here";
    for (size_t i = 0; i < token->data.len; i++)
        if (!tw_is_space(token->data.data[i]))
            return token->has_null ? "dropped a NUL character"
                                   : "dropped text that cannot appear here";
    return "dropped whitespace, which does not count before the head";
}

static const char *quirks(const scene *s)
{
    if (s->token->type != TW_TOKEN_DOCTYPE)
        return "chose quirks mode (the rules for old pages): no <!DOCTYPE html> came first";
    return tw_document_quirks(s->document) == TW_QUIRKS
               ? "chose quirks mode, because the doctype is old or malformed"
               : "chose limited-quirks mode, because the doctype is a transitional one";
}

static const char *sentence_for(const scene *s)
{
    switch (s->recovery->type) {
    case TW_RECOVERY_IMPLIED:
        return implied(s);
    case TW_RECOVERY_CLOSED:
        return closed(s);
    case TW_RECOVERY_VOID:
        if (tw_node_namespace(s->document, s->recovery->node) != TW_NS_HTML)
            return "kept %n off the stack: in SVG and MathML, /> closes an element";
        return is_among(node_name(s), " form ")
                   ? "kept %n off the stack: directly in a table it stays empty"
                   : "kept %n off the stack: it is void, with no content and no end tag";
    case TW_RECOVERY_IGNORED:
        return ignored(s);
    case TW_RECOVERY_REOPENED:
        return reopened(s);
    case TW_RECOVERY_FORGOTTEN:
        return forgotten(s);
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
        return quirks(s);
    case TW_RECOVERY_FILLED:
        return "filled %n with a copy of the selected %o";
    }
    return "";
}

static void put_tag(tw_buffer *out, const char *opening, tw_string name)
{
    tw_put_text(out, opening);
    cli_put_visible(out, name);
    tw_put_byte(out, '>');
}

static void put_token(tw_buffer *out, const tw_token *token)
{
    if (token->type == TW_TOKEN_START_TAG || token->type == TW_TOKEN_END_TAG)
        put_tag(out, token->type == TW_TOKEN_END_TAG ? "</" : "<", token->name);
    else
        tw_put_text(out, token->type == TW_TOKEN_CHARACTER ? "text" : "what follows");
}

static void put_sentence(tw_buffer *out, const scene *s, const char *sentence)
{
    for (const char *at = sentence; *at; at++) {
        if (*at != '%')
            tw_put_byte(out, *at);
        else if (*++at == 't')
            put_token(out, s->token);
        else if (*at == 's')
            put_tag(out, "<", s->token->name);
        else
            put_tag(out, "<",
                    tw_node_name(s->document, *at == 'n' ? s->recovery->node : s->recovery->other));
    }
    if (*sentence)
        tw_put_byte(out, '\n');
}

void cli_put_recovery(tw_buffer *out, tw_parser *parser, const tw_recovery *recovery,
                      const tw_token *token)
{
    scene s = {parser, tw_parser_document(parser), recovery, token};
    put_sentence(out, &s, sentence_for(&s));
}

void cli_put_tree_error(tw_buffer *out, tw_parser *parser, const tw_tree_error *error,
                        const tw_token *token)
{
    scene s = {parser, tw_parser_document(parser), &(tw_recovery){.node = error->element}, token};
    if (error->code == TW_ERR_MISMATCHED_HEADING_END_TAG)
        put_sentence(out, &s, "let %t close %n: the end tag of any heading will do");
}

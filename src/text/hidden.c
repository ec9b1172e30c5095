/* Reads `hidden`, and as much of the CSS in a `style` attribute as decides `display`. */
#include "text/hidden.h"

#include "base/search.h"
#include "tagwise/text.h"

typedef struct css_cursor {
    const char *at;
    const char *end;
} css_cursor;

static bool take_css_byte(css_cursor *css, char byte)
{
    bool found = css->at < css->end && *css->at == byte;
    css->at += found;
    return found;
}

static bool skip_comment(css_cursor *css)
{
    if (css->end - css->at < 2 || css->at[0] != '/' || css->at[1] != '*')
        return false;
    css->at += 2;
    while (css->at < css->end && !(*css->at++ == '*' && take_css_byte(css, '/')))
        continue;
    return true;
}

static void skip_blanks(css_cursor *css)
{
    do {
        while (css->at < css->end && tw_is_space(*css->at))
            css->at++;
    } while (skip_comment(css));
}

/* Returns a word, and skips the blanks after it. */
static tw_string take_word(css_cursor *css)
{
    const char *start = css->at;
    while (css->at < css->end && (tw_is_alpha(*css->at) || *css->at == '-'))
        css->at++;
    tw_string word = {start, (size_t)(css->at - start)};
    skip_blanks(css);
    return word;
}

/* Skips to the next semicolon that is outside strings, comments and brackets. */
static void skip_declaration(css_cursor *css)
{
    size_t depth = 0;
    char quote = 0;
    while (css->at < css->end) {
        if (!quote && skip_comment(css))
            continue;
        char c = *css->at++;
        if (c == '\\')
            css->at += css->at < css->end;
        else if (quote)
            quote = (char)(c == quote || c == '\n' ? 0 : quote);
        else if (c == '"' || c == '\'')
            quote = c;
        else if (c == '(' || c == '[' || c == '{')
            depth++;
        else if (c == ')' || c == ']' || c == '}')
            depth -= depth > 0;
        else if (c == ';' && depth == 0)
            return;
    }
}

static tw_display classify(tw_string keyword)
{
    if (tw_equal_ignoring_case(keyword, TW_LITERAL("none")))
        return TW_DISPLAY_NONE;
    if (tw_is_listed(keyword, "block flex grid flow flow-root list-item table table-caption "
                              "table-cell table-footer-group table-header-group table-row "
                              "table-row-group -webkit-box -webkit-flex"))
        return TW_DISPLAY_BLOCK;
    if (tw_is_listed(keyword, "inline inline-block inline-flex inline-grid inline-table contents "
                              "math ruby ruby-text table-column table-column-group "
                              "-webkit-inline-box -webkit-inline-flex inherit initial unset"))
        return TW_DISPLAY_SHOWN;
    return tw_is_listed(keyword, "revert revert-layer") ? TW_DISPLAY_DEFAULT : TW_DISPLAY_INVALID;
}

static bool shows(tw_display display)
{
    return display == TW_DISPLAY_BLOCK || display == TW_DISPLAY_SHOWN;
}

/* Reads what follows "display:". */
static tw_display read_display(css_cursor css, bool *important)
{
    skip_blanks(&css);
    css_cursor rest = css;
    tw_string keyword = take_word(&css);
    tw_display value = classify(keyword);
    if (tw_equal_ignoring_case(keyword, TW_LITERAL("var")) && take_css_byte(&css, '(')) {
        /* Its value is in a style sheet. Showing too much loses no data. */
        skip_declaration(&rest);
        *important = memchr(css.at, '!', (size_t)(rest.at - css.at)) != NULL;
        return TW_DISPLAY_SHOWN;
    }
    while ((keyword = take_word(&css)).len > 0) { /* as in "inline flow-root" */
        tw_display next = classify(keyword);
        if (!shows(value) || !shows(next))
            return TW_DISPLAY_INVALID;
        value = next == TW_DISPLAY_BLOCK ? value : next;
    }

    *important = take_css_byte(&css, '!');
    skip_blanks(&css);
    if (*important && !tw_equal_ignoring_case(take_word(&css), TW_LITERAL("important")))
        return TW_DISPLAY_INVALID;
    return css.at == css.end || *css.at == ';' ? value : TW_DISPLAY_INVALID;
}

/* A quick test that spares most styles the parsing: few other properties have a p before an l. */
static bool may_mention_display(tw_string style)
{
    uint8_t found = 0;
    for (size_t i = 1; i < style.len; i++)
        found |= ((style.data[i - 1] | 0x20) == 'p') & ((style.data[i] | 0x20) == 'l');
    return found;
}

/* The last valid declaration wins, unless an earlier one is important and it is not. */
static TW_NOINLINE tw_display winning_display(tw_string style)
{
    tw_display winner = TW_DISPLAY_DEFAULT;
    if (!may_mention_display(style))
        return winner;
    bool winner_is_important = false;
    for (css_cursor css = {style.data, style.data + style.len}; css.at < css.end;
         skip_declaration(&css)) {
        skip_blanks(&css);
        if (!tw_equal_ignoring_case(take_word(&css), TW_LITERAL("display")) ||
            !take_css_byte(&css, ':'))
            continue;
        bool important = false;
        tw_display value = read_display(css, &important);
        if (value != TW_DISPLAY_INVALID && (important || !winner_is_important)) {
            winner = value;
            winner_is_important = important;
        }
    }
    return winner;
}

tw_display tw_display_by_attributes(const tw_document *document, tw_node element)
{
    bool hidden = tw_view_tag(document, element) == TW_TAG_DIALOG &&
                  !tw_view_get(document, element, TW_LITERAL("open")).data;
    tw_string style = {0};
    for (uint32_t i = tw_view_attribute_count(document, element); i-- > 0;) {
        tw_string name = tw_view_attribute_name(document, element, i);
        hidden |= tw_equal(name, TW_LITERAL("hidden"));
        if (tw_equal(name, TW_LITERAL("style")))
            style = tw_view_attribute_value(document, element, i);
    }
    tw_display display = style.len > 0 ? winning_display(style) : TW_DISPLAY_DEFAULT;
    hidden = hidden && tw_view_namespace(document, element) == TW_NS_HTML;
    return hidden && display == TW_DISPLAY_DEFAULT ? TW_DISPLAY_NONE : display;
}

bool tw_node_is_hidden(const tw_document *document, tw_node node)
{
    return tw_view_type(document, node) == TW_NODE_ELEMENT &&
           tw_display_of(document, node) == TW_DISPLAY_NONE;
}

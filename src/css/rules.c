/* "Consume a stylesheet's contents" and "consume a block's contents", without building a tree. */
#include "css/rules.h"

#include "base/vector.h"

/* What may end an item. */
enum { CSS_SEMICOLON = 1, CSS_OPENING_BRACE = 2, CSS_CLOSING_BRACE = 4, CSS_BANG = 8 };

/* The next byte that is a bracket, can end an item, or can begin a token that holds such bytes. It
 * may also stop at a few others. */
TW_INLINE size_t next_css_mark(tw_string css, size_t at, unsigned ends)
{
    unsigned char semicolon = ends & CSS_SEMICOLON ? ';' : '/';
    for (; at < css.len; at += TW_VECTOR_BYTES) {
        tw_vector block = {0};
        if (TW_LIKELY(css.len - at >= TW_VECTOR_BYTES))
            block = tw_vector_at(css.data + at);
        else
            memcpy(&block, css.data + at, css.len - at);
        size_t first = tw_vector_first((tw_vector)(((block | 0x20) - '{' <= 2) |
                                                   (block - '\'' <= 2) | (block - '!' <= 1) |
                                                   (block == '/') | (block == semicolon)));
        if (first < TW_VECTOR_BYTES)
            return at + first;
    }
    return css.len;
}

/* Whether the mark may be part of a string, an escape, a comment, a url() or "<!--". */
TW_INLINE bool needs_css_token(tw_string css, size_t mark)
{
    switch (css.data[mark]) {
    case '(':
        return tw_to_lower(tw_byte_at(css, mark - 1)) == 'l';
    case '/':
        return tw_byte_at(css, mark + 1) == '*';
    case '!':
        return tw_byte_at(css, mark - 1) == '<';
    default:
        return css.data[mark] == '\\' || tw_is_quote(css.data[mark]);
    }
}

/* Where to start reading tokens so as to reach `mark` rightly. None began before `from`. */
static size_t css_token_start(tw_string css, size_t from, size_t mark)
{
    char c = css.data[mark];
    if (c == '!')
        return mark - (mark > from);
    if (c != '(' && c != '\\')
        return mark;
    while (mark > from && tw_css_is_name_byte(css.data[mark - 1]))
        mark--;
    return mark - (mark > from && tw_is_one_of(css.data[mark - 1], "#@"));
}

static unsigned css_end_of(char c)
{
    return c == ';'   ? CSS_SEMICOLON
           : c == '{' ? CSS_OPENING_BRACE
           : c == '}' ? CSS_CLOSING_BRACE
           : c == '!' ? CSS_BANG
                      : 0;
}

/* Moves to the next of `ends` that is outside brackets, and returns it, or 0 at the end. Only the
 * tokens that could hide a bracket are read as tokens. */
static char find_css_end(tw_css_reader *reader, unsigned ends)
{
    const tw_string css = reader->css;
    char closers[TW_CSS_MAX_BRACKETS];
    size_t open = 0;
    for (size_t at = reader->at, mark; (mark = next_css_mark(css, at, ends)) < css.len;) {
        char c = css.data[mark];
        if (needs_css_token(css, mark)) {
            at = css_token_start(css, at, mark);
            tw_css_token token;
            do
                token = tw_css_next_token(css, &at);
            while (at <= mark);
            if (token.kind != TW_CSS_DELIMITER && token.kind != TW_CSS_FUNCTION)
                continue;
            mark = at - 1;
            c = css.data[mark];
        }
        at = mark + 1;
        if (open > 0 && c == closers[open - 1]) {
            open--;
        } else if (open == 0 && (css_end_of(c) & ends)) {
            reader->at = mark;
            return c;
        } else if (c == '(' || c == '[' || c == '{') {
            reader->too_deep = open == TW_CSS_MAX_BRACKETS;
            if (reader->too_deep)
                break;
            closers[open++] = (char)(c == '(' ? ')' : c + 2);
        }
    }
    reader->at = css.len;
    return 0;
}

/* Whether "important" and then the end of a declaration follow `at`. */
static bool ends_as_important(tw_string css, size_t at)
{
    tw_css_token word = tw_css_next_solid_token(css, &at);
    if (word.kind != TW_CSS_IDENT || !tw_css_is_one_of(word.value, "important"))
        return false;
    tw_css_token next = tw_css_next_solid_token(css, &at);
    return next.kind == TW_CSS_END || tw_css_is_delimiter(next, ';') ||
           tw_css_is_delimiter(next, '}');
}

/* Reads what follows a name and a colon. Returns false at a brace, which shows that those began a
 * nested rule, such as "a:hover {". Only a custom property can have a block in its value. */
static bool read_css_value(tw_css_reader *reader, tw_css_item *item)
{
    bool is_custom = tw_has_at(item->name, 0, TW_LITERAL("--"));
    unsigned ends = CSS_SEMICOLON | CSS_CLOSING_BRACE | (is_custom ? 0 : CSS_OPENING_BRACE);
    size_t start = reader->at;
    char end;
    while ((end = find_css_end(reader, ends | CSS_BANG)) == '!' &&
           !ends_as_important(reader->css, reader->at + 1))
        reader->at++;
    item->value = tw_between(reader->css, start, reader->at);
    item->important = end == '!';
    if (item->important)
        find_css_end(reader, ends);
    return end != '{';
}

/* Reads the item that begins with `first`. Returns false if it is malformed. */
static bool read_css_item(tw_css_reader *reader, tw_css_token first, tw_css_item *item)
{
    const tw_string css = reader->css;
    bool in_block = reader->depth > 0 || !reader->is_sheet;
    bool is_at_rule = first.kind == TW_CSS_AT_KEYWORD;
    *item = (tw_css_item){.kind = TW_CSS_DECLARATION, .name = first.value};
    if (in_block && first.kind == TW_CSS_IDENT &&
        tw_css_is_delimiter(tw_css_next_solid_token(css, &reader->at), ':') &&
        read_css_value(reader, item))
        return !reader->too_deep;

    size_t start = reader->at = is_at_rule ? first.end : first.start;
    char end = find_css_end(reader, CSS_OPENING_BRACE | (in_block ? CSS_CLOSING_BRACE : 0) |
                                        (in_block || is_at_rule ? CSS_SEMICOLON : 0));
    *item = (tw_css_item){.kind = TW_CSS_STATEMENT,
                          .name = is_at_rule ? first.value : TW_LITERAL(""),
                          .value = tw_between(css, start, reader->at)};
    reader->at += end == '{' || end == ';';
    if (end != '{')
        return is_at_rule && !reader->too_deep;
    item->kind = is_at_rule ? TW_CSS_AT_RULE : TW_CSS_RULE;
    reader->depth++;
    return true;
}

bool tw_css_next_item(tw_css_reader *reader, tw_css_item *item)
{
    for (;;) {
        tw_css_token first = tw_css_next_solid_token(reader->css, &reader->at);
        bool in_block = reader->depth > 0 || !reader->is_sheet;
        if (first.kind == TW_CSS_END)
            return false;
        if (in_block && tw_css_is_delimiter(first, '}')) {
            if (reader->depth == 0) /* it ends an attribute's declarations */
                break;
            reader->depth--;
            *item = (tw_css_item){.kind = TW_CSS_BLOCK_END};
            return true;
        }
        bool is_ignored =
            in_block ? tw_css_is_delimiter(first, ';') : first.kind == TW_CSS_HTML_COMMENT;
        if (!is_ignored && read_css_item(reader, first, item))
            return true;
    }
    reader->at = reader->css.len;
    return false;
}

void tw_css_skip_block(tw_css_reader *reader)
{
    if (find_css_end(reader, CSS_CLOSING_BRACE))
        reader->at++;
    reader->depth--;
}

tw_string tw_css_keyword(tw_string value)
{
    size_t at = 0;
    tw_css_token word = tw_css_next_solid_token(value, &at);
    return word.kind == TW_CSS_IDENT && tw_css_next_solid_token(value, &at).kind == TW_CSS_END
               ? word.value
               : TW_LITERAL("");
}

/* The tokens of CSS Syntax that selectors are made of: names, strings, escapes and An+B. */
#include "base/buffer.h"
#include "base/search.h"
#include "base/utf8.h"
#include "select/parser.h"

bool tw_css_fail(tw_selector_parser *p, size_t offset, const char *message)
{
    if (p->status == TW_OK) {
        p->status = TW_INVALID_ARGUMENT;
        p->error = (tw_selector_error){offset, message};
    }
    return false;
}

bool tw_css_allocated(tw_selector_parser *p, bool succeeded)
{
    if (!succeeded) {
        p->status = TW_NO_MEMORY;
        p->error = (tw_selector_error){0, tw_status_message(TW_NO_MEMORY)};
        p->is_fatal = true;
    }
    return succeeded;
}

int tw_css_peek(const tw_selector_parser *p, size_t ahead)
{
    size_t at = p->at + ahead;
    return at < p->text.len ? (unsigned char)p->text.data[at] : TW_END_OF_SELECTOR;
}

bool tw_css_accept(tw_selector_parser *p, char c)
{
    bool is_next = tw_css_peek(p, 0) == c;
    p->at += is_next;
    return is_next;
}

static bool is_newline(int c)
{
    return c == '\n' || c == '\r' || c == '\f';
}

/* Consumes one character of whitespace. CRLF counts as one. */
static bool accept_space(tw_selector_parser *p)
{
    if (tw_css_accept(p, '\r')) {
        tw_css_accept(p, '\n');
        return true;
    }
    bool is_next = tw_is_space(tw_css_peek(p, 0));
    p->at += is_next;
    return is_next;
}

void tw_css_skip_comments(tw_selector_parser *p)
{
    while (tw_stands_at(p->text, p->at, "/*"))
        p->at = tw_min(tw_find_text(p->text, p->at + 2, "*/") + 2, p->text.len);
}

bool tw_css_skip_space(tw_selector_parser *p)
{
    bool found = false;
    for (tw_css_skip_comments(p); accept_space(p); tw_css_skip_comments(p))
        found = true;
    return found;
}

void tw_css_skip_alternative(tw_selector_parser *p, size_t start)
{
    /* Reading any part twice would take time exponential in the nesting. */
    size_t reached = p->at;
    size_t open_brackets = 0;
    uint64_t square = 0; /* a bit for each of the innermost of those */
    int quote = 0;
    for (p->at = start;; p->at++) {
        if (!quote)
            tw_css_skip_comments(p);
        int c = tw_css_peek(p, 0);
        bool may_end = !quote && open_brackets == 0 && p->at >= reached;
        if (c == TW_END_OF_SELECTOR || (may_end && (c == ',' || c == ')')))
            return;
        if (c == '\\' && tw_css_peek(p, 1) != TW_END_OF_SELECTOR) {
            p->at++;
        } else if (quote) {
            quote = c == quote ? 0 : quote;
        } else if (c == '"' || c == '\'') {
            quote = c;
        } else if (c == '(' || c == '[') {
            open_brackets++;
            square = square << 1 | (c == '[');
        } else if (open_brackets > 0 && c == (square & 1 ? ']' : ')')) {
            open_brackets--;
            square >>= 1;
        }
    }
}

static bool escape_at(const tw_selector_parser *p, size_t ahead)
{
    return tw_css_peek(p, ahead) == '\\' && !is_newline(tw_css_peek(p, ahead + 1));
}

/* NUL stands for U+FFFD, so it belongs in a name. */
static bool name_starts_at(const tw_selector_parser *p, size_t ahead)
{
    int c = tw_css_peek(p, ahead);
    return tw_is_alpha(c) || c == '_' || c >= 0x80 || c == 0 || escape_at(p, ahead);
}

static bool name_continues_at(const tw_selector_parser *p, size_t ahead)
{
    int c = tw_css_peek(p, ahead);
    return name_starts_at(p, ahead) || tw_is_digit(c) || c == '-';
}

bool tw_css_at_identifier(const tw_selector_parser *p)
{
    if (tw_css_peek(p, 0) == '-')
        return tw_css_peek(p, 1) == '-' || name_starts_at(p, 1);
    return name_starts_at(p, 0);
}

static uint32_t take_character(tw_selector_parser *p)
{
    if (p->at == p->text.len)
        return 0;
    tw_utf8_char character = tw_utf8_decode(p->text.data + p->at, p->text.len - p->at);
    p->at += character.len;
    return character.code_point;
}

static uint32_t take_escaped(tw_selector_parser *p)
{
    if (tw_hex_value(tw_css_peek(p, 0)) < 0)
        return take_character(p);
    uint32_t value = 0;
    for (int digits = 0; digits < 6 && tw_hex_value(tw_css_peek(p, 0)) >= 0; digits++)
        value = value * 16 + tw_hex_value(p->text.data[p->at++]);
    accept_space(p);
    return value;
}

/* Moves one character, or the one that an escape stands for, into `word`. */
static void copy_character(tw_selector_parser *p)
{
    uint32_t c = tw_css_accept(p, '\\') ? take_escaped(p) : take_character(p);
    bool is_scalar = c > 0 && c <= 0x10FFFF && (c < 0xD800 || c > 0xDFFF);
    tw_put_code_point(&p->word, is_scalar ? c : TW_REPLACEMENT_CHARACTER);
}

static bool keep_word(tw_selector_parser *p, tw_string *out)
{
    *out = (tw_string){tw_arena_copy(&p->selector->arena, p->word.data, p->word.len), p->word.len};
    p->word.len = 0;
    return tw_css_allocated(p, out->data && p->word.status == TW_OK);
}

static bool read_identifier(tw_selector_parser *p, const char *missing)
{
    if (!tw_css_at_identifier(p))
        return tw_css_fail(p, p->at, missing);
    p->word.len = 0;
    while (name_continues_at(p, 0))
        copy_character(p);
    return true;
}

static void lower_word(tw_selector_parser *p)
{
    for (size_t i = 0; i < p->word.len; i++)
        p->word.data[i] = tw_to_lower(p->word.data[i]);
}

bool tw_css_identifier(tw_selector_parser *p, tw_string *out, const char *missing)
{
    return read_identifier(p, missing) && keep_word(p, out);
}

bool tw_css_lower_identifier(tw_selector_parser *p, tw_string *out, const char *missing)
{
    if (!read_identifier(p, missing))
        return false;
    lower_word(p);
    return keep_word(p, out);
}

bool tw_css_identifier_or_string(tw_selector_parser *p, tw_string *out, const char *missing)
{
    size_t start = p->at;
    int quote = tw_css_peek(p, 0);
    if (quote != '"' && quote != '\'')
        return tw_css_identifier(p, out, missing);

    p->word.len = 0;
    for (p->at++; !tw_css_accept(p, (char)quote);) {
        int c = tw_css_peek(p, 0);
        if (c == TW_END_OF_SELECTOR || is_newline(c))
            return tw_css_fail(p, start, "this quote is never closed");
        if (c == '\\' && !escape_at(p, 0)) { /* an escaped line break continues the string */
            p->at++;
            accept_space(p);
        } else {
            copy_character(p);
        }
    }
    return keep_word(p, out);
}

static bool accept_keyword(tw_selector_parser *p, tw_string keyword)
{
    if (!tw_stands_at(p->text, p->at, keyword.data) || name_continues_at(p, keyword.len))
        return false;
    p->at += keyword.len;
    return true;
}

/* 1 or -1, or 0 if no sign is next. */
static int take_sign(tw_selector_parser *p)
{
    if (tw_css_accept(p, '-'))
        return -1;
    return tw_css_accept(p, '+');
}

/* -1 if no digit is next. Larger numbers than fit are clamped, as CSS allows. */
static int32_t take_number(tw_selector_parser *p)
{
    if (!tw_is_digit(tw_css_peek(p, 0)))
        return -1;
    int64_t number = 0;
    while (tw_is_digit(tw_css_peek(p, 0))) {
        number = number * 10 + (p->text.data[p->at++] - '0');
        number = number < INT32_MAX ? number : INT32_MAX;
    }
    return (int32_t)number;
}

bool tw_css_step_and_offset(tw_selector_parser *p, tw_position_test *out)
{
    const char *expected = "expected a position, such as 3, odd or 2n+1";
    bool odd = accept_keyword(p, TW_LITERAL("odd"));
    if (odd || accept_keyword(p, TW_LITERAL("even"))) {
        out->step = 2;
        out->offset = odd;
        return true;
    }

    int sign = take_sign(p) < 0 ? -1 : 1;
    int32_t number = take_number(p);
    if (tw_css_accept(p, 'n') || tw_css_accept(p, 'N')) {
        out->step = sign * (number < 0 ? 1 : number);
        out->offset = 0;
        bool spaced = tw_css_skip_space(p);
        sign = take_sign(p);
        if (sign == 0)
            return spaced || !name_continues_at(p, 0) || tw_css_fail(p, p->at, expected);
        tw_css_skip_space(p);
        number = take_number(p);
    }
    if (number < 0 || name_continues_at(p, 0))
        return tw_css_fail(p, p->at, expected);
    out->offset = sign * number;
    return true;
}

static void put_collapsed(tw_buffer *out, tw_string text)
{
    for (size_t at = 0; at < text.len;) {
        size_t blank = tw_blank_length(text, at);
        if (tw_has_at(text, at, TW_SOFT_HYPHEN))
            at += TW_SOFT_HYPHEN.len;
        else if (blank == 0)
            tw_put_byte(out, text.data[at++]);
        else if (out->len == 0 || out->data[out->len - 1] != ' ')
            tw_put_byte(out, ' ');
        at += blank;
    }
}

bool tw_css_needle(tw_selector_parser *p, tw_string text, tw_needle_form form, tw_needle *out)
{
    p->word.len = 0;
    if (form == TW_NEEDLE_COLLAPSED)
        put_collapsed(&p->word, text);
    else
        tw_put(&p->word, text);
    if (form == TW_NEEDLE_LOWER_CASE)
        lower_word(p);
    if (!keep_word(p, &out->text))
        return false;

    size_t len = out->text.len;
    uint32_t *borders = tw_arena_allocate(&p->selector->arena, (len + 2) * sizeof *borders);
    if (!borders)
        return tw_css_allocated(p, false);
    out->borders = borders;
    borders[0] = borders[1] = 0;
    for (size_t i = 1; i < len; i++)
        borders[i + 1] = (uint32_t)tw_needle_advance(out, borders[i], out->text.data[i]);
    return true;
}

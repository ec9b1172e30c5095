/* "Consume a token" and the algorithms under it, on text that has not been preprocessed. */
#include "css/tokens.h"

#include "base/buffer.h"
#include "base/utf8.h"
#include "base/vector.h"

static bool is_css_newline(char c)
{
    return c == '\n' || c == '\r' || c == '\f';
}

/* Passes over one character of whitespace, if there is one. CRLF counts as one. */
static size_t after_css_space(tw_string css, size_t at)
{
    if (tw_byte_at(css, at) == '\r' && tw_byte_at(css, at + 1) == '\n')
        return at + 2;
    return at + tw_is_space(tw_byte_at(css, at));
}

static bool css_escape_at(tw_string css, size_t at)
{
    return tw_byte_at(css, at) == '\\' && !is_css_newline(tw_byte_at(css, at + 1));
}

/* Reads one character, or the escape that stands for one. */
static uint32_t take_css_character(tw_string css, size_t *at)
{
    bool escaped = css.data[*at] == '\\';
    *at += escaped;
    uint32_t c = 0;
    if (escaped && tw_hex_value(tw_byte_at(css, *at)) >= 0) {
        for (int digits = 0; digits < 6 && tw_hex_value(tw_byte_at(css, *at)) >= 0; digits++)
            c = c * 16 + (uint32_t)tw_hex_value(css.data[(*at)++]);
        *at = after_css_space(css, *at);
    } else if (*at < css.len) {
        tw_utf8_char character = tw_utf8_decode(css.data + *at, css.len - *at);
        *at += character.len;
        c = character.code_point;
    }
    return c > 0 && c <= 0x10FFFF && (c < 0xD800 || c > 0xDFFF) ? c : TW_REPLACEMENT_CHARACTER;
}

static size_t after_css_name(tw_string css, size_t at)
{
    for (;;) {
        while (at < css.len && tw_css_is_name_byte(css.data[at]))
            at++;
        if (!css_escape_at(css, at))
            return at;
        take_css_character(css, &at);
    }
}

static bool css_identifier_at(tw_string css, size_t at)
{
    at += tw_byte_at(css, at) == '-';
    return at < css.len && ((tw_css_is_name_byte(css.data[at]) && !tw_is_digit(css.data[at])) ||
                            css_escape_at(css, at));
}

static size_t after_css_digits(tw_string css, size_t at)
{
    while (tw_is_digit(tw_byte_at(css, at)))
        at++;
    return at;
}

/* The end of the number at `start` and of its unit, or `start` if there is none. */
static size_t after_css_number(tw_string css, size_t start)
{
    size_t digits = start + tw_is_one_of(css.data[start], "+-");
    size_t at = after_css_digits(css, digits);
    if (tw_byte_at(css, at) == '.' && tw_is_digit(tw_byte_at(css, at + 1)))
        at = after_css_digits(css, at + 1);
    if (at == digits)
        return start;
    size_t exponent = at + 1 + tw_is_one_of(tw_byte_at(css, at + 1), "+-");
    if (tw_to_lower(tw_byte_at(css, at)) == 'e' && tw_is_digit(tw_byte_at(css, exponent)))
        at = after_css_digits(css, exponent);
    return css_identifier_at(css, at) ? after_css_name(css, at) : at + (tw_byte_at(css, at) == '%');
}

/* Passes over bytes that mean nothing in a string or a url(), though perhaps not all of them. Data
 * addresses make these the longest tokens by far. */
static size_t skip_plain_css(tw_string css, size_t at)
{
    size_t plain = TW_VECTOR_BYTES;
    for (; plain == TW_VECTOR_BYTES && css.len - at > TW_VECTOR_BYTES; at += plain) {
        tw_vector block = tw_vector_at(css.data + at);
        plain = tw_vector_first((tw_vector)((block <= '"') | (block - '\'' <= ')' - '\'') |
                                            (block == '\\') | (block == 0x7F)));
    }
    return at;
}

static tw_css_token css_string(tw_string css, size_t start)
{
    size_t at = start + 1;
    while (at < css.len && css.data[at] != css.data[start]) {
        if (is_css_newline(css.data[at]))
            return (tw_css_token){TW_CSS_BAD_STRING, start, at, tw_between(css, start, at)};
        if (css.data[at] != '\\')
            at = skip_plain_css(css, at + 1);
        else if (at + 1 == css.len) /* a last backslash stands for nothing */
            return (tw_css_token){TW_CSS_STRING, start, css.len, tw_between(css, start + 1, at)};
        else if (css_escape_at(css, at))
            take_css_character(css, &at);
        else
            at = after_css_space(css, at + 1);
    }
    return (tw_css_token){TW_CSS_STRING, start, at + (at < css.len),
                          tw_between(css, start + 1, at)};
}

static bool ends_css_url(unsigned char c)
{
    return (c <= ' ' && c != 0) || c == 0x7F || c == '(' || c == ')' || tw_is_quote((char)c);
}

static tw_css_token css_url(tw_string css, size_t start, size_t address)
{
    size_t at = address;
    while (at < css.len && !ends_css_url(css.data[at])) {
        if (css.data[at] != '\\')
            at = skip_plain_css(css, at + 1);
        else if (css_escape_at(css, at))
            take_css_character(css, &at);
        else
            break;
    }
    tw_string value = tw_between(css, address, at);
    at = tw_skip_spaces(css, at);
    if (at == css.len || css.data[at] == ')')
        return (tw_css_token){TW_CSS_URL, start, at + (at < css.len), value};

    while (at < css.len && css.data[at] != ')')
        at += css_escape_at(css, at) ? 2 : 1;
    at = tw_min(at + 1, css.len);
    return (tw_css_token){TW_CSS_BAD_URL, start, at, tw_between(css, start, at)};
}

static tw_css_token css_identifier_like(tw_string css, size_t start)
{
    size_t end = after_css_name(css, start);
    tw_string name = tw_between(css, start, end);
    if (tw_byte_at(css, end) != '(')
        return (tw_css_token){TW_CSS_IDENT, start, end, name};
    size_t address = tw_css_is_one_of(name, "url") ? tw_skip_spaces(css, end + 1) : 0;
    return address && !tw_is_quote(tw_byte_at(css, address))
               ? css_url(css, start, address)
               : (tw_css_token){TW_CSS_FUNCTION, start, end + 1, name};
}

static tw_css_token whole_css_token(tw_css_kind kind, tw_string css, size_t start, size_t end)
{
    return (tw_css_token){kind, start, end, tw_between(css, start, end)};
}

static tw_css_token css_token_at(tw_string css, size_t start)
{
    while (tw_byte_at(css, start) == '/' && tw_byte_at(css, start + 1) == '*')
        start = tw_min(tw_find_text(css, start + 2, "*/") + 2, css.len);
    if (start >= css.len)
        return (tw_css_token){TW_CSS_END, css.len, css.len, TW_LITERAL("")};

    char c = css.data[start];
    if (c == ':' || c == ';' || c == ',' || c == '}' ||
        (c == '.' && !tw_is_digit(tw_byte_at(css, start + 1))))
        return whole_css_token(TW_CSS_DELIMITER, css, start, start + 1);
    if (tw_is_alpha(c))
        return css_identifier_like(css, start);
    if (tw_is_space(c))
        return whole_css_token(TW_CSS_SPACE, css, start, tw_skip_spaces(css, start));
    if (tw_is_quote(c))
        return css_string(css, start);
    if (c == '#' || (c == '@' && css_identifier_at(css, start + 1))) {
        size_t end = after_css_name(css, start + 1);
        if (end > start + 1)
            return (tw_css_token){c == '#' ? TW_CSS_HASH : TW_CSS_AT_KEYWORD, start, end,
                                  tw_between(css, start + 1, end)};
    }
    size_t end = after_css_number(css, start);
    if (end > start)
        return whole_css_token(TW_CSS_NUMBER, css, start, end);
    if (tw_has_at(css, start, TW_LITERAL("<!--")) || tw_has_at(css, start, TW_LITERAL("-->")))
        return whole_css_token(TW_CSS_HTML_COMMENT, css, start, start + 3 + (c == '<'));
    return css_identifier_at(css, start) ? css_identifier_like(css, start)
                                         : whole_css_token(TW_CSS_DELIMITER, css, start, start + 1);
}

tw_css_token tw_css_next_token(tw_string css, size_t *at)
{
    tw_css_token token = css_token_at(css, *at);
    *at = token.end;
    return token;
}

tw_css_token tw_css_next_solid_token(tw_string css, size_t *at)
{
    tw_css_token token;
    do
        token = tw_css_next_token(css, at);
    while (token.kind == TW_CSS_SPACE);
    return token;
}

void tw_css_put_decoded(tw_buffer *out, tw_string value)
{
    for (size_t at = 0; at < value.len;) {
        if (tw_is_alnum(value.data[at]) || value.data[at] == '-')
            tw_put_byte(out, value.data[at++]);
        else if (value.data[at] == '\\' && !css_escape_at(value, at)) /* a string's next line */
            at = after_css_space(value, at + 1);
        else
            tw_put_code_point(out, take_css_character(value, &at));
    }
}

bool tw_css_is_one_of(tw_string value, const char *list)
{
    if (value.len == 0 || !memchr(value.data, '\\', value.len))
        return tw_is_listed(value, list);
    char word[64]; /* longer than any keyword */
    size_t len = 0;
    for (size_t at = 0; at < value.len;) {
        uint32_t c = take_css_character(value, &at);
        if (c <= ' ' || c >= 0x80 || len == sizeof word)
            return false;
        word[len++] = (char)c;
    }
    return tw_is_listed((tw_string){word, len}, list);
}

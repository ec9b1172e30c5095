/* The tokens of CSS Syntax. They borrow from the text, and nothing is allocated. */
#ifndef TW_CSS_TOKENS_H
#define TW_CSS_TOKENS_H

#include "base/search.h"

typedef enum tw_css_kind {
    TW_CSS_END,
    TW_CSS_SPACE,
    TW_CSS_IDENT,
    TW_CSS_FUNCTION, /* with its opening parenthesis; url("a") is this, a string and ")" */
    TW_CSS_AT_KEYWORD,
    TW_CSS_HASH,
    TW_CSS_STRING,
    TW_CSS_BAD_STRING,
    TW_CSS_URL, /* url(a), without quotes */
    TW_CSS_BAD_URL,
    TW_CSS_NUMBER,       /* with its unit or per cent sign, if it has one */
    TW_CSS_HTML_COMMENT, /* "<!--" or "-->" */
    TW_CSS_DELIMITER     /* any other single byte: brackets, commas, colons and semicolons too */
} tw_css_kind;

typedef struct tw_css_token {
    tw_css_kind kind;
    size_t start;
    size_t end;
    /* The name, string or address as written, without the marks around it, and otherwise the whole
     * token. It lies in the text, so `value.data - css.data` is its offset. */
    tw_string value;
} tw_css_token;

/* Reads the token at `*at`, passing over comments, and moves `*at` past it. */
tw_css_token tw_css_next_token(tw_string css, size_t *at);

/* The same, passing over whitespace too. */
tw_css_token tw_css_next_solid_token(tw_string css, size_t *at);

/* Appends a token's value with its escapes decoded. */
void tw_css_put_decoded(tw_buffer *out, tw_string value);

/* Whether a token's value is in a list of lower-case words with a space between each. ASCII case
 * is ignored and escapes are decoded. */
bool tw_css_is_one_of(tw_string value, const char *list);

TW_INLINE bool tw_css_is_delimiter(tw_css_token token, char delimiter)
{
    return token.kind == TW_CSS_DELIMITER && token.value.data[0] == delimiter;
}

/* NUL stands for U+FFFD, so it belongs in a name. */
TW_INLINE bool tw_css_is_name_byte(unsigned char c)
{
    return tw_is_alnum(c) || c == '-' || c == '_' || c >= 0x80 || c == 0;
}

#endif

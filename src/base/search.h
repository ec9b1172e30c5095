/* Searching and testing text at an offset, which may lie past its end. */
#ifndef TW_BASE_SEARCH_H
#define TW_BASE_SEARCH_H

#include "base/ascii.h"

/* 0 outside the text, which includes the offset before the first. */
TW_INLINE char tw_byte_at(tw_string text, size_t at)
{
    return at < text.len ? text.data[at] : '\0';
}

TW_INLINE tw_string tw_between(tw_string text, size_t start, size_t end)
{
    return (tw_string){text.data + start, end - start};
}

/* Ends `*text` before its first `delimiter`, and returns what follows that. If there is none, the
 * result has NULL for `data`. */
TW_INLINE tw_string tw_cut_at(tw_string *text, char delimiter)
{
    const char *found = text->len > 0 ? memchr(text->data, delimiter, text->len) : NULL;
    if (!found)
        return (tw_string){NULL, 0};
    tw_string rest = tw_between(*text, (size_t)(found - text->data) + 1, text->len);
    text->len -= rest.len + 1;
    return rest;
}

TW_INLINE bool tw_is_one_of(char c, const char *set)
{
    for (; *set; set++)
        if (*set == c)
            return true;
    return false;
}

TW_INLINE bool tw_is_line_break(char c)
{
    return c == '\n' || c == '\r';
}

TW_INLINE bool tw_is_quote(char c)
{
    return c == '"' || c == '\'';
}

/* Whether `expected` stands at `at`, ignoring ASCII case. */
TW_INLINE bool tw_stands_at(tw_string text, size_t at, const char *expected)
{
    size_t len = strlen(expected);
    return at <= text.len && text.len - at >= len &&
           tw_equal_ignoring_case(tw_between(text, at, at + len), (tw_string){expected, len});
}

/* Where `needle` next stands, or the length of the text. Its letters are in lower case and
 * match either, and its first byte is not one. */
size_t tw_find_text(tw_string text, size_t from, const char *needle);

/* The same for a needle of at least three bytes that may start with a letter. */
size_t tw_find_word(tw_string text, size_t from, const char *needle);

TW_INLINE size_t tw_skip_spaces(tw_string text, size_t at)
{
    while (at < text.len && tw_is_space(text.data[at]))
        at++;
    return at;
}

/* The letters, digits and underscores from `at` on. */
tw_string tw_word_at(tw_string text, size_t at);

/* Whether `word` is in a list of lower-case words with a space between each, ignoring ASCII case.
 */
bool tw_is_listed(tw_string word, const char *list);

#endif

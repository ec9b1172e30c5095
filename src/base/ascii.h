/* ASCII classes and comparisons as the standard defines them, whatever the locale. */
#ifndef TW_BASE_ASCII_H
#define TW_BASE_ASCII_H

#include "base/compiler.h"
#include "tagwise/base.h"

#define TW_LITERAL(text) ((tw_string){"" text, sizeof(text) - 1})

TW_INLINE bool tw_is_space(unsigned char c)
{
    const uint64_t spaces = 1ULL << ' ' | 1 << '\t' | 1 << '\n' | 1 << '\f' | 1 << '\r';
    return c <= ' ' && (spaces >> c & 1);
}

TW_INLINE bool tw_is_upper(unsigned char c)
{
    return (unsigned)(c - 'A') < 26;
}

TW_INLINE bool tw_is_alpha(unsigned char c)
{
    return (unsigned)((c | 0x20) - 'a') < 26;
}

TW_INLINE bool tw_is_digit(unsigned char c)
{
    return (unsigned)(c - '0') < 10;
}

TW_INLINE bool tw_is_alnum(unsigned char c)
{
    return tw_is_alpha(c) || tw_is_digit(c);
}

/* The value of a hexadecimal digit, or -1. */
TW_INLINE int tw_hex_value(unsigned char c)
{
    if (tw_is_digit(c))
        return c - '0';
    return (unsigned)((c | 0x20) - 'a') < 6 ? (c | 0x20) - 'a' + 10 : -1;
}

TW_INLINE char tw_to_lower(char c)
{
    return (char)(tw_is_upper(c) ? c | 0x20 : c);
}

TW_INLINE tw_string tw_string_of(const char *terminated)
{
    return (tw_string){terminated, strlen(terminated)};
}

TW_INLINE bool tw_equal(tw_string a, tw_string b)
{
    return a.len == b.len && (a.len == 0 || memcmp(a.data, b.data, a.len) == 0);
}

/* Whether `part` stands in `text` at `at`, which is at most its length. */
TW_INLINE bool tw_has_at(tw_string text, size_t at, tw_string part)
{
    return text.len - at >= part.len && memcmp(text.data + at, part.data, part.len) == 0;
}

TW_INLINE bool tw_equal_ignoring_case(tw_string a, tw_string b)
{
    if (a.len != b.len)
        return false;
    for (size_t i = 0; i < a.len; i++)
        if (tw_to_lower(a.data[i]) != tw_to_lower(b.data[i]))
            return false;
    return true;
}

#endif

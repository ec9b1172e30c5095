/* Whitespace and integers, as in the standard's "common microsyntaxes". */
#ifndef TW_BASE_MICROSYNTAX_H
#define TW_BASE_MICROSYNTAX_H

#include "base/search.h"

/* The standard's "rules for parsing non-negative integers", clamped to `most`. An error gives 1,
 * which is the default of `colspan`, `rowspan` and a drop-down's `size`. */
static inline uint16_t tw_parse_count(tw_string value, uint16_t most)
{
    size_t at = tw_skip_spaces(value, 0);
    bool negative = at < value.len && value.data[at] == '-';
    at += negative || (at < value.len && value.data[at] == '+');
    size_t first_digit = at;
    size_t count = 0;
    for (; at < value.len && tw_is_digit(value.data[at]); at++)
        count = tw_min(count * 10 + (size_t)(value.data[at] - '0'), most);
    return (uint16_t)(at == first_digit || (negative && count > 0) ? 1 : count);
}

/* It only marks where a word may break, so text and searches leave it out. */
#define TW_SOFT_HYPHEN TW_LITERAL("\xC2\xAD")

/* The length of the whitespace character at `text.data[at]`, or 0. No-break space counts. */
static inline size_t tw_blank_length(tw_string text, size_t at)
{
    if (text.data[at] == '\xC2')
        return at + 1 < text.len && text.data[at + 1] == '\xA0' ? 2 : 0;
    return tw_is_space(text.data[at]);
}

#endif

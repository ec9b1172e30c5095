#include "base/search.h"

size_t tw_find_text(tw_string text, size_t from, const char *needle)
{
    for (; from < text.len; from++) {
        const char *found = memchr(text.data + from, needle[0], text.len - from);
        if (!found)
            break;
        from = (size_t)(found - text.data);
        size_t same = 1;
        while (needle[same] && needle[same] == tw_to_lower(tw_byte_at(text, from + same)))
            same++;
        if (!needle[same])
            return from;
    }
    return text.len;
}

tw_string tw_word_at(tw_string text, size_t at)
{
    size_t end = at = tw_min(at, text.len);
    while (end < text.len && (tw_is_alnum(text.data[end]) || text.data[end] == '_'))
        end++;
    return tw_between(text, at, end);
}

bool tw_is_listed(tw_string word, const char *list)
{
    if (word.len == 0)
        return false;
    char first = tw_to_lower(word.data[0]);
    for (const char *at = list; (at = strchr(at, first)) && first != '\0'; at++) {
        if (at > list && at[-1] != ' ')
            continue;
        size_t same = 1;
        while (same < word.len && at[same] > ' ' && at[same] == tw_to_lower(word.data[same]))
            same++;
        if (same == word.len && at[same] <= ' ')
            return true;
    }
    return false;
}

#include "template/markup.h"

tw_string tw_written_name(tw_string text, size_t at)
{
    size_t start = at + 1 + (tw_byte_at(text, at + 1) == '/');
    if (tw_byte_at(text, at) != '<' || !tw_is_alpha(tw_byte_at(text, start)))
        return TW_LITERAL("");
    size_t end = start;
    for (; end - start < TW_LONGEST_NAME; end++) {
        char c = tw_byte_at(text, end);
        if (!tw_is_alnum(c) && (unsigned char)c < 0x80 && !tw_is_one_of(c, "-_:."))
            break;
    }
    return tw_between(text, start, end);
}

tw_string tw_lower_name(tw_string name, char lower[TW_LONGEST_NAME])
{
    for (size_t i = 0; i < name.len; i++)
        lower[i] = tw_to_lower(name.data[i]);
    return (tw_string){lower, name.len};
}

tw_tag tw_written_tag(tw_string name)
{
    char lower[TW_LONGEST_NAME] = {0};
    return name.len > 0 ? tw_tag_lookup(tw_lower_name(name, lower)) : TW_TAG_UNKNOWN;
}

size_t tw_leave_script(const tw_scanner *scanner, tw_string text, size_t at, size_t *searched)
{
    while (*searched < at) {
        size_t tag =
            *searched + scanner->find_pair(text.data + *searched, at - *searched, '<', 's', 'S');
        *searched = tw_stands_at(text, tag, "<script")  ? tw_find_text(text, tag, "</script")
                    : tw_stands_at(text, tag, "<style") ? tw_find_text(text, tag, "</style")
                                                        : tw_min(tag + 1, at);
    }
    return *searched;
}

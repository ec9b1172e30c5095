#include "lint/edits/layout.h"

#include "base/bytes.h"

enum { LONGEST_LINE = 512, COLUMNS_PER_TAB = 4 };

typedef struct source_line {
    bool is_known; /* it is short enough for its indentation to mean something */
    size_t start;
    size_t content; /* where its indentation ends */
    size_t depth;   /* in columns */
} source_line;

static source_line line_around(tw_string text, size_t offset)
{
    source_line line = {.start = offset};
    while (line.start > 0 && !tw_is_line_break(text.data[line.start - 1]) &&
           offset - line.start < LONGEST_LINE)
        line.start--;
    line.is_known = offset - line.start < LONGEST_LINE;
    for (line.content = line.start;
         line.content < offset && tw_is_one_of(text.data[line.content], " \t"); line.content++)
        line.depth +=
            text.data[line.content] == '\t' ? COLUMNS_PER_TAB - line.depth % COLUMNS_PER_TAB : 1;
    return line;
}

/* Returns where the line ends, or the text. */
static size_t end_of_source_line(tw_string text, size_t at)
{
    while (at + 8 <= text.len && !tw_unprintable_bytes(tw_load64(text.data + at)))
        at += 8;
    while (at < text.len && !tw_is_line_break(text.data[at]))
        at++;
    return at;
}

static bool has_tag_named(tw_string text, size_t at, tw_string name)
{
    for (; (at = tw_find_text(text, at, "<")) < text.len; at++)
        if (tw_equal_ignoring_case(tw_written_name(text, at), name))
            return true;
    return false;
}

tw_meant_end tw_find_meant_end(tw_editor *editor, tw_range start_tag, uint32_t limit)
{
    tw_string text = tw_between(editor->text, 0, limit);
    source_line first = line_around(text, start_tag.start);
    tw_string near = tw_between(text, 0, tw_min(limit, (size_t)start_tag.end + LONGEST_LINE));
    size_t end = end_of_source_line(near, start_tag.end);
    /* Within one line, nothing shows which of two such elements lacks its end tag. */
    if (end - start_tag.end == LONGEST_LINE ||
        has_tag_named(tw_between(text, 0, end), start_tag.end,
                      tw_written_name(text, start_tag.start)))
        return (tw_meant_end){0};
    tw_meant_end meant = {.indentation = tw_between(text, first.start, first.content)};
    for (size_t from = start_tag.end;; meant.is_own_line = true) {
        size_t next = tw_skip_spaces(text, end);
        meant.offset = (uint32_t)tw_skip_spaces_back(text, end);
        if (!tw_editor_spend(editor, next - from) || (next < limit && !first.is_known))
            return (tw_meant_end){0};
        /* What is not indented under the element comes after it, if anything was. */
        if (next == limit || line_around(text, next).depth <= first.depth) {
            meant.is_known = next == limit || meant.offset > start_tag.end;
            return meant;
        }
        from = next;
        end = end_of_source_line(text, next);
    }
}

bool tw_is_indented_around(tw_string text, uint32_t start_tag, uint32_t inner, uint32_t end_tag)
{
    source_line opening = line_around(text, start_tag);
    if (!opening.is_known || line_around(text, inner).depth <= opening.depth)
        return false;
    source_line closing = line_around(text, end_tag);
    return closing.is_known && closing.depth == opening.depth;
}

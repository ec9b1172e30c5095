#include "lint/edits/layout.h"

enum { LONGEST_LINE = 512, COLUMNS_PER_TAB = 4 };

typedef struct source_line {
    bool is_known; /* it is short enough for its indentation to mean something */
    size_t start;
    size_t content; /* where its indentation ends */
    size_t depth;   /* in columns */
} source_line;

static source_line line_around(tw_editor *editor, size_t offset)
{
    tw_string text = editor->text;
    source_line line = {.start = offset};
    while (line.start > 0 && !tw_is_line_break(text.data[line.start - 1]) &&
           offset - line.start < LONGEST_LINE)
        line.start--;
    line.is_known =
        tw_editor_spend(editor, offset - line.start + 1) && offset - line.start < LONGEST_LINE;
    for (line.content = line.start;
         line.content < offset && tw_is_one_of(text.data[line.content], " \t"); line.content++)
        line.depth +=
            text.data[line.content] == '\t' ? COLUMNS_PER_TAB - line.depth % COLUMNS_PER_TAB : 1;
    return line;
}

/* 1 for a start tag of this name at `at`, -1 for an end tag, and otherwise 0. */
static int nesting_step(tw_string text, size_t at, tw_string name)
{
    if (text.data[at] != '<' || !tw_equal_ignoring_case(tw_written_name(text, at), name))
        return 0;
    return text.data[at + 1] == '/' ? -1 : 1;
}

tw_meant_end tw_find_meant_end(tw_editor *editor, tw_range start_tag, uint32_t limit)
{
    tw_string text = tw_between(editor->text, 0, limit);
    tw_string name = tw_written_name(editor->text, start_tag.start);
    source_line first = line_around(editor, start_tag.start);
    tw_meant_end meant = {.offset = start_tag.end,
                          .indentation = tw_between(editor->text, first.start, first.content)};
    size_t at = start_tag.end;
    for (bool is_new_line = false; at < limit && tw_editor_spend(editor, 1); at++) {
        is_new_line |= tw_is_line_break(text.data[at]);
        if (tw_is_space(text.data[at]))
            continue;
        if (is_new_line) {
            /* What is not indented under the element comes after it, if anything was. */
            if (!first.is_known || line_around(editor, at).depth <= first.depth) {
                meant.is_known = first.is_known && meant.offset > start_tag.end;
                return meant;
            }
            meant.is_own_line = true;
            is_new_line = false;
        }
        /* Within one line, nothing shows which of two such elements lacks its end tag. */
        if (!meant.is_own_line &&
            (at - start_tag.end > LONGEST_LINE || nesting_step(text, at, name) != 0))
            return meant;
        meant.offset = (uint32_t)at + 1;
    }
    meant.is_known = at >= limit;
    return meant;
}

bool tw_is_only_extra_end_tag(tw_editor *editor, tw_range stray)
{
    tw_string text = editor->text;
    tw_string name = tw_written_name(text, stray.start);
    size_t start = stray.start;
    size_t end = 0;
    size_t tags = 0;
    for (size_t open = 0; tags == 0 || open > 0;) {
        if (start-- == 0 || !tw_editor_spend(editor, 1))
            return editor->search_budget > 0; /* there are only more stray ones */
        int step = nesting_step(text, start, name);
        if (step > 0 && tags == 0)
            return false; /* that element is still open, or another tag has ended it */
        end = tags == 0 ? start : end;
        tags += step != 0;
        open -= (size_t)step;
    }
    if (tags == 2)
        return true;
    /* With others nested in it, its end tag could belong to any, unless it is indented alike. */
    source_line opening = line_around(editor, start);
    source_line closing = line_around(editor, end);
    size_t inner = start + 1;
    while (nesting_step(text, inner, name) == 0)
        inner++;
    return opening.is_known && closing.is_known && opening.depth == closing.depth &&
           line_around(editor, inner).depth > opening.depth;
}

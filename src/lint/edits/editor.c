#include "lint/edits/editor.h"

enum { SEARCH_BYTES_PER_BYTE = 64, LEAST_SEARCH_BUDGET = 1 << 20, LINE_BREAK_REACH = 1024 };

void tw_editor_start(tw_editor *editor, const tw_lint_check *check)
{
    size_t len = tw_min(check->source.len, SIZE_MAX / SEARCH_BYTES_PER_BYTE);
    editor->check = check;
    editor->text = check->source;
    editor->strings.allocator = check->allocator;
    editor->search_budget = tw_max(len * SEARCH_BYTES_PER_BYTE, LEAST_SEARCH_BUDGET);
}

void tw_editor_free(tw_editor *editor)
{
    tw_release(editor->strings.allocator, editor->splices.items);
    tw_arena_free(&editor->strings);
}

void tw_editor_replace(tw_editor *editor, tw_range range, tw_string text)
{
    tw_splice splice = {tw_span_of(range), text, TW_SPLICE_VERBATIM};
    editor->out_of_memory |= !TW_ARRAY_PUSH(editor->check->allocator, &editor->splices, splice);
}

tw_string tw_editor_join(tw_editor *editor, tw_string first, tw_string second, tw_string third)
{
    size_t len = first.len + second.len + third.len;
    char *joined = tw_arena_allocate(&editor->strings, len);
    if (!joined) {
        editor->out_of_memory = true;
        return TW_LITERAL("");
    }
    memcpy(joined, first.data, first.len);
    memcpy(joined + first.len, second.data, second.len);
    memcpy(joined + first.len + second.len, third.data, third.len);
    return (tw_string){joined, len};
}

bool tw_editor_spend(tw_editor *editor, size_t bytes)
{
    editor->search_budget -= tw_min(editor->search_budget, bytes);
    return editor->search_budget > 0;
}

tw_string tw_line_break_near(tw_string text, size_t at)
{
    size_t from = at - tw_min(at, LINE_BREAK_REACH);
    text.len = tw_min(text.len, at + LINE_BREAK_REACH);
    size_t found = tw_find_text(text, from, "\r");
    if (found == text.len)
        return TW_LITERAL("\n");
    return tw_byte_at(text, found + 1) == '\n' ? TW_LITERAL("\r\n") : TW_LITERAL("\r");
}

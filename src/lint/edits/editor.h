/* Collects the splices that would mend a finding.
 *
 * An edit is worked out from the finding and the source alone, and only when it is asked for, so a
 * check pays nothing for it. All offsets here are those of the source. */
#ifndef TW_LINT_EDITS_EDITOR_H
#define TW_LINT_EDITS_EDITOR_H

#include "base/arena.h"
#include "lint/check.h"

typedef enum tw_confidence {
    TW_NO_EDIT,
    TW_SUGGESTED, /* it changes the page, or the author may have meant something else */
    TW_CERTAIN    /* it is the one right answer, provided that it keeps the tree */
} tw_confidence;

typedef struct tw_editor {
    const tw_lint_check *check;
    tw_string text; /* the source */
    TW_ARRAY(tw_splice) splices;
    tw_arena strings;
    size_t search_budget; /* bytes, shared by all searches to keep them linear */
    bool out_of_memory;
} tw_editor;

/* Starts on the source of a check. The editor may be zeroed, or have been used. */
void tw_editor_start(tw_editor *editor, const tw_lint_check *check);
void tw_editor_free(tw_editor *editor);

/* Replaces a range. Add a finding's splices in source order. `text` must be static, or part of the
 * source, or come from tw_editor_join(). */
void tw_editor_replace(tw_editor *editor, tw_range range, tw_string text);

TW_INLINE void tw_editor_insert(tw_editor *editor, size_t at, tw_string text)
{
    tw_editor_replace(editor, (tw_range){(uint32_t)at, (uint32_t)at}, text);
}

TW_INLINE void tw_editor_delete(tw_editor *editor, size_t start, size_t end)
{
    tw_editor_replace(editor, (tw_range){(uint32_t)start, (uint32_t)end}, TW_LITERAL(""));
}

/* A string that lives as long as the splices. Empty if memory runs out. */
tw_string tw_editor_join(tw_editor *editor, tw_string first, tw_string second, tw_string third);

/* Takes from the search budget. Returns false once that is used up. */
bool tw_editor_spend(tw_editor *editor, size_t bytes);

/* Where the white space before `at` begins. */
TW_INLINE size_t tw_skip_spaces_back(tw_string text, size_t at)
{
    while (tw_is_space(tw_byte_at(text, at - 1)))
        at--;
    return at;
}

/* The line break that the source uses near an offset. */
tw_string tw_line_break_near(tw_string text, size_t at);

#endif

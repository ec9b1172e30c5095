/* Edits of character references, and of a `<` or `&` that is only a character. */
#include "lint/edits/kinds.h"
#include "tagwise/entities.h"

#include <stdio.h>

enum { MISTYPED_TAG_REACH = 256 };

static tw_confidence escape_first(tw_editor *editor, tw_range reference, tw_confidence confidence)
{
    tw_editor_insert(editor, reference.start + 1, TW_LITERAL("amp;"));
    return confidence;
}

tw_confidence tw_add_semicolon(tw_editor *editor, const tw_lint_record *record)
{
    tw_string name = tw_between(editor->text, record->span.start + 1, record->span.end);
    char next = tw_byte_at(editor->text, record->span.end);
    /* In `&copyright` and `&sect=2` the ampersand is probably meant as itself. */
    if ((tw_is_alpha(next) || next == '=') && tw_byte_at(name, 0) != '#' &&
        !tw_is_listed(name, "nbsp quot amp"))
        return escape_first(editor, record->span, TW_SUGGESTED);
    tw_editor_insert(editor, record->span.end, TW_LITERAL(";"));
    return TW_CERTAIN;
}

/* `AT&T;` has a bare ampersand, but escaping that of `&nsbp;` would only hide a typo. */
static bool is_abbreviation(tw_string text, tw_range reference)
{
    for (size_t at = reference.start + 1; at + 1 < reference.end; at++)
        if (!tw_is_upper(text.data[at]))
            return false;
    return tw_is_upper(tw_byte_at(text, reference.start - 1));
}

tw_confidence tw_escape_ampersand(tw_editor *editor, const tw_lint_record *record)
{
    tw_string text = editor->text;
    tw_range span = record->span;
    if (record->rule == TW_RULE_REFERENCE_IN_URL)
        return escape_first(editor, span, TW_SUGGESTED);
    bool is_bare = record->rule == TW_ERR_UNKNOWN_NAMED_CHARACTER_REFERENCE
                       ? is_abbreviation(text, span)
                       : tw_byte_at(text, span.end + tw_word_at(text, span.end).len) != ';';
    return is_bare ? escape_first(editor, span, TW_CERTAIN) : TW_NO_EDIT;
}

/* A browser reads `&#150;` as windows-1252, and so as the dash that was meant. */
tw_confidence tw_renumber_reference(tw_editor *editor, const tw_lint_record *record)
{
    enum { LAST_CONTROL = 0x9F };
    tw_string old = tw_between(editor->text, record->span.start, record->span.end);
    unsigned meant = tw_decode_reference(old.data, old.len, TW_IN_TEXT).code_points[0];
    if (meant <= LAST_CONTROL)
        return TW_NO_EDIT;
    char digits[sizeof "4294967295"];
    bool is_hex = tw_stands_at(old, 0, "&#x");
    (void)snprintf(digits, sizeof digits, is_hex ? "%X" : "%u", meant);
    tw_string opener = tw_between(old, 0, strlen("&#") + is_hex);
    tw_editor_replace(editor, record->span,
                      tw_editor_join(editor, opener, tw_string_of(digits), TW_LITERAL(";")));
    return TW_CERTAIN;
}

/* Whether the run of `<` may be a mistyped tag or comment, or the code of a template. */
static bool may_be_markup(tw_string text, tw_range run)
{
    char next = tw_byte_at(text, run.end);
    if (tw_stands_at(text, run.end, "--") ||
        (tw_is_one_of(next, "%#$@{[\\") && !tw_is_digit(tw_byte_at(text, run.end + 1))))
        return true;
    /* One `<` before a tag is a doubled key, unless it is all that a link says. */
    if (next == '<')
        return run.end - run.start == 1 &&
               !(tw_byte_at(text, run.start - 1) == '>' && tw_byte_at(text, run.end + 1) == '/');
    text.len = tw_min(text.len, run.end + MISTYPED_TAG_REACH);
    size_t at = tw_skip_spaces(text, run.end);
    tw_string word = tw_word_at(text, at);
    word.len = tw_min(word.len, TW_LONGEST_NAME);
    return (tw_is_one_of(tw_byte_at(text, at), "/!") || tw_written_tag(word) != TW_TAG_UNKNOWN) &&
           tw_find_text(text, at, ">") < tw_find_text(text, at, "<");
}

tw_confidence tw_escape_less_than(tw_editor *editor, const tw_lint_record *record)
{
    /* One finding stands for a run of them. The last may begin a tag. */
    tw_string text = editor->text;
    tw_range run = record->span;
    while (tw_byte_at(text, run.end) == '<' && !tw_is_alpha(tw_byte_at(text, run.end + 1)) &&
           !tw_is_one_of(tw_byte_at(text, run.end + 1), "/!?"))
        run.end++;
    if (may_be_markup(text, run))
        return TW_NO_EDIT;
    for (uint32_t at = run.start; at < run.end; at++)
        tw_editor_replace(editor, (tw_range){at, at + 1}, TW_LITERAL("&lt;"));
    return TW_CERTAIN;
}

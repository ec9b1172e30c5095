#include "lint/edits/edits.h"

#include "lint/edits/kinds.h"
#include "lint/validity/vocabulary.h"

static tw_confidence suggest_text(tw_editor *editor, tw_range range, const char *text)
{
    tw_editor_replace(editor, range, tw_string_of(text));
    return TW_SUGGESTED;
}

static tw_confidence add_missing(tw_editor *editor, size_t at, const char *text)
{
    tw_editor_insert(editor, at, tw_string_of(text));
    return TW_CERTAIN;
}

static tw_confidence add_doctype(tw_editor *editor, const tw_lint_record *record)
{
    tw_string line_break = tw_line_break_near(editor->text, record->span.start);
    tw_editor_insert(
        editor, record->span.start,
        tw_editor_join(editor, TW_LITERAL("<!DOCTYPE html>"), line_break, TW_LITERAL("")));
    return TW_SUGGESTED;
}

static tw_confidence correct_typo(tw_editor *editor, const tw_lint_record *record)
{
    tw_editor_replace(editor, record->span, tw_term_text(record->term));
    if (record->rule == TW_RULE_ELEMENT_TYPO && !tw_is_empty(record->related))
        tw_editor_replace(editor, record->related, tw_term_text(record->term));
    return TW_SUGGESTED;
}

static tw_confidence straighten_quotes(tw_editor *editor, tw_range quoted)
{
    enum { CURLY_QUOTE_BYTES = 3 };
    tw_string value = tw_between(editor->text, quoted.start, quoted.end);
    if (value.len <= CURLY_QUOTE_BYTES || memchr(value.data, '"', value.len))
        return TW_NO_EDIT;
    suggest_text(editor, (tw_range){quoted.start, quoted.start + CURLY_QUOTE_BYTES}, "\"");
    return suggest_text(editor, (tw_range){quoted.end - CURLY_QUOTE_BYTES, quoted.end}, "\"");
}

static tw_confidence make_edit(tw_editor *editor, const tw_lint_record *record)
{
    tw_range span = record->span;
    bool is_usual = record->variant == TW_USUAL_WORDS;
    switch (record->rule) {
    case TW_ERR_MISSING_SEMICOLON_AFTER_CHARACTER_REFERENCE:
        return tw_add_semicolon(editor, record);
    case TW_ERR_UNKNOWN_NAMED_CHARACTER_REFERENCE:
    case TW_ERR_ABSENCE_OF_DIGITS_IN_NUMERIC_CHARACTER_REFERENCE:
    case TW_RULE_REFERENCE_IN_URL:
        return tw_escape_ampersand(editor, record);
    case TW_ERR_CONTROL_CHARACTER_REFERENCE:
        return tw_renumber_reference(editor, record);
    case TW_ERR_INVALID_FIRST_CHARACTER_OF_TAG_NAME:
        return is_usual ? tw_escape_less_than(editor, record) : TW_NO_EDIT;

    case TW_ERR_DUPLICATE_ATTRIBUTE:
        return tw_drop_repeated_attribute(editor, record);
    case TW_ERR_MISSING_WHITESPACE_BETWEEN_ATTRIBUTES:
        return is_usual ? tw_separate_attributes(editor, record) : TW_NO_EDIT;
    case TW_ERR_MISSING_ATTRIBUTE_VALUE:
        return is_usual
                   ? add_missing(editor, tw_skip_spaces_back(editor->text, record->offset), "\"\"")
                   : TW_NO_EDIT;
    case TW_ERR_UNEXPECTED_CHARACTER_IN_UNQUOTED_ATTRIBUTE_VALUE:
    case TW_RULE_UNQUOTED_VALUE:
        return is_usual ? tw_quote_value(editor, record) : TW_NO_EDIT;
    case TW_RULE_UNQUOTED_VALUE_WITH_SPACE:
        return tw_quote_cut_value(editor, record);
    case TW_ERR_UNEXPECTED_SOLIDUS_IN_TAG:
    case TW_ERR_END_TAG_WITH_TRAILING_SOLIDUS:
        return is_usual ? tw_tidy_slash(editor, record) : TW_NO_EDIT;
    case TW_RULE_UPPER_CASE_NAME:
        return tw_write_in_lower_case(editor, record);
    case TW_RULE_FALSE_BOOLEAN_ATTRIBUTE:
        span.start = (uint32_t)tw_skip_spaces_back(editor->text, span.start);
        return suggest_text(editor, span, "");

    case TW_ERR_UNCLOSED_ELEMENT:
    case TW_ERR_UNCLOSED_ELEMENT_AT_EOF:
        return tw_add_end_tag(editor, record);
    case TW_RULE_OMITTED_END_TAG:
        return tw_add_optional_end_tag(editor, record);
    case TW_ERR_STRAY_END_TAG:
    case TW_ERR_STRAY_P_END_TAG:
        return record->variant == TW_WRONG_END_TAG ? tw_rename_end_tag(editor, record)
                                                   : tw_drop_stray_end_tag(editor, record);
    case TW_ERR_MISMATCHED_HEADING_END_TAG:
        return tw_rename_end_tag(editor, record);
    case TW_ERR_MISNESTED_END_TAG:
    case TW_ERR_END_TAG_OF_CLOSED_ELEMENT:
        return tw_swap_end_tags(editor, record);
    case TW_ERR_NON_VOID_HTML_ELEMENT_START_TAG_WITH_TRAILING_SOLIDUS:
        return tw_end_self_closed_element(editor, record);
    case TW_ERR_BR_END_TAG:
        return tw_mend_br_end_tag(editor, record);

    case TW_ERR_MISSING_WHITESPACE_BEFORE_DOCTYPE_NAME:
        return add_missing(editor, record->offset, " ");
    case TW_ERR_MISSING_DOCTYPE:
        return add_doctype(editor, record);
    case TW_ERR_OBSOLETE_DOCTYPE:
        return suggest_text(editor, span, "<!DOCTYPE html>");
    case TW_ERR_INCORRECTLY_CLOSED_COMMENT:
        tw_editor_replace(editor, span, TW_LITERAL("-->"));
        return TW_CERTAIN;
    case TW_RULE_SHIPPED_COMMENT:
        return suggest_text(editor, span, "");

    case TW_RULE_ELEMENT_TYPO:
    case TW_RULE_ATTRIBUTE_TYPO:
    case TW_RULE_KEYWORD_TYPO:
        return correct_typo(editor, record);
    case TW_RULE_CURLY_QUOTES:
        return straighten_quotes(editor, span);
    default:
        if (record->variant != TW_SIMILAR_ID)
            return TW_NO_EDIT;
        tw_editor_replace(editor, span,
                          tw_between(editor->text, record->related.start, record->related.end));
        return TW_SUGGESTED;
    }
}

/* A finding's range can be out of shape where it was pieced together from a template's branches. */
static bool are_sound(const tw_editor *editor)
{
    uint64_t reached = 0;
    for (size_t i = 0; i < editor->splices.count; i++) {
        tw_span span = editor->splices.items[i].span;
        if (span.start < reached || span.end < span.start || span.end > editor->text.len ||
            tw_template_overlaps(&editor->check->outline, span))
            return false;
        reached = span.end;
    }
    return editor->splices.count > 0;
}

tw_confidence tw_lint_edits(tw_editor *editor, const tw_lint_record *record)
{
    editor->splices.count = 0;
    editor->out_of_memory = false;
    tw_arena_reset(&editor->strings);
    /* What mends one branch of a template would break another. */
    bool has_edit = !record->conditional && !tw_is_empty(record->span);
    tw_confidence confidence = has_edit ? make_edit(editor, record) : TW_NO_EDIT;
    if (confidence != TW_NO_EDIT && !editor->out_of_memory && are_sound(editor))
        return confidence;
    editor->splices.count = 0;
    return TW_NO_EDIT;
}

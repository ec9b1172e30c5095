/* Edits within one tag: its attributes, its slash and the case of its names. */
#include "lint/edits/kinds.h"

/* ---- Attributes ---- */

typedef struct written_value {
    tw_range text; /* without its quotes */
    uint32_t end;  /* of the attribute */
    bool is_quoted;
} written_value;

static bool ends_bare_value(tw_string text, size_t at)
{
    return at >= text.len || tw_is_space(text.data[at]) || text.data[at] == '>';
}

/* The value after an attribute's name. Quotes within a template's code do not end it. */
static written_value value_after(tw_editor *editor, uint32_t name_end)
{
    tw_string text = tw_lint_masked_source(editor->check);
    size_t equals = tw_skip_spaces(text, name_end);
    if (tw_byte_at(text, equals) != '=')
        return (written_value){{name_end, name_end}, name_end};
    uint32_t start = (uint32_t)tw_skip_spaces(text, equals + 1);
    char quote = tw_byte_at(text, start);
    bool is_quoted = tw_is_quote(quote);
    uint32_t end = start += is_quoted;
    while (is_quoted ? end < text.len && text.data[end] != quote : !ends_bare_value(text, end))
        end++;
    tw_editor_spend(editor, end - name_end);
    return (written_value){{start, end}, end + is_quoted, is_quoted};
}

static tw_string text_of(const tw_editor *editor, tw_range range)
{
    return tw_between(editor->text, range.start, range.end);
}

/* Adds the second list of classes or declarations to the first. */
static void join_values(tw_editor *editor, tw_string name, written_value first, tw_string second)
{
    bool is_style = tw_is_listed(name, "style");
    if (!(is_style || tw_is_listed(name, "class rel")) || !first.is_quoted ||
        memchr(second.data, tw_byte_at(editor->text, first.text.end), second.len))
        return;
    size_t end = tw_skip_spaces_back(editor->text, first.text.end);
    tw_string separator = end == first.text.start                         ? TW_LITERAL("")
                          : is_style && editor->text.data[end - 1] != ';' ? TW_LITERAL("; ")
                                                                          : TW_LITERAL(" ");
    tw_editor_insert(editor, end, tw_editor_join(editor, separator, second, TW_LITERAL("")));
}

/* If the values differ, only the author knows which is wanted. */
tw_confidence tw_drop_repeated_attribute(tw_editor *editor, const tw_lint_record *record)
{
    if (tw_is_empty(record->related) || !tw_editor_spend(editor, 1))
        return TW_NO_EDIT;
    written_value first = value_after(editor, record->related.end);
    written_value second = value_after(editor, record->span.end);
    if (second.end > editor->text.len || first.end > record->span.start)
        return TW_NO_EDIT;
    /* A repeated word without a value may be a part of a value that lost its quotes. */
    tw_string name = text_of(editor, record->span);
    bool adds_nothing = tw_equal(text_of(editor, first.text), text_of(editor, second.text)) ||
                        (tw_is_empty(second.text) && second.is_quoted);
    bool has_value = second.end > record->span.end;
    if (!has_value)
        adds_nothing = tw_is_listed(name, "async autofocus autoplay checked controls defer "
                                          "disabled hidden itemscope loop multiple muted nowrap "
                                          "readonly required selected allowfullscreen") &&
                       tw_is_empty(first.text);
    if (!adds_nothing && has_value)
        join_values(editor, name, first, text_of(editor, second.text));
    /* The space before it stays if none follows. */
    bool is_followed =
        !ends_bare_value(editor->text, second.end) &&
        !(tw_byte_at(editor->text, second.end) == '/' &&
          tw_is_quote(
              tw_byte_at(editor->text, tw_skip_spaces_back(editor->text, record->span.start) - 1)));
    size_t start = record->span.start;
    tw_editor_delete(editor, is_followed ? start : tw_skip_spaces_back(editor->text, start),
                     second.end);
    return adds_nothing ? TW_CERTAIN : TW_SUGGESTED;
}

tw_confidence tw_separate_attributes(tw_editor *editor, const tw_lint_record *record)
{
    tw_string text = editor->text;
    size_t end = record->offset;
    while (tw_is_alnum(tw_byte_at(text, end)) || tw_is_one_of(tw_byte_at(text, end), "-_:"))
        end++;
    if (end == record->offset)
        return TW_NO_EDIT;
    tw_editor_insert(editor, record->offset, TW_LITERAL(" "));
    /* Without a value it may be the end of the value before, as in `width="10"px`. */
    return tw_byte_at(text, end) == '=' ? TW_CERTAIN : TW_SUGGESTED;
}

/* Returns false for a value with characters that suggest another mistake, or with code. */
static bool put_in_quotes(tw_editor *editor, tw_range value)
{
    tw_string text = editor->text;
    for (size_t at = value.start; at < value.end; at++)
        if (tw_is_one_of(text.data[at], "\"'`<{") || tw_stands_at(text, at, "\xE2\x80"))
            return false;
    tw_editor_insert(editor, value.start, TW_LITERAL("\""));
    tw_editor_insert(editor, value.end, TW_LITERAL("\""));
    /* Code may print quotes of its own. */
    return !tw_template_overlaps(&editor->check->outline,
                                 (tw_span){value.start - 1, value.end + 1});
}

/* The unquoted value around an offset. It is empty if a space parts it from its name. */
static tw_range value_around(tw_string text, uint32_t at)
{
    tw_range value = {at, at};
    while (value.start > 0 && !tw_is_space(text.data[value.start - 1]))
        value.start--;
    value.start = (uint32_t)tw_find_text(tw_between(text, 0, at), value.start, "=") + 1;
    while (!ends_bare_value(text, value.end))
        value.end++;
    return value.start <= at ? value : TW_NO_RANGE;
}

tw_confidence tw_quote_value(tw_editor *editor, const tw_lint_record *record)
{
    tw_string text = editor->text;
    tw_range value = record->span;
    if (record->rule != TW_RULE_UNQUOTED_VALUE) {
        value = tw_editor_spend(editor, 1) ? value_around(text, record->offset) : TW_NO_RANGE;
        tw_editor_spend(editor, record->offset - value.start);
    }
    if (tw_is_empty(value) || !put_in_quotes(editor, value))
        return TW_NO_EDIT;
    /* In `alt= src=a.png` the first value is missing, and in `face=Arial, serif` it goes on. */
    char last = text.data[value.end - 1];
    bool takes_next = tw_is_space(tw_byte_at(text, value.start - 1)) &&
                      memchr(text.data + value.start, '=', value.end - value.start);
    bool goes_on = tw_is_one_of(last, ",;") && tw_byte_at(text, value.end) != '>';
    /* The slash of `<img src=a.png/>` was meant to end the tag, but that of a link seldom is. */
    bool takes_slash = last == '/' && tw_byte_at(text, value.end) == '>' &&
                       !tw_stands_at(text, value.start - strlen("href="), "href=");
    return takes_next || goes_on || takes_slash ? TW_NO_EDIT : TW_CERTAIN;
}

/* The value takes the words that follow it, up to the next attribute with a value. */
tw_confidence tw_quote_cut_value(tw_editor *editor, const tw_lint_record *record)
{
    tw_string text = editor->text;
    tw_range value = {record->related.start, record->span.end};
    for (;;) {
        size_t word = tw_skip_spaces(text, value.end);
        size_t end = word;
        while (!ends_bare_value(text, end) && !tw_is_one_of(text.data[end], "=/"))
            end++;
        if (end == word || tw_byte_at(text, tw_skip_spaces(text, end)) == '=')
            break;
        value.end = (uint32_t)end;
    }
    return !tw_is_empty(record->related) && put_in_quotes(editor, value) ? TW_SUGGESTED
                                                                         : TW_NO_EDIT;
}

/* ---- Slashes and names ---- */

/* `</p/>` loses its second slash, and `<br / >` the space after its only one. */
tw_confidence tw_tidy_slash(tw_editor *editor, const tw_lint_record *record)
{
    tw_string text = editor->text;
    if (record->rule == TW_ERR_END_TAG_WITH_TRAILING_SOLIDUS) {
        size_t slash = record->span.end - strlen("/>");
        if (tw_byte_at(text, slash) != '/')
            return TW_NO_EDIT;
        tw_editor_delete(editor, tw_skip_spaces_back(text, slash), slash + 1);
        return TW_CERTAIN;
    }
    size_t end = tw_skip_spaces(text, record->offset);
    if (tw_byte_at(text, end) != '>' || end == record->offset)
        return TW_NO_EDIT;
    tw_editor_delete(editor, record->offset, end);
    return TW_CERTAIN;
}

tw_confidence tw_write_in_lower_case(tw_editor *editor, const tw_lint_record *record)
{
    tw_string name = text_of(editor, record->span);
    tw_string lower = tw_editor_join(editor, name, TW_LITERAL(""), TW_LITERAL(""));
    for (size_t at = 0; at < lower.len; at++) {
        if (!tw_is_alnum(name.data[at]) && !tw_is_one_of(name.data[at], "-_:."))
            return TW_NO_EDIT;
        ((char *)lower.data)[at] = tw_to_lower(name.data[at]);
    }
    tw_editor_replace(editor, record->span, lower);
    return TW_CERTAIN;
}

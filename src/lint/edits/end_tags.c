/* Edits that add, delete, rename and reorder end tags.
 *
 * White space is part of the tree. So an end tag that is to keep the tree goes straight before the
 * tag that closed its element, and one that is deleted leaves its line behind. */
#include "lint/edits/kinds.h"
#include "lint/edits/layout.h"

/* The end tag for the tag at `start`, in the same case. */
static tw_string end_tag_for(tw_editor *editor, uint32_t start)
{
    tw_string name = tw_written_name(editor->text, start);
    return tw_editor_join(editor, TW_LITERAL("</"), name, TW_LITERAL(">"));
}

/* Whether the tag's whole name can be copied, in any encoding. */
static bool has_plain_name(tw_string text, uint32_t start)
{
    tw_range name = tw_name_of_tag(text, start);
    for (size_t at = name.start; at < name.end; at++)
        if ((unsigned char)text.data[at] >= 0x80)
            return false;
    char next = tw_byte_at(text, name.end);
    return !tw_is_empty(name) && (tw_is_space(next) || tw_is_one_of(next, "/>"));
}

static bool have_same_name(tw_string text, size_t a, size_t b)
{
    return tw_equal_ignoring_case(tw_written_name(text, a), tw_written_name(text, b));
}

/* Where the end tag at `at` ends, if it is nothing but a name. Otherwise 0. */
static uint32_t end_of_end_tag(tw_string text, size_t at)
{
    if (!tw_stands_at(text, at, "</") || !has_plain_name(text, (uint32_t)at))
        return 0;
    size_t end = tw_skip_spaces(text, tw_name_of_tag(text, (uint32_t)at).end);
    return tw_byte_at(text, end) == '>' ? (uint32_t)end + 1 : 0;
}

/* ---- Adding ---- */

/* Where `tag` starts, if only white space comes between it and `end`. Otherwise `end`. */
static uint32_t before_last(tw_editor *editor, uint32_t end, const char *tag)
{
    size_t last = tw_skip_spaces_back(editor->text, end);
    tw_editor_spend(editor, end - last);
    size_t start = last - strlen(tag);
    return tw_stands_at(editor->text, start, tag) ? (uint32_t)start : end;
}

tw_confidence tw_add_optional_end_tag(tw_editor *editor, const tw_lint_record *record)
{
    tw_tag tag = tw_written_tag(tw_written_name(editor->text, record->span.start));
    uint32_t at = record->related.start;
    if (!has_plain_name(editor->text, record->span.start) || !tw_editor_spend(editor, 1))
        return TW_NO_EDIT;
    if (tw_is_empty(record->related)) {
        /* The end of a template is not the end of the page. */
        if (editor->check->language != TW_TEMPLATE_NONE)
            return TW_NO_EDIT;
        at = (uint32_t)editor->text.len;
        at = tag == TW_TAG_HTML ? at : before_last(editor, at, "</html>");
        at = tag == TW_TAG_HTML || tag == TW_TAG_BODY ? at : before_last(editor, at, "</body>");
    }
    tw_string end_tag = end_tag_for(editor, record->span.start);
    /* If the author wrote one here, another mistake has swallowed it. */
    size_t content_end = tw_skip_spaces_back(editor->text, at);
    tw_editor_spend(editor, at - content_end);
    if (at < record->span.end ||
        (content_end >= end_tag.len &&
         tw_equal_ignoring_case(tw_between(editor->text, content_end - end_tag.len, content_end),
                                end_tag)))
        return TW_NO_EDIT;
    tw_editor_insert(editor, at, end_tag);
    return TW_CERTAIN;
}

static tw_confidence write_as_end_tag(tw_editor *editor, tw_range tag)
{
    tw_editor_replace(editor, tag, end_tag_for(editor, tag.start));
    return TW_SUGGESTED;
}

/* Whether a start tag may be text, as in `List<String>`, or a slip, as `<b>` with no content is. */
static bool may_be_no_element(tw_string text, tw_range tag, bool is_empty)
{
    tw_string name = tw_written_name(text, tag.start);
    bool is_known = tw_written_tag(name) != TW_TAG_UNKNOWN || memchr(name.data, '-', name.len) ||
                    memchr(name.data, ':', name.len);
    return (is_empty || !is_known) && !memchr(text.data + tag.start, '=', tag.end - tag.start);
}

tw_confidence tw_add_end_tag(tw_editor *editor, const tw_lint_record *record)
{
    tw_string text = editor->text;
    if (!has_plain_name(text, record->span.start))
        return TW_NO_EDIT;
    if (record->variant == TW_SLASH_FORGOTTEN)
        return write_as_end_tag(editor, record->span);
    if (record->variant != TW_USUAL_WORDS && record->variant != TW_END_TAG_TAKEN &&
        record->variant != TW_IT_OR_ONE_INSIDE)
        return TW_NO_EDIT;
    bool is_at_end = tw_is_empty(record->related);
    uint32_t closed = is_at_end ? (uint32_t)text.len : record->related.start;
    if (closed < record->span.end)
        return TW_NO_EDIT;
    tw_meant_end meant = tw_find_meant_end(editor, record->span, closed);
    if (!meant.is_known || may_be_no_element(text, record->span, meant.offset == record->span.end))
        return TW_NO_EDIT;
    tw_string end_tag = end_tag_for(editor, record->span.start);
    /* A file that leaves a block open may be a header, which another file completes. */
    bool may_be_header = is_at_end && (meant.is_own_line || meant.offset == record->span.end ||
                                       editor->check->language != TW_TEMPLATE_NONE);
    if (record->variant == TW_USUAL_WORDS && tw_skip_spaces_back(text, closed) <= meant.offset &&
        !may_be_header) {
        tw_editor_insert(editor, closed, end_tag);
        return TW_CERTAIN;
    }
    if (meant.is_own_line)
        end_tag = tw_editor_join(editor, tw_line_break_near(text, meant.offset), meant.indentation,
                                 end_tag);
    tw_editor_insert(editor, meant.offset, end_tag);
    return TW_SUGGESTED;
}

/* `<span/>` was meant to be empty. It is, if an end tag comes next. */
tw_confidence tw_end_self_closed_element(tw_editor *editor, const tw_lint_record *record)
{
    tw_string text = editor->text;
    tw_range tag = record->span;
    size_t slash = tag.end - strlen("/>");
    if (!has_plain_name(text, tag.start) || tw_byte_at(text, slash) != '/')
        return TW_NO_EDIT;
    if (record->variant == TW_SLASH_FORGOTTEN)
        return write_as_end_tag(editor, tag);
    size_t next = tw_skip_spaces(text, tag.end);
    bool has_end_tag = end_of_end_tag(text, next) && have_same_name(text, tag.start, next);
    /* That end tag may be the parent's, as in `<div><div/></div>`. */
    bool may_nest = tw_is_listed(tw_written_name(text, tag.start), "div span");
    tw_editor_delete(editor, tw_skip_spaces_back(text, slash), slash + 1);
    if (has_end_tag && !may_nest)
        return TW_CERTAIN;
    tw_editor_insert(editor, tag.end, end_tag_for(editor, tag.start));
    return !has_end_tag && end_of_end_tag(text, tag.end) ? TW_CERTAIN : TW_SUGGESTED;
}

/* ---- Deleting and changing ---- */

tw_confidence tw_drop_stray_end_tag(tw_editor *editor, const tw_lint_record *record)
{
    tw_range tag = record->span;
    tw_string name = tw_written_name(editor->text, tag.start);
    bool is_usual = record->variant == TW_USUAL_WORDS;
    if (end_of_end_tag(editor->text, tag.start) != tag.end ||
        !(is_usual || record->variant == TW_VOID_END_TAG || record->variant == TW_EXTRA_END_TAG))
        return TW_NO_EDIT;
    /* These show that a script or the head ended too soon. `</form>` also ends the form that later
     * fields belong to, which the tree does not show. */
    if (tw_is_listed(name, "script style textarea title noscript head body html form"))
        return TW_NO_EDIT;
    tw_editor_delete(editor, tag.start, tag.end);
    bool is_ignored = record->rule == TW_ERR_STRAY_END_TAG && record->variant != TW_EXTRA_END_TAG;
    return is_ignored ? TW_CERTAIN : TW_SUGGESTED;
}

tw_confidence tw_rename_end_tag(tw_editor *editor, const tw_lint_record *record)
{
    tw_string text = editor->text;
    if (tw_is_empty(record->related) || !has_plain_name(text, record->related.start) ||
        end_of_end_tag(text, record->span.start) != record->span.end)
        return TW_NO_EDIT;
    tw_editor_replace(editor, tw_name_of_tag(text, record->span.start),
                      tw_written_name(text, record->related.start));
    return record->rule == TW_ERR_MISMATCHED_HEADING_END_TAG ? TW_CERTAIN : TW_SUGGESTED;
}

/* Two end tags that stand side by side in the wrong order. */
tw_confidence tw_swap_end_tags(tw_editor *editor, const tw_lint_record *record)
{
    tw_string text = editor->text;
    bool is_late = record->rule == TW_ERR_END_TAG_OF_CLOSED_ELEMENT;
    tw_range first = is_late ? record->related : record->span;
    uint32_t next = (uint32_t)tw_skip_spaces(text, first.end);
    tw_range second = {next, end_of_end_tag(text, next)};
    if (tw_is_empty(record->related) || tw_is_empty(second) ||
        end_of_end_tag(text, first.start) != first.end ||
        !(is_late ? next == record->span.start : have_same_name(text, next, record->related.start)))
        return TW_NO_EDIT;
    tw_editor_replace(editor, first, tw_between(text, second.start, second.end));
    tw_editor_replace(editor, second, tw_between(text, first.start, first.end));
    return next == first.end ? TW_CERTAIN : TW_SUGGESTED;
}

/* `<br></br>` was meant as one break, but is two. */
tw_confidence tw_mend_br_end_tag(tw_editor *editor, const tw_lint_record *record)
{
    tw_range tag = record->span;
    if (end_of_end_tag(editor->text, tag.start) != tag.end)
        return TW_NO_EDIT;
    size_t before = tw_skip_spaces_back(editor->text, tag.start);
    if (tw_stands_at(editor->text, before - strlen("<br>"), "<br>")) {
        tw_editor_delete(editor, tag.start, tag.end);
        return TW_SUGGESTED;
    }
    tw_editor_delete(editor, tag.start + 1, tag.start + 2);
    return TW_CERTAIN;
}

#include "lint/style.h"

static void check_case(tw_lint_check *check, tw_range name)
{
    for (size_t at = name.start; at < name.end; at++) {
        if (tw_is_upper(check->text.data[at])) {
            tw_lint_report_at(check, TW_RULE_UPPER_CASE_NAME, name);
            return;
        }
    }
}

static void check_tag_style(tw_lint_check *check, const tw_token *tag, bool in_foreign_content)
{
    /* SVG spells some names with capitals, and so do components and their properties. */
    bool wants_lower_case = !in_foreign_content && tag->tag < TW_TAG_MATH &&
                            (!tw_has_components(check) || tw_is_standard_tag(check, tag->tag));
    if (wants_lower_case)
        check_case(check, tw_name_of_tag(check->text, (uint32_t)tag->span.start));
    for (size_t i = 0; i < tag->attribute_count; i++) {
        const tw_attribute *attribute = &tag->attributes[i];
        if (wants_lower_case && tw_is_alpha(attribute->name.data[0]) &&
            !memchr(attribute->name.data, ':', attribute->name.len))
            check_case(check, tw_range_of(attribute->name_span));
        tw_range value = tw_range_of(attribute->value_span);
        if (attribute->quote == TW_QUOTE_UNQUOTED && !tw_is_empty(value))
            tw_lint_report_at(check, TW_RULE_UNQUOTED_VALUE, value);
    }
}

static void check_comment_style(tw_lint_check *check, tw_range comment)
{
    tw_string text = tw_between(check->text, 0, comment.end);
    size_t content = comment.start + strlen("<!--");
    if (!tw_stands_at(text, comment.start, "<!--") ||
        tw_stands_at(text, tw_skip_spaces(text, content), TW_DIRECTIVE_PREFIX))
        return;
    uint32_t hyphens = (uint32_t)tw_find_text(text, content, "--");
    if (hyphens + strlen("--!>") < comment.end)
        tw_lint_report_at(check, TW_RULE_DOUBLE_HYPHEN_IN_COMMENT,
                          (tw_range){hyphens, hyphens + 2});
    bool is_meant_to_ship = tw_stands_at(text, content, "[if") ||
                            tw_stands_at(text, content, "<![endif") ||
                            tw_stands_at(text, content, "!");
    /* A compiler strips comments. */
    if (!is_meant_to_ship && !tw_language_of(check->language)->builds_nodes)
        tw_lint_report_at(check, TW_RULE_SHIPPED_COMMENT, comment);
}

void tw_check_style(tw_lint_check *check, const tw_token *token, bool in_foreign_content)
{
    if (token->type == TW_TOKEN_START_TAG || token->type == TW_TOKEN_END_TAG)
        check_tag_style(check, token, in_foreign_content);
    else if (token->type == TW_TOKEN_COMMENT)
        check_comment_style(check, tw_range_of(token->span));
}

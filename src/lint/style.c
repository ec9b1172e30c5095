/* The rules of style, which look at each token as it is parsed. */
#include "lint/linter.h"

static void check_case(tw_linter *linter, tw_range name)
{
    for (size_t at = name.start; at < name.end; at++) {
        if (tw_is_upper(linter->pass.text.data[at])) {
            tw_lint_report_at(linter, TW_RULE_UPPER_CASE_NAME, name);
            return;
        }
    }
}

/* SVG spells some names with capitals, and so do components and their properties. */
static bool case_matters(const tw_linter *linter, const tw_token *tag)
{
    tw_node current = TW_NO_NODE;
    tw_parser_open_elements(linter->parser, &current, 1);
    return tw_record(linter->document, current)->ns != TW_NS_HTML || tag->tag >= TW_TAG_MATH ||
           linter->pass.reading == TW_AS_SVG ||
           (linter->component_view.pieces.count > 0 && !tw_is_standard_tag(linter, tag->tag));
}

static void check_tag_style(tw_linter *linter, const tw_token *tag)
{
    bool wants_lower_case = !case_matters(linter, tag);
    uint32_t name_start = (uint32_t)tag->span.start + 1;
    if (wants_lower_case) {
        size_t len = tw_written_name(linter->pass.text, tag->span.start).len;
        name_start += tag->type == TW_TOKEN_END_TAG;
        check_case(linter, (tw_range){name_start, name_start + (uint32_t)len});
    }
    for (size_t i = 0; i < tag->attribute_count; i++) {
        const tw_attribute *attribute = &tag->attributes[i];
        if (wants_lower_case && tw_is_alpha(attribute->name.data[0]) &&
            !memchr(attribute->name.data, ':', attribute->name.len))
            check_case(linter, tw_range_of(attribute->name_span));
        /* Ember binds `name={{value}}`. */
        tw_range value = tw_range_of(attribute->value_span);
        bool is_bound = linter->language == TW_TEMPLATE_HANDLEBARS && attribute->value.len == 1 &&
                        tw_lint_is_printed(linter, value);
        if (attribute->quote == TW_QUOTE_UNQUOTED && !tw_is_empty(value) && !is_bound)
            tw_lint_report_at(linter, TW_RULE_UNQUOTED_VALUE, value);
    }
}

static void check_comment_style(tw_linter *linter, tw_range comment)
{
    tw_string text = tw_between(linter->pass.text, 0, comment.end);
    size_t content = comment.start + strlen("<!--");
    if (!tw_stands_at(text, comment.start, "<!--") || tw_is_directive(text, content))
        return;
    uint32_t hyphens = (uint32_t)tw_find_text(text, content, "--");
    if (hyphens + strlen("--!>") < comment.end)
        tw_lint_report_at(linter, TW_RULE_DOUBLE_HYPHEN_IN_COMMENT,
                          (tw_range){hyphens, hyphens + 2});
    bool is_meant_to_ship = tw_stands_at(text, content, "[if") ||
                            tw_stands_at(text, content, "<![endif") ||
                            tw_stands_at(text, content, "!");
    /* Vue's compiler strips comments. */
    if (!is_meant_to_ship && linter->language != TW_TEMPLATE_VUE)
        tw_lint_report_at(linter, TW_RULE_SHIPPED_COMMENT, comment);
}

void tw_lint_style(tw_linter *linter, const tw_token *token)
{
    if (token->type == TW_TOKEN_START_TAG || token->type == TW_TOKEN_END_TAG)
        check_tag_style(linter, token);
    else if (token->type == TW_TOKEN_COMMENT)
        check_comment_style(linter, tw_range_of(token->span));
}

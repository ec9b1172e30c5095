/* Builds the rules of a tw_tag_filter from the table in elements.c. */
#include "tree/skim.h"

static const tw_skim_rule never = {.expected = 1};

static tw_skim_rule start_tag_rule(tw_tag tag)
{
    const tw_element_facts *facts = &tw_html_facts[tag];
    tw_skim_rule rule = {.mask = TW_CLASS_NOT_FLOW | facts->parent | facts->avoid |
                                 (uint32_t)facts->conflicts << TW_SKIM_INSIDE_SHIFT,
                         .expected = facts->parent,
                         .kept = UINT32_MAX};
    if (facts->classes & TW_CLASS_VOID)
        return rule;
    rule.mask |= TW_SKIM_SLASH;
    rule.kept = ~(uint32_t)facts->clears << TW_SKIM_INSIDE_SHIFT;
    rule.pushed = tw_skim_classes(facts->classes) | tag << TW_SKIM_TAG_SHIFT |
                  (uint32_t)facts->inside << TW_SKIM_INSIDE_SHIFT;
    rule.step = 1;
    return rule;
}

void tw_prepare_tag_filter(tw_tag_filter *filter)
{
    tw_skim_rule *rules = filter->rules[TW_TAG_UNKNOWN];
    for (size_t type = 0; type <= TW_TOKEN_EOF; type++)
        rules[type] = never;
    rules[TW_TOKEN_CHARACTER] = (tw_skim_rule){.mask = TW_SKIM_NO_TEXT, .kept = UINT32_MAX};
    rules[TW_TOKEN_COMMENT] = (tw_skim_rule){.kept = UINT32_MAX};
    for (tw_tag tag = TW_TAG_UNKNOWN + 1; tag < TW_TAG_COUNT; tag++) {
        rules = filter->rules[tag];
        rules[TW_TOKEN_START_TAG] = start_tag_rule(tag);
        rules[TW_TOKEN_START_TAG].is_observed = filter->is_observed[tag];
        rules[TW_TOKEN_END_TAG] = (tw_skim_rule){.mask = UINT8_MAX << TW_SKIM_TAG_SHIFT,
                                                 .expected = tag << TW_SKIM_TAG_SHIFT,
                                                 .popped = UINT32_MAX,
                                                 .step = -1};
    }
    filter->observes_frame = filter->is_observed[TW_TAG_HTML] || filter->is_observed[TW_TAG_HEAD] ||
                             filter->is_observed[TW_TAG_BODY];
}

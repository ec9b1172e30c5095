#include "lint/validity/element.h"

tw_attribute tw_attribute_named(const tw_visit *v, tw_term name)
{
    for (uint32_t i = 0; i < tw_view_attribute_count(v->document, v->node); i++)
        if (tw_equal(tw_view_attribute_name(v->document, v->node, i), tw_term_text(name)))
            return tw_view_attribute(v->document, v->node, i);
    return (tw_attribute){.name = TW_LITERAL(""), .value = TW_LITERAL("")};
}

bool tw_value_is(const tw_visit *v, tw_term name, const char *values)
{
    return tw_is_listed(tw_view_get(v->document, v->node, tw_term_text(name)), values);
}

/* ---- What is not known ---- */

bool tw_value_is_generated(const tw_visit *v, const tw_attribute *attribute)
{
    tw_range value = tw_range_of(attribute->value_span);
    /* Code that printed nothing in this pass lies between the quotes. */
    if (attribute->name.len > 0 && attribute->quote != TW_QUOTE_NO_VALUE && tw_is_empty(value))
        value = (tw_range){value.start - 1, value.end + 1};
    return tw_lint_is_generated(v->check, value);
}

bool tw_has_words(const tw_visit *v, tw_term name)
{
    tw_attribute attribute = tw_attribute_named(v, name);
    return attribute.name.len > 0 && (tw_skip_spaces(attribute.value, 0) < attribute.value.len ||
                                      tw_value_is_generated(v, &attribute));
}

bool tw_is_garbled(const tw_visit *v)
{
    uint32_t start = tw_view_start(v->document, v->node);
    const tw_markup *markup = v->notes->markup.items;
    for (size_t left = v->notes->markup.count; left > 0;) {
        size_t half = left / 2;
        if (markup[half].span.start == start)
            return markup[half].explained;
        bool is_later = markup[half].span.start < start;
        markup += is_later ? half + 1 : 0;
        left = is_later ? left - half - 1 : half;
    }
    return false;
}

bool tw_may_have_more_attributes(const tw_visit *v)
{
    if (tw_is_garbled(v) || (v->has_framework_attribute && v->check->language != TW_TEMPLATE_NONE))
        return true;
    /* Code within quotes can only make a value. */
    tw_range rest = tw_start_tag_of(v->document, v->node);
    for (uint32_t i = 0; i < tw_view_attribute_count(v->document, v->node); i++) {
        tw_attribute attribute = tw_view_attribute(v->document, v->node, i);
        tw_range value = tw_range_of(attribute.value_span);
        if (attribute.quote == TW_QUOTE_NO_VALUE || value.start < rest.start ||
            value.end > rest.end)
            continue;
        if (tw_lint_is_generated(v->check, (tw_range){rest.start, value.start}))
            return true;
        rest.start = value.end;
    }
    return tw_lint_is_generated(v->check, rest);
}

bool tw_may_have_more_content(const tw_visit *v)
{
    const tw_document *document = v->document;
    if (v->has_framework_attribute && v->check->language != TW_TEMPLATE_NONE)
        return true;
    uint32_t start = tw_view_content_start(document, v->node);
    tw_range content = {start - (start > 0), tw_view_content_end(document, v->node) + 1};
    /* A template that leaves an element open may go on in another file. */
    return tw_lint_is_generated(v->check, content) ||
           (v->check->outline.tags.count > 0 && !tw_has_both_tags(document, v->node));
}

bool tw_is_component(const tw_visit *v, tw_node element)
{
    if (v->check->language == TW_TEMPLATE_NONE)
        return false;
    tw_element_id id = tw_element_id_of(v->document, element);
    if (tw_view_tag(v->document, element) == TW_TAG_TEMPLATE)
        return tw_has_components(v->check);
    if (id == TW_TAG_UNKNOWN && tw_view_tag(v->document, element) == TW_TAG_TEXT)
        return v->check->language == TW_TEMPLATE_RAZOR || v->check->language == TW_TEMPLATE_BLAZOR;
    if (id != TW_TAG_UNKNOWN && id != TW_ELEMENT_CUSTOM)
        return false;
    tw_string name = tw_view_name(v->document, element);
    return tw_has_compiler(v->check) || memchr(name.data, ':', name.len) ||
           tw_lint_is_generated(v->check, tw_head_of(v, element));
}

/* ---- Reporting ---- */

tw_range tw_head_of(const tw_visit *v, tw_node element)
{
    if (!tw_has_origin(v->document, element, TW_START_TAG_WRITTEN))
        return TW_NO_RANGE;
    return tw_head_of_tag(v->check->text, tw_view_start(v->document, element));
}

void tw_report_invalid(const tw_visit *v, tw_lint_rule rule, tw_variant variant, tw_range span,
                       tw_range related, tw_term term)
{
    tw_lint_record record = tw_finding_at(rule, variant, span, related);
    record.term = term;
    if (v->check->options.enabled[rule] && !tw_is_empty(span))
        tw_lint_report(v->check, record);
}

void tw_report_element(const tw_visit *v, tw_lint_rule rule, tw_variant variant, tw_node related)
{
    tw_report_invalid(v, rule, variant, tw_head_of(v, v->node), tw_head_of(v, related), 0);
}

void tw_report_attribute(const tw_visit *v, tw_lint_rule rule, tw_variant variant, tw_term name,
                         tw_term term)
{
    tw_report_invalid(v, rule, variant, tw_range_of(tw_attribute_named(v, name).name_span),
                      tw_head_of(v, v->node), term);
}

void tw_report_missing(const tw_visit *v, tw_lint_rule rule, tw_variant variant, tw_term name)
{
    if (v->check->options.enabled[rule] && !tw_may_have_more_attributes(v))
        tw_report_invalid(v, rule, variant, tw_head_of(v, v->node), TW_NO_RANGE, name);
}

void tw_mention_id(const tw_visit *v, tw_mention_kind kind, tw_range id)
{
    if (tw_is_empty(id) || tw_lint_is_generated(v->check, id)) {
        v->references->has_unknown_labels |= kind == TW_MENTION_LABEL && !tw_is_empty(id);
        return;
    }
    tw_range tag = kind == TW_MENTION_UNLABELLED ? tw_head_of(v, v->node) : TW_NO_RANGE;
    TW_LINT_PUSH(
        v->check, &v->references->mentions,
        (tw_mention){tw_lint_origin_of(v->check, id), tw_lint_origin_of(v->check, tag), kind});
}

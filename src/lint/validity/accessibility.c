/* What markup alone can show about a page's use with a screen reader or a keyboard. */
#include "lint/validity/element.h"

#define LABELS (TW_HAS_ARIA(LABEL) | TW_HAS_ARIA(LABELLEDBY))

/* ---- Names ---- */

/* How many nodes, and attributes of each, are searched for a name. Links and buttons can nest. */
enum { LABEL_SEARCH_REACH = 128 };

/* A framework may bind any attribute, even in a file that is not a template. */
static bool may_be_named_by_attributes(const tw_visit *v)
{
    return (v->aria & TW_HAS_ARIA(LABEL) && tw_has_words(v, TW_TERM_ARIA_LABEL)) ||
           (v->aria & TW_HAS_ARIA(LABELLEDBY) && tw_has_words(v, TW_TERM_ARIA_LABELLEDBY)) ||
           (v->present & TW_HAS(TITLE) && tw_has_words(v, TW_TERM_TITLE)) ||
           v->has_framework_attribute || tw_may_have_more_attributes(v);
}

/* Whether an element within a link, button or heading may give it a name, leaving its text aside.
 */
static bool may_lend_name(const tw_visit *v, tw_node element)
{
    const tw_document *document = v->document;
    tw_element_id id = tw_element_id_of(document, element);
    if (id == TW_TAG_UNKNOWN || id == TW_ELEMENT_CUSTOM || id == TW_TAG_TEMPLATE ||
        id == TW_TAG_SLOT || id == TW_TAG_INPUT)
        return true;
    /* An image with no `alt` has a finding of its own. */
    if (id == TW_TAG_IMG && !tw_view_get(document, element, TW_LITERAL("alt")).data)
        return true;
    for (uint32_t i = 0; i < tw_view_attribute_count(document, element); i++) {
        tw_string name = tw_view_attribute_name(document, element, i);
        if (i == LABEL_SEARCH_REACH || (id != TW_TAG_SVG && tw_is_framework_attribute(name)) ||
            (tw_is_listed(name, "alt title aria-label aria-labelledby") &&
             tw_view_attribute_value_len(document, element, i) > 0))
            return true;
    }
    return false;
}

static bool may_be_named_by_content(const tw_visit *v)
{
    const tw_document *document = v->document;
    tw_node node = tw_view_first_child(document, v->node);
    for (size_t seen = 0; node; seen++) {
        if (seen == LABEL_SEARCH_REACH)
            return true;
        if (tw_view_type(document, node) == TW_NODE_TEXT) {
            tw_string text = tw_view_data(document, node);
            if (tw_skip_spaces(text, 0) < text.len)
                return true;
        }
        node = tw_view_following(document, node, v->node);
    }
    for (node = tw_view_first_child(document, v->node); node;
         node = tw_view_following(document, node, v->node))
        if (tw_view_type(document, node) == TW_NODE_ELEMENT && may_lend_name(v, node))
            return true;
    return tw_may_have_more_content(v) || !tw_has_both_tags(document, v->node);
}

static void check_label(const tw_visit *v)
{
    if (v->outside.within & (TW_IN_LABEL | TW_IN_COMPONENT) || may_be_named_by_attributes(v))
        return;
    if (v->present & TW_HAS(ID))
        tw_mention_id(v, TW_MENTION_UNLABELLED,
                      tw_range_of(tw_attribute_named(v, TW_TERM_ID).value_span));
    else
        tw_report_element(v, TW_RULE_MISSING_LABEL, TW_USUAL_WORDS, TW_NO_NODE);
}

static void check_name(const tw_visit *v)
{
    tw_element_id id = v->id;
    bool is_button = id == TW_TAG_BUTTON || v->role == TW_ARIA_BUTTON;
    if (tw_is_input(id)) {
        /* These have a name of their own, a default one or no need of one. */
        if (id != TW_TAG_INPUT && id != TW_ELEMENT_INPUT_HIDDEN && id < TW_ELEMENT_INPUT_SUBMIT)
            check_label(v);
    } else if (id == TW_TAG_SELECT || id == TW_TAG_TEXTAREA) {
        check_label(v);
    } else if (id == TW_TAG_IFRAME) {
        if (!may_be_named_by_attributes(v))
            tw_report_element(v, TW_RULE_MISSING_NAME, TW_FRAME_WITHOUT_TITLE, TW_NO_NODE);
    } else if (is_button || tw_is_heading(id) || (id == TW_TAG_A && v->present & TW_HAS(HREF))) {
        if (!may_be_named_by_content(v) && !may_be_named_by_attributes(v))
            tw_report_element(v, TW_RULE_MISSING_NAME, TW_USUAL_WORDS, TW_NO_NODE);
    }
}

/* The standard lets a title or a figure's caption stand in for text that is not to be had. */
static void check_alt(const tw_visit *v)
{
    if (v->present & TW_HAS(ALT) || (v->id == TW_TAG_AREA && !(v->present & TW_HAS(HREF))))
        return;
    bool has_caption = v->outside.within & TW_IN_CAPTIONED && !v->role;
    if (v->id == TW_TAG_IMG && (v->present & TW_HAS(TITLE) || v->aria & LABELS || has_caption))
        return;
    tw_report_missing(v, TW_RULE_MISSING_ALT, TW_USUAL_WORDS, TW_TERM_ALT);
}

/* ---- Headings and focus ---- */

static void check_heading_level(tw_visit *v)
{
    const tw_document *document = v->document;
    tw_node previous = v->heading;
    v->heading =
        v->outside.within & TW_IN_COMPONENT || v->aria & TW_HAS_ARIA(LEVEL) ? TW_NO_NODE : v->node;
    if (!previous || !v->heading || v->id <= tw_view_tag(document, previous) + 1)
        return;
    /* Code or a component between the two may bring the level that is missing. */
    tw_range between = {tw_view_end(document, previous) - 1, tw_view_start(document, v->node) + 1};
    if (!tw_lint_is_generated(v->check, between))
        tw_report_element(v, TW_RULE_SKIPPED_HEADING, TW_USUAL_WORDS, previous);
}

static void check_focus(const tw_visit *v)
{
    tw_attribute tabindex = tw_attribute_named(v, TW_TERM_TABINDEX);
    char first = tw_byte_at(tabindex.value, 0);
    if (first >= '1' && first <= '9')
        tw_report_attribute(v, TW_RULE_POSITIVE_TABINDEX, TW_USUAL_WORDS, TW_TERM_TABINDEX, 0);
    bool is_control = v->id == TW_TAG_BUTTON || v->id == TW_TAG_SELECT ||
                      v->id == TW_TAG_TEXTAREA || (v->id > TW_ELEMENT_INPUT_HIDDEN) ||
                      (v->id == TW_TAG_A && v->present & TW_HAS(HREF));
    bool takes_focus = v->present & TW_HAS(TABINDEX) ? tw_is_digit(first) : is_control;
    /* What is within a hidden element is usually hidden by a style sheet too, as a dialog is. */
    if (takes_focus && !(v->present & TW_HAS(DISABLED)) && v->aria & TW_HAS_ARIA(HIDDEN) &&
        tw_value_is(v, TW_TERM_ARIA_HIDDEN, "true") && !v->has_framework_attribute &&
        !tw_may_have_more_attributes(v))
        tw_report_attribute(v, TW_RULE_HIDDEN_CONTROL, TW_USUAL_WORDS, TW_TERM_ARIA_HIDDEN, 0);
}

static void report_missing_lang(const tw_visit *v)
{
    /* A page may leave out its `html` tag. A template that does so gets one from elsewhere. */
    tw_range span = tw_head_of(v, v->node);
    if (tw_is_empty(span) && v->check->language == TW_TEMPLATE_NONE)
        span = v->notes->page.doctype;
    tw_report_invalid(v, TW_RULE_MISSING_LANG, TW_USUAL_WORDS, span, TW_NO_RANGE, 0);
}

void tw_check_accessibility(tw_visit *v)
{
    tw_element_id id = v->id;
    if (id == TW_TAG_IMG || id == TW_TAG_AREA || id == TW_ELEMENT_INPUT_IMAGE)
        check_alt(v);
    else if (tw_is_heading(id))
        check_heading_level(v);
    else if (id == TW_TAG_HTML && !tw_has_words(v, TW_TERM_LANG) && !tw_may_have_more_attributes(v))
        report_missing_lang(v);
    if (v->inside.within & TW_IN_HIDDEN)
        return;
    if (v->present & TW_HAS(TABINDEX) || v->aria & TW_HAS_ARIA(HIDDEN))
        check_focus(v);
    if (!(v->inside.within & TW_IN_ARIA_HIDDEN))
        check_name(v);
}

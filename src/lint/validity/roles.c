/* ARIA's roles and attributes, and the rules of "ARIA in HTML" for their use on each element. */
#include "lint/validity/element.h"
#include "lint/validity/typos.h"

#define NAMING (TW_HAS_ARIA(LABEL) | TW_HAS_ARIA(LABELLEDBY) | TW_HAS_ARIA(BRAILLELABEL))

/* A browser takes the first word that it knows. Returns false if the role is in doubt. */
static bool read_role(tw_visit *v)
{
    tw_attribute attribute = tw_attribute_named(v, TW_TERM_ROLE);
    tw_string rest = attribute.value;
    if (attribute.name.len == 0 || tw_value_is_generated(v, &attribute))
        return false;
    for (tw_string word; !v->role && (word = tw_take_word(&rest)).len > 0;)
        v->role = tw_terms[tw_find_term(word)].role;
    const tw_value_rule *rule = &tw_value_rules[tw_terms[TW_TERM_ROLE].values];
    if (!v->role && !tw_is_garbled(v) && !tw_has_curly_quotes(&attribute) &&
        !(v->check->options.enabled[TW_RULE_KEYWORD_TYPO] &&
          tw_keyword_meant(rule, attribute.value, &rest)))
        tw_report_invalid(v, TW_RULE_UNKNOWN_ROLE, TW_USUAL_WORDS, tw_range_of(attribute.name_span),
                          tw_range_of(attribute.value_span), 0);
    return v->role != 0;
}

/* What the element tells a screen reader by itself, so that no attribute need repeat it. */
static uint64_t native_states(tw_element_id id)
{
    if (id == TW_ELEMENT_INPUT_CHECKBOX || id == TW_ELEMENT_INPUT_RADIO || id == TW_TAG_INPUT)
        return TW_HAS_ARIA(CHECKED);
    return 0;
}

static void check_given_role(const tw_visit *v, const tw_element_model *element)
{
    const tw_role_facts *role = &tw_roles[v->role];
    if (v->role == element->role)
        return;
    /* The data does not say where the roles for publishing may be used. */
    bool is_publishing = tw_has_at(tw_term_text(role->name), 0, TW_LITERAL("doc-"));
    bool is_list_item = v->id == TW_TAG_LI && v->outside.role == TW_ARIA_LIST;
    bool is_presentational = v->role == TW_ARIA_NONE || v->role == TW_ARIA_PRESENTATION;
    bool is_decoration =
        v->id == TW_TAG_IMG && v->present & TW_HAS(ALT) && !tw_has_words(v, TW_TERM_ALT);
    bool has_caption = v->id == TW_TAG_FIGURE && v->inside.within & TW_IN_CAPTIONED;
    if ((element->roles && !is_publishing && !tw_place_in_list(element->roles, role->name)) ||
        (((is_list_item && !is_presentational) || has_caption) && !is_publishing) ||
        is_decoration) {
        tw_report_attribute(v, TW_RULE_ROLE_NOT_ALLOWED, TW_USUAL_WORDS, TW_TERM_ROLE, role->name);
        return;
    }
    uint64_t missing = role->required & ~v->aria & ~native_states(v->id);
    if (v->id == TW_ELEMENT_INPUT_CHECKBOX && v->role == TW_ARIA_BUTTON)
        missing = TW_HAS_ARIA(PRESSED) & ~v->aria;
    if (missing)
        tw_report_missing(v, TW_RULE_MISSING_ARIA_ATTRIBUTE, TW_USUAL_WORDS,
                          TW_FIRST_ARIA_TERM + tw_first_term(missing));
    if (role->contexts && !(role->contexts & v->outside.contexts) && !v->has_owners)
        tw_report_attribute(v, TW_RULE_MISPLACED_ROLE, TW_USUAL_WORDS, TW_TERM_ROLE, role->name);
}

void tw_check_role(tw_visit *v)
{
    /* A link that leads nowhere is no link. */
    bool is_placeholder = v->id == TW_TAG_A && !(v->present & TW_HAS(HREF));
    const tw_element_model *element = &tw_elements[is_placeholder ? TW_TAG_SPAN : v->id];
    v->has_owners |= (v->aria & TW_HAS_ARIA(OWNS)) != 0;
    if (v->present & TW_HAS(ROLE) && !read_role(v)) {
        v->inside.contexts = UINT16_MAX;
        v->inside.role = 0;
        return;
    }
    if (v->role && !(is_placeholder && tw_may_have_more_attributes(v)))
        check_given_role(v, element);
    v->inside.contexts |= tw_roles[v->role].context;
    v->inside.role = v->role ? v->role : v->inside.role;
    if (v->role == TW_ARIA_BUTTON && !(v->outside.within & TW_IN_BUTTON)) {
        v->inside.within |= TW_IN_BUTTON;
        v->inside.control = v->inside.control ? v->inside.control : v->node;
        v->button = v->node;
    }

    uint64_t allowed = v->role ? tw_roles[v->role].aria : element->aria;
    allowed &= !v->role && element->traits & TW_TAKES_NO_NAME ? ~NAMING : UINT64_MAX;
    allowed = v->id == TW_ELEMENT_INPUT_HIDDEN ? 0 : v->id == TW_TAG_UNKNOWN ? UINT64_MAX : allowed;
    uint64_t refused = v->aria & ~allowed;
    if (!refused || tw_may_have_more_attributes(v))
        return;
    for (; refused; refused &= refused - 1)
        tw_report_attribute(v, TW_RULE_ARIA_NOT_ALLOWED,
                            v->role ? TW_NOT_FOR_THIS_ROLE : TW_USUAL_WORDS,
                            TW_FIRST_ARIA_TERM + tw_first_term(refused), tw_roles[v->role].name);
}

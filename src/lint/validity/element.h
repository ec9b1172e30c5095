/* The element that the walk has reached, what surrounds it, and how the checks report on it. */
#ifndef TW_LINT_VALIDITY_ELEMENT_H
#define TW_LINT_VALIDITY_ELEMENT_H

#include "lint/validity/references.h"
#include "lint/validity/vocabulary.h"

/* The bit of an attribute in tw_visit.present, and that of one of ARIA's in tw_visit.aria. */
#define TW_HAS(name) (1ULL << TW_TERM_##name)
#define TW_HAS_ARIA(name) (1ULL << (TW_TERM_ARIA_##name - TW_FIRST_ARIA_TERM))

enum {
    TW_IN_LABEL = 1 << 0,
    TW_IN_MAP = 1 << 1,
    TW_IN_ITEM = 1 << 2,
    TW_IN_HIDDEN = 1 << 3,      /* nobody sees it until a script shows it */
    TW_IN_ARIA_HIDDEN = 1 << 4, /* screen readers pass over it */
    TW_IN_HEAD = 1 << 5,
    TW_IN_UNKNOWN = 1 << 6, /* it is in a partial, a `template` or a component */
    TW_IN_COMPONENT = 1 << 7,
    TW_IN_BUTTON = 1 << 8,   /* an element with that role */
    TW_IN_CAPTIONED = 1 << 9 /* a figure that has a caption */
};

/* What an element hands down to its children. */
typedef struct tw_surroundings {
    tw_node control;   /* the nearest link or button */
    uint16_t bans;     /* those of all the ancestors */
    uint16_t contexts; /* those of their roles */
    uint16_t within;
    uint8_t content; /* the set of elements that may stand here */
    tw_element_id parent;
    uint8_t role; /* the parent's, given or implicit */
} tw_surroundings;

typedef struct tw_visit {
    const tw_parse_notes *notes;
    tw_lint_check *check;
    const tw_document *document;
    tw_references *references;

    /* The element. */
    tw_node node;
    tw_element_id id;
    uint8_t role; /* the one that its attribute gives it, or 0 */
    uint64_t present, aria;
    bool has_framework_attribute;
    tw_surroundings outside, inside;

    /* The page so far. */
    tw_node banners[16]; /* for each bit of `outside.bans`, the ancestor that set it */
    tw_node button;      /* the ancestor that set TW_IN_BUTTON */
    tw_node heading, main, charset;
    tw_node selected; /* the chosen option of the last `select`, if that takes only one */
    bool selects_one;
    bool has_owners; /* `aria-owns` may have moved any element */
    bool has_item_references;
} tw_visit;

/* ---- The checks, in the order in which they run ---- */

void tw_check_attributes(tw_visit *v);   /* attribute_rules.c; it fills in the element's facts */
void tw_check_combinations(tw_visit *v); /* combinations.c */
void tw_check_place(tw_visit *v);        /* content.c */
void tw_check_children(tw_visit *v);
void tw_check_text(tw_visit *v, tw_node text);
void tw_check_role(tw_visit *v);          /* roles.c */
void tw_check_accessibility(tw_visit *v); /* accessibility.c */

/* ---- element.c ---- */

/* The element's attribute of that name; its name is empty if there is none. */
tw_attribute tw_attribute_named(const tw_visit *v, tw_term name);

/* Whether the attribute has one of these values, which are listed as for tw_is_listed(). */
bool tw_value_is(const tw_visit *v, tw_term name, const char *values);

/* Whether a template's code has a part in the attribute's value. */
bool tw_value_is_generated(const tw_visit *v, const tw_attribute *attribute);

/* Whether the attribute is there, and not certain to be blank. */
bool tw_has_words(const tw_visit *v, tw_term name);

/* Whether the tag has a mistake of syntax, which may have made or swallowed attributes. */
bool tw_is_garbled(const tw_visit *v);

/* Whether that, a template or a framework may give the element attributes that are not seen. */
bool tw_may_have_more_attributes(const tw_visit *v);

/* The same for content. */
bool tw_may_have_more_content(const tw_visit *v);

/* Whether a framework or a server replaces the element with something that is not known. */
bool tw_is_component(const tw_visit *v, tw_node element);

/* The `<` and name of a start tag, or no range if it is not written. */
tw_range tw_head_of(const tw_visit *v, tw_node element);

/* Reports a finding if its rule is on and its span is written. */
void tw_report_invalid(const tw_visit *v, tw_lint_rule rule, tw_variant variant, tw_range span,
                       tw_range related, tw_term term);

/* The same at the element's tag, or at the name of one of its attributes. */
void tw_report_element(const tw_visit *v, tw_lint_rule rule, tw_variant variant, tw_node related);
void tw_report_attribute(const tw_visit *v, tw_lint_rule rule, tw_variant variant, tw_term name,
                         tw_term term);

/* Reports that an attribute is missing, unless it may come from elsewhere. */
void tw_report_missing(const tw_visit *v, tw_lint_rule rule, tw_variant variant, tw_term name);

/* Notes the id at a range of the rendering, unless code has a part in it. */
void tw_mention_id(const tw_visit *v, tw_mention_kind kind, tw_range id);

/* The lowest of a set of bits like tw_visit.present. */
TW_INLINE tw_term tw_first_term(uint64_t bits)
{
    return (tw_term)__builtin_ctzll(bits);
}

TW_INLINE bool tw_is_input(tw_element_id id)
{
    return id == TW_TAG_INPUT || id >= TW_ELEMENT_INPUT_HIDDEN;
}

TW_INLINE bool tw_is_heading(tw_element_id id)
{
    return id >= TW_TAG_H1 && id <= TW_TAG_H6;
}

#endif

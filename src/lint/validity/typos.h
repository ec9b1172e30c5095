/* Names and keywords that no standard defines, and that are one slip of the fingers from one that
 * it does. These rules are on by default, so they leave alone whatever may be deliberate. */
#ifndef TW_LINT_VALIDITY_TYPOS_H
#define TW_LINT_VALIDITY_TYPOS_H

#include "lint/parse.h"
#include "lint/validity/vocabulary.h"

/* Whether `written` looks like `meant` with a letter swapped, dropped, added or mistyped. */
bool tw_is_slip(tw_string written, tw_string meant);

/* Each of these returns the term that was probably meant, or 0. */
tw_term tw_element_meant(const tw_parse_notes *notes, tw_node element);
tw_term tw_attribute_meant(const tw_parse_notes *notes, tw_node element,
                           const tw_attribute *attribute);

/* `*word` is set to the misspelt part of the value. */
tw_term tw_keyword_meant(const tw_value_rule *rule, tw_string value, tw_string *word);

/* Whether an attribute's value begins with a curly quote that was meant to enclose it. */
bool tw_has_curly_quotes(const tw_attribute *attribute);

void tw_diagnose_element_typos(const tw_parse_notes *notes);

/* Whether the next call may find anything. This is quick, and needs no element. */
bool tw_may_have_typo(tw_term name, const tw_attribute *attribute);
void tw_diagnose_attribute_typo(const tw_parse_notes *notes, tw_node element,
                                const tw_attribute *attribute);

#endif

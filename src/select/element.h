/* Local tests: those that read only an element's own name and attributes. The tree matcher and the
 * stream matcher share them. */
#ifndef TW_SELECT_ELEMENT_H
#define TW_SELECT_ELEMENT_H

#include "select/selector.h"
#include "tree/view.h"

bool tw_passes_local_tests(const tw_document *document, tw_node element,
                           const tw_compound *compound);

TW_INLINE bool tw_element_has_tag(const tw_document *document, tw_node element,
                                  const tw_compound *compound)
{
    return !compound->tag || compound->tag == tw_view_tag(document, element);
}

/* A filter without branches: whether the node is an element that the selector might match. */
TW_INLINE bool tw_is_candidate(const tw_selector *selector, const tw_document *document,
                               tw_node node)
{
    bool is_element = tw_view_type(document, node) == TW_NODE_ELEMENT;
    bool has_attributes = tw_view_attribute_count(document, node) > 0;
    bool may_match =
        selector->tag_filter[tw_view_tag(document, node)] + has_attributes >= TW_MAY_MATCH;
    return is_element & may_match;
}

/* Whether the element has the compound's tag and passes its first `local_count` tests. */
TW_INLINE bool tw_matches_locally(const tw_document *document, tw_node element,
                                  const tw_compound *compound)
{
    return tw_element_has_tag(document, element, compound) &&
           (compound->local_count == 0 || tw_passes_local_tests(document, element, compound));
}

/* An element's own answer to a TW_TEST_INHERITED, or a cached yes or no. */
typedef enum tw_answer { TW_ANSWER_INHERIT, TW_ANSWER_NO, TW_ANSWER_YES } tw_answer;

tw_answer tw_own_answer(const tw_document *document, tw_node element, const tw_test *test);

/* direction.c: the same for TW_INHERIT_RIGHT_TO_LEFT, which can depend on the text inside. */
tw_answer tw_direction_answer(const tw_document *document, tw_node element);

/* The answer when no ancestor has one, given the document's default language. */
tw_answer tw_default_answer(const tw_test *test, tw_string language);

/* The default language that <meta http-equiv=content-language> sets. Empty for other elements. */
tw_string tw_element_default_language(const tw_document *document, tw_node element);

#endif

/* What an element's own name and attributes decide. Both matchers are built on this. */
#ifndef TW_SELECT_ELEMENT_H
#define TW_SELECT_ELEMENT_H

#include "select/selector.h"
#include "tree/document.h"

bool tw_element_passes_tests(const tw_document *document, const tw_node_record *element,
                             const tw_compound *compound);

TW_INLINE bool tw_element_has_tag(const tw_node_record *element, const tw_compound *compound)
{
    return !compound->tag || compound->tag == element->tag;
}

/* Whether any node is an element that the whole selector might match. It has no branch. */
TW_INLINE bool tw_is_candidate(const tw_selector *selector, const tw_node_record *node)
{
    return (node->type == TW_NODE_ELEMENT) &
           (selector->prospects[node->tag] + (node->attribute_count > 0) >= TW_MAY_MATCH);
}

/* Whether the element has the compound's tag and passes its first `local_count` tests. */
TW_INLINE bool tw_element_fits(const tw_document *document, const tw_node_record *element,
                               const tw_compound *compound)
{
    return tw_element_has_tag(element, compound) &&
           (compound->local_count == 0 || tw_element_passes_tests(document, element, compound));
}

/* The answer to a TW_TEST_INHERITED. */
typedef enum tw_verdict { TW_ASK_PARENT, TW_VERDICT_NO, TW_VERDICT_YES } tw_verdict;

tw_verdict tw_element_verdict(const tw_document *document, const tw_node_record *element,
                              const tw_test *test);

/* direction.c: the same for TW_INHERIT_RIGHT_TO_LEFT, which can depend on the text inside. */
tw_verdict tw_direction_verdict(const tw_document *document, tw_node node);

/* The answer when no ancestor has one, given the document's default language. */
tw_verdict tw_default_verdict(const tw_test *test, tw_string language);

/* The default language that <meta http-equiv=content-language> sets. Empty for other elements. */
tw_string tw_element_default_language(const tw_document *document, const tw_node_record *element);

#endif

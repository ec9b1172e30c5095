/* Whether an element's own attributes hide it. */
#ifndef TW_TEXT_HIDDEN_H
#define TW_TEXT_HIDDEN_H

#include "tree/document.h"

bool tw_attributes_hide(const tw_document *document, const tw_node_record *element);

TW_INLINE bool tw_is_hidden(const tw_document *document, const tw_node_record *element)
{
    return (element->attribute_count > 0 || element->tag == TW_TAG_DIALOG) &&
           tw_attributes_hide(document, element);
}

#endif

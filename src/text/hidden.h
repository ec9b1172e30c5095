/* Whether an element's own attributes hide it, or make it a block. */
#ifndef TW_TEXT_HIDDEN_H
#define TW_TEXT_HIDDEN_H

#include "tree/document.h"

typedef enum tw_display {
    TW_DISPLAY_DEFAULT, /* whatever the element would have without a style */
    TW_DISPLAY_NONE,
    TW_DISPLAY_BLOCK,
    TW_DISPLAY_SHOWN,  /* in any other way */
    TW_DISPLAY_INVALID /* of a declaration that a browser ignores, never of an element */
} tw_display;

tw_display tw_display_by_attributes(const tw_document *document, const tw_node_record *element);

TW_INLINE tw_display tw_display_of(const tw_document *document, const tw_node_record *element)
{
    return element->attribute_count > 0 || element->tag == TW_TAG_DIALOG
               ? tw_display_by_attributes(document, element)
               : TW_DISPLAY_DEFAULT;
}

TW_INLINE bool tw_is_hidden(const tw_document *document, const tw_node_record *element)
{
    return tw_display_of(document, element) == TW_DISPLAY_NONE;
}

#endif

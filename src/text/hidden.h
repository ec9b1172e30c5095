/* Whether an element's own attributes hide it, or make it a block. */
#ifndef TW_TEXT_HIDDEN_H
#define TW_TEXT_HIDDEN_H

#include "tree/view.h"

typedef enum tw_display {
    TW_DISPLAY_DEFAULT, /* whatever the element would have without a style */
    TW_DISPLAY_NONE,
    TW_DISPLAY_BLOCK,
    TW_DISPLAY_SHOWN,  /* shown in any other way, such as inline */
    TW_DISPLAY_INVALID /* a declaration that a browser ignores; no element has it */
} tw_display;

tw_display tw_display_by_attributes(const tw_document *document, tw_node element);

TW_INLINE tw_display tw_display_of(const tw_document *document, tw_node element)
{
    return tw_view_attribute_count(document, element) > 0 ||
                   tw_view_tag(document, element) == TW_TAG_DIALOG
               ? tw_display_by_attributes(document, element)
               : TW_DISPLAY_DEFAULT;
}

#endif

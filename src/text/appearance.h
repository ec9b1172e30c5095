/* The few properties of CSS that change an element's text, and how its own attributes set them. */
#ifndef TW_TEXT_APPEARANCE_H
#define TW_TEXT_APPEARANCE_H

#include "css/rules.h"
#include "tree/view.h"

/* For each property, 0 is whatever the element would have without a style. */
enum { TW_DISPLAY_NONE = 1, TW_DISPLAY_BLOCK, TW_DISPLAY_SHOWN /* in any other way */ };
enum { TW_VISIBLE = 1, TW_INVISIBLE };
enum { TW_RAISED = 1, TW_LOWERED };

typedef enum tw_white_space {
    TW_WHITE_SPACE_DEFAULT,
    TW_WHITE_SPACE_COLLAPSED,
    TW_WHITE_SPACE_LINES, /* only line breaks are kept */
    TW_WHITE_SPACE_KEPT
} tw_white_space;

typedef enum tw_property {
    TW_DISPLAY,
    TW_VISIBILITY,
    TW_WHITE_SPACE,
    TW_VERTICAL_ALIGN,
    TW_PROPERTY_COUNT
} tw_property;

typedef union tw_appearance {
    uint8_t of[TW_PROPERTY_COUNT];
    uint32_t any; /* 0 if no property is set */
} tw_appearance;

/* What a block of declarations has come to so far. Start from {0}. */
typedef struct tw_declared {
    tw_appearance values;
    bool is_set[TW_PROPERTY_COUNT]; /* if only to a value such as `revert` */
    bool important[TW_PROPERTY_COUNT];
} tw_declared;

/* The last valid declaration wins, unless an earlier one is important and it is not. */
void tw_declare(tw_declared *declared, const tw_css_item *declaration);

/* A quick test that spares most CSS the parsing. */
bool tw_may_change_appearance(tw_string css);

tw_appearance tw_appearance_by_attributes(const tw_document *document, tw_node element);

/* It reads `style` and `hidden`, and hides a closed `dialog`. */
TW_INLINE tw_appearance tw_appearance_of(const tw_document *document, tw_node element)
{
    return tw_view_attribute_count(document, element) > 0 ||
                   tw_view_tag(document, element) == TW_TAG_DIALOG
               ? tw_appearance_by_attributes(document, element)
               : (tw_appearance){.any = 0};
}

#endif

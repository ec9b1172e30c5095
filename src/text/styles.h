/* The rules of a page's `style` elements that plainly hide something. docs/text.md says which.
 *
 * A rule hides an element if it is sure to apply and no rule that might apply shows it again. The
 * work for an element is bounded, and at the bound it counts as shown. */
#ifndef TW_TEXT_STYLES_H
#define TW_TEXT_STYLES_H

#include "text/style_index.h"

/* Start from {.allocator = ...}. It copies what it needs, so nodes may be released afterwards. */
typedef struct tw_styles {
    const tw_allocator *allocator;
    tw_status status;
    tw_style_index hiding;
    tw_style_index showing; /* filled from `unindexed` only when something seems to be hidden */
    TW_ARRAY(tw_style_rule) unindexed;
    tw_buffer selectors; /* of those rules */
    uint32_t rule_count;
    bool is_unreadable; /* a sheet is nested too deeply, so anything might be shown */
} tw_styles;

/* Adds the rules of a `style` element. Call it in tree order. */
void tw_styles_add(tw_styles *styles, const tw_document *document, tw_node style);

/* Adds those of the whole document. */
void tw_styles_add_all(tw_styles *styles, const tw_document *document);

TW_INLINE bool tw_styles_may_hide(const tw_styles *styles)
{
    return styles->hiding.selectors.count > 0 && !styles->is_unreadable;
}

/* The one of `properties` that hides the element, or 0. They are bits: 1 << tw_property. */
unsigned tw_styles_hide(tw_styles *styles, const tw_document *document, tw_node element,
                        unsigned properties);

/* Leaves it empty, and ready for use. */
void tw_styles_free(tw_styles *styles);

#endif

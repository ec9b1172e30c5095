/* What each kind of element does to the layout of text. */
#ifndef TW_TEXT_ROLES_H
#define TW_TEXT_ROLES_H

#include "tree/view.h"

typedef enum tw_role {
    TW_ROLE_INLINE,
    TW_ROLE_BLOCK,
    TW_ROLE_PREFORMATTED,
    TW_ROLE_BREAK,
    /* The reader pauses at the rest. */
    TW_ROLE_OMITTED, /* hidden, or never drawn: one pause, as if leaving it */
    TW_ROLE_LINK,    /* a pause on entering alone */
    TW_ROLE_TABLE,
    TW_ROLE_CAPTION,
    TW_ROLE_SECTION,
    TW_ROLE_ROW,
    TW_ROLE_CELL
} tw_role;

#pragma GCC visibility push(hidden)
extern const uint8_t tw_html_roles[TW_TAG_COUNT];
/* The elements that need more than their role, even without a style: see text/effects.h. */
extern const bool tw_has_effects[TW_TAG_COUNT];
#pragma GCC visibility pop

tw_role tw_foreign_role(const tw_document *document, tw_node element);

TW_INLINE tw_role tw_role_of(const tw_document *document, tw_node element)
{
    if (TW_UNLIKELY(tw_view_namespace(document, element) != TW_NS_HTML))
        return tw_foreign_role(document, element);
    tw_tag tag = tw_view_tag(document, element);
    if (TW_UNLIKELY(tag == TW_TAG_NOSCRIPT) && tw_document_scripting(document))
        return TW_ROLE_OMITTED;
    return tw_html_roles[tag];
}

/* Whether a line ends at both edges of the element. */
TW_INLINE bool tw_is_block_role(tw_role role)
{
    return 1U << role & (1U << TW_ROLE_BLOCK | 1U << TW_ROLE_PREFORMATTED | 1U << TW_ROLE_TABLE |
                         1U << TW_ROLE_CAPTION | 1U << TW_ROLE_ROW);
}

/* Whether the element only holds a table together, and has no text of its own. */
TW_INLINE bool tw_is_table_frame(tw_role role)
{
    return role == TW_ROLE_TABLE || role == TW_ROLE_SECTION || role == TW_ROLE_ROW;
}

#endif

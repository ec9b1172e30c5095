/* What the layout of the source shows of where its author meant elements to end.
 *
 * An end tag that is added where the browser happens to close an element keeps the tree, but if the
 * element was meant to end earlier, it hides the mistake. So does deleting a stray end tag when an
 * earlier one is the extra one. */
#ifndef TW_LINT_EDITS_LAYOUT_H
#define TW_LINT_EDITS_LAYOUT_H

#include "lint/edits/editor.h"

typedef struct tw_meant_end {
    bool is_known;
    uint32_t offset;  /* just after the element's last content */
    bool is_own_line; /* its content is indented under it, so its end tag takes a line of its own */
    tw_string indentation;
} tw_meant_end;

/* Where the element with this start tag was meant to end. The browser ends it at `limit`. */
tw_meant_end tw_find_meant_end(tw_editor *editor, tw_range start_tag, uint32_t limit);

/* Whether an element's two tags are indented alike, and a tag within it further. */
bool tw_is_indented_around(tw_string text, uint32_t start_tag, uint32_t inner, uint32_t end_tag);

#endif

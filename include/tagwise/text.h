/* The text that a reader of the page sees.
 *
 * - Runs of whitespace and no-break spaces become one space. `pre`, `listing`, `xmp`, `plaintext`
 *   and `textarea` keep theirs.
 * - `br` and the edges of a block give a line break, and neighbouring table cells a tab. Inline
 *   elements add nothing. No line break stands at either end of the result, or of a cell.
 * - What is never drawn is left out: `head`, scripts, styles, templates and the like.
 * - So are hidden elements: those with `hidden`, those whose `style` attribute ends up at
 *   `display: none`, and a closed `dialog`. Style sheets are not read. */
#ifndef TAGWISE_TEXT_H
#define TAGWISE_TEXT_H

#include "document.h"

/* Start from {0}. Wherever these options are asked for, NULL means the same. */
typedef struct tw_text_options {
    bool keep_hidden; /* read hidden elements too; what is never drawn stays out */
} tw_text_options;

/* Appends the text of a node and its descendants. The node itself is read even if it is hidden or
 * never drawn, so a `title` or a `script` gives its content. Returns the buffer's status. */
TW_API tw_status tw_node_text(const tw_document *document, tw_node node,
                              const tw_text_options *options, tw_buffer *out);

/* Whether the node is a hidden element. Its ancestors are not looked at. */
TW_API bool tw_node_is_hidden(const tw_document *document, tw_node node);

#endif

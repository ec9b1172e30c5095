/* Raw text and comments are written unescaped, so they can act on the elements around them. The
 * text of a `style` can end a `noscript` for a browser that runs scripts, and is markup in SVG. */
#ifndef TW_TREE_SURROUNDINGS_H
#define TW_TREE_SURROUNDINGS_H

#include "tree/document.h"

/* Whether unescaped `text` within `node` would end a `noscript`, `textarea` or `title` there. */
bool tw_would_end_ancestor(const tw_document *document, tw_node node, tw_string text);

#endif

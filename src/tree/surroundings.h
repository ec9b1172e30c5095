/* Checks that unescaped text is safe where it is put. Raw text and comments are serialized as they
 * are, so the text of a `style` can end a `noscript` around it, and is markup inside SVG. */
#ifndef TW_TREE_SURROUNDINGS_H
#define TW_TREE_SURROUNDINGS_H

#include "tree/document.h"

/* Whether unescaped `text` within `node` would end a `noscript`, `textarea` or `title` there. */
bool tw_would_end_ancestor(const tw_document *document, tw_node node, tw_string text);

#endif

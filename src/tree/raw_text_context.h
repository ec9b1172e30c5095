/* Checks that unescaped text is safe where it is put. Raw text and comments are serialized as they
 * are, so the text of a `style` can end a `noscript` around it, and is markup inside SVG. */
#ifndef TW_TREE_RAW_TEXT_CONTEXT_H
#define TW_TREE_RAW_TEXT_CONTEXT_H

#include "tagwise/document.h"
#include "tokenizer/tags.h"

/* Returns TW_INVALID_ARGUMENT if `content` would end the element early or keep it from ending, and
 * otherwise TW_OK or TW_NO_MEMORY. It may append to `content`. `*checker` is made with the buffer's
 * allocator if it is NULL and needed, and is the caller's to free. */
tw_status tw_try_raw_text(tw_tokenizer **checker, tw_tag element, tw_buffer *content);
/* Whether unescaped `text` within `node` would end a `noscript`, `textarea` or `title` there. */
bool tw_would_end_ancestor(const tw_document *document, tw_node node, tw_string text);
bool tw_would_end_comment(tw_string data);

#endif

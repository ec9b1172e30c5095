/* The text that a reader of the page sees. docs/text.md has the rules in full.
 *
 * - Runs of whitespace and no-break spaces become one space. `pre`, `listing`, `xmp`, `plaintext`
 *   and `textarea` keep theirs, and a `style` attribute's `white-space` is honoured. Soft hyphens
 *   are dropped.
 * - `br` and the edges of a block give a line break, and neighbouring table cells a tab. No line
 *   break stands at either end of the result, or of a cell.
 * - Inline elements add nothing, unless their `style` makes them blocks or their text would fuse
 *   into another value: 10<sup>4</sup> is "10^4", buttons are set apart, and ruby is bracketed.
 * - A declarative shadow root is read in place of its host's children, with its slots filled.
 * - What is never drawn is left out: `head`, scripts, styles, templates and the like.
 * - So are hidden elements: those with `hidden`, those whose `style` attribute ends up at
 *   `display: none` or `visibility: hidden`, and a closed `dialog`. A large invisible part is
 *   kept, since it only waits for a script. */
#ifndef TAGWISE_TEXT_H
#define TAGWISE_TEXT_H

#include "document.h"

/* Start from {0}. Wherever these options are asked for, NULL means the same. */
typedef struct tw_text_options {
    bool keep_hidden; /* read hidden elements too; what is never drawn stays out */
    /* Also leave out what the page's own `style` elements plainly hide. tw_node_text() reads them
     * at each call, and a cache once for each document. `keep_hidden` overrules it. */
    bool styles;
} tw_text_options;

/* Appends the text of a node and its descendants. The node itself is read even if it is hidden or
 * never drawn, so a `title` or a `script` gives its content. Returns the buffer's status. */
TW_API tw_status tw_node_text(const tw_document *document, tw_node node,
                              const tw_text_options *options, tw_buffer *out);

/* The same text in pieces: that of each text node by itself, with NUL after it. Those that would be
 * empty are left out, and so is what tw_node_text() puts between them. */
TW_API tw_status tw_node_strings(const tw_document *document, tw_node node,
                                 const tw_text_options *options, tw_buffer *out);

/* For reading many nodes of a document. Where they lie inside each other, tw_node_text() and
 * tw_node_text_content() pass over the same nodes again and again. A cache gives the same results
 * in time linear in the document and the text returned. It serves one thread. */
typedef struct tw_text_cache tw_text_cache;

/* As from tw_node_text(), or from tw_node_text_content(). */
typedef enum tw_text_kind { TW_TEXT_READABLE, TW_TEXT_CONTENT } tw_text_kind;

/* Returns NULL if memory runs out. */
TW_API tw_text_cache *tw_text_cache_new(tw_text_kind kind, const tw_text_options *options,
                                        const tw_allocator *allocator);

/* Accepts NULL. */
TW_API void tw_text_cache_free(tw_text_cache *cache);

/* Call it before the first read, and again whenever the document has changed. */
TW_API void tw_text_cache_use(tw_text_cache *cache, const tw_document *document);

/* Appends the node's text. Returns TW_NO_MEMORY, TW_LIMIT or the buffer's status. TW_LIMIT needs a
 * document with over 64 nested shadow hosts, ruby readings and invisible elements, and comes once
 * reading those has cost 32 readings of the document. tw_node_text() has no such limit. */
TW_API tw_status tw_text_cache_read(tw_text_cache *cache, tw_node node, tw_buffer *out);

/* Describes that TW_LIMIT. */
#define TW_TEXT_LIMIT_MESSAGE                                                                      \
    "too many elements are read one by one where over 64 shadow hosts, ruby readings or "          \
    "invisible elements are nested (the text limit)"

/* Whether the node is an element that its own attributes hide. Its ancestors are not looked at. */
TW_API bool tw_node_is_hidden(const tw_document *document, tw_node node);

#endif

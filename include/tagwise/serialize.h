/* From a tree back to markup, as the standard's "Serializing HTML fragments" says.
 *
 * The result is normalized: implied tags are written, names have the parser's case, and every
 * value stands in double quotes. As in a browser, a tree that came from misnested tags, or was
 * changed through the API, may not read back as the same tree. */
#ifndef TAGWISE_SERIALIZE_H
#define TAGWISE_SERIALIZE_H

#include "parser.h"

/* Appends the node and its descendants; for a document or fragment, its children. Returns the
 * buffer's status. */
TW_API tw_status tw_node_outer_html(const tw_document *document, tw_node node, tw_buffer *out);

/* Appends the node's children; for a template, its contents. Returns the buffer's status. */
TW_API tw_status tw_node_inner_html(const tw_document *document, tw_node node, tw_buffer *out);

/* ---- Checking that an edit survives serializing and parsing again ---- */

typedef enum tw_holds {
    TW_HOLDS_NOTHING,  /* a void element, whose children are not written, or a leaf */
    TW_HOLDS_RAW_TEXT, /* `script`, `style` and the like, whose text is written unescaped */
    TW_HOLDS_NODES
} tw_holds;

TW_API tw_holds tw_node_holds(const tw_document *document, tw_node node);

/* Returns TW_INVALID_ARGUMENT if the node holds raw text, and `text` as all of its content would
 * end it early or keep it from ending, as "</script>" does. Likewise if `text`, as raw text or as a
 * comment's data, would end a `noscript`, `textarea` or `title` around the node, or be markup in
 * SVG or MathML around it. Otherwise TW_OK or TW_NO_MEMORY. */
TW_API tw_status tw_node_check_text(const tw_document *document, tw_node node, tw_string text);

/* False if, with `node` put under `parent`, raw text or a comment in it would end a `noscript`,
 * `textarea` or `title` around it, or be markup in SVG or MathML around it. */
TW_API bool tw_node_fits_under(const tw_document *document, tw_node parent, tw_node node);

/* These edits make those checks themselves, so text stays text. One that fails changes nothing.
 * It fails as the edits of document.h do, or returns TW_REFUSED and sets `*reason` to a static
 * sentence. `reason` may be NULL. */

/* As tw_node_insert(). */
TW_API tw_status tw_node_insert_checked(tw_document *document, tw_node parent, tw_node node,
                                        tw_node before, const char **reason);

/* What that call would return, so that several nodes can be checked before any is inserted. */
TW_API tw_status tw_node_check_insert(const tw_document *document, tw_node parent, tw_node node,
                                      const char **reason);

/* Puts the element `wrapper` in the node's place, and the node last in it. */
TW_API tw_status tw_node_wrap(tw_document *document, tw_node node, tw_node wrapper,
                              const char **reason);

/* Changes an element's name. It keeps its number, namespace, attributes and children. */
TW_API tw_status tw_element_rename(tw_document *document, tw_node element, const char *name,
                                   const char **reason);

/* Replaces an element with its children. */
TW_API tw_status tw_element_unwrap(tw_document *document, tw_node element, const char **reason);

/* Sets the node's data if it has any, and otherwise replaces its children with the text. */
TW_API tw_status tw_node_set_text(tw_document *document, tw_node node, tw_string text,
                                  const char **reason);

/* These replace the node's children, or the node, with `html` as it reads in that place. `parser`
 * reads it and reports its limits, and must not own `document`. Directly under the root the
 * parser's own context applies; anywhere else the call changes that context. */
TW_API tw_status tw_node_set_inner_html(tw_document *document, tw_node node, tw_string html,
                                        tw_parser *parser, const char **reason);
TW_API tw_status tw_node_set_outer_html(tw_document *document, tw_node node, tw_string html,
                                        tw_parser *parser, const char **reason);

#endif

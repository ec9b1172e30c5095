/* The tree: reading it, finding each part in the source, and changing it. parser.h makes one.
 *
 *     tw_node root = tw_document_root(document);
 *     for (tw_node node = root; node; node = tw_node_following(document, node, root))
 *         if (tw_node_is(document, node, "a"))
 *             use(tw_element_get(document, node, "href"));
 *
 * Strings from a document are valid until it next changes. Any number of threads may read a
 * document that none is changing. */
#ifndef TAGWISE_DOCUMENT_H
#define TAGWISE_DOCUMENT_H

#include "errors.h"
#include "token.h"

typedef struct tw_document tw_document;

/* A node's number in its document. It stays the same when the node is moved or removed.
 * Every call that reads accepts TW_NO_NODE, and then returns no node, 0 or an empty string. */
typedef uint32_t tw_node;
enum { TW_NO_NODE = 0 };

typedef enum tw_node_kind {
    TW_NODE_NONE,
    TW_NODE_ELEMENT,
    TW_NODE_TEXT,
    TW_NODE_COMMENT,
    TW_NODE_PROCESSING_INSTRUCTION,
    TW_NODE_DOCTYPE,
    TW_NODE_DOCUMENT,
    TW_NODE_FRAGMENT /* the root of a parsed fragment, or the contents of a template */
} tw_node_kind;

typedef enum tw_namespace {
    TW_NS_HTML,
    TW_NS_SVG,
    TW_NS_MATHML,
    TW_NS_NONE, /* nodes other than elements, and most attributes */
    TW_NS_XLINK,
    TW_NS_XML,
    TW_NS_XMLNS
} tw_namespace;

typedef enum tw_quirks { TW_NO_QUIRKS, TW_LIMITED_QUIRKS, TW_QUIRKS } tw_quirks;

/* Static names, or "" for a value that has none: "element", "processing-instruction" and so on;
 * "html", "svg" or "math"; and "no-quirks", "limited-quirks" or "quirks". */
TW_API const char *tw_node_kind_name(tw_node_kind kind);
TW_API const char *tw_namespace_name(tw_namespace ns);
TW_API const char *tw_quirks_name(tw_quirks quirks);

/* ---- The document ---- */

/* A document with a root and nothing else, or NULL if memory runs out. */
TW_API tw_document *tw_document_new(const tw_allocator *allocator);

/* Sets `*copy` to a separate document with the same tree and modes, but no source, or to NULL. */
TW_API tw_status tw_document_copy(const tw_document *document, const tw_allocator *allocator,
                                  tw_document **copy);

/* Accepts NULL. Not for a document that still belongs to a parser. */
TW_API void tw_document_free(tw_document *document);

/* The document node, or the fragment node after parsing a fragment. */
TW_API tw_node tw_document_root(const tw_document *document);

/* The `html` element, its `head` and its `body` or `frameset`. A fragment has none of them. */
TW_API tw_node tw_document_element(const tw_document *document);
TW_API tw_node tw_document_head(const tw_document *document);
TW_API tw_node tw_document_body(const tw_document *document);

/* The first HTML `title` element, or TW_NO_NODE. */
TW_API tw_node tw_document_title(const tw_document *document);

/* Every node's number is below this, so an array of this length can hold a fact for each. */
TW_API size_t tw_document_node_count(const tw_document *document);

/* About how many bytes it has allocated for nodes, attributes, strings and errors. */
TW_API size_t tw_document_memory(const tw_document *document);

TW_API tw_quirks tw_document_quirks(const tw_document *document);

/* Whether it was parsed with scripting on, which makes the content of `noscript` raw text. */
TW_API bool tw_document_scripting(const tw_document *document);

/* Whether it was parsed with the option `xhtml`. */
TW_API bool tw_document_xhtml(const tw_document *document);

/* Whether any of its input was ill-formed UTF-8. */
TW_API bool tw_document_met_bad_utf8(const tw_document *document);

/* The input, which spans refer to. Empty if the parser was told not to keep it. */
TW_API tw_string tw_document_source(const tw_document *document);

/* The tokenizer's and the tree builder's errors, in source order. Empty without the option
 * collect_errors. */
TW_API const tw_error *tw_document_errors(const tw_document *document, size_t *count);

/* ---- Navigation ----
 *
 * As in a browser, a template has no children: its contents are a separate fragment. */

TW_API tw_node tw_node_parent(const tw_document *document, tw_node node);
TW_API tw_node tw_node_first_child(const tw_document *document, tw_node node);
TW_API tw_node tw_node_last_child(const tw_document *document, tw_node node);
TW_API tw_node tw_node_next_sibling(const tw_document *document, tw_node node);
TW_API tw_node tw_node_previous_sibling(const tw_document *document, tw_node node);

/* From an HTML `template` to its contents, and back. */
TW_API tw_node tw_template_contents(const tw_document *document, tw_node element);
TW_API tw_node tw_template_host(const tw_document *document, tw_node contents);

/* The next node in tree order within `root`. The second call skips the node's descendants. */
TW_API tw_node tw_node_following(const tw_document *document, tw_node node, tw_node root);
TW_API tw_node tw_node_after_subtree(const tw_document *document, tw_node node, tw_node root);

/* A walk that visits every node twice, on entering and on leaving it, in constant memory:
 *
 *     for (tw_walk walk = tw_walk_from(root); walk.node; tw_walk_next(document, &walk))
 *
 * Set `leaving` on entering a node to skip its descendants and its second visit. */
typedef struct tw_walk {
    tw_node root;
    tw_node node; /* TW_NO_NODE once the root has been left */
    bool leaving;
    bool into_templates; /* visit a template's contents as if they were its only child */
} tw_walk;

TW_API tw_walk tw_walk_from(tw_node root);
TW_API void tw_walk_next(const tw_document *document, tw_walk *walk);

/* ---- Reading ---- */

TW_API tw_node_kind tw_node_type(const tw_document *document, tw_node node);
TW_API tw_namespace tw_node_namespace(const tw_document *document, tw_node node);

/* An element's name (lower case, except for SVG's such as `foreignObject`), a doctype's name or a
 * processing instruction's target. Otherwise empty. */
TW_API tw_string tw_node_name(const tw_document *document, tw_node node);

/* The number of an element's name in lower case, as a token's `tag`. Otherwise 0. */
TW_API uint8_t tw_node_tag(const tw_document *document, tw_node node);

/* Whether the node is an element of that name in any namespace, ignoring ASCII case. */
TW_API bool tw_node_is(const tw_document *document, tw_node node, const char *name);

/* The content of a text node, comment or processing instruction. Otherwise empty. */
TW_API tw_string tw_node_data(const tw_document *document, tw_node node);

/* Appends the DOM's textContent: the node's data, or else that of all the text nodes below it.
 * Returns the buffer's status. */
TW_API tw_status tw_node_text_content(const tw_document *document, tw_node node, tw_buffer *out);

/* Empty if missing. */
TW_API tw_string tw_doctype_public_id(const tw_document *document, tw_node doctype);
TW_API tw_string tw_doctype_system_id(const tw_document *document, tw_node doctype);

/* Attributes are in source order. In SVG and MathML their names are the standard's, prefix
 * included: `viewBox`, `xlink:href`. An index past the last gives an empty name. */
TW_API size_t tw_element_attribute_count(const tw_document *document, tw_node element);
TW_API tw_attribute tw_element_attribute(const tw_document *document, tw_node element,
                                         size_t index);
TW_API tw_namespace tw_element_attribute_namespace(const tw_document *document, tw_node element,
                                                   size_t index);

/* The value of the attribute of that name, ignoring ASCII case. `data` is NULL if there is none. */
TW_API tw_string tw_element_get(const tw_document *document, tw_node element, const char *name);

/* Appends the tree in the format of the html5lib conformance data, each line ending in a newline:
 * the children of a document or fragment, and any other node with its descendants. */
TW_API tw_status tw_node_dump(const tw_document *document, tw_node node, tw_buffer *out);

/* Appends one part of such a dump, for streaming it: a node with its attributes, or the line
 * "content" for a template's contents, indented to `depth`. */
TW_API tw_status tw_node_dump_one(const tw_document *document, tw_node node, size_t depth,
                                  tw_buffer *out);

/* ---- Source positions ----
 *
 * tw_locate() turns an offset into a line and a column. What was added through this API has
 * empty spans at offset 0. */

typedef enum tw_origin {
    TW_START_TAG_WRITTEN = 1 << 0,
    TW_END_TAG_WRITTEN = 1 << 1,
    TW_SELF_CLOSING = 1 << 2, /* the start tag ends in `/>`, whether or not that had an effect */
    /* A copy: reopened formatting, or what fills a `selectedcontent`. It reports the start tag and
     * attribute spans of its original, and lacks TW_START_TAG_WRITTEN. */
    TW_CLONED = 1 << 3,
    TW_FOSTER_PARENTED = 1 << 4, /* written inside a table, and placed before it */
    TW_MISNESTED = 1 << 5        /* its tags overlap those of another element */
} tw_origin;

/* A set of tw_origin. An element with neither TW_START_TAG_WRITTEN nor TW_CLONED is implied. */
TW_API unsigned tw_node_origin(const tw_document *document, tw_node node);

/* All of a node; for an element, from its start tag through its end tag. The span of text that
 * was joined from several places covers whatever lies between them. */
TW_API tw_span tw_node_span(const tw_document *document, tw_node node);

/* An element's tags; its content lies between them. A tag that was not written is an empty span
 * where it was implied. The standard moves what follows `</head>` or `</body>` into those
 * elements, so their children can lie outside their tags. */
TW_API tw_span tw_element_start_tag(const tw_document *document, tw_node element);
TW_API tw_span tw_element_end_tag(const tw_document *document, tw_node element);

/* ---- Editing ----
 *
 * Strings are copied, and may come from the same document. A call that fails changes nothing.
 * It returns TW_NO_MEMORY, TW_LIMIT (past 4 GiB of added strings) or TW_INVALID_ARGUMENT: a node
 * of the wrong type, or a name or comment that would not read back as itself. */

/* These make a node that has no parent yet. An element's name is given the parser's case. */
TW_API tw_status tw_element_new(tw_document *document, tw_namespace ns, const char *name,
                                tw_node *element);
TW_API tw_status tw_text_new(tw_document *document, tw_string data, tw_node *text);
TW_API tw_status tw_comment_new(tw_document *document, tw_string data, tw_node *comment);
TW_API tw_status tw_processing_instruction_new(tw_document *document, const char *target,
                                               tw_string data, tw_node *instruction);

/* A deep copy of a node of `from`, which may be `document` itself. The copy of a document node is
 * a fragment. */
TW_API tw_status tw_node_copy(tw_document *document, const tw_document *from, tw_node node,
                              tw_node *copy);

/* Puts `node` under `parent`, ahead of its child `before`, or last if that is TW_NO_NODE. A node
 * that has a parent is moved, a fragment gives up its children, and what is put under a template
 * goes into its contents. Refuses to make a cycle. */
TW_API tw_status tw_node_insert(tw_document *document, tw_node parent, tw_node node,
                                tw_node before);

/* Detaches a node from its parent, if it has one. It can be inserted again. */
TW_API void tw_node_remove(tw_document *document, tw_node node);

/* For a text node, comment or processing instruction. */
TW_API tw_status tw_node_set_data(tw_document *document, tw_node node, tw_string data);

/* Changes a value in place, or adds the attribute last. */
TW_API tw_status tw_element_set(tw_document *document, tw_node element, const char *name,
                                tw_string value);

/* Removes an attribute, and says whether there was one. */
TW_API bool tw_element_unset(tw_document *document, tw_node element, const char *name);

#endif

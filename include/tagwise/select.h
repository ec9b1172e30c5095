/* CSS selectors: Selectors Level 4 as it applies to a static document, plus :contains("text").
 * docs/select.md lists them.
 *
 *     tw_selector *selector;
 *     tw_selector_compile("nav a[href]", 11, NULL, &selector, NULL);
 *     tw_query *query = tw_query_new(selector, NULL);
 *     tw_nodes links;
 *     tw_query_use(query, document);
 *     if (tw_query_all(query, tw_document_root(document), &links) == TW_OK)
 *         ... links.items[0] to links.items[links.count - 1] ...
 *     tw_query_free(query);
 *     tw_selector_free(selector);
 *
 * A selector never changes, so any number of threads may share one. Each needs its own query. */
#ifndef TAGWISE_SELECT_H
#define TAGWISE_SELECT_H

#include "document.h"

typedef struct tw_selector tw_selector;

/* Start from {0}. */
typedef struct tw_selector_options {
    /* The selector may begin with a combinator, as "> td" or "+ dd", which leads from the scope.
     * It can then match the scope's later siblings, and ":scope" the scope itself. */
    bool relative;
    const tw_allocator *allocator;
    /* As `relative`, but only for a selector that needs it: one that begins with a combinator, or
     * that leads to the scope's siblings, as ":scope + p" does. */
    bool relative_if_needed;
    /* An alternative may end in ::text or ::attr(name), for tw_query_items(). */
    bool pseudo_elements;
} tw_selector_options;

typedef struct tw_selector_error {
    size_t offset;       /* of the byte at fault; the selector's length if something is missing */
    const char *message; /* static; NULL if there is no fault */
} tw_selector_error;

/* Sets `*selector`, to NULL on failure. `text` is not needed afterwards. `options` and `error` may
 * be NULL. Returns TW_OK, TW_INVALID_ARGUMENT for a bad or unsupported selector, TW_NO_MEMORY, or
 * TW_LIMIT past 256 selectors in a chain, 32 levels of parentheses or 16 MiB.
 *
 * :is() and :where() drop an alternative that is not valid, as the standard says. The result is
 * then TW_OK, and `error` describes the first that was dropped. */
TW_API tw_status tw_selector_compile(const char *text, size_t len,
                                     const tw_selector_options *options, tw_selector **selector,
                                     tw_selector_error *error);

/* Accepts NULL. */
TW_API void tw_selector_free(tw_selector *selector);

/* Whether matching an element depends on what follows its start tag, as with :has() or
 * :last-child, which rules out use on a stream. `reason`, which may be NULL, names that part. */
TW_API bool tw_selector_looks_ahead(const tw_selector *selector, tw_selector_error *reason);

/* Whether an alternative ends in ::text or ::attr(name). */
TW_API bool tw_selector_has_pseudo_elements(const tw_selector *selector);

/* The state of one selector's searches in one document. It caches results for each node, so the
 * time for a search is linear in the document, whatever its shape. That carries over from call to
 * call: keep one query for all the rows of a table, and for one document after another. */
typedef struct tw_query tw_query;

/* `selector` must outlive it. Returns NULL if memory runs out. */
TW_API tw_query *tw_query_new(const tw_selector *selector, const tw_allocator *allocator);

/* Accepts NULL. */
TW_API void tw_query_free(tw_query *query);

/* Clears the cache and any failure. Call it before the first search of a document, and
 * again whenever the document has changed. */
TW_API void tw_query_use(tw_query *query, const tw_document *document);

/* In place of that, if the document has changed only through the edits of document.h and
 * serialize.h. It keeps what those do not concern, so a loop that matches and edits stays linear.
 */
TW_API void tw_query_refresh(tw_query *query);

/* Whether searches take the contents of a `template` element for its children, as they are written.
 * By default they do not. Call it before tw_query_use(). */
TW_API void tw_query_enter_templates(tw_query *query, bool enters);

typedef struct tw_nodes {
    const tw_node *items;
    size_t count;
} tw_nodes;

/* These return TW_OK, TW_NO_MEMORY, or TW_INVALID_ARGUMENT before tw_query_use() or for a node
 * that is not in the document. On failure they find nothing.
 *
 * As with querySelectorAll(), the matches are descendants of `scope`, while the rest of the
 * selector may match outside it. By default the contents of templates are not searched. */

/* Every match, in document order. The list is valid until the query next searches or is freed,
 * even if the document changes meanwhile. */
TW_API tw_status tw_query_all(tw_query *query, tw_node scope, tw_nodes *matches);

/* A node, or one of an element's attributes. */
typedef struct tw_item {
    tw_node node;
    uint32_t attribute; /* its index plus 1, or 0 for the node itself */
} tw_item;

typedef struct tw_items {
    const tw_item *items;
    size_t count;
} tw_items;

/* As tw_query_all(), but ::text gives a match's text nodes, and ::attr(name) its attribute. As in
 * Scrapy, "a ::text" also takes the text of the `a` itself, and with either ending the scope can
 * match too. It gives at most `max_items`, unless that is 0. */
TW_API tw_status tw_query_items(tw_query *query, tw_node scope, size_t max_items, tw_items *items);

/* The first match, or TW_NO_NODE. */
TW_API tw_status tw_query_first(tw_query *query, tw_node scope, tw_node *match);

/* Whether the node is an element that matches, with itself as the scope. */
TW_API tw_status tw_query_matches(tw_query *query, tw_node node, bool *matches);

/* Removes every match from `document`, which it uses as by tw_query_use(). */
TW_API tw_status tw_query_remove(tw_query *query, tw_document *document);

#endif

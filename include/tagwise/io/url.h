/* Making a page's links absolute, through uriparser.
 *
 * This is RFC 3986 with the repairs that real links need, not the whole WHATWG URL standard: a
 * host that is not ASCII is percent-encoded, where a browser writes punycode. */
#ifndef TAGWISE_IO_URL_H
#define TAGWISE_IO_URL_H

#include "../document.h"

/* A base URL. It never changes, so threads may share one. */
typedef struct tw_url tw_url;

/* Sets `*url`, to NULL on failure. Returns TW_OK, TW_NO_MEMORY, or TW_INVALID_ARGUMENT unless
 * `text` is an absolute URL that links can be relative to, such as "https://example.org/a/". */
TW_API tw_status tw_url_new(tw_string text, tw_url **url);

/* A base is repeated in every link. These are the longest `<base href>`, and the most that it may
 * add to one attribute's list of links. */
enum { TW_URL_MAX_BASE = 4096, TW_URL_MAX_GROWTH = 16 << 20 };

/* The base of a document whose own address is `address`: its first `<base href>`, resolved
 * against the address, or else the address itself. `address` may be NULL; then so is `*url`, unless
 * the document has an absolute base. Returns TW_OK, TW_NO_MEMORY, or TW_LIMIT past TW_URL_MAX_BASE.
 */
TW_API tw_status tw_url_of_document(const tw_url *address, const tw_document *document,
                                    tw_url **url);

/* The same, given the `href` of that `base`, which is empty if there is none. */
TW_API tw_status tw_url_of_base(const tw_url *address, tw_string href, tw_url **url);

/* Accepts NULL. */
TW_API void tw_url_free(tw_url *url);

/* Appends `link` made absolute. It is appended as written if `base` is NULL, if it has a scheme
 * with no paths, such as mailto:, or if it is no URL. Returns the buffer's status. */
TW_API tw_status tw_url_resolve(const tw_url *base, tw_string link, tw_buffer *out);

/* Whether an attribute holds links: `href`, `src`, `action`, `data-src` and the like hold one, and
 * `srcset` and `ping` several. */
TW_API bool tw_url_is_attribute(tw_string name);

/* Appends the value of an attribute with each link in it made absolute. Any other attribute's
 * value is appended as it is. Returns the buffer's status, which is TW_LIMIT past
 * TW_URL_MAX_GROWTH. */
TW_API tw_status tw_url_resolve_attribute(const tw_url *base, tw_string name, tw_string value,
                                          tw_buffer *out);

#endif

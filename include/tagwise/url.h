/* URLs as the WHATWG URL standard parses them, and the attributes that hold them.
 *
 * The core leaves two steps to a library: host names that are not ASCII, and queries in a legacy
 * encoding. tw_io_url_options() in io/url.h supplies both from ICU. */
#ifndef TAGWISE_URL_H
#define TAGWISE_URL_H

#include "document.h"
#include "sniff.h"

/* ---- Parsing ---- */

/* Start from {0}. Wherever options are asked for, NULL means those of the base, or else {0}. */
typedef struct tw_url_options {
    const tw_allocator *allocator;
    /* Appends the result of UTS 46's ToASCII, as the standard's domain parser calls it, for a
     * domain that is not ASCII. Returns TW_OK, or TW_INVALID_ARGUMENT if it is no domain. Any other
     * status fails the call that is parsing. Without the function, no such domain is valid. */
    tw_status (*domain_to_ascii)(tw_string domain, tw_buffer *out);
    /* Appends a query in a legacy encoding, as tw_converter_encode() does with TW_ENCODE_URL.
     * Without the function, every query is in UTF-8. */
    tw_status (*encode_query)(tw_encoding encoding, tw_string query, tw_buffer *out);
    /* The page's encoding, in which a browser sends a query. */
    tw_encoding encoding;
} tw_url_options;

/* A parsed URL, to resolve links against. It never changes, so threads may share one. */
typedef struct tw_url tw_url;

/* The parts of a serialized URL, without their delimiters. An absent part has NULL for `data`. */
typedef struct tw_url_parts {
    tw_string href;   /* the whole URL, which is ASCII */
    tw_string scheme; /* in lower case */
    tw_string host;   /* an IPv6 address keeps its brackets */
    tw_string port;   /* absent if it is the scheme's default */
    tw_string path;
    tw_string query;
    tw_string fragment;
    bool has_opaque_path; /* as in mailto:a@example.org; no link can be relative to such a URL */
} tw_url_parts;

/* Parses `text` against `base`, which may be NULL, and sets `*url`, to NULL on failure. The URL
 * keeps a copy of the options. Returns TW_OK, TW_NO_MEMORY, or TW_INVALID_ARGUMENT if `text` is
 * no URL. Bytes that are not UTF-8 are percent-encoded as they are. */
TW_API tw_status tw_url_parse(tw_string text, const tw_url *base, const tw_url_options *options,
                              tw_url **url);

/* The same without an object: appends the serialized URL to `out`, and nothing on failure. If
 * `parts` is not NULL, it is set to strings that are valid until `out` next changes. */
TW_API tw_status tw_url_write(tw_string text, const tw_url *base, const tw_url_options *options,
                              tw_buffer *out, tw_url_parts *parts);

/* The strings live as long as the URL. */
TW_API tw_url_parts tw_url_get_parts(const tw_url *url);

/* Accepts NULL. */
TW_API void tw_url_free(tw_url *url);

/* ---- The links of a page ---- */

/* A base is repeated in every link, so TW_URL_MAX_BASE is the longest `<base href>`, and
 * TW_URL_MAX_GROWTH the most that it may add to one attribute's list of links. A domain that is not
 * ASCII is invalid past TW_URL_MAX_DOMAIN bytes, four times what the DNS takes, because the time
 * to convert it is quadratic. */
enum { TW_URL_MAX_BASE = 4096, TW_URL_MAX_GROWTH = 16 << 20, TW_URL_MAX_DOMAIN = 1024 };

/* Parses a page's own address, as a user gives it. It is tw_url_parse() without a base, but also
 * gives TW_INVALID_ARGUMENT for a URL that no link can be relative to, such as "example.org:80". */
TW_API tw_status tw_url_parse_address(tw_string text, const tw_url_options *options, tw_url **url);

/* The `href` of the first `base` element that has one. Without one, `data` is NULL. */
TW_API tw_string tw_document_base_href(const tw_document *document);

/* Sets `*base` to the base of a page at `address`: `base_href`, which is empty if the page has no
 * `<base href>`, resolved against the address. The address itself takes its place if that gives
 * no URL, a `data:` or `javascript:` URL, or an opaque path. `address` may be NULL; then so is
 * `*base`, unless `base_href` is absolute. Returns TW_OK, TW_NO_MEMORY, or TW_LIMIT past
 * TW_URL_MAX_BASE. */
TW_API tw_status tw_url_for_page(const tw_url *address, tw_string base_href,
                                 const tw_url_options *options, tw_url **base);

/* Appends `link` made absolute. It is appended as written if `base` is NULL, if it has a scheme
 * with no paths, such as mailto:, or if it is no URL. Returns the buffer's status. */
TW_API tw_status tw_url_resolve(const tw_url *base, tw_string link, tw_buffer *out);

/* ---- Attributes ---- */

/* How an attribute's value holds links. */
typedef enum tw_url_syntax {
    TW_URL_NONE,
    TW_URL_SINGLE, /* the value is one link, as in `href` */
    TW_URL_LIST,   /* links between whitespace, as in `ping` */
    TW_URL_SRCSET  /* links between commas, each with its descriptors */
} tw_url_syntax;

/* The syntax of attribute `name` on `element`, or on any element if that is empty. So `data` holds
 * a link on `object`, but not on `div`. Case does not matter. */
TW_API tw_url_syntax tw_url_attribute_syntax(tw_string element, tw_string name);

/* Finds the next link in `value` and sets `*link` to its offsets, without the whitespace around it.
 * Start with `*cursor` at 0. Returns false after the last link. An empty `href` is a link. */
TW_API bool tw_url_next_link(tw_url_syntax syntax, tw_string value, size_t *cursor, tw_span *link);

/* Appends `value` with each link in it made absolute, as by tw_url_resolve(). Returns the buffer's
 * status, which is TW_LIMIT past TW_URL_MAX_GROWTH. */
TW_API tw_status tw_url_resolve_links(const tw_url *base, tw_url_syntax syntax, tw_string value,
                                      tw_buffer *out);

/* Makes the links of `top` and its descendants absolute, in place. Since a long base is repeated in
 * each, their lengths are taken from `*room`. Returns TW_OK, TW_NO_MEMORY, or TW_LIMIT: past
 * TW_URL_MAX_GROWTH, or with `*room` at 0 if that ran out. After a failure some are unchanged. */
TW_API tw_status tw_node_resolve_links(tw_document *document, tw_node top, const tw_url *base,
                                       uint64_t *room);

/* As tw_url_attribute_syntax() and tw_url_resolve_links(), where the element is not known. */
TW_API bool tw_url_is_attribute(tw_string name);
TW_API tw_status tw_url_resolve_attribute(const tw_url *base, tw_string name, tw_string value,
                                          tw_buffer *out);

#endif

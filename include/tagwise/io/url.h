/* The URL parser of ../url.h, with ICU for international host names and legacy encodings. */
#ifndef TAGWISE_IO_URL_H
#define TAGWISE_IO_URL_H

#include "../document.h"
#include "../url.h"

/* Options for the links of a page in that encoding. If a link needs ICU and it cannot be loaded,
 * parsing gives TW_IO_ERROR. */
TW_API tw_url_options tw_io_url_options(tw_encoding encoding);

/* tw_url_parse_address() with the options for UTF-8. */
TW_API tw_status tw_url_new(tw_string text, tw_url **url);

/* tw_url_for_page() with the options for UTF-8. `href` is that of the page's `base` element. */
TW_API tw_status tw_url_of_base(const tw_url *address, tw_string href, tw_url **url);

/* The same with the first `<base href>` of a document. */
TW_API tw_status tw_url_of_document(const tw_url *address, const tw_document *document,
                                    tw_url **url);

#endif

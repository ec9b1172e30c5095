/* The URL standard's host parser and serializer. */
#ifndef TW_URL_HOST_H
#define TW_URL_HOST_H

#include "tagwise/url.h"

/* Appends the serialized host. The host of a scheme that is not special is opaque. Returns
 * TW_INVALID_ARGUMENT if it is no host; after any failure, what was appended is to be dropped. */
tw_status tw_url_put_host(tw_string host, bool is_opaque, const tw_url_options *options,
                          tw_buffer *out);

#endif

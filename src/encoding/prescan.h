/* The declarations that the standard reads from bytes, before any tokenizer. Each function gives
 * TW_ENCODING_NONE if it finds no usable one. */
#ifndef TW_ENCODING_PRESCAN_H
#define TW_ENCODING_PRESCAN_H

#include "tagwise/sniff.h"

/* "Prescan a byte stream to determine its encoding", the part that looks for `meta`. */
tw_encoding tw_prescan_meta(tw_string bytes);

/* "Get an XML encoding". */
tw_encoding tw_prescan_xml_declaration(tw_string bytes);

/* The encoding that a `charset` attribute asks for. */
tw_encoding tw_meta_charset_encoding(tw_string label);

/* The same for a `content` attribute: "extracting a character encoding from a meta element". */
tw_encoding tw_meta_content_encoding(tw_string content);

#endif

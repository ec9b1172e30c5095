/* Escapes text as markup, for tw_escape() and the serializer. */
#ifndef TW_ENTITIES_ESCAPE_H
#define TW_ENTITIES_ESCAPE_H

#include "scan/scan.h"

/* Appends well-formed UTF-8, escaped by the TW_ESCAPE_ `rules`. `readable` is at least `text.len`;
 * more is faster. */
void tw_escape_valid(const tw_scanner *scanner, tw_string text, size_t readable, unsigned rules,
                     tw_buffer *out);

#endif

/* From plain text to markup, for tw_escape() and the serializer. */
#ifndef TW_ENTITIES_ESCAPE_H
#define TW_ENTITIES_ESCAPE_H

#include "scan/scan.h"

/* `&`, `<`, `>` and no-break space are always escaped. These add to them. */
enum {
    TW_ESCAPE_DOUBLE_QUOTE = 1 << 0,
    TW_ESCAPE_SINGLE_QUOTE = 1 << 1,
    TW_ESCAPE_CR_AND_NUL = 1 << 2 /* which a parser would change; the serializer leaves them */
};

/* Appends well-formed UTF-8, escaped. `readable` is at least `text.len`; more is faster. */
void tw_escape_valid(const tw_scanner *scanner, tw_string text, size_t readable, unsigned rules,
                     tw_buffer *out);

#endif

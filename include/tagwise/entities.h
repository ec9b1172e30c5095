/* Character references: from markup to plain text, and back. */
#ifndef TAGWISE_ENTITIES_H
#define TAGWISE_ENTITIES_H

#include "base.h"

/* Where in a document the text belongs. */
typedef enum tw_context {
    TW_IN_TEXT,
    /* A reference with no semicolon stays as written when `=`, a letter or a digit follows, so
     * that "?type=humidity&regcount=3" survives. */
    TW_IN_ATTRIBUTE
} tw_context;

/* Appends `text` to `out` with its character references decoded and ill-formed UTF-8 replaced by
 * U+FFFD. Nothing else changes. Returns the buffer's status. */
TW_API tw_status tw_decode(const char *text, size_t len, tw_context context, tw_buffer *out);

typedef struct tw_decoded_reference {
    size_t len;              /* bytes that it is written with; 0 if there is no reference */
    uint32_t code_points[2]; /* the second is 0 unless the reference stands for two */
} tw_decoded_reference;

/* Decodes the one reference that `text` starts with, if any. `text` runs on to the end of the text
 * or value, since what follows can matter. Only ASCII bytes can be part of a reference. */
TW_API tw_decoded_reference tw_decode_reference(const char *text, size_t len, tw_context context);

/* Appends markup that reads back as `text`. It escapes `&`, `<`, `>`, no-break space and carriage
 * return, and in an attribute both quotes, so the result is safe between either. NUL, which HTML
 * cannot hold, and ill-formed UTF-8 become U+FFFD. Returns the buffer's status.
 *
 * No escaping makes text safe inside `script`, `style`, a comment or an unquoted value. */
TW_API tw_status tw_escape(const char *text, size_t len, tw_context context, tw_buffer *out);

#endif

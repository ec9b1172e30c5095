/* Changing a string by splicing only the part that differs. */
#ifndef TW_SPLICE_DIFFERENCE_H
#define TW_SPLICE_DIFFERENCE_H

#include "splice/splicer.h"

/* How a string is written. */
typedef enum tw_syntax {
    TW_SYNTAX_TEXT,
    TW_SYNTAX_DOUBLE_QUOTED,
    TW_SYNTAX_SINGLE_QUOTED,
    TW_SYNTAX_VERBATIM
} tw_syntax;

/* Appends well-formed UTF-8 so that it reads back in that syntax. */
void tw_put_escaped(const tw_scanner *scanner, tw_buffer *out, tw_string text, tw_syntax syntax);

/* Makes a span that reads as `old` read as `wanted`. What the two begin and end with stays as it
 * was written, with its references, line ends and invalid bytes. */
void tw_splice_difference(tw_splicer *s, tw_span span, tw_string old, tw_string wanted,
                          tw_syntax syntax);

#endif

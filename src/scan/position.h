/* Converts byte offsets to lines and columns. */
#ifndef TW_SCAN_POSITION_H
#define TW_SCAN_POSITION_H

#include "scan/scan.h"

#define TW_FIRST_POSITION ((tw_position){0, 1, 1})

/* Moves `position` over the first `len` bytes of `rest`, the text that starts there. The bytes
 * after them tell whether a last CR is half of a CRLF. */
void tw_position_advance(const tw_scanner *scanner, tw_position *position, tw_string rest,
                         size_t len);

#endif

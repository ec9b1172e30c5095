/* Excel's number formats, which make a value show as its cell was written. */
#ifndef TW_IO_XLSX_PATTERNS_H
#define TW_IO_XLSX_PATTERNS_H

#include "tagwise/values.h"

/* Excel holds "between 200 and 250" number formats in a workbook, depending on its language. */
enum { TW_XLSX_MAX_PATTERNS = 200 };

typedef struct tw_number_pattern {
    size_t len;
    char text[120];
} tw_number_pattern;

/* Start from {0}. */
typedef struct tw_number_patterns {
    size_t count;
    tw_number_pattern items[TW_XLSX_MAX_PATTERNS];
} tw_number_patterns;

/* Sets `*number` to 1 + the index of the value's pattern, which it adds if that is new, or to 0 for
 * Excel's default. Returns false if the cell must be written as text: it is no number or date, a
 * date that Excel does not have, or needs one pattern too many. */
bool tw_pattern_for(tw_number_patterns *patterns, const tw_cell_value *value, size_t *number);

#endif

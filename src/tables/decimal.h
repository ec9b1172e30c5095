/* Which text a spreadsheet can hold as a number and still show as it was written. */
#ifndef TW_TABLES_DECIMAL_H
#define TW_TABLES_DECIMAL_H

#include "tagwise/base.h"

/* What a double, and so Excel, keeps exactly. */
enum { TW_DECIMAL_MAX_DIGITS = 15 };

typedef struct tw_decimal {
    double value;
    unsigned digits;
    unsigned places; /* digits after the mark */
    bool grouped;
} tw_decimal;

/* Reads an optional minus, a whole number with no leading zero, and an optional fraction.
 * With a `mark` of 0 that follows a point, and there are no groups. With '.' or ',', groups of
 * three digits may be set apart by the other of those, by spaces or by apostrophes. */
bool tw_parse_decimal(tw_string text, char mark, tw_decimal *decimal);

#endif

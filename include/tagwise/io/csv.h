/* CSV and TSV that are safe to open in a spreadsheet.
 *
 * Fields are quoted as RFC 4180 says, whatever the delimiter. A record ends with LF. */
#ifndef TAGWISE_IO_CSV_H
#define TAGWISE_IO_CSV_H

#include "../base.h"

/* Start a file with this: without it, Excel reads UTF-8 as the system's legacy encoding. */
#define TW_CSV_BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* Start from {0}. Wherever these options are asked for, NULL means the same. */
typedef struct tw_csv_options {
    char delimiter; /* ASCII other than a quote, CR or LF; 0 means a comma */
    bool verbatim;  /* put no apostrophe before a field that looks like a formula */
} tw_csv_options;

/* Whether a spreadsheet would run `text` as a formula: after any blanks it starts with `=`, `@`,
 * `+` or `-`, and is neither a signed number (-1,234.50, +3%, -$5) nor a sign or dashes alone. */
TW_API bool tw_csv_is_formula(tw_string text);

/* Appends one record and its line ending. Returns the buffer's status. */
TW_API tw_status tw_csv_write_record(const tw_string *fields, size_t count,
                                     const tw_csv_options *options, tw_buffer *out);

/* Appends field `index` (from 0) of a record of `count` fields, with the delimiter or the line
 * ending that follows it. Returns the buffer's status. */
TW_API tw_status tw_csv_write_field(tw_string field, size_t index, size_t count,
                                    const tw_csv_options *options, tw_buffer *out);

#endif

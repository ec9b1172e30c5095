/* Makes text safe for Excel and libxlsxwriter, which report no error for text that they cannot
 * take. */
#ifndef TW_IO_XLSX_STRINGS_H
#define TW_IO_XLSX_STRINGS_H

#include "base/buffer.h"
#include "base/hash_index.h"
#include "base/memory.h"

enum { TW_XLSX_MAX_TEXT = 32767, TW_XLSX_MAX_LINK = 2079, TW_XLSX_MAX_NAME = 31 };

/* These replace the contents of `scratch` and return them, terminated, or NULL if memory runs out.
 * The buffer's `len` leaves the terminator out. */
const char *tw_xlsx_text(tw_buffer *scratch, tw_string text);
const char *tw_xlsx_link(tw_buffer *scratch, tw_string link);

/* Excel counts in UTF-16 code units. `text` is well formed. */
size_t tw_utf16_length(tw_string text);

/* About how many digits wide the longest line is, counting no further than `most`. */
size_t tw_xlsx_width(tw_string text, size_t most);

/* About how many lines the text takes when wrapped to `width`. */
size_t tw_xlsx_lines(tw_string text, size_t width);

typedef struct tw_sheet_name {
    char text[TW_XLSX_MAX_NAME * 3 + 1];
} tw_sheet_name;

typedef struct tw_used_name {
    uint32_t folded[TW_XLSX_MAX_NAME]; /* padded with 0 */
    size_t repeats;
} tw_used_name;

/* Start from {0}. */
typedef struct tw_sheet_names {
    TW_ARRAY(tw_used_name) used;
    tw_hash_index index;
} tw_sheet_names;

/* Makes a valid name that is not yet used, from the first of `wanted` that has something to keep.
 * Returns false if memory runs out. */
bool tw_sheet_names_add(tw_sheet_names *names, const tw_string *wanted, size_t wanted_count,
                        tw_sheet_name *name);

void tw_sheet_names_free(tw_sheet_names *names);

#endif

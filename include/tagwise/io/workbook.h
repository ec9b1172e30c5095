/* Tables as an Excel workbook, through libxlsxwriter.
 *
 * Each table is a sheet, with merged cells for spans, a bold frozen header, fitted columns and
 * wrapped lines. Rows or links past what a sheet holds continue on further sheets, under the same
 * header. No cell is ever a formula. Numbers and dates are found as values.h says, and
 * formatted to show as they were written. */
#ifndef TAGWISE_IO_WORKBOOK_H
#define TAGWISE_IO_WORKBOOK_H

#include "../values.h"

typedef struct tw_workbook tw_workbook;

/* Start from {0}. */
typedef struct tw_workbook_options {
    char decimal_mark; /* '.' or ','; 0 leaves it to the page */
    bool all_text;     /* make no numbers or dates */
    bool repeat_spans; /* fill each slot of a spanning cell instead of merging them */
    bool links;        /* make hyperlinks of absolute http, https, ftp and mailto links */
} tw_workbook_options;

/* `options` is copied; NULL means {0}. Returns NULL if memory runs out. */
TW_API tw_workbook *tw_workbook_new(const tw_workbook_options *options);

/* Accepts NULL. */
TW_API void tw_workbook_free(tw_workbook *workbook);

/* Adds a table, which must last until the workbook is saved. Its sheet is named by
 * tw_table_name(), else `name`. Returns TW_NO_MEMORY, or TW_LIMIT if Excel cannot hold it: then it
 * is not added, and other tables still can be. */
TW_API tw_status tw_workbook_add(tw_workbook *workbook, const tw_table *table, const char *name);

/* What was settled for a column of the table that was added last, such as its doubt. It is valid
 * until the workbook is next used. */
TW_API const tw_column *tw_workbook_column(const tw_workbook *workbook, size_t column);

/* The links of the tables added so far whose cells will be plain text. */
typedef struct tw_skipped_links {
    size_t relative;
    size_t too_long; /* over Excel's 2,079 characters */
    size_t other;    /* such as `javascript:` and `file:` */
} tw_skipped_links;

TW_API tw_skipped_links tw_workbook_skipped_links(const tw_workbook *workbook);

/* Writes the file at `path`, which must be able to seek, and not atomically: see output.h. The
 * sheets pass through temporary files in TMPDIR. Returns TW_OK, TW_NO_MEMORY, TW_IO_ERROR, or
 * TW_INVALID_ARGUMENT if there is no table. libxlsxwriter also prints its own failures. */
TW_API tw_status tw_workbook_save(tw_workbook *workbook, const char *path);

/* The cause of the last failure in words, valid until the workbook is next used. */
TW_API const char *tw_workbook_message(const tw_workbook *workbook);

#endif

/* The list of sheets that Excel writes, as XML inside a comment, in the frame of a workbook. */
#ifndef TW_ARCHIVE_SHEETS_H
#define TW_ARCHIVE_SHEETS_H

#include "tagwise/base.h"

typedef struct tw_listed_sheet {
    tw_string name; /* as markup, with no `<`; may be empty */
    tw_string href;
} tw_listed_sheet;

/* Finds the next sheet from `*at` on that has a file of its own, and moves `*at` past it. */
bool tw_next_listed_sheet(tw_string frame, size_t *at, tw_listed_sheet *sheet);

#endif

/* Recognises files that are given as HTML tables, but are something else. */
#ifndef TW_TABLES_INPUT_H
#define TW_TABLES_INPUT_H

#include "tagwise/tables.h"

/* An ".xls" download may be HTML, or a format whose tables would come out empty or damaged. This
 * gives static words for such a format, or NULL. `text` was decoded from `original`. */
const char *tw_other_table_format(tw_string original, tw_string text);

#endif

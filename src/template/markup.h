/* Reading tag names and finding scripts in raw text, where no tokenizer has run. */
#ifndef TW_TEMPLATE_MARKUP_H
#define TW_TEMPLATE_MARKUP_H

#include "base/search.h"
#include "scan/scan.h"
#include "tokenizer/tags.h"

/* The name, as written, of the start or end tag whose `<` is at `at`; empty if there is none. It
 * ends at the first byte that is unusual in a name, and is cut at TW_LONGEST_NAME. */
tw_string tw_written_name(tw_string text, size_t at);

enum { TW_LONGEST_NAME = 64 };

/* Writes a name from tw_written_name() in lower case. */
tw_string tw_lower_name(tw_string name, char lower[TW_LONGEST_NAME]);

/* The number of such a name. */
tw_tag tw_written_tag(tw_string name);

/* Returns `at`, or the end of the script or style sheet that it is in. Ask in source order.
 * `*searched` starts at 0, and records how far the text has been searched. */
size_t tw_leave_script(const tw_scanner *scanner, tw_string text, size_t at, size_t *searched);

#endif

/* What the library's own observers can tell the parser, beyond the public calls. */
#ifndef TW_TREE_OBSERVE_H
#define TW_TREE_OBSERVE_H

#include "tagwise/parser.h"

struct tw_tag_filter; /* see skim.h */

/* Says which elements the caller cares about; NULL means all nodes. The parser may leave out the
 * others, unless they are around one that it keeps, and text and comments too. Of those around, it
 * may skip `opened` and leave out the attributes. `filter` is borrowed. It is for a parser with no
 * observer, or with TW_KEEP_OPEN_ELEMENTS, and may be called whenever tw_parser_observe() may. */
void tw_parser_observe_tags(tw_parser *parser, const struct tw_tag_filter *filter);

/* Whether a table may be open. It is never false inside one. */
bool tw_parser_may_be_in_table(const tw_parser *parser);

#endif

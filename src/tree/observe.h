/* What the library's own observers can tell the parser, beyond the public calls. */
#ifndef TW_TREE_OBSERVE_H
#define TW_TREE_OBSERVE_H

#include "tagwise/parser.h"

/* Says which elements the observer cares about, by tw_tag; NULL means all. For the others, the
 * parser may skip `opened` and leave out the attributes. `tags` is borrowed. It takes effect only
 * with TW_KEEP_OPEN_ELEMENTS, and may be called whenever tw_parser_observe() may. */
void tw_parser_observe_tags(tw_parser *parser, const bool *tags);

#endif

/* Replacing the start of an address. addresses.c also has the public calls for that. */
#ifndef TW_REWRITE_ADDRESSES_H
#define TW_REWRITE_ADDRESSES_H

#include "rewrite/attributes.h"

/* Queues the splices that an edit's `moved_urls` make in the style sheet at `span`. */
void tw_move_sheet_urls(tw_splicer *s, const tw_reading *reading, tw_span span, tw_string moves);

#endif

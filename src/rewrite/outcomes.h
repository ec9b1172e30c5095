/* Parses and matches a template. Its selectors see each start tag as it may be rendered. */
#ifndef TW_REWRITE_OUTCOMES_H
#define TW_REWRITE_OUTCOMES_H

#include "rewrite/rewriter.h"

/* Makes `*parser` the running one, set up for the rewriter's reading. False on failure. */
bool tw_use_reading_parser(tw_rewriter *r, tw_parser **parser, const tw_observer *observer);

/* Takes a reading whose outline has been scanned. Leaves the tree of the masked text in the run,
 * and its matches listed. Where the text itself has decided on the reading, it refuses to miss what
 * a browser would match. False on failure. */
bool tw_match_template(tw_rewriter *r, tw_page_kind kind);

#endif

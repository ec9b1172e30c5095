/* Matching at the start tag, while the tree is being built and closed nodes are released.
 *
 * Call tw_stream_matcher_open() from the parser's `opened` callback, for every element, implied
 * ones too. What an element's children and later siblings need to know is kept under its node
 * number and its parent's, and is overwritten when the number is used again. So there is nothing
 * to call when an element closes, and misnested tags may close elements in any order.
 *
 * The matches are those of a query that enters templates, on the whole document, except
 * where the parser later changes what was before or around an element:
 * - Foster parenting puts an element ahead of a table that has been matched. The new element is
 *   matched rightly, in its place.
 * - The adoption agency moves a block that has been matched. What comes after sees it in its new
 *   place, if it is opened again just before the clone that is put in it.
 * - A repeated <html> or <body> adds attributes, and a <meta> sets the default language. */
#ifndef TW_SELECT_STREAM_H
#define TW_SELECT_STREAM_H

#include "tagwise/select.h"

typedef struct tw_stream_matcher tw_stream_matcher;

/* Sets `*result`, to NULL on failure. The selectors must outlive it; the array need not. Returns
 * TW_OK, TW_NO_MEMORY, or TW_INVALID_ARGUMENT if one is refused: tw_selector_looks_ahead() says
 * which, and names the reason. :scope means :root. */
tw_status tw_stream_matcher_new(const tw_selector *const *selectors, size_t count,
                                const tw_allocator *allocator, tw_stream_matcher **result);

/* Accepts NULL. */
void tw_stream_matcher_free(tw_stream_matcher *matcher);

/* Starts another document with the same memory. */
void tw_stream_matcher_reset(tw_stream_matcher *matcher);

/* Indices of selectors, ascending. Valid until the matcher is next used. */
typedef struct tw_stream_matches {
    const size_t *items;
    size_t count;
} tw_stream_matches;

/* Says which selectors match an element that has just been inserted. Returns TW_OK or
 * TW_NO_MEMORY; after a failure, reset the matcher. */
tw_status tw_stream_matcher_open(tw_stream_matcher *matcher, const tw_document *document,
                                 tw_node element, tw_stream_matches *matches);

#endif

/* Random changes to a document, each checked against what document.h promises. */
#ifndef TESTS_TREE_EDITS_H
#define TESTS_TREE_EDITS_H

#include "trees.h"

/* Makes `count` edits, sensible or not, with strings from the document itself. Then fails unless
 * the tree is well linked and serializes as a copy of it in another document does. */
void check_random_edits(tw_document *document, random_source *random, size_t count);

#endif

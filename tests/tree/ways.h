/* Every way of parsing that must not change the tree, its spans, its errors or what an observer
 * hears: with the fast paths and without, in chunks, with nodes released, and skimming. */
#ifndef TESTS_TREE_WAYS_H
#define TESTS_TREE_WAYS_H

#include "trees.h"

/* A parser for each way, to be used for input after input. */
typedef struct ways ways;

ways *ways_new(bool xhtml);
void ways_free(ways *w);

/* `context` is that of a fragment, or NULL. */
void check_ways_agree(ways *w, const char *context, tw_string html, random_source *random);

#endif

/* Leaves elements out of tables while the parser is still at work, by taking them out of the tree
 * for as long as it is being read. */
#ifndef TW_TABLES_DROPPING_H
#define TW_TABLES_DROPPING_H

#include "base/memory.h"
#include "tagwise/select.h"

typedef struct tw_dropped_node {
    tw_node node, parent, next;
} tw_dropped_node;

typedef struct tw_dropper {
    tw_query *query; /* of a selector that needs no context */
    tw_document *document;
    const tw_allocator *allocator;
    TW_ARRAY(tw_dropped_node) removed;
} tw_dropper;

/* Whether the node matches. It cannot fail, since such a selector remembers nothing. */
bool tw_is_dropped(tw_dropper *dropper, tw_node node);

/* Unlinks the matches below `root`. Returns false, having changed nothing, if memory runs out. */
bool tw_drop_below(tw_dropper *dropper, tw_node root);

/* Puts them back, so that the parser finds its tree as it left it. */
void tw_undo_dropping(tw_dropper *dropper);

void tw_dropper_free(tw_dropper *dropper);

#endif

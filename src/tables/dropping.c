#include "tables/dropping.h"

#include "tree/storage.h"

bool tw_is_dropped(tw_dropper *dropper, tw_node node)
{
    bool matches;
    tw_query_matches(dropper->query, node, &matches);
    return matches;
}

bool tw_drop_below(tw_dropper *dropper, tw_node root)
{
    tw_nodes matches;
    if (tw_query_all(dropper->query, root, &matches) != TW_OK ||
        (matches.count > 0 &&
         !TW_ARRAY_RESERVE(dropper->allocator, &dropper->removed, matches.count)))
        return false;
    for (size_t i = 0; i < matches.count; i++) {
        tw_node node = matches.items[i];
        const tw_node_record *record = tw_record(dropper->document, node);
        dropper->removed.items[dropper->removed.count++] =
            (tw_dropped_node){node, record->parent, record->next};
        tw_unlink(dropper->document, node);
    }
    return true;
}

void tw_undo_dropping(tw_dropper *dropper)
{
    while (dropper->removed.count > 0) {
        tw_dropped_node last = dropper->removed.items[--dropper->removed.count];
        tw_link(dropper->document, last.parent, last.node, last.next);
    }
}

void tw_dropper_free(tw_dropper *dropper)
{
    tw_query_free(dropper->query);
    tw_release(dropper->allocator, dropper->removed.items);
}

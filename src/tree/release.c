/* Recycling the nodes that an observer has done with.
 *
 * A released node is kept while the builder needs it: as the ancestor of an open element, as the
 * head element, or, outside the tree, as a formatting element that may be reopened. */
#include "tree/builder.h"

/* Returns what was its parent, if it has left the tree. */
static tw_node recycle(tw_builder *b, tw_node node)
{
    tw_document *document = b->document;
    tw_node_record *record = tw_record(document, node);
    if ((record->flags & (TW_FLAG_RELEASED | TW_FLAG_OPEN)) != TW_FLAG_RELEASED ||
        record->first_child || tw_contents(record) || node == b->head)
        return TW_NO_NODE;

    tw_node parent = tw_parent_or_host(record);
    if (record->type == TW_NODE_FRAGMENT)
        tw_record(document, parent)->contents = TW_NO_NODE;
    tw_unlink(document, node);
    if (!(record->flags & TW_FLAG_LISTED)) {
        /* The newest attributes are given back at once, which keeps a stream's in the cache. */
        if (record->type == TW_NODE_ELEMENT &&
            record->first_attribute + record->attribute_count == document->attributes.count)
            document->attributes.count = record->first_attribute;
        *record = (tw_node_record){.next = document->recycled};
        document->recycled = node;
    }
    return parent;
}

void tw_recycle_if_spare(tw_builder *b, tw_node node)
{
    while (node)
        node = recycle(b, node);
}

void tw_release_subtree(tw_builder *b, tw_node root)
{
    tw_document *document = b->document;
    tw_walk walk = {.root = root, .node = root, .into_templates = true};
    for (; walk.node; b->work++) {
        tw_node node = walk.node;
        tw_node_record *record = tw_record(document, node);
        if (!walk.leaving && record->flags & (TW_FLAG_OPEN | TW_FLAG_RELEASED))
            walk.leaving = true; /* its turn will come, or has come */
        else
            record->flags |= record->flags & TW_FLAG_OPEN ? 0 : TW_FLAG_RELEASED;
        bool left = walk.leaving;
        tw_walk_next(document, &walk);
        if (left && node != root)
            recycle(b, node);
    }
    tw_recycle_if_spare(b, root);
}

void tw_announce_closed(tw_builder *b, tw_node element)
{
    if (tw_failed(b))
        return;
    bool wanted = b->observer.closed && b->observer.closed(b->observer.context, element, b->token);
    tw_node_record *record = tw_record(b->document, element);
    if (b->options.keep != TW_KEEP_OPEN_ELEMENTS) {
        wanted = wanted || tw_record(b->document, record->parent)->flags & TW_FLAG_RELEASED;
        /* An open select may yet copy any of its options. */
        if (!wanted || b->selects.count > 0)
            return;
    }
    if (record->first_child || tw_contents(record)) {
        tw_release_subtree(b, element);
    } else {
        record->flags |= TW_FLAG_RELEASED;
        tw_recycle_if_spare(b, element);
    }
}

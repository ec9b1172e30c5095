/* Recycling the nodes that an observer has released, which keeps a stream's memory bounded.
 *
 * A released node is kept while the builder needs it: as the ancestor of an open element, as the
 * head element, or, outside the tree, as a formatting element that may be reopened. */
#include "tree/builder.h"

/* Recycles one node unless it is still needed. Returns its former parent, or TW_NO_NODE. */
static tw_node recycle(tw_builder *b, tw_node node)
{
    tw_document *document = b->document;
    tw_node_record *record = tw_record(document, node);
    if ((record->flags & (TW_FLAG_RELEASED | TW_FLAG_OPEN)) != TW_FLAG_RELEASED ||
        record->first_child || tw_contents(record) || node == b->head)
        return TW_NO_NODE;

    tw_node parent = tw_view_parent_or_host(document, node);
    if (record->type == TW_NODE_FRAGMENT)
        tw_record(document, parent)->contents = TW_NO_NODE;
    tw_unlink(document, node);
    if (!(record->flags & TW_FLAG_LISTED))
        tw_free_node(document, node, &document->attributes.count);
    return parent;
}

void tw_recycle_if_unused(tw_builder *b, tw_node node)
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
            walk.leaving = true; /* it is released when it closes, or was already */
        else
            record->flags |= record->flags & TW_FLAG_OPEN ? 0 : TW_FLAG_RELEASED;
        bool left = walk.leaving;
        tw_walk_next(document, &walk);
        if (left && node != root)
            recycle(b, node);
    }
    tw_recycle_if_unused(b, root);
}

/* Frees all the descendants of an element. None may be open or be the head element. The children of
 * each node are spliced into one work list, so nothing needs unlinking. */
static void free_descendants(tw_builder *b, tw_node_record *root)
{
    tw_node_record *nodes = b->document->nodes.items;
    tw_node node = root->first_child;
    root->first_child = TW_NO_NODE;
    for (tw_node next; node; node = next, b->work++) {
        tw_node_record *record = &nodes[node];
        next = record->next;
        tw_node_record *child = &nodes[record->first_child];
        if (child->type == TW_NODE_TEXT && !child->next) { /* as in most cells */
            *child = (tw_node_record){.next = b->document->recycled};
            b->document->recycled = record->first_child;
        } else if (record->first_child) {
            nodes[nodes[record->first_child].previous].next = next;
            next = record->first_child;
        } else if (TW_UNLIKELY(tw_contents(record))) {
            nodes[record->contents].next = next;
            next = record->contents;
        }
        if (TW_UNLIKELY(record->flags & TW_FLAG_LISTED)) {
            record->parent = record->first_child = record->next = record->previous = TW_NO_NODE;
            record->flags |= TW_FLAG_RELEASED;
        } else {
            *record = (tw_node_record){.next = b->document->recycled};
            b->document->recycled = node;
        }
    }
}

void tw_notify_closed(tw_builder *b, tw_node element)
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
    /* Only misnesting closes an element while a descendant stays open. */
    if (record->flags & TW_MISNESTED || record->tag == TW_TAG_HTML || tw_contents(record)) {
        tw_release_subtree(b, element);
    } else {
        b->document->in_tree_order = false;
        free_descendants(b, record);
        record->flags |= TW_FLAG_RELEASED;
        tw_recycle_if_unused(b, element);
    }
}

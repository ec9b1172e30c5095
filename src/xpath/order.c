/* Putting items in document order, for the steps whose axis does not give it.
 *
 * Comparing two nodes can take as long as the tree is deep or wide, and numbering all nodes would
 * have to be redone after each edit. Instead we mark the items' nodes and their ancestors, and walk
 * the marked part of the tree. That is linear, and stays near the items. */
#include "base/sort.h"
#include "xpath/evaluator.h"

bool tw_xpath_clear_marks(tw_xpath_evaluator *e)
{
    if (++e->stamp == 0) {
        e->stamp = 1;
        e->marks.count = 0;
    }
    size_t needed = tw_view_node_count(e->document);
    if (e->marks.count < needed) {
        size_t extra = needed - e->marks.count;
        if (!TW_ARRAY_RESERVE(e->allocator, &e->marks, extra)) {
            tw_xpath_fail(e, TW_NO_MEMORY, NULL);
            return false;
        }
        memset(e->marks.items + e->marks.count, 0, extra * sizeof(tw_xmark));
        e->marks.count = needed;
    }
    return true;
}

static bool item_number_is_lower(const void *items, uint32_t a, uint32_t b)
{
    tw_item first = ((const tw_item *)items)[a];
    tw_item second = ((const tw_item *)items)[b];
    return first.node != second.node ? first.node < second.node
                                     : first.attribute < second.attribute;
}

/* Brings the items of each node together, with the node itself first and then its attributes. The
 * stack has room for a copy. */
static void group_items_by_node(tw_xpath_evaluator *e, tw_item *items, size_t count)
{
    uint32_t *order = count < UINT32_MAX ? tw_allocate(e->allocator, count * sizeof *order) : NULL;
    if (!order) {
        tw_xpath_fail(e, TW_NO_MEMORY, NULL);
        return;
    }
    tw_item *copy = memcpy(items + count, items, count * sizeof *items);
    tw_sort_indices(order, count, item_number_is_lower, copy);
    for (size_t i = 0; i < count; i++)
        items[i] = copy[order[i]];
    tw_release(e->allocator, order);
}

/* Every root is noted as a child of TW_NO_NODE. */
static void mark_with_ancestors(tw_xpath_evaluator *e, tw_node node)
{
    for (bool is_new = tw_xpath_mark(e, node); is_new && node; e->work++) {
        tw_node parent = tw_view_parent(e->document, node);
        is_new = tw_xpath_mark(e, parent);
        e->marks.items[parent].children++;
        e->marks.items[parent].child = node;
        node = parent;
    }
}

static bool has_order_mark(const tw_xpath_evaluator *e, tw_node node)
{
    return node && e->marks.items[node].stamp == e->stamp;
}

/* Searches outward from one of them until all are seen, so the siblings beyond cost nothing. */
static tw_node first_marked_child(tw_xpath_evaluator *e, const tw_xmark *parent)
{
    tw_node first = parent->child;
    tw_node left = first;
    tw_node right = first;
    for (uint32_t seen = 1; seen < parent->children; e->work++) {
        left = tw_view_previous(e->document, left);
        right = tw_view_next(e->document, right);
        if (has_order_mark(e, left))
            first = left;
        seen += has_order_mark(e, left) + has_order_mark(e, right);
    }
    return first;
}

static tw_node next_marked_node(tw_xpath_evaluator *e, tw_node node)
{
    if (e->marks.items[node].children > 0)
        return first_marked_child(e, &e->marks.items[node]);
    for (tw_node parent; (parent = tw_view_parent(e->document, node)); node = parent) {
        if (--e->marks.items[parent].children == 0)
            continue;
        do
            node = tw_view_next(e->document, node);
        while (!has_order_mark(e, node));
        return node;
    }
    return TW_NO_NODE;
}

tw_xset tw_xpath_order(tw_xpath_evaluator *e, size_t start)
{
    size_t count = e->items.count - start;
    if (count < 2)
        return (tw_xset){start, count};
    if (!TW_ARRAY_RESERVE(e->allocator, &e->items, count))
        tw_xpath_fail(e, TW_NO_MEMORY, NULL);
    e->items.count = start;
    if (!tw_xpath_spend(e, count) || !tw_xpath_clear_marks(e))
        return (tw_xset){start, 0};

    tw_item *items = e->items.items + start;
    bool has_attributes = false;
    for (size_t i = 0; i < count; i++)
        has_attributes |= items[i].attribute != 0;
    if (has_attributes)
        group_items_by_node(e, items, count);
    for (size_t i = count; i-- > 0;) {
        mark_with_ancestors(e, items[i].node);
        e->marks.items[items[i].node].item = (uint32_t)i + 1;
    }

    tw_item *ordered = items + count;
    size_t kept = 0;
    for (tw_node node = e->marks.items[TW_NO_NODE].child; node; node = next_marked_node(e, node)) {
        size_t first = e->marks.items[node].item;
        for (size_t i = first; i > 0 && i <= count && items[i - 1].node == node; i++)
            if (i == first || items[i - 1].attribute != items[i - 2].attribute)
                ordered[kept++] = items[i - 1];
    }
    memcpy(items, ordered, kept * sizeof *items);
    e->items.count += kept;
    return (tw_xset){start, kept};
}

/* Walking along an axis, and testing the nodes on it. */
#ifndef TW_XPATH_AXES_H
#define TW_XPATH_AXES_H

#include "xpath/evaluator.h"

typedef struct tw_axis_walk {
    tw_item at; /* its node is TW_NO_NODE at the end */
    /* For descendants, the node that they are below. For preceding nodes, the next ancestor of the
     * context, which is to be left out. */
    tw_node top;
} tw_axis_walk;

/* As tw_view_after_subtree(), but the climb counts as work, since it may leave the context. */
TW_INLINE tw_node tw_axis_after(tw_xpath_evaluator *e, tw_node node)
{
    for (; node && !tw_view_next(e->document, node); e->work++)
        node = tw_view_parent(e->document, node);
    return tw_view_next(e->document, node);
}

TW_INLINE tw_node tw_axis_before(tw_xpath_evaluator *e, tw_axis_walk *walk, tw_node node)
{
    const tw_document *document = e->document;
    for (; !tw_view_previous(document, node); e->work++) {
        node = tw_view_parent(document, node);
        if (!node || node != walk->top)
            return node;
        walk->top = tw_view_parent(document, node);
    }
    for (node = tw_view_previous(document, node); tw_view_first_child(document, node); e->work++)
        node = tw_view_last_child(document, node);
    return node;
}

TW_INLINE void tw_axis_next(tw_xpath_evaluator *e, tw_axis axis, tw_axis_walk *walk)
{
    const tw_document *document = e->document;
    tw_node node = walk->at.node;
    switch (axis) {
    case TW_AXIS_NONE:
    case TW_AXIS_PARENT:
        node = TW_NO_NODE;
        break;
    case TW_AXIS_ATTRIBUTE:
        if (walk->at.attribute++ >= tw_view_attribute_count(document, node))
            node = TW_NO_NODE;
        break;
    case TW_AXIS_CHILD:
    case TW_AXIS_FOLLOWING_SIBLING:
        node = tw_view_next(document, node);
        break;
    case TW_AXIS_DESCENDANT:
        node = tw_view_following(document, node, walk->top);
        break;
    case TW_AXIS_FOLLOWING:
        node = tw_view_first_child(document, node) ? tw_view_first_child(document, node)
                                                   : tw_axis_after(e, node);
        break;
    case TW_AXIS_ANCESTOR:
        node = tw_view_parent(document, node);
        break;
    case TW_AXIS_PRECEDING:
        node = tw_axis_before(e, walk, node);
        break;
    case TW_AXIS_PRECEDING_SIBLING:
        node = tw_view_previous(document, node);
        break;
    }
    walk->at.node = node;
}

/* A walk at the first item of the axis, which is never the context itself. */
TW_INLINE tw_axis_walk tw_axis_start(tw_xpath_evaluator *e, tw_axis axis, tw_item from)
{
    const tw_document *document = e->document;
    tw_node node = from.node;
    tw_axis_walk walk = {{node}, axis == TW_AXIS_PRECEDING ? tw_view_parent(document, node) : node};
    /* An attribute comes right after its element, which is its parent. It has no other relative. */
    if (from.attribute) {
        if (axis == TW_AXIS_FOLLOWING || axis == TW_AXIS_PRECEDING)
            tw_axis_next(e, axis, &walk);
        else if (axis != TW_AXIS_PARENT && axis != TW_AXIS_ANCESTOR)
            walk.at.node = TW_NO_NODE;
    } else if (axis == TW_AXIS_CHILD) {
        walk.at.node = tw_view_first_child(document, node);
    } else if (axis == TW_AXIS_PARENT) {
        walk.at.node = tw_view_parent(document, node);
    } else if (axis == TW_AXIS_FOLLOWING) {
        walk.at.node = tw_axis_after(e, node);
    } else if (axis == TW_AXIS_ATTRIBUTE && tw_view_type(document, node) != TW_NODE_ELEMENT) {
        walk.at.node = TW_NO_NODE;
    } else {
        tw_axis_next(e, axis, &walk);
    }
    return walk;
}

TW_INLINE bool tw_step_name_fits(const tw_xstep *step, tw_string name)
{
    if (step->test == TW_NODE_TEST_PREFIX)
        name.len = tw_min(name.len, step->name.len);
    return name.len == step->name.len &&
           (tw_equal(name, step->name) || tw_equal_ignoring_case(name, step->name));
}

/* The node test. */
TW_INLINE bool tw_step_fits(tw_xpath_evaluator *e, const tw_xstep *step, tw_item item)
{
    const tw_document *document = e->document;
    if (step->tag)
        return tw_view_tag(document, item.node) == step->tag && !item.attribute;
    if (!(step->types >> (item.attribute ? TW_NODE_NONE : tw_view_type(document, item.node)) & 1))
        return false;
    if (step->test == TW_NODE_TEST_TARGET)
        return tw_equal(tw_node_name(document, item.node), step->name);
    if (step->name.len == 0)
        return true;
    if (item.attribute)
        return tw_step_name_fits(step,
                                 tw_view_attribute_name(document, item.node, item.attribute - 1));
    return tw_step_name_fits(step, tw_view_name(document, item.node));
}

#endif

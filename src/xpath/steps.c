/* Location steps. Three things keep them linear on deep and wide trees:
 *
 * - Unless positions matter, a step takes the union of its axes first, visiting no node twice, and
 *   tests its predicates afterwards.
 * - A step that is needed only for its first match, as in a condition or before `[1]`, stops there.
 * - Once such searches have cost more than the document has nodes, their answers are remembered. */
#include "xpath/axes.h"

/* ---- Predicates ---- */

static bool predicate_holds(tw_xpath_evaluator *e, const tw_expr *predicate,
                            const tw_xcontext *context)
{
    size_t items = e->items.count;
    size_t text = e->text.len;
    bool holds;
    if (predicate->type == TW_XPATH_NUMBER || predicate->type == TW_XPATH_ANY) {
        tw_xvalue value = tw_xpath_to_value(e, predicate, context);
        holds = value.type == TW_XPATH_NUMBER ? value.number == (double)context->position
                                              : tw_xpath_as_boolean(value);
    } else {
        holds = tw_xpath_to_boolean(e, predicate, context);
    }
    e->items.count = items;
    e->text.len = text;
    return tw_xpath_spend(e, 1) && holds;
}

size_t tw_xpath_items_needed(const tw_expr *predicates)
{
    bool is_index = predicates && predicates->kind == TW_EXPR_NUMBER && predicates->number >= 1 &&
                    predicates->number < UINT32_MAX;
    return is_index ? (size_t)predicates->number : SIZE_MAX;
}

tw_xset tw_xpath_filter(tw_xpath_evaluator *e, const tw_expr *predicates, tw_xset set)
{
    for (const tw_expr *predicate = predicates; predicate; predicate = predicate->next) {
        size_t kept = 0;
        for (size_t i = 0; i < set.count && e->status == TW_OK; i++) {
            tw_xcontext context = {e->items.items[set.start + i], i + 1, set.count};
            if (predicate_holds(e, predicate, &context))
                e->items.items[set.start + kept++] = context.item;
        }
        set.count = kept;
        e->items.count = set.start + kept;
    }
    return set;
}

/* Tests the predicates that need no position. */
static bool passes_plain_predicates(tw_xpath_evaluator *e, const tw_xstep *step, tw_item item)
{
    tw_xcontext context = {item, 1, 1};
    for (const tw_expr *p = step->predicates; p != step->positional; p = p->next)
        if (!predicate_holds(e, p, &context))
            return false;
    return true;
}

/* ---- The first match ---- */

/* A step, and the steps that must lead somewhere from each of its matches. */
typedef struct step_search {
    const tw_xstep *step;
    const tw_xstep *rest;
} step_search;

TW_INLINE bool search_accepts(tw_xpath_evaluator *e, step_search search, tw_item item)
{
    return tw_step_fits(e, search.step, item) && passes_plain_predicates(e, search.step, item) &&
           tw_xpath_exists(e, search.rest, item);
}

/* Whether what is left of the walk is exactly the axis of the node that it is at. */
static bool walk_continues_as_axis(const tw_document *document, tw_axis axis, tw_axis_walk walk)
{
    if (axis == TW_AXIS_FOLLOWING)
        return !tw_view_first_child(document, walk.at.node);
    if (axis == TW_AXIS_PRECEDING)
        return tw_view_parent(document, walk.at.node) == walk.top;
    return axis != TW_AXIS_CHILD && axis != TW_AXIS_PARENT;
}

/* The nodes that turn out to share the answer are held on the stack until it is known. */
static tw_node first_along_remembering(tw_xpath_evaluator *e, step_search search, tw_node from,
                                       uint32_t *known)
{
    const tw_document *document = e->document;
    tw_axis axis = search.step->axis;
    size_t trail = e->items.count;
    /* A last child is followed by what follows its parent, and likewise for a first child. */
    while (!known[from] && tw_view_parent(document, from) &&
           ((axis == TW_AXIS_FOLLOWING && !tw_view_next(document, from)) ||
            (axis == TW_AXIS_PRECEDING && !tw_view_previous(document, from)))) {
        tw_xpath_push(e, (tw_item){from});
        from = tw_view_parent(document, from);
    }
    tw_xpath_push(e, (tw_item){from});
    uint32_t answer = known[from];
    tw_axis_walk walk = tw_axis_start(e, answer ? TW_AXIS_NONE : axis, (tw_item){from});
    for (; !answer && walk.at.node && tw_xpath_spend(e, 1); tw_axis_next(e, axis, &walk)) {
        if (search_accepts(e, search, walk.at)) {
            answer = walk.at.node + 1;
        } else if (walk_continues_as_axis(document, axis, walk)) {
            answer = known[walk.at.node];
            tw_xpath_push(e, walk.at);
        }
    }
    answer += !answer;
    while (e->items.count > trail)
        known[e->items.items[--e->items.count].node] = answer;
    return answer - 1;
}

static tw_node first_below_remembering(tw_xpath_evaluator *e, step_search search, tw_node top,
                                       uint32_t *known)
{
    const tw_document *document = e->document;
    if (known[top])
        return known[top] - 1;
    known[top] = TW_NO_NODE + 1;
    tw_node node = tw_view_first_child(document, top);
    while (node && tw_xpath_spend(e, 1)) {
        bool is_match = search_accepts(e, search, (tw_item){node});
        if (e->status == TW_OK && (is_match || known[node] > TW_NO_NODE + 1)) {
            uint32_t answer = is_match ? node + 1 : known[node];
            while (node != top)
                known[node = tw_view_parent(document, node)] = answer;
            break;
        }
        /* It has no match below it, unless the walk finds one and corrects this. */
        bool is_known = known[node];
        known[node] = TW_NO_NODE + 1;
        node = is_known ? tw_view_after_subtree(document, node, top)
                        : tw_view_following(document, node, top);
    }
    return known[top] - 1;
}

/* A step's remembered answers, or NULL until they would pay for the memory. */
static uint32_t *remembered_matches(tw_xpath_evaluator *e, tw_xslot *slot)
{
    size_t nodes = tw_view_node_count(e->document);
    if (!slot->first_matches && slot->search_work > 2 * (uint64_t)nodes) {
        slot->first_matches = tw_arena_allocate(&e->slot_memory, nodes * sizeof(uint32_t));
        if (slot->first_matches)
            memset(slot->first_matches, 0, nodes * sizeof(uint32_t));
        else
            tw_xpath_fail(e, TW_NO_MEMORY, NULL);
    }
    return slot->first_matches;
}

static tw_item first_on_axis(tw_xpath_evaluator *e, step_search search, tw_item from)
{
    tw_axis axis = search.step->axis;
    if (search.step->includes_self && search_accepts(e, search, from))
        return from;
    tw_xslot *slot = &e->slots.items[search.step->slot];
    uint32_t *known =
        axis > TW_AXIS_ATTRIBUTE && !from.attribute ? remembered_matches(e, slot) : NULL;
    if (known && axis == TW_AXIS_DESCENDANT)
        return (tw_item){first_below_remembering(e, search, from.node, known)};
    if (known)
        return (tw_item){first_along_remembering(e, search, from.node, known)};

    uint64_t work_before = e->work;
    tw_axis_walk walk = tw_axis_start(e, axis, from);
    while (tw_xpath_spend(e, 1) && walk.at.node && !search_accepts(e, search, walk.at))
        tw_axis_next(e, axis, &walk);
    slot->search_work += e->work - work_before;
    return walk.at;
}

/* ---- All matches ---- */

/* Called with a constant axis, this compiles to a loop of its own. */
TW_INLINE void push_axis_matches(tw_xpath_evaluator *e, const tw_xstep *step, tw_axis axis,
                                 tw_item from, size_t end)
{
    uint64_t visited = 1;
    for (tw_axis_walk walk = tw_axis_start(e, axis, from); walk.at.node;
         tw_axis_next(e, axis, &walk), visited++) {
        if (tw_step_fits(e, step, walk.at) &&
            (step->predicates == step->positional || passes_plain_predicates(e, step, walk.at))) {
            tw_xpath_push(e, walk.at);
            if (e->items.count >= end || e->status != TW_OK)
                break;
        }
    }
    tw_xpath_spend(e, visited);
}

/* Whether `//name` can scan the list of nodes, which is much quicker than a walk. A search that may
 * stop early does not repay making it. */
static bool has_node_list(tw_xpath_evaluator *e, const tw_xstep *step, tw_item from, size_t wanted)
{
    const tw_document *document = e->document;
    if (step->axis != TW_AXIS_DESCENDANT || step->includes_self || !e->input->is_unchanged ||
        from.node != tw_document_root(document))
        return false;
    size_t most = tw_view_node_count(document);
    if (e->nodes.count > 0 || wanted != SIZE_MAX)
        return e->nodes.count > 0;
    if (!TW_ARRAY_RESERVE(e->allocator, &e->nodes, most) ||
        !TW_ARRAY_RESERVE(e->allocator, &e->tags, most)) {
        tw_xpath_fail(e, TW_NO_MEMORY, NULL);
        return false;
    }
    tw_node *nodes = e->nodes.items;
    uint8_t *tags = e->tags.items;
    size_t count = 0;
    for (tw_node node = from.node; (node = tw_view_following(document, node, from.node)); count++) {
        nodes[count] = node;
        tags[count] = (uint8_t)tw_view_tag(document, node);
    }
    e->nodes.count = count;
    return count > 0;
}

static void push_listed_matches(tw_xpath_evaluator *e, const tw_xstep *step, size_t end)
{
    const uint8_t *tags = e->tags.items;
    size_t count = e->nodes.count;
    size_t at = 0;
    for (; at < count && e->items.count < end && e->status == TW_OK; at++) {
        const uint8_t *found =
            step->tag ? memchr(tags + at, (int)step->tag, count - at) : tags + at;
        at = found ? (size_t)(found - tags) : count - 1;
        tw_item item = {e->nodes.items[at]};
        if (tw_step_fits(e, step, item) && passes_plain_predicates(e, step, item))
            tw_xpath_push(e, item);
    }
    tw_xpath_spend(e, at + 1);
}

/* Pushes the matches from one context, in the order of the axis. `wanted` of them are enough. */
static void push_step_matches(tw_xpath_evaluator *e, const tw_xstep *step, tw_item from,
                              size_t wanted)
{
    size_t start = e->items.count;
    if (step->positional)
        wanted = tw_xpath_items_needed(step->positional);
    size_t end = wanted == SIZE_MAX ? SIZE_MAX : start + wanted;
    if (has_node_list(e, step, from, wanted)) {
        push_listed_matches(e, step, end);
    } else if (wanted == 1) {
        tw_item first = first_on_axis(e, (step_search){step}, from);
        if (first.node)
            tw_xpath_push(e, first);
    } else {
        if (step->includes_self && search_accepts(e, (step_search){step}, from))
            tw_xpath_push(e, from);
        if (step->axis == TW_AXIS_DESCENDANT)
            push_axis_matches(e, step, TW_AXIS_DESCENDANT, from, end);
        else if (step->axis == TW_AXIS_ATTRIBUTE)
            push_axis_matches(e, step, TW_AXIS_ATTRIBUTE, from, end);
        else if (step->axis == TW_AXIS_CHILD)
            push_axis_matches(e, step, TW_AXIS_CHILD, from, end);
        else
            push_axis_matches(e, step, step->axis, from, end);
    }
    if (step->positional)
        tw_xpath_filter(e, step->positional, (tw_xset){start, e->items.count - start});
}

bool tw_xpath_exists(tw_xpath_evaluator *e, const tw_xstep *steps, tw_item from)
{
    if (!steps)
        return true;
    if (!steps->positional)
        return first_on_axis(e, (step_search){steps, steps->next}, from).node != TW_NO_NODE;
    size_t start = e->items.count;
    push_step_matches(e, steps, from, SIZE_MAX);
    bool exists = false;
    for (size_t i = start; i < e->items.count && !exists && e->status == TW_OK; i++)
        exists = tw_xpath_exists(e, steps->next, e->items.items[i]);
    e->items.count = start;
    return exists;
}

/* ---- From many contexts ---- */

static bool item_is_inside(tw_xpath_evaluator *e, tw_item item, tw_item outer)
{
    tw_node node = item.node;
    for (; node && node != outer.node; e->work++)
        node = tw_view_parent(e->document, node);
    return node && !outer.attribute;
}

/* The context whose axis holds that of every other: for `following`, the one that ends first. */
static tw_xset widest_context(tw_xpath_evaluator *e, tw_axis axis, tw_xset contexts)
{
    const tw_item *items = e->items.items + contexts.start;
    size_t widest = axis == TW_AXIS_PRECEDING ? contexts.count - 1 : 0;
    while (widest + 1 < contexts.count && item_is_inside(e, items[widest + 1], items[widest]))
        widest++;
    return (tw_xset){contexts.start + widest, 1};
}

/* Pushes the union of the axes. A walk ends at a node that an earlier one has visited, since that
 * went on from there in the same way. */
static void push_axis_union(tw_xpath_evaluator *e, const tw_xstep *step, tw_xset contexts)
{
    size_t start = e->items.count;
    if (!tw_xpath_clear_marks(e))
        return;
    for (size_t i = 0; i < contexts.count && tw_xpath_spend(e, 1); i++) {
        tw_item from = e->items.items[contexts.start + i];
        /* Contexts come in document order, so an ancestor's walk has been made already. */
        bool is_new = from.attribute ||
                      !(step->includes_self || step->axis == TW_AXIS_DESCENDANT) ||
                      tw_xpath_mark(e, from.node);
        if (is_new && step->includes_self && tw_step_fits(e, step, from))
            tw_xpath_push(e, from);
        for (tw_axis_walk walk = tw_axis_start(e, step->axis, from);
             is_new && walk.at.node && tw_xpath_mark(e, walk.at.node);
             tw_axis_next(e, step->axis, &walk), e->work++)
            if (tw_step_fits(e, step, walk.at))
                tw_xpath_push(e, walk.at);
    }
    tw_xpath_filter(e, step->predicates, (tw_xset){start, e->items.count - start});
}

static void reverse_items(tw_item *items, size_t count)
{
    for (size_t i = 0; i < count / 2; i++) {
        tw_item item = items[i];
        items[i] = items[count - 1 - i];
        items[count - 1 - i] = item;
    }
}

static bool set_has_attributes(const tw_xpath_evaluator *e, tw_xset set)
{
    for (size_t i = 0; i < set.count; i++)
        if (e->items.items[set.start + i].attribute)
            return true;
    return false;
}

/* Pushes a step's matches, in document order. With `is_flat`, no context is inside another. */
static void push_step(tw_xpath_evaluator *e, const tw_xstep *step, tw_xset contexts, bool is_flat,
                      size_t wanted)
{
    size_t start = e->items.count;
    tw_axis axis = step->axis;
    if (!step->positional && (axis == TW_AXIS_FOLLOWING || axis == TW_AXIS_PRECEDING))
        contexts = widest_context(e, axis, contexts);
    bool is_reverse = axis >= TW_AXIS_PARENT;
    bool is_ordered =
        contexts.count == 1 || axis <= TW_AXIS_ATTRIBUTE || (is_flat && axis <= TW_AXIS_DESCENDANT);

    if (!is_ordered && !step->positional && axis != TW_AXIS_CHILD) {
        push_axis_union(e, step, contexts);
        is_ordered = axis == TW_AXIS_DESCENDANT && !set_has_attributes(e, contexts);
    } else {
        wanted = is_ordered && !is_reverse ? wanted : SIZE_MAX;
        for (size_t i = 0; i < contexts.count && e->items.count - start < wanted; i++) {
            if (e->status != TW_OK)
                return;
            push_step_matches(e, step, e->items.items[contexts.start + i], wanted);
            /* Axes that overlap could otherwise fill memory with repeats. */
            if (!is_ordered && e->items.count - start > 2 * tw_view_node_count(e->document))
                tw_xpath_order(e, start);
        }
    }
    if (!is_ordered)
        tw_xpath_order(e, start);
    else if (is_reverse)
        reverse_items(e->items.items + start, e->items.count - start);
}

tw_xset tw_xpath_follow(tw_xpath_evaluator *e, const tw_xstep *steps, tw_xset set, size_t wanted)
{
    bool is_flat = false;
    for (const tw_xstep *step = steps; step && set.count > 0; step = step->next) {
        size_t start = e->items.count;
        is_flat |= set.count == 1;
        push_step(e, step, set, is_flat, step->next ? SIZE_MAX : wanted);
        is_flat &= step->axis <= TW_AXIS_CHILD;
        set.count = e->status == TW_OK ? e->items.count - start : 0;
        memmove(e->items.items + set.start, e->items.items + start, set.count * sizeof(tw_item));
        e->items.count = set.start + set.count;
    }
    return set;
}

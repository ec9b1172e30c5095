/* Whether an element matches. The recursion here follows the selector, never the document. */
#include "select/query.h"

/* In a memo: the search was made and found nothing. No node has this number. */
#define NOTHING UINT32_MAX

typedef enum walk_direction { UP, BACK, AHEAD } walk_direction;

/* Tests one node against a part of the selector. A result other than 0 ends the search. */
typedef uint32_t node_probe(tw_query *query, const void *part, tw_node node);

static bool passes_in_context(tw_query *query, const tw_compound *compound, tw_node element);

TW_INLINE bool is_element(const tw_query *query, tw_node node)
{
    return tw_view_type(query->document, node) == TW_NODE_ELEMENT;
}

TW_INLINE bool compound_matches(tw_query *query, const tw_compound *compound, tw_node node)
{
    if (!tw_element_has_tag(query->document, node, compound))
        return false;
    if (compound->local_count > 0) {
        query->steps += tw_view_attribute_count(query->document, node);
        if (!tw_passes_local_tests(query->document, node, compound))
            return false;
    }
    return compound->test_count == compound->local_count ||
           passes_in_context(query, compound, node);
}

/* The parent, whatever it is, or the nearest element among the siblings. */
TW_INLINE tw_node neighbour(tw_query *query, tw_node node, walk_direction towards)
{
    query->steps++;
    if (towards == UP)
        return tw_query_parent(query, node);
    do {
        query->steps++;
        node = towards == BACK ? tw_view_previous(query->document, node)
                               : tw_view_next(query->document, node);
    } while (node && !is_element(query, node));
    return node;
}

/* Probes each node from `start` on in one direction. Returns the first result, or 0. */
TW_INLINE uint32_t search_along(tw_query *query, uint32_t slot, tw_node start,
                                walk_direction towards, node_probe *probe, const void *part)
{
    uint32_t answer = 0;
    tw_node end = start;
    for (; end && query->status == TW_OK; end = neighbour(query, end, towards)) {
        if ((answer = tw_memo_get(query, slot, end)))
            break;
        if ((answer = probe(query, part, end))) {
            tw_memo_set(query, slot, end, answer);
            break;
        }
    }
    for (tw_node node = start; node != end; node = neighbour(query, node, towards))
        tw_memo_set(query, slot, node, answer ? answer : NOTHING);
    return answer == NOTHING ? 0 : answer;
}

/* Probes the descendants of `top` in document order. Returns the first result, or 0. A node's memo
 * holds that result for its own descendants. */
TW_INLINE uint32_t search_below(tw_query *query, uint32_t slot, tw_node top, node_probe *probe,
                                const void *part)
{
    tw_node node = top;
    uint32_t answer = 0;
    while (query->status == TW_OK) {
        query->steps++;
        if (node != top && tw_view_type(query->document, node) == TW_NODE_ELEMENT &&
            (answer = probe(query, part, node)))
            break;
        if (tw_query_first_child(query, node)) {
            answer = tw_memo_get(query, slot, node);
            if (answer == 0) {
                node = tw_query_first_child(query, node);
                continue;
            }
            if (answer != NOTHING)
                break;
        }
        answer = 0;
        while (node != top && !tw_view_next(query->document, node)) {
            node = tw_query_parent(query, node);
            tw_memo_set(query, slot, node, NOTHING);
        }
        if (node == top)
            return 0;
        node = tw_view_next(query->document, node);
    }
    while (node != top) {
        node = tw_query_parent(query, node);
        tw_memo_set(query, slot, node, answer);
    }
    return answer;
}

/* ---- Matching from right to left ---- */

static bool combinator_matches(tw_query *query, const tw_compound *last, tw_node node);

TW_INLINE bool chain_matches(tw_query *query, const tw_compound *last, tw_node node)
{
    return compound_matches(query, last, node) &&
           (!last->previous || combinator_matches(query, last, node));
}

static uint32_t probe_chain(tw_query *query, const void *part, tw_node node)
{
    const tw_compound *compound = part;
    if (TW_UNLIKELY(!is_element(query, node))) /* a fragment can be the scope */
        return node == query->scope && tw_compound_is_bare_scope(compound) && !compound->previous;
    return chain_matches(query, compound, node);
}

/* The result is memoized, because a parent is tested once for each of its children. */
static bool parent_matches(tw_query *query, const tw_compound *compound, tw_node parent)
{
    if (!parent || !tw_element_has_tag(query->document, parent, compound))
        return false;
    if (compound->tag && compound->test_count == 0 && !compound->previous)
        return true;
    uint32_t answer = tw_memo_get(query, compound->slot, parent);
    if (!answer) {
        answer = probe_chain(query, compound, parent) ? TW_ANSWER_YES : TW_ANSWER_NO;
        tw_memo_set(query, compound->slot, parent, answer);
    }
    return answer == TW_ANSWER_YES;
}

static bool combinator_matches(tw_query *query, const tw_compound *last, tw_node node)
{
    const tw_compound *before = last->previous;
    switch (last->combinator) {
    case TW_COMBINATOR_DESCENDANT:
        return search_along(query, before->slot, neighbour(query, node, UP), UP, probe_chain,
                            before);
    case TW_COMBINATOR_CHILD:
        return parent_matches(query, before, neighbour(query, node, UP));
    case TW_COMBINATOR_NEXT_SIBLING:
        node = neighbour(query, node, BACK);
        return node && probe_chain(query, before, node);
    default:
        node = neighbour(query, node, BACK);
        return search_along(query, before->slot, node, BACK, probe_chain, before);
    }
}

TW_INLINE bool list_matches(tw_query *query, const tw_complex *list, tw_node element)
{
    for (; list; list = list->next)
        if (chain_matches(query, list->last, element))
            return true;
    return false;
}

bool tw_list_matches(tw_query *query, const tw_complex *list, tw_node element)
{
    query->steps++;
    return list_matches(query, list, element);
}

size_t tw_filter_matches(tw_query *query, const tw_node *elements, size_t count, tw_node *out)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        out[kept] = elements[i];
        kept += list_matches(query, query->selector->list, elements[i]);
    }
    return kept;
}

static uint32_t probe_list(tw_query *query, const void *list, tw_node element)
{
    return tw_list_matches(query, list, element) ? element : TW_NO_NODE;
}

tw_node tw_first_match_below(tw_query *query, tw_node node)
{
    return search_below(query, 0, node, probe_list, query->selector->list);
}

/* ---- Matching from left to right, for :has() and :scope ---- */

static uint32_t probe_step(tw_query *query, const void *part, tw_node element)
{
    const tw_compound *step = part;
    if (!compound_matches(query, step, element))
        return TW_NO_NODE;
    return step->next ? tw_follow_chain(query, step->next, element) : element;
}

static tw_node first_child_element(tw_query *query, tw_node parent)
{
    tw_node child = tw_query_first_child(query, parent);
    return !child || is_element(query, child) ? child : neighbour(query, child, AHEAD);
}

tw_node tw_follow_chain(tw_query *query, const tw_compound *step, tw_node from)
{
    uint32_t slot = step->slot + 1;
    switch (step->combinator) {
    case TW_COMBINATOR_DESCENDANT:
        return search_below(query, slot, from, probe_step, step);
    case TW_COMBINATOR_CHILD:
        for (tw_node child = first_child_element(query, from); child;
             child = neighbour(query, child, AHEAD)) {
            tw_node found = probe_step(query, step, child);
            if (found)
                return found;
        }
        return TW_NO_NODE;
    case TW_COMBINATOR_NEXT_SIBLING:
        from = neighbour(query, from, AHEAD);
        return from ? probe_step(query, step, from) : TW_NO_NODE;
    default:
        return search_along(query, slot, neighbour(query, from, AHEAD), AHEAD, probe_step, step);
    }
}

static bool has_relative(tw_query *query, const tw_complex *list, tw_node element)
{
    for (; list; list = list->next)
        if (tw_follow_chain(query, list->first, element))
            return true;
    return false;
}

/* ---- Positions among siblings ---- */

/* Numbers all the siblings of `element` at once. Those that do not count get NOTHING. */
static void number_siblings(tw_query *query, const tw_test *test, tw_node element)
{
    const tw_position_test *position = &test->position;
    tw_node parent = tw_view_parent(query->document, element);
    tw_node node = element;
    if (parent)
        node = position->from_end ? tw_view_last_child(query->document, parent)
                                  : tw_view_first_child(query->document, parent);
    if (position->of_type)
        tw_counters_clear(&query->counters, query->allocator);

    uint32_t all = 0;
    for (; node; node = position->from_end ? tw_view_previous(query->document, node)
                                           : tw_view_next(query->document, node)) {
        query->steps++;
        if (!is_element(query, node))
            continue;
        uint32_t *count = &all;
        if (position->of_type)
            count = tw_counter_for_type(&query->counters, query->allocator, query->document, node);
        if (!count)
            query->status = TW_NO_MEMORY;
        if (query->status != TW_OK)
            return;
        bool counts = !position->of || tw_list_matches(query, position->of, node);
        tw_memo_set(query, test->slot, node, counts ? ++*count : NOTHING);
    }
}

static bool position_matches(tw_query *query, const tw_test *test, tw_node element)
{
    const tw_position_test *position = &test->position;
    /* A small fixed position is quicker to count than to look up. */
    enum { MOST_COUNTED = 4 };
    if (position->step == 0 && position->offset <= MOST_COUNTED && !position->of_type &&
        !position->of) {
        int32_t count = 0;
        for (; element && count <= position->offset; count++)
            element = position->from_end ? neighbour(query, element, AHEAD)
                                         : neighbour(query, element, BACK);
        return count == position->offset && count > 0;
    }
    tw_node parent = tw_view_parent(query->document, element);
    if (!parent || !tw_memo_get(query, test->slot + 1, parent)) {
        number_siblings(query, test, element);
        tw_memo_set(query, test->slot + 1, parent, true);
    }
    uint32_t number = tw_memo_get(query, test->slot, element);
    return number != NOTHING && tw_position_selects(position, number);
}

/* ---- Other tests that need the tree ---- */

/* The last declaration counts. */
static tw_string default_language(tw_query *query, tw_node root)
{
    tw_string language = {"", 0};
    for (tw_node node = root; node; node = tw_view_following(query->document, node, root)) {
        query->steps++;
        tw_string declared = tw_element_default_language(query->document, node);
        if (declared.len > 0)
            language = declared;
    }
    return language;
}

static uint32_t probe_inherited(tw_query *query, const void *part, tw_node node)
{
    const tw_test *test = part;
    tw_answer answer = TW_ANSWER_INHERIT;
    if (tw_view_type(query->document, node) == TW_NODE_ELEMENT)
        answer = test->inherited.property == TW_INHERIT_RIGHT_TO_LEFT
                     ? tw_direction_answer(query->document, node)
                     : tw_own_answer(query->document, node, test);
    if (answer != TW_ANSWER_INHERIT || tw_view_parent(query->document, node))
        return answer;
    if (test->inherited.property != TW_INHERIT_LANGUAGE)
        return tw_default_answer(test, TW_LITERAL(""));
    if (!tw_memo_get(query, test->slot + 1, node))
        tw_memo_set(query, test->slot + 1, node,
                    tw_default_answer(test, default_language(query, node)));
    return tw_memo_get(query, test->slot + 1, node);
}

static bool is_empty(tw_query *query, tw_node element)
{
    for (tw_node node = tw_query_first_child(query, element); node;) {
        query->steps++;
        tw_node_kind type = tw_view_type(query->document, node);
        if (type == TW_NODE_ELEMENT ||
            (type == TW_NODE_TEXT && tw_view_data(query->document, node).len > 0))
            return false;
        node = tw_view_next(query->document, node);
    }
    return true;
}

/* The document, or else the top of a template's contents or of a subtree that was removed. */
static tw_node root_of(tw_query *query, tw_node node)
{
    for (; tw_view_parent(query->document, node); query->steps++)
        node = tw_view_parent(query->document, node);
    return node;
}

/* Between edits, one element's answer must not cost a pass over the document. But passes over
 * nested subtrees could be quadratic, so once they have cost as much as that pass, it is made. */
static uint32_t computed_value(tw_query *query, const tw_test *test, tw_node element)
{
    if (!tw_memo_get(query, test->slot, element) && query->status == TW_OK) {
        uint64_t steps_before = query->steps;
        bool stays_near = query->subtree_steps < tw_view_node_count(query->document);
        if (test->kind == TW_TEST_CONTAINS)
            tw_compute_contains(query, test, stays_near ? element : root_of(query, element));
        else if (stays_near && tw_view_is_html(query->document, element, TW_TAG_OPTION))
            tw_compute_option_state(query, test->slot, element);
        else
            tw_compute_form_states(query, test->slot, root_of(query, element));
        query->subtree_steps += query->steps - steps_before;
    }
    return tw_memo_get(query, test->slot, element);
}

static bool passes_in_tree(tw_query *query, const tw_test *test, tw_node element)
{
    switch (test->kind) {
    case TW_TEST_ROOT:
        return tw_view_type(query->document, tw_view_parent(query->document, element)) ==
               TW_NODE_DOCUMENT;
    case TW_TEST_SCOPE:
        return element == query->scope;
    case TW_TEST_POSITION:
        return position_matches(query, test, element);
    case TW_TEST_INHERITED:
        return search_along(query, test->slot, element, UP, probe_inherited, test) == TW_ANSWER_YES;
    case TW_TEST_IS:
        return tw_list_matches(query, test->list, element);
    case TW_TEST_NOT:
        return !tw_list_matches(query, test->list, element);
    case TW_TEST_EMPTY:
        return is_empty(query, element);
    case TW_TEST_FORM_STATE:
        return computed_value(query, test, element) & test->form_state;
    case TW_TEST_HAS:
        return has_relative(query, test->list, element);
    default:
        return computed_value(query, test, element) == TW_ANSWER_YES;
    }
}

static bool passes_in_context(tw_query *query, const tw_compound *compound, tw_node element)
{
    for (uint32_t i = compound->local_count; i < compound->test_count; i++)
        if (!passes_in_tree(query, &compound->tests[i], element))
            return false;
    return true;
}

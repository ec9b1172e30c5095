/* Whether an element matches. The recursion here follows the selector, never the document. */
#include "select/query.h"

/* In a memo: the search was made and found nothing. No node has this number. */
#define NOTHING UINT32_MAX

typedef enum walk_direction { UP, BACK, AHEAD } walk_direction;

/* What a search asks at each node, about a part of the selector. 0 means to go on. */
typedef uint32_t question(tw_query *query, const void *part, tw_node node);

static bool passes_in_context(tw_query *query, const tw_compound *compound, tw_node element);

TW_INLINE const tw_node_record *record_of(const tw_query *query, tw_node node)
{
    return tw_record(query->document, node);
}

TW_INLINE bool is_element(const tw_query *query, tw_node node)
{
    return record_of(query, node)->type == TW_NODE_ELEMENT;
}

TW_INLINE bool compound_matches(tw_query *query, const tw_compound *compound, tw_node node)
{
    const tw_node_record *element = record_of(query, node);
    if (!tw_element_has_tag(element, compound))
        return false;
    if (compound->local_count > 0) {
        query->steps += element->attribute_count;
        if (!tw_element_passes_tests(query->document, element, compound))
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
        return record_of(query, node)->parent;
    do {
        query->steps++;
        node = towards == BACK ? tw_previous(query->document, node) : record_of(query, node)->next;
    } while (node && !is_element(query, node));
    return node;
}

/* The first answer from `start` on, or 0. */
TW_INLINE uint32_t search_along(tw_query *query, uint32_t slot, tw_node start,
                                walk_direction towards, question *ask, const void *part)
{
    uint32_t answer = 0;
    tw_node end = start;
    for (; end && query->status == TW_OK; end = neighbour(query, end, towards)) {
        if ((answer = tw_recall(query, slot, end)))
            break;
        if ((answer = ask(query, part, end))) {
            tw_remember(query, slot, end, answer);
            break;
        }
    }
    for (tw_node node = start; node != end; node = neighbour(query, node, towards))
        tw_remember(query, slot, node, answer ? answer : NOTHING);
    return answer == NOTHING ? 0 : answer;
}

/* The first answer among the descendants of `top` in document order, or 0. A node's memo holds
 * the same for its own descendants. */
TW_INLINE uint32_t search_below(tw_query *query, uint32_t slot, tw_node top, question *ask,
                                const void *part)
{
    tw_node node = top;
    uint32_t answer = 0;
    while (query->status == TW_OK) {
        query->steps++;
        const tw_node_record *record = record_of(query, node);
        if (node != top && record->type == TW_NODE_ELEMENT && (answer = ask(query, part, node)))
            break;
        if (record->first_child) {
            answer = tw_recall(query, slot, node);
            if (answer == 0) {
                node = record->first_child;
                continue;
            }
            if (answer != NOTHING)
                break;
        }
        answer = 0;
        while (node != top && !record_of(query, node)->next) {
            node = record_of(query, node)->parent;
            tw_remember(query, slot, node, NOTHING);
        }
        if (node == top)
            return 0;
        node = record_of(query, node)->next;
    }
    while (node != top) {
        node = record_of(query, node)->parent;
        tw_remember(query, slot, node, answer);
    }
    return answer;
}

/* ---- Chains, backwards ---- */

static bool follows_previous(tw_query *query, const tw_compound *last, tw_node node);

TW_INLINE bool chain_matches(tw_query *query, const tw_compound *last, tw_node node)
{
    return compound_matches(query, last, node) &&
           (!last->previous || follows_previous(query, last, node));
}

static uint32_t ask_chain(tw_query *query, const void *part, tw_node node)
{
    const tw_compound *compound = part;
    if (TW_UNLIKELY(!is_element(query, node))) /* a fragment can be the scope */
        return node == query->scope && tw_compound_is_bare_scope(compound) && !compound->previous;
    return chain_matches(query, compound, node);
}

/* A parent is asked once for each child, and may have many attributes or many children. */
static bool parent_matches(tw_query *query, const tw_compound *compound, tw_node parent)
{
    if (!parent || !tw_element_has_tag(record_of(query, parent), compound))
        return false;
    if (compound->tag && compound->test_count == 0 && !compound->previous)
        return true;
    uint32_t verdict = tw_recall(query, compound->slot, parent);
    if (!verdict) {
        verdict = ask_chain(query, compound, parent) ? TW_VERDICT_YES : TW_VERDICT_NO;
        tw_remember(query, compound->slot, parent, verdict);
    }
    return verdict == TW_VERDICT_YES;
}

static bool follows_previous(tw_query *query, const tw_compound *last, tw_node node)
{
    const tw_compound *before = last->previous;
    switch (last->combinator) {
    case TW_COMBINATOR_DESCENDANT:
        return search_along(query, before->slot, neighbour(query, node, UP), UP, ask_chain, before);
    case TW_COMBINATOR_CHILD:
        return parent_matches(query, before, neighbour(query, node, UP));
    case TW_COMBINATOR_NEXT_SIBLING:
        node = neighbour(query, node, BACK);
        return node && ask_chain(query, before, node);
    default:
        node = neighbour(query, node, BACK);
        return search_along(query, before->slot, node, BACK, ask_chain, before);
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

static uint32_t ask_list(tw_query *query, const void *list, tw_node element)
{
    return tw_list_matches(query, list, element) ? element : TW_NO_NODE;
}

tw_node tw_first_match_below(tw_query *query, tw_node node)
{
    return search_below(query, 0, node, ask_list, query->selector->list);
}

/* ---- Chains, forwards ---- */

static uint32_t ask_step(tw_query *query, const void *part, tw_node element)
{
    const tw_compound *step = part;
    if (!compound_matches(query, step, element))
        return TW_NO_NODE;
    return step->next ? tw_follow_chain(query, step->next, element) : element;
}

static tw_node first_child_element(tw_query *query, tw_node parent)
{
    tw_node child = record_of(query, parent)->first_child;
    return !child || is_element(query, child) ? child : neighbour(query, child, AHEAD);
}

tw_node tw_follow_chain(tw_query *query, const tw_compound *step, tw_node from)
{
    uint32_t slot = step->slot + 1;
    switch (step->combinator) {
    case TW_COMBINATOR_DESCENDANT:
        return search_below(query, slot, from, ask_step, step);
    case TW_COMBINATOR_CHILD:
        for (tw_node child = first_child_element(query, from); child;
             child = neighbour(query, child, AHEAD)) {
            tw_node found = ask_step(query, step, child);
            if (found)
                return found;
        }
        return TW_NO_NODE;
    case TW_COMBINATOR_NEXT_SIBLING:
        from = neighbour(query, from, AHEAD);
        return from ? ask_step(query, step, from) : TW_NO_NODE;
    default:
        return search_along(query, slot, neighbour(query, from, AHEAD), AHEAD, ask_step, step);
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
    tw_node parent = record_of(query, element)->parent;
    tw_node node = element;
    if (parent)
        node = position->from_end ? tw_last_child(query->document, parent)
                                  : record_of(query, parent)->first_child;
    if (position->of_type)
        tw_tally_clear(&query->tally, query->allocator);

    uint32_t all = 0;
    for (; node; node = position->from_end ? tw_previous(query->document, node)
                                           : record_of(query, node)->next) {
        query->steps++;
        if (!is_element(query, node))
            continue;
        uint32_t *count = &all;
        if (position->of_type)
            count = tw_tally_of_type(&query->tally, query->allocator, query->document,
                                     record_of(query, node));
        if (!count)
            query->status = TW_NO_MEMORY;
        if (query->status != TW_OK)
            return;
        bool counts = !position->of || tw_list_matches(query, position->of, node);
        tw_remember(query, test->slot, node, counts ? ++*count : NOTHING);
    }
}

static bool position_matches(tw_query *query, const tw_test *test, tw_node element)
{
    const tw_position_test *position = &test->position;
    if (position->step == 0 && position->offset == 1 && !position->of_type && !position->of)
        return !(position->from_end ? neighbour(query, element, AHEAD)
                                    : neighbour(query, element, BACK));
    if (!tw_recall(query, test->slot, element))
        number_siblings(query, test, element);
    uint32_t number = tw_recall(query, test->slot, element);
    return number != NOTHING && tw_position_selects(position, number);
}

/* ---- The other tests that look beyond the element ---- */

/* The last declaration counts. */
static tw_string default_language(tw_query *query, tw_node root)
{
    tw_string language = {"", 0};
    for (tw_node node = root; node; node = tw_following(query->document, node, root)) {
        query->steps++;
        tw_string declared = tw_element_default_language(query->document, record_of(query, node));
        if (declared.len > 0)
            language = declared;
    }
    return language;
}

static uint32_t ask_inherited(tw_query *query, const void *part, tw_node node)
{
    const tw_test *test = part;
    const tw_node_record *record = record_of(query, node);
    tw_verdict verdict = TW_ASK_PARENT;
    if (record->type == TW_NODE_ELEMENT)
        verdict = test->inherited.property == TW_INHERIT_RIGHT_TO_LEFT
                      ? tw_direction_verdict(query->document, node)
                      : tw_element_verdict(query->document, record, test);
    if (verdict != TW_ASK_PARENT || record->parent)
        return verdict;
    bool is_language = test->inherited.property == TW_INHERIT_LANGUAGE;
    return tw_default_verdict(test, is_language ? default_language(query, node) : TW_LITERAL(""));
}

static bool is_empty(tw_query *query, tw_node element)
{
    for (tw_node node = record_of(query, element)->first_child; node;) {
        query->steps++;
        const tw_node_record *child = record_of(query, node);
        if (child->type == TW_NODE_ELEMENT ||
            (child->type == TW_NODE_TEXT && tw_slice_len(child->data) > 0))
            return false;
        node = child->next;
    }
    return true;
}

/* The document, or else the top of a template's contents or of a subtree that was removed. */
static tw_node root_of(tw_query *query, tw_node node)
{
    while (record_of(query, node)->parent)
        node = neighbour(query, node, UP);
    return node;
}

static uint32_t settled_value(tw_query *query, const tw_test *test, tw_node element)
{
    if (!tw_recall(query, test->slot, element) && query->status == TW_OK) {
        if (test->kind == TW_TEST_CONTAINS)
            tw_settle_contains(query, test, root_of(query, element));
        else
            tw_settle_forms(query, test->slot, root_of(query, element));
    }
    return tw_recall(query, test->slot, element);
}

static bool passes_in_tree(tw_query *query, const tw_test *test, tw_node element)
{
    switch (test->kind) {
    case TW_TEST_ROOT:
        return record_of(query, record_of(query, element)->parent)->type == TW_NODE_DOCUMENT;
    case TW_TEST_SCOPE:
        return element == query->scope;
    case TW_TEST_POSITION:
        return position_matches(query, test, element);
    case TW_TEST_INHERITED:
        return search_along(query, test->slot, element, UP, ask_inherited, test) == TW_VERDICT_YES;
    case TW_TEST_IS:
        return tw_list_matches(query, test->list, element);
    case TW_TEST_NOT:
        return !tw_list_matches(query, test->list, element);
    case TW_TEST_EMPTY:
        return is_empty(query, element);
    case TW_TEST_FORM_STATE:
        return settled_value(query, test, element) & test->form_state;
    case TW_TEST_HAS:
        return has_relative(query, test->list, element);
    default:
        return settled_value(query, test, element) == TW_VERDICT_YES;
    }
}

static bool passes_in_context(tw_query *query, const tw_compound *compound, tw_node element)
{
    for (uint32_t i = compound->local_count; i < compound->test_count; i++)
        if (!passes_in_tree(query, &compound->tests[i], element))
            return false;
    return true;
}

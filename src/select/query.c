/* Searching a document: which nodes are candidates, and in what order. */
#include "select/query.h"

tw_query *tw_query_new(const tw_selector *selector, const tw_allocator *allocator)
{
    size_t size = sizeof(tw_query) + selector->slots.count * sizeof(tw_memo);
    tw_query *query = tw_allocate_zeroed(allocator, 1, size);
    if (query) {
        query->selector = selector;
        query->allocator = allocator;
    }
    return query;
}

void tw_query_free(tw_query *query)
{
    if (!query)
        return;
    for (size_t i = 0; i < query->selector->slots.count; i++)
        tw_memo_free(&query->memos[i], query->allocator);
    tw_counters_free(&query->counters, query->allocator);
    tw_release(query->allocator, query->text_starts.items);
    tw_release(query->allocator, query->matches.items);
    tw_release(query->allocator, query->items.items);
    tw_release(query->allocator, query->text_parents.items);
    tw_release(query->allocator, query);
}

void tw_query_enter_templates(tw_query *query, bool enters)
{
    query->enters_templates = enters;
}

void tw_query_use(tw_query *query, const tw_document *document)
{
    query->document = document;
    query->status = TW_OK;
    query->edits_seen = document ? tw_view_edits(document)->latest : 0;
    query->subtree_steps = 0;
    query->follows_form_ids = false;
    for (size_t i = 0; i < query->selector->slots.count; i++)
        query->memos[i].generation++;
}

/* Sets the element that :scope matches. For a document that is its root element. */
static tw_status begin(tw_query *query, tw_node scope)
{
    if (!query->document || scope >= tw_view_node_count(query->document))
        return TW_INVALID_ARGUMENT;
    const tw_selector *selector = query->selector;
    bool uses_scope = selector->slots.items[0].uses_scope;
    if (uses_scope && tw_view_type(query->document, scope) == TW_NODE_DOCUMENT)
        scope = tw_document_element(query->document);
    if (uses_scope && scope != query->scope)
        for (size_t i = 0; i < selector->slots.count; i++)
            query->memos[i].generation += selector->slots.items[i].uses_scope;
    query->scope = scope;
    return query->status;
}

/* Candidates are gathered in batches, with no branch on each node, and then matched. */
enum { BATCH = 256 };

/* Returns whether to look for more. */
static bool keep_matches(tw_query *query, const tw_node *candidates, size_t count, size_t wanted)
{
    if (count > 0 && !TW_ARRAY_RESERVE(query->allocator, &query->matches, count))
        query->status = TW_NO_MEMORY;
    else if (count > 0)
        query->matches.count += tw_filter_matches(query, candidates, count,
                                                  query->matches.items + query->matches.count);
    return query->status == TW_OK && query->matches.count < wanted;
}

/* As tw_view_following(), for a query that enters templates. */
static tw_node following_as_written(const tw_query *query, tw_node node, tw_node top)
{
    tw_node next = tw_query_first_child(query, node);
    for (; !next && node && node != top; node = tw_query_parent(query, node))
        next = tw_view_next(query->document, node);
    return next;
}

/* Looks at `node` and what follows it within `top`. Returns whether to look for more. */
static bool walk(tw_query *query, tw_node node, tw_node top, size_t wanted)
{
    const tw_document *document = query->document;
    tw_node candidates[BATCH];
    while (node) {
        size_t count = 0;
        size_t seen = 0;
        for (; node && count < tw_min(wanted, BATCH); seen++) {
            candidates[count] = node;
            count += tw_is_candidate(query->selector, document, node);
            node = TW_UNLIKELY(query->enters_templates) ? following_as_written(query, node, top)
                                                        : tw_view_following(document, node, top);
        }
        query->steps += seen;
        if (!keep_matches(query, candidates, count, wanted))
            return false;
    }
    return true;
}

/* The number of the first element after a template's contents, or `end`. */
static size_t after_template(const tw_document *document, tw_node node, size_t end)
{
    do
        node = tw_view_following(document, node, TW_ROOT);
    while (node && tw_view_type(document, node) != TW_NODE_ELEMENT);
    return node ? node : end;
}

/* As a walk of the whole document, but several times faster, since no load waits for another. */
static void scan(tw_query *query, size_t wanted)
{
    const tw_document *document = query->document;
    const tw_selector *selector = query->selector;
    size_t end = tw_view_node_count(query->document);
    query->steps += end;
    tw_node candidates[BATCH];
    for (size_t node = TW_ROOT + 1; node < end;) {
        size_t count = 0;
        for (size_t batch_end = tw_min(node + BATCH, end); node < batch_end; node++) {
            candidates[count] = (tw_node)node;
            count += tw_is_candidate(selector, document, (tw_node)node);
            if (TW_UNLIKELY(tw_view_contents(document, (tw_node)node)) && !query->enters_templates)
                node = after_template(document, (tw_node)node, end) - 1;
        }
        if (!keep_matches(query, candidates, count, wanted))
            return;
    }
}

static void collect(tw_query *query, tw_node scope, size_t wanted)
{
    const tw_selector *selector = query->selector;
    query->matches.count = 0;
    if (selector->reaches_scope &&
        !keep_matches(query, &scope, tw_is_candidate(selector, query->document, scope), wanted))
        return;
    if (scope == TW_ROOT && tw_view_in_tree_order(query->document))
        scan(query, wanted);
    else if (walk(query, tw_query_first_child(query, scope), scope, wanted) &&
             selector->reaches_siblings)
        walk(query, tw_view_next(query->document, scope), tw_query_parent(query, scope), wanted);
}

tw_status tw_query_all(tw_query *query, tw_node scope, tw_nodes *matches)
{
    *matches = (tw_nodes){NULL, 0};
    tw_status status = begin(query, scope);
    if (status != TW_OK)
        return status;
    collect(query, scope, SIZE_MAX);
    if (query->status == TW_OK)
        *matches = (tw_nodes){query->matches.items, query->matches.count};
    return query->status;
}

static tw_node find_first(tw_query *query, tw_node scope)
{
    const tw_selector *selector = query->selector;
    /* These two searches keep their memos when the scope changes, so they are preferred. */
    if (!selector->slots.items[0].uses_scope)
        return tw_first_match_below(query, scope);
    tw_node_kind kind = tw_view_type(query->document, query->scope);
    if (selector->follows_from_scope && (kind == TW_NODE_ELEMENT || kind == TW_NODE_FRAGMENT))
        return tw_follow_chain(query, selector->list->first->next, query->scope);
    collect(query, scope, 1);
    return query->matches.count > 0 ? query->matches.items[0] : TW_NO_NODE;
}

tw_status tw_query_first(tw_query *query, tw_node scope, tw_node *match)
{
    *match = TW_NO_NODE;
    tw_status status = begin(query, scope);
    if (status != TW_OK)
        return status;
    tw_node found = find_first(query, scope);
    if (query->status == TW_OK)
        *match = found;
    return query->status;
}

tw_status tw_query_matches(tw_query *query, tw_node node, bool *matches)
{
    *matches = false;
    tw_status status = begin(query, node);
    if (status != TW_OK || tw_view_type(query->document, node) != TW_NODE_ELEMENT)
        return status;
    *matches = tw_list_matches(query, query->selector->list, node) && query->status == TW_OK;
    return query->status;
}

tw_status tw_query_remove(tw_query *query, tw_document *document)
{
    tw_nodes matches;
    tw_query_use(query, document);
    tw_status status = tw_query_all(query, tw_document_root(document), &matches);
    for (size_t i = 0; i < matches.count; i++)
        tw_node_remove(document, matches.items[i]);
    tw_query_use(query, document);
    return status;
}

/* From the elements that a selector matches to what its ::text and ::attr() give. */
#include "select/query.h"

typedef struct item_search {
    tw_query *query;
    tw_nodes matches; /* those not yet taken */
    size_t most;
} item_search;

static bool wants_more_items(const item_search *s)
{
    return s->query->status == TW_OK && s->query->items.count < s->most;
}

static void add_item(item_search *s, tw_item item)
{
    if (wants_more_items(s) && !TW_ARRAY_PUSH(s->query->allocator, &s->query->items, item))
        s->query->status = TW_NO_MEMORY;
}

static bool alternative_matches(tw_query *query, const tw_complex *alternative, tw_node node)
{
    /* A fragment's own text is found by a bare ::text. */
    if (tw_view_type(query->document, node) != TW_NODE_ELEMENT)
        return tw_compound_is_universal(alternative->last) && !alternative->last->previous;
    return tw_list_matches(query, &(tw_complex){alternative->first, alternative->last}, node);
}

/* Whether an alternative that selects that kind of thing matches the node. For a match of the whole
 * selector, a lone alternative need not be tested again. */
static bool node_gives(tw_query *query, tw_node node, bool is_match, tw_selected kind,
                       tw_string attribute)
{
    const tw_complex *list = query->selector->list;
    for (const tw_complex *one = list; one; one = one->next)
        if (one->selects == kind && tw_equal_ignoring_case(one->attribute, attribute) &&
            ((is_match && !list->next) || alternative_matches(query, one, node)))
            return true;
    return false;
}

/* Adds the node and its attributes as far as they are selected. Returns whether its text is. */
static bool add_own_items(item_search *s, tw_node node)
{
    tw_query *query = s->query;
    bool is_match = s->matches.count > 0 && s->matches.items[0] == node;
    if (is_match)
        s->matches = (tw_nodes){s->matches.items + 1, s->matches.count - 1};
    if (is_match && node_gives(query, node, true, TW_SELECTS_ELEMENT, TW_LITERAL("")))
        add_item(s, (tw_item){node});
    bool is_element = tw_view_type(query->document, node) == TW_NODE_ELEMENT;
    for (uint32_t i = 0; is_element && i < tw_view_attribute_count(query->document, node); i++)
        if (node_gives(query, node, is_match, TW_SELECTS_ATTRIBUTE,
                       tw_view_attribute_name(query->document, node, i)))
            add_item(s, (tw_item){node, i + 1});
    return node_gives(query, node, is_match, TW_SELECTS_TEXT, TW_LITERAL(""));
}

/* The text of `top` lies between the items of the matches within it, so those are taken on the way.
 * `text_parents` has the open elements whose text is selected. */
static void add_items_below(item_search *s, tw_node top)
{
    tw_query *query = s->query;
    query->text_parents.count = 0;
    for (tw_node node = top; node && wants_more_items(s); query->steps++) {
        size_t open = query->text_parents.count;
        if (node == top ||
            (s->matches.count > 0 && s->matches.items[0] == node && add_own_items(s, node))) {
            if (!TW_ARRAY_PUSH(query->allocator, &query->text_parents, node))
                query->status = TW_NO_MEMORY;
        } else if (tw_view_type(query->document, node) == TW_NODE_TEXT &&
                   query->text_parents.items[open - 1] == tw_query_parent(query, node)) {
            add_item(s, (tw_item){node});
        }
        tw_node next = tw_query_first_child(query, node);
        for (; !next && node != top && query->status == TW_OK;
             node = tw_query_parent(query, node)) {
            query->text_parents.count -=
                query->text_parents.items[query->text_parents.count - 1] == node;
            next = tw_view_next(query->document, node);
        }
        node = next;
    }
}

tw_status tw_query_items(tw_query *query, tw_node scope, size_t max_items, tw_items *items)
{
    *items = (tw_items){NULL, 0};
    item_search s = {query, .most = max_items > 0 ? max_items : SIZE_MAX};
    bool is_plain = !query->selector->has_pseudo_elements;
    tw_node first = TW_NO_NODE;
    tw_status status = is_plain && max_items == 1 ? tw_query_first(query, scope, &first)
                                                  : tw_query_all(query, scope, &s.matches);
    if (status != TW_OK)
        return status;
    if (first)
        s.matches = (tw_nodes){&first, 1};
    query->items.count = 0;
    for (size_t i = 0; is_plain && i < s.matches.count; i++)
        add_item(&s, (tw_item){s.matches.items[i]});
    for (tw_node node = scope; !is_plain && node && wants_more_items(&s);
         node = s.matches.count > 0 ? s.matches.items[0] : TW_NO_NODE)
        if (add_own_items(&s, node))
            add_items_below(&s, node);
    if (query->status == TW_OK)
        *items = (tw_items){query->items.items, query->items.count};
    return query->status;
}

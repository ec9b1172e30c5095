/* A query's state.
 *
 * Selectors are matched from right to left. Every search among ancestors, siblings or descendants
 * memoizes its result at each node that it visits. So no node is visited twice for one part of the
 * selector, and the total time is linear. */
#ifndef TW_SELECT_QUERY_H
#define TW_SELECT_QUERY_H

#include "select/counters.h"
#include "select/element.h"

enum { TW_MEMO_PAGE_BITS = 8, TW_MEMO_PAGE_NODES = 1 << TW_MEMO_PAGE_BITS };

/* Pages are allocated and cleared on first use, so a small search of a large document stays small.
 */
typedef struct tw_memo_page {
    uint64_t generation; /* the values are valid only while this equals the memo's */
    uint32_t values[TW_MEMO_PAGE_NODES];
} tw_memo_page;

/* A number for each node; 0 means that nothing is known. */
typedef struct tw_memo {
    TW_ARRAY(tw_memo_page *) pages;
    uint64_t generation;
} tw_memo;

struct tw_query {
    const tw_selector *selector;
    const tw_allocator *allocator;
    const tw_document *document;
    tw_node scope;
    tw_status status;
    bool enters_templates;
    uint64_t steps; /* nodes and bytes looked at, by which tests check that time is linear */
    uint64_t edits_seen;
    uint64_t subtree_steps; /* spent since the last edit on tests computed for a subtree alone */
    bool follows_form_ids;  /* a control's `form` attribute has been looked up */
    TW_ARRAY(tw_node) matches;
    TW_ARRAY(tw_item) items;
    TW_ARRAY(tw_node) text_parents; /* for items.c */
    TW_ARRAY(uint64_t) text_starts; /* for contains.c */
    tw_counters counters;
    tw_memo memos[]; /* one for each of the selector's slots */
};

/* A node's relatives, with the contents of templates in their place if the query enters those. */
TW_INLINE tw_node tw_query_parent(const tw_query *query, tw_node node)
{
    tw_node parent = tw_view_parent(query->document, node);
    if (TW_UNLIKELY(query->enters_templates) &&
        tw_view_type(query->document, parent) == TW_NODE_FRAGMENT) {
        tw_node host = tw_view_parent_or_host(query->document, parent);
        return host ? host : parent;
    }
    return parent;
}

TW_INLINE tw_node tw_query_first_child(const tw_query *query, tw_node node)
{
    if (TW_UNLIKELY(query->enters_templates) && tw_view_contents(query->document, node))
        node = tw_view_contents(query->document, node);
    return tw_view_first_child(query->document, node);
}

/* memo.c */

/* The page for a node, ready for use. NULL if memory runs out, which sets the query's status. */
tw_memo_page *tw_memo_open_page(tw_query *query, tw_memo *memo, tw_node node);
void tw_memo_free(tw_memo *memo, const tw_allocator *allocator);

TW_INLINE tw_memo_page *tw_memo_current_page(const tw_memo *memo, tw_node node)
{
    size_t index = node >> TW_MEMO_PAGE_BITS;
    tw_memo_page *page = index < memo->pages.count ? memo->pages.items[index] : NULL;
    return page && page->generation == memo->generation ? page : NULL;
}

TW_INLINE uint32_t tw_memo_get(const tw_query *query, uint32_t slot, tw_node node)
{
    const tw_memo_page *page = tw_memo_current_page(&query->memos[slot], node);
    return page ? page->values[node % TW_MEMO_PAGE_NODES] : 0;
}

TW_INLINE void tw_memo_set(tw_query *query, uint32_t slot, tw_node node, uint32_t value)
{
    tw_memo_page *page = tw_memo_current_page(&query->memos[slot], node);
    if (TW_UNLIKELY(!page))
        page = tw_memo_open_page(query, &query->memos[slot], node);
    if (page)
        page->values[node % TW_MEMO_PAGE_NODES] = value;
}

/* match.c */

bool tw_list_matches(tw_query *query, const tw_complex *list, tw_node element);

/* Copies the elements that the whole selector matches to `out`, and returns their number. */
size_t tw_filter_matches(tw_query *query, const tw_node *elements, size_t count, tw_node *out);

/* The first descendant that the whole selector matches, or TW_NO_NODE. */
tw_node tw_first_match_below(tw_query *query, tw_node node);

/* Matches a chain from left to right, starting at `from` with `step`, and taking at each step the
 * first element that leads to a match. Returns the element for the last step, or TW_NO_NODE. */
tw_node tw_follow_chain(tw_query *query, const tw_compound *step, tw_node from);

/* These two evaluate a test for all the elements under `root` in one pass, and leave a value that
 * is not 0 in the test's memo for each. */

/* contains.c: a tw_answer. */
void tw_compute_contains(tw_query *query, const tw_test *test, tw_node root);

/* forms.c: a set of tw_form_state, with TW_FORM_COMPUTED. */
enum { TW_FORM_COMPUTED = 1 << 7 };
void tw_compute_form_states(tw_query *query, uint32_t slot, tw_node root);

/* The same for an option, which needs only its `select`. */
void tw_compute_option_state(tw_query *query, uint32_t slot, tw_node option);

#endif

/* Rewriting a whole document: its tree is matched, so any selector will do. */
#include "rewrite/rewriter.h"
#include "tree/observe.h"

/* ---- Matches, by element ---- */

static bool is_ascending(tw_nodes nodes)
{
    for (size_t i = 1; i < nodes.count; i++)
        if (nodes.items[i - 1] > nodes.items[i])
            return false;
    return true;
}

static void list_single_rule(tw_rewriter *r, tw_nodes nodes)
{
    r->matched_rules.items[0] = 0;
    for (size_t i = 0; i < nodes.count; i++)
        r->matches.items[i] = (tw_match){.element = nodes.items[i], .rule_count = 1};
    r->matches.count = nodes.count;
}

/* A counting sort. Nodes are numbered in the order in which the parser opened them. */
static bool list_by_counting(tw_rewriter *r)
{
    size_t node_count = r->tree->nodes.count;
    if (!TW_ARRAY_RESERVE(r->options.allocator, &r->match_of_node, node_count))
        return false;
    uint32_t *of_node = memset(r->match_of_node.items, 0, node_count * sizeof *of_node);
    for (size_t i = 0; i < r->selecting_count; i++) {
        tw_nodes nodes = r->rules[r->selecting[i]].matches;
        for (size_t j = 0; j < nodes.count; j++)
            of_node[nodes.items[j]]++;
    }
    size_t first_rule = 0;
    for (tw_node node = 0; node < node_count; node++) {
        if (of_node[node] == 0)
            continue;
        r->matches.items[r->matches.count] = (tw_match){.element = node, .first_rule = first_rule};
        first_rule += of_node[node];
        of_node[node] = (uint32_t)r->matches.count++;
    }
    for (size_t i = 0; i < r->selecting_count; i++) {
        tw_nodes nodes = r->rules[r->selecting[i]].matches;
        for (size_t j = 0; j < nodes.count; j++) {
            tw_match *match = &r->matches.items[of_node[nodes.items[j]]];
            r->matched_rules.items[match->first_rule + match->rule_count++] = i;
        }
    }
    return true;
}

/* False if memory runs out. */
static bool find_matches(tw_rewriter *r)
{
    const tw_allocator *allocator = r->options.allocator;
    size_t total = 0;
    for (size_t i = 0; i < r->selecting_count; i++) {
        tw_rule_state *rule = &r->rules[r->selecting[i]];
        if (!rule->query)
            rule->query = tw_query_new(rule->rule.selector, allocator);
        if (!rule->query)
            return false;
        tw_query_use(rule->query, r->tree);
        if (tw_query_all(rule->query, TW_ROOT, &rule->matches) != TW_OK)
            return false;
        total += rule->matches.count;
    }
    r->matches.count = 0;
    if (total == 0)
        return true;
    if (!TW_ARRAY_RESERVE(allocator, &r->matches, tw_min(total, r->tree->nodes.count)) ||
        !TW_ARRAY_RESERVE(allocator, &r->matched_rules, total))
        return false;
    tw_nodes first = r->rules[r->selecting[0]].matches;
    if (first.count < total || !is_ascending(first))
        return list_by_counting(r);
    list_single_rule(r, first);
    return true;
}

static tw_rule_list rules_of(const tw_rewriter *r, const tw_match *match)
{
    return (tw_rule_list){r->matched_rules.items + match->first_rule, match->rule_count};
}

tw_rule_list tw_take_document_matches(tw_rewriter *r, tw_node element)
{
    /* Elements open in the order of their numbers, but for those of the adoption agency. */
    tw_match *matches = r->matches.items;
    size_t at = r->next_match;
    if (at > 0 && matches[at - 1].element >= element) {
        for (size_t low = 0; low < at;) {
            size_t middle = low + (at - low) / 2;
            if (matches[middle].element < element)
                low = middle + 1;
            else
                at = middle;
        }
    } else {
        while (at < r->matches.count && matches[at].element < element)
            at++;
        r->next_match = at;
    }
    if (at == r->matches.count || matches[at].element != element || matches[at].is_handled)
        return (tw_rule_list){0};
    matches[at].was_opened = true;
    return rules_of(r, &matches[at]);
}

size_t tw_rewriter_bytes_before_handler(const tw_rewriter *r)
{
    if (!r->tree || r->all_listeners)
        return 0;
    size_t len = r->tree->source_len;
    if (!r->follows_structure) /* the first structural edit starts a second parse */
        return r->edit.is_structural ? len : 0;
    size_t next = r->next_match + 1;
    size_t start =
        next < r->matches.count ? tw_record(r->tree, r->matches.items[next].element)->start : len;
    return start > r->edit.span.start ? start - (size_t)r->edit.span.start : 0;
}

/* ---- Editing ---- */

static void swap_edits(tw_rewriter *r)
{
    tw_edit other = r->waiting_edit;
    r->waiting_edit = r->edit;
    r->edit = other;
}

void tw_resume_waiting_edit(tw_rewriter *r)
{
    swap_edits(r);
    r->waiting = TW_NO_NODE;
}

static bool handle_match(tw_rewriter *r, const tw_match *match)
{
    const tw_node_record *record = tw_record(r->tree, match->element);
    return tw_handle_element(r, match->element, record->start, rules_of(r, match));
}

/* False on failure. */
static bool parse_and_match(tw_rewriter *r, tw_string html, const struct tw_tag_filter *filter)
{
    if (!tw_rewriter_use_parser(r, &r->tree_parser, TW_KEEP_ALL, NULL))
        return false;
    tw_parser_observe_tags(r->parser, filter);
    r->tree = r->document;
    if (tw_rewriter_check_parser(r, tw_parser_parse(r->parser, html.data, html.len)) &&
        !find_matches(r))
        tw_rewriter_fail(r, TW_NO_MEMORY);
    return r->status == TW_OK;
}

/* Makes edits until one is structural, and returns the index of that match, or else their count. */
static size_t make_simple_edits(tw_rewriter *r)
{
    for (size_t i = 0; i < r->matches.count && handle_match(r, &r->matches.items[i]); i++)
        if (!tw_try_simple_edit(r, rules_of(r, &r->matches.items[i])))
            return i;
    return r->matches.count;
}

/* Sets the edit of a match aside, those before it being done. */
static void wait_at(tw_rewriter *r, size_t index)
{
    for (size_t i = 0; i < index; i++)
        r->matches.items[i].is_handled = true;
    r->waiting = r->matches.items[index].element;
    tw_edit_move(&r->edit, r->tree, r->waiting);
    swap_edits(r);
}

/* The copies that fill a `selectedcontent` are never opened, and have no place of their own. */
static void handle_copies(tw_rewriter *r)
{
    r->follows_structure = false;
    for (size_t i = 0; i < r->matches.count && r->status == TW_OK; i++) {
        const tw_match *match = &r->matches.items[i];
        if (match->is_handled || match->was_opened ||
            !(tw_record(r->tree, match->element)->flags & TW_CLONED))
            continue;
        if (match->element == r->waiting)
            tw_resume_waiting_edit(r);
        else if (!handle_match(r, match))
            return;
        tw_edit_shared_tag(r, rules_of(r, match), r->edit.is_structural);
    }
}

/* The second parse keeps every node too, so that each has the number it had in the first. */
static void make_structural_edits(tw_rewriter *r, const char *html, size_t len)
{
    tw_observer observer = tw_structure_observer(r);
    r->follows_structure = true;
    r->next_match = 0;
    if (tw_rewriter_use_parser(r, &r->second_parser, TW_KEEP_ALL, &observer) &&
        tw_rewriter_check_parser(r, tw_parser_parse(r->parser, html, len))) {
        tw_structure_settled(r, len);
        handle_copies(r);
    }
}

void tw_edit_document_text(tw_rewriter *r, tw_string html)
{
    r->is_finished = true;
    tw_splicer_take(&r->splicer, html);
    const struct tw_tag_filter *filter = r->expects_structure ? NULL : r->filter;
    if (!parse_and_match(r, html, filter))
        return;
    if (!r->all_listeners) {
        size_t structural = make_simple_edits(r);
        r->expects_structure = structural < r->matches.count;
        /* The whole tree has the same matches in the same order, under other numbers. */
        if (!r->expects_structure || (filter && !parse_and_match(r, html, NULL)))
            return;
        wait_at(r, structural);
    }
    make_structural_edits(r, html.data, html.len);
}

tw_status tw_write_document(tw_rewriter *r, tw_buffer *out)
{
    size_t len_before = out ? out->len : 0;
    if (tw_rewriter_flush(r, r->splicer.chunk.len, out) != TW_OK && out)
        out->len = len_before;
    return r->status;
}

tw_status tw_rewriter_rewrite(tw_rewriter *rewriter, const char *html, size_t len, tw_buffer *out)
{
    tw_rewriter_reset(rewriter);
    tw_edit_document_text(rewriter, (tw_string){html, len});
    return tw_write_document(rewriter, out);
}

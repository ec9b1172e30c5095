/* Mistakes that show only when a template's loop runs twice, while a pass renders it once. Only
 * tags directly in a loop are checked, since a condition there may hold in a single round. */
#include "lint/diagnose.h"

/* An element with one tag in a loop and the other just outside it. */
typedef struct crossing {
    tw_node element;
    uint32_t loop;
    bool opens_inside;
} crossing;

/* The first crossing from `node` on. Its element is TW_NO_NODE if there is none. */
static crossing next_crossing(const tw_lint_check *check, const tw_document *document, tw_node node)
{
    const tw_branch *branches = check->outline.branches.items;
    for (; node < tw_view_node_count(document); node++) {
        if (!tw_has_both_tags(document, node))
            continue;
        uint32_t start =
            tw_lint_branch_at(check, tw_lint_origin(check, tw_view_start(document, node)));
        uint32_t end =
            tw_lint_branch_at(check, tw_lint_origin(check, tw_view_content_end(document, node)));
        if (branches[start].repeats && branches[start].parent == end)
            return (crossing){node, start, true};
        if (branches[end].repeats && branches[end].parent == start)
            return (crossing){node, end, false};
    }
    return (crossing){0};
}

void tw_diagnose_loops(const tw_parse_notes *notes)
{
    const tw_document *document = notes->document;
    tw_lint_check *check = notes->check;
    /* After another mistake, tags are no longer paired as they were meant. */
    if (!check->outline.has_loops || notes->page.has_tree_errors || notes->errors.count > 0)
        return;
    for (crossing first = next_crossing(check, document, TW_ROOT), next; first.element;
         first = next) {
        /* A round may close what the one before it opened: `</tr><tr>`. */
        bool evens_out = false;
        for (next = first; next.element && next.loop == first.loop;
             next = next_crossing(check, document, next.element + 1))
            evens_out |= next.opens_inside != first.opens_inside;
        if (evens_out)
            continue;
        tw_range start = tw_start_tag_of(document, first.element);
        tw_range end = tw_end_tag_of(document, first.element);
        if (!first.opens_inside)
            tw_lint_report(check,
                           tw_finding_at(TW_ERR_STRAY_END_TAG, TW_CLOSED_IN_LOOP, end, start));
        else if (!tw_end_tag_is_optional(document, first.element)) /* the next `<li>` ends this */
            tw_lint_report(check,
                           tw_finding_at(TW_ERR_UNCLOSED_ELEMENT, TW_OPENED_IN_LOOP, start, end));
    }
}

/* Mistakes that show only when a template's loop runs twice, while a pass reads it once. Only what
 * stands directly in a loop is judged, since a condition there may hold in one round alone. */
#include "lint/linter.h"

static tw_range header_of(const tw_template *outline, const tw_branch *loop)
{
    tw_template_tag tag = outline->tags.items[loop->first_tag];
    return (tw_range){tag.start, tag.end};
}

bool tw_lint_id_in_loop(tw_linter *linter, tw_range value)
{
    const tw_branch *branch = tw_template_branch_at(&linter->outline, value.start);
    return branch->repeats &&
           tw_lint_keep(linter, (tw_lint_record){.rule = TW_RULE_DUPLICATE_ID,
                                                 .variant = TW_ID_IN_LOOP,
                                                 .offset = value.start,
                                                 .span = value,
                                                 .related = header_of(&linter->outline, branch)});
}

/* An element with one tag in a loop and the other just outside it. */
typedef struct crossing {
    tw_node element;
    uint32_t loop;
    bool opens_inside;
} crossing;

static uint32_t branch_at(const tw_linter *linter, uint32_t view_offset)
{
    const tw_template *outline = &linter->outline;
    return (uint32_t)(tw_template_branch_at(outline, tw_lint_origin(linter, view_offset)) -
                      outline->branches.items);
}

/* Its element is none if there are no more from `node` on. */
static crossing next_crossing(const tw_linter *linter, tw_node node)
{
    const unsigned both = TW_START_TAG_WRITTEN | TW_END_TAG_WRITTEN;
    const tw_branch *branches = linter->outline.branches.items;
    for (; node < linter->document->nodes.count; node++) {
        const tw_node_record *element = tw_record(linter->document, node);
        if ((element->flags & both) != both)
            continue;
        uint32_t start = branch_at(linter, element->start);
        uint32_t end = branch_at(linter, element->content_end);
        if (branches[start].repeats && branches[start].parent == end)
            return (crossing){node, start, true};
        if (branches[end].repeats && branches[end].parent == start)
            return (crossing){node, end, false};
    }
    return (crossing){0};
}

static void report_crossing(tw_linter *linter, crossing found)
{
    const tw_node_record *element = tw_record(linter->document, found.element);
    tw_range start = tw_start_tag_of(element);
    tw_range end = tw_end_tag_of(element);
    tw_lint_report(
        linter,
        found.opens_inside
            ? (tw_lint_record){start, end, start.start, TW_ERR_UNCLOSED_ELEMENT, TW_OPENED_IN_LOOP}
            : (tw_lint_record){end, start, end.start, TW_ERR_STRAY_END_TAG, TW_CLOSED_IN_LOOP});
}

void tw_lint_loops(tw_linter *linter)
{
    /* After another mistake, tags are no longer paired as they were meant. */
    if (!linter->outline.has_loops || linter->pass.has_tree_errors || linter->errors.count > 0)
        return;
    for (crossing first = next_crossing(linter, TW_ROOT), next; first.element; first = next) {
        /* A round may close what the one before it opened: `</tr><tr>`. */
        bool evens_out = false;
        for (next = first; next.element && next.loop == first.loop;
             next = next_crossing(linter, next.element + 1))
            evens_out |= next.opens_inside != first.opens_inside;
        /* The next round's `<li>` ends this one's. */
        bool ends_itself = first.opens_inside &&
                           tw_end_tag_is_optional(tw_record(linter->document, first.element));
        if (!evens_out && !ends_itself)
            report_crossing(linter, first);
    }
}

#include "lint/indentation.h"

#include "base/bytes.h"

enum { LINE_REACH = 512, TAB_WIDTH = 4, BUDGET_PER_NODE = 32, LINE_COST = 8 };

typedef struct line {
    bool known;
    bool leads; /* nothing stands before the offset but white space and template tags */
    size_t start;
    size_t indentation;
} line;

static line line_at(const tw_linter *linter, uint32_t view_offset)
{
    tw_string text = linter->source;
    size_t offset = tw_lint_origin(linter, view_offset);
    line found = {.start = offset};
    while (found.start >= 8 && offset - found.start + 8 <= LINE_REACH &&
           !tw_unprintable_bytes(tw_load64(text.data + found.start - 8)))
        found.start -= 8;
    for (; found.start > 0 && !tw_is_line_break(text.data[found.start - 1]); found.start--)
        if (offset - found.start >= LINE_REACH)
            return (line){0};
    size_t at = found.start;
    for (; at < offset && tw_is_space(text.data[at]); at++)
        found.indentation += text.data[at] == '\t' ? TAB_WIDTH - found.indentation % TAB_WIDTH : 1;
    found.leads =
        tw_skip_spaces(tw_between(tw_lint_masked_source(linter), 0, offset), at) == offset;
    found.known = true;
    return found;
}

static bool spend(tw_indentation_search *search, size_t cost)
{
    search->budget -= tw_min(search->budget, cost);
    return search->budget > 0;
}

static bool is_closed_namesake(const tw_node_record *node, uint32_t name)
{
    const unsigned both = TW_START_TAG_WRITTEN | TW_END_TAG_WRITTEN;
    return node->type == TW_NODE_ELEMENT && (node->flags & both) == both &&
           tw_name_id(node) == name;
}

tw_indentation_search tw_start_indentation_search(const tw_linter *linter)
{
    return (tw_indentation_search){linter, BUDGET_PER_NODE * linter->document->nodes.count};
}

/* Elements are numbered in the order of their start tags. */
tw_node tw_find_unclosed(tw_indentation_search *search, tw_node element, bool *is_sure)
{
    const tw_linter *linter = search->linter;
    const tw_node_record *nodes = linter->document->nodes.items;
    uint32_t name = tw_name_id(&nodes[element]);
    line outer = line_at(linter, nodes[element].start);
    *is_sure = true;
    for (tw_node node = element + 1; node < linter->document->nodes.count &&
                                     !(nodes[element].flags & TW_SELF_CLOSING) && spend(search, 1);
         node++) {
        if (nodes[node].flags & TW_START_TAG_WRITTEN && nodes[node].start >= nodes[element].end)
            break;
        if (!is_closed_namesake(&nodes[node], name) || !spend(search, LINE_COST))
            continue;
        line start = line_at(linter, nodes[node].start);
        line end = line_at(linter, nodes[node].content_end);
        if (!outer.known || !start.known) {
            *is_sure = false;
            break;
        }
        if (end.leads && end.indentation == outer.indentation &&
            (start.indentation > outer.indentation || start.start == outer.start)) {
            element = node;
            outer = start;
        } else if (start.indentation <= outer.indentation && start.start != end.start) {
            *is_sure = false;
        }
    }
    return element;
}

tw_range tw_find_extra_end_tag(tw_indentation_search *search, const tw_lint_event *stray,
                               uint32_t name)
{
    const tw_linter *linter = search->linter;
    const tw_node_record *nodes = linter->document->nodes.items;
    tw_range extra = stray->token;
    line at = spend(search, LINE_COST) ? line_at(linter, extra.start) : (line){0};
    tw_node outermost = stray->holder;
    for (tw_node node = stray->newest; at.leads && node > outermost && spend(search, 1); node--) {
        if (!is_closed_namesake(&nodes[node], name) || nodes[node].start > extra.start ||
            !spend(search, LINE_COST))
            continue;
        line start = line_at(linter, nodes[node].start);
        if (!start.known || start.indentation > at.indentation)
            continue;
        /* By indentation, `extra` is this element's end tag. Did it get a deeper one? */
        line end = line_at(linter, nodes[node].content_end);
        if (start.indentation < at.indentation || end.indentation <= start.indentation ||
            nodes[node].content_end >= extra.start)
            break;
        extra = tw_end_tag_of(&nodes[node]);
        at = end;
        outermost = node;
        node = stray->newest + 1;
    }
    return extra;
}

bool tw_are_aligned(const tw_linter *linter, uint32_t a, uint32_t b)
{
    line first = line_at(linter, a);
    line second = line_at(linter, b);
    return first.known && second.known && first.indentation == second.indentation;
}

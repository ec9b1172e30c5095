#include "lint/nesting/indentation.h"

#include "base/bytes.h"

enum { LINE_REACH = 512, TAB_WIDTH = 4, LINE_COST = 8 };

typedef struct line {
    bool known;
    bool leads; /* nothing stands before the offset but white space and template tags */
    size_t start;
    size_t indentation;
} line;

static line line_at(const tw_lint_check *check, uint32_t rendered_offset)
{
    tw_string text = check->source;
    size_t offset = tw_lint_origin(check, rendered_offset);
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
    found.leads = tw_skip_spaces(tw_between(tw_lint_masked_source(check), 0, offset), at) == offset;
    found.known = true;
    return found;
}

static bool spend(tw_nesting *nesting, size_t cost)
{
    nesting->search_budget -= tw_min(nesting->search_budget, cost);
    return nesting->search_budget > 0;
}

static bool is_closed_with_name(const tw_document *document, tw_node node, uint32_t name)
{
    return tw_has_both_tags(document, node) && tw_view_type(document, node) == TW_NODE_ELEMENT &&
           tw_view_name_id(document, node) == name;
}

/* Elements are numbered in the order of their start tags. */
tw_node tw_find_unclosed(tw_nesting *nesting, tw_node element, bool *is_sure)
{
    const tw_document *document = nesting->document;
    const tw_lint_check *check = nesting->check;
    uint32_t name = tw_view_name_id(document, element);
    line outer = line_at(check, tw_view_start(document, element));
    *is_sure = true;
    for (tw_node node = element + 1;
         node < tw_view_node_count(document) &&
         !tw_has_origin(document, element, TW_SELF_CLOSING) && spend(nesting, 1);
         node++) {
        if (tw_has_origin(document, node, TW_START_TAG_WRITTEN) &&
            tw_view_start(document, node) >= tw_view_end(document, element))
            break;
        if (!is_closed_with_name(document, node, name) || !spend(nesting, LINE_COST))
            continue;
        line start = line_at(check, tw_view_start(document, node));
        line end = line_at(check, tw_view_content_end(document, node));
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

tw_range tw_find_extra_end_tag(tw_nesting *nesting, const tw_lint_event *stray, uint32_t name)
{
    const tw_document *document = nesting->document;
    const tw_lint_check *check = nesting->check;
    tw_range extra = stray->token;
    line at = spend(nesting, LINE_COST) ? line_at(check, extra.start) : (line){0};
    tw_node outermost = stray->container;
    for (tw_node node = stray->newest; at.leads && node > outermost && spend(nesting, 1); node--) {
        if (!is_closed_with_name(document, node, name) ||
            tw_view_start(document, node) > extra.start || !spend(nesting, LINE_COST))
            continue;
        line start = line_at(check, tw_view_start(document, node));
        if (!start.known || start.indentation > at.indentation)
            continue;
        /* By indentation, `extra` is this element's end tag. Did it get a deeper one? */
        line end = line_at(check, tw_view_content_end(document, node));
        if (start.indentation < at.indentation || end.indentation <= start.indentation ||
            tw_view_content_end(document, node) >= extra.start)
            break;
        extra = tw_end_tag_of(document, node);
        at = end;
        outermost = node;
        node = stray->newest + 1;
    }
    return extra;
}

bool tw_are_aligned(const tw_lint_check *check, uint32_t a, uint32_t b)
{
    line first = line_at(check, a);
    line second = line_at(check, b);
    return first.known && second.known && first.indentation == second.indentation;
}

#include "lint/view.h"

#include "base/buffer.h"
#include "lint/text.h"

void tw_view_clear(tw_lint_view *view)
{
    view->text.len = view->pieces.count = 0;
    view->text.status = TW_OK;
}

static void add_piece(tw_lint_view *view, tw_string text, size_t origin, bool inserted)
{
    if (text.len == 0)
        return;
    tw_view_piece piece = {(uint32_t)view->text.len, (uint32_t)origin, inserted};
    if (!TW_ARRAY_PUSH(view->text.allocator, &view->pieces, piece))
        view->text.status = TW_NO_MEMORY;
    tw_put(&view->text, text);
}

void tw_view_copy(tw_lint_view *view, tw_string from, size_t start, size_t end)
{
    add_piece(view, tw_between(from, start, end), start, false);
}

void tw_view_insert(tw_lint_view *view, tw_string text, size_t origin)
{
    add_piece(view, text, origin, true);
}

void tw_view_free(tw_lint_view *view)
{
    tw_release(view->text.allocator, view->pieces.items);
    tw_buffer_free(&view->text);
}

uint32_t tw_view_origin(const tw_lint_view *view, uint32_t offset)
{
    if (view->pieces.count == 0)
        return offset;
    const tw_view_piece *piece = view->pieces.items;
    for (size_t left = view->pieces.count; left > 1;) {
        size_t half = left / 2;
        piece += piece[half].start <= offset ? half : 0;
        left -= half;
    }
    return piece->origin + (piece->inserted ? 0 : offset - piece->start);
}

/* ---- Passes ---- */

static bool may_render_nothing(const tw_branch *first)
{
    return first->kind == TW_BRANCH_CONDITION && first->next_alternative == 0;
}

/* The blank between a `switch` and its first `case` is no outcome. */
static bool is_preamble(const tw_template *outline, const tw_branch *first)
{
    const tw_template_tag *tag = &outline->tags.items[first->first_tag];
    return first->next_alternative != 0 &&
           (first->last_tag == first->first_tag ||
            (first->last_tag == first->first_tag + 1 &&
             tw_skip_spaces(outline->text, tag->end) == tag[1].start));
}

static void count_passes_needed(tw_template *outline)
{
    tw_branch *branches = outline->branches.items;
    for (size_t i = outline->branches.count; i-- > 0;) {
        tw_branch *branch = &branches[i];
        branch->passes_needed = (uint32_t)tw_max(branch->passes_needed, 1);
        if (branch->choice != i || tw_branch_stands_alone(branch))
            continue;
        if (is_preamble(outline, branch))
            branch->passes_needed = 0;
        size_t total = may_render_nothing(branch);
        for (size_t k = i; k != 0; k = branches[k].next_alternative)
            total += branches[k].passes_needed;
        uint32_t *needed = &branches[branch->parent].passes_needed;
        *needed = (uint32_t)tw_max(*needed, tw_min(total, TW_MOST_PASSES));
    }
}

/* The first pass goes to the first alternative and the last to the last, so that choices which
 * test the same thing agree in those two. */
static void share_passes(tw_branch *branches, uint32_t choice)
{
    const tw_branch *parent = &branches[branches[choice].parent];
    size_t available = parent->pass_count;
    if (may_render_nothing(&branches[choice]) && available > branches[choice].passes_needed)
        available--;
    size_t alternatives = 0;
    size_t needed = 0;
    for (uint32_t i = choice; i != 0; i = branches[i].next_alternative) {
        alternatives += branches[i].passes_needed > 0;
        needed += branches[i].passes_needed;
    }
    size_t spare = available > alternatives ? available - alternatives : 0;
    size_t surplus = available > needed ? available - needed : 0;
    size_t taken = 0;
    for (uint32_t i = choice; i != 0 && available > 0; i = branches[i].next_alternative) {
        tw_branch *branch = &branches[i];
        if (branch->passes_needed == 0)
            continue;
        size_t extra = tw_min(branch->passes_needed - 1 + surplus, spare);
        branch->first_pass = parent->first_pass + (uint32_t)(taken % available);
        branch->pass_count = 1 + (uint32_t)extra;
        taken += branch->pass_count;
        spare -= extra;
        surplus = 0;
    }
}

void tw_plan_passes(tw_template *outline)
{
    count_passes_needed(outline);
    tw_branch *branches = outline->branches.items;
    for (uint32_t i = 0; i < outline->branches.count; i++) {
        tw_branch *branch = &branches[i];
        branch->part = tw_branch_stands_alone(branch) ? i : branches[branch->parent].part;
        if (tw_branch_stands_alone(branch))
            branch->pass_count = branch->passes_needed;
        else if (branch->choice == i)
            share_passes(branches, i);
    }
}

/* The part directly within `part` that holds `branch`. */
static const tw_branch *inner_part(const tw_branch *branches, uint32_t part, uint32_t branch)
{
    const tw_branch *inner = &branches[branches[branch].part];
    while (branches[inner->parent].part != part)
        inner = &branches[branches[inner->parent].part];
    return inner;
}

void tw_view_pass(tw_lint_view *view, const tw_template *outline, tw_string masked, uint32_t part,
                  uint32_t pass)
{
    const tw_branch *branches = outline->branches.items;
    const tw_template_tag *tags = outline->tags.items;
    size_t count = outline->tags.count;
    tw_view_clear(view);
    bool live = part == 0;
    if (live)
        tw_view_copy(view, masked, 0, count > 0 ? tags[0].start : masked.len);
    for (size_t i = branches[part].first_tag; i < branches[part].last_tag;) {
        const tw_template_tag *tag = &tags[i++];
        const tw_branch *branch = &branches[tag->branch];
        bool was_live = live;
        live = branch->part == part && pass - branch->first_pass < branch->pass_count;
        if (tag->kind == TW_PRINTS && (live || was_live))
            tw_view_copy(view, masked, tag->start, tag->start + 1);
        if (live)
            tw_view_copy(view, masked, tag->end, i < count ? tags[i].start : masked.len);
        else if (branch->part != part)
            i = tw_max(i, inner_part(branches, part, tag->branch)->last_tag);
    }
}

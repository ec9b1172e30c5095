#include "lint/view.h"

#include "base/buffer.h"
#include "template/markup.h"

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

uint32_t tw_unmasked_offset(const tw_lint_view *view, uint32_t offset)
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

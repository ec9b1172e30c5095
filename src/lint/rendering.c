#include "lint/rendering.h"

#include "base/buffer.h"
#include "base/search.h"
#include "template/language.h"

enum { LONGEST_ATTRIBUTE_NAME = 64 };

void tw_rendering_clear(tw_rendering *out)
{
    out->text.len = out->pieces.count = 0;
    out->text.status = TW_OK;
}

void tw_rendering_add(tw_rendering *out, tw_string text, size_t origin, bool inserted)
{
    if (text.len == 0)
        return;
    tw_rendered_piece piece = {(uint32_t)out->text.len, (uint32_t)origin, inserted};
    if (!TW_ARRAY_PUSH(out->text.allocator, &out->pieces, piece))
        out->text.status = TW_NO_MEMORY;
    tw_put(&out->text, text);
}

void tw_rendering_copy(tw_rendering *out, tw_string from, size_t start, size_t end)
{
    tw_rendering_add(out, tw_between(from, start, end), start, false);
}

uint32_t tw_rendering_origin(const tw_rendering *rendering, uint32_t offset)
{
    if (rendering->pieces.count == 0)
        return offset;
    const tw_rendered_piece *piece = rendering->pieces.items;
    for (size_t left = rendering->pieces.count; left > 1;) {
        size_t half = left / 2;
        piece += piece[half].start <= offset ? half : 0;
        left -= half;
    }
    return piece->origin + (piece->inserted ? 0 : offset - piece->start);
}

/* The part directly within `part` that holds `branch`. */
static const tw_branch *inner_part(const tw_branch *branches, const tw_branch_plan *plan,
                                   uint32_t part, uint32_t branch)
{
    const tw_branch *inner = &branches[plan[branch].part];
    while (plan[inner->parent].part != part)
        inner = &branches[plan[inner->parent].part];
    return inner;
}

/* Whether the tag is all of the value in `name={code}`. */
static bool is_whole_value(tw_string masked, const tw_template_tag *tag)
{
    size_t name = tag->start - 1;
    while (tag->start - name < LONGEST_ATTRIBUTE_NAME &&
           (tw_is_alnum(tw_byte_at(masked, name - 1)) ||
            tw_is_one_of(tw_byte_at(masked, name - 1), "-_:@|")))
        name--;
    char after = tw_byte_at(masked, tag->end);
    return tw_byte_at(masked, tag->start - 1) == '=' && tw_is_space(tw_byte_at(masked, name - 1)) &&
           (tw_is_space(after) || after == '>' || tw_stands_at(masked, tag->end, "/>"));
}

void tw_render_pass(tw_rendering *out, const tw_template *outline, const tw_branch_plan *plan,
                    tw_string masked, uint32_t part, uint32_t pass)
{
    const tw_branch *branches = outline->branches.items;
    const tw_template_tag *tags = outline->tags.items;
    size_t count = outline->tags.count;
    tw_rendering_clear(out);
    bool binds_values = tw_language_of(outline->language)->binds_values;
    bool live = part == 0;
    if (live)
        tw_rendering_copy(out, masked, 0, count > 0 ? tags[0].start : masked.len);
    for (size_t i = branches[part].first_tag; i < branches[part].last_tag;) {
        const tw_template_tag *tag = &tags[i++];
        const tw_branch_plan *branch = &plan[tag->branch];
        bool was_live = live;
        live = branch->part == part && pass - branch->first_pass < branch->pass_count;
        if (tag->kind == TW_PRINTS && live && binds_values && is_whole_value(masked, tag))
            tw_rendering_add(out, TW_LITERAL("\"x\""), tag->start, true);
        else if (tag->kind == TW_PRINTS && (live || was_live))
            tw_rendering_copy(out, masked, tag->start, tag->start + 1);
        if (live)
            tw_rendering_copy(out, masked, tag->end, i < count ? tags[i].start : masked.len);
        else if (branch->part != part)
            i = tw_max(i, inner_part(branches, plan, part, tag->branch)->last_tag);
    }
}

#include "template/outline.h"

#include "base/ascii.h"

enum { LOOP_REACH = 8, NAME_REACH = 64 };

static void add_branch(tw_template *outline, tw_branch_kind kind, uint32_t parent, uint32_t choice)
{
    uint32_t self = (uint32_t)outline->branches.count;
    tw_branch branch = {.kind = kind,
                        .parent = parent,
                        .choice = choice ? choice : self,
                        .first_tag = (uint32_t)outline->tags.count,
                        .scope = self,
                        .guard = self};
    if (self > 0 && kind == TW_BRANCH_GROUP)
        branch.scope = outline->branches.items[parent].scope;
    if (self > 0 && (kind == TW_BRANCH_GROUP || kind == TW_BRANCH_PART))
        branch.guard = outline->branches.items[parent].guard;
    if (TW_ARRAY_PUSH(outline->allocator, &outline->branches, branch))
        outline->current = self;
    else
        outline->out_of_memory = true;
}

void tw_template_open(tw_template *outline, tw_branch_kind kind)
{
    add_branch(outline, kind, outline->current, 0);
}

static void close_branch(tw_template *outline)
{
    tw_branch *branch = &outline->branches.items[outline->current];
    branch->last_tag = (uint32_t)outline->tags.count;
    outline->current = branch->parent;
    /* What opens and closes within one tag holds no markup. */
    if (outline->branches.items[branch->choice].first_tag == outline->tags.count)
        outline->branches.count = branch->choice;
}

static void close_implied_branches(tw_template *outline)
{
    while (outline->branches.items[outline->current].is_implied)
        close_branch(outline);
}

void tw_template_alternative(tw_template *outline, bool is_else)
{
    close_implied_branches(outline);
    uint32_t previous = outline->current;
    tw_branch branch = outline->branches.items[previous];
    if (branch.kind != TW_BRANCH_CONDITION && branch.kind != TW_BRANCH_LOOP)
        return;
    add_branch(outline, branch.kind, branch.parent, branch.choice);
    if (outline->current != previous) {
        outline->branches.items[previous].last_tag = (uint32_t)outline->tags.count;
        outline->branches.items[previous].next_alternative = outline->current;
        outline->branches.items[outline->current].name = branch.name;
        outline->branches.items[outline->current].is_else = is_else;
    }
}

/* What follows an `if` that jumps is in effect its `else`. */
void tw_template_close(tw_template *outline)
{
    close_implied_branches(outline);
    uint32_t closing = outline->current;
    const tw_branch *branch = &outline->branches.items[closing];
    if (branch->jumps && branch->choice == closing && branch->first_tag < outline->tags.count) {
        tw_template_alternative(outline, true);
        outline->branches.items[outline->current].is_implied = outline->current != closing;
    } else if (closing != 0) {
        close_branch(outline);
    }
}

/* ---- Blocks whose end repeats their name ---- */

static uint32_t hash_of_block_name(tw_string name)
{
    uint32_t hash = 0;
    for (size_t i = 0; i < name.len; i++)
        hash = hash * 31 + (unsigned char)tw_to_lower(name.data[i]);
    return hash;
}

void tw_template_name(tw_template *outline, tw_string name)
{
    outline->branches.items[outline->current].name = hash_of_block_name(name);
}

bool tw_template_is_in(const tw_template *outline, tw_string name)
{
    const tw_branch *branch = &outline->branches.items[outline->current];
    return !branch->is_implied && branch->name == hash_of_block_name(name);
}

static void abandon_branch(tw_template *outline)
{
    tw_branch *branches = outline->branches.items;
    branches[branches[outline->current].choice].is_unended = !branches[outline->current].is_implied;
    close_branch(outline);
}

void tw_template_close_named(tw_template *outline, tw_string name)
{
    const tw_branch *branches = outline->branches.items;
    uint32_t hash = hash_of_block_name(name);
    uint32_t named = outline->current;
    for (size_t up = 0; branches[named].is_implied || branches[named].name != hash;
         named = branches[named].parent)
        if (named == 0 || ++up > NAME_REACH)
            return;
    while (outline->current != named)
        abandon_branch(outline);
    tw_template_close(outline);
}

/* ---- Loops and jumps ---- */

void tw_template_repeat(tw_template *outline)
{
    outline->branches.items[outline->current].repeats = outline->has_loops = true;
}

void tw_template_break(tw_template *outline)
{
    tw_branch *branch = &outline->branches.items[outline->current];
    for (size_t up = 0; !branch->repeats && up < LOOP_REACH; up++)
        branch = &outline->branches.items[branch->parent];
    branch->repeats = false;
}

void tw_template_jump(tw_template *outline)
{
    tw_branch *branch = &outline->branches.items[outline->current];
    branch->jumps = branch->kind == TW_BRANCH_CONDITION;
}

void tw_template_raise(tw_template *outline)
{
    tw_template_jump(outline);
    tw_branch *branch = &outline->branches.items[outline->current];
    branch->raises = branch->jumps;
}

void tw_template_add(tw_template *outline, size_t start, size_t end, tw_template_tag_kind kind)
{
    tw_template_tag tag = {(uint32_t)start, (uint32_t)end, outline->current, kind};
    if (!TW_ARRAY_PUSH(outline->allocator, &outline->tags, tag))
        outline->out_of_memory = true;
}

void tw_template_finish(tw_template *outline)
{
    while (outline->current != 0)
        abandon_branch(outline);
    outline->branches.items[0].last_tag = (uint32_t)outline->tags.count;
}

/* Decides which branches of a template are rendered in which pass. Each branch gets a run of its
 * parent's passes. A choice is a set of alternative branches, named by the first of them. */
#include "base/hash.h"
#include "base/hash_index.h"
#include "lint/rendering.h"
#include "template/markup.h"

enum { LONGEST_CONDITION = 256 };

/* These keep time linear. Branches that would need more passes are read together. */
enum { MOST_PASSES = 64, MOST_PASSES_IF_LARGE = 8, LARGE_BYTES = 1 << 20 };

/* Where a block with no end was meant to end is not known, so it is always rendered. */
static bool may_render_nothing(const tw_branch *first)
{
    return first->kind == TW_BRANCH_CONDITION && first->next_alternative == 0 && !first->is_unended;
}

/* The blank between a `switch` and its first `case` is not a branch. */
static bool is_preamble(const tw_template *outline, const tw_branch *first)
{
    const tw_template_tag *tag = &outline->tags.items[first->first_tag];
    return first->next_alternative != 0 &&
           (first->last_tag == first->first_tag ||
            (first->last_tag == first->first_tag + 1 &&
             tw_skip_spaces(outline->text, tag->end) == tag[1].start));
}

/* What a script holds is not checked, so a choice within one needs no passes of its own. */
static void mark_choices_in_scripts(tw_branch_plan *plan, const tw_template *outline,
                                    tw_string masked, const tw_scanner *scanner)
{
    const tw_branch *branches = outline->branches.items;
    size_t searched = 0;
    for (size_t i = 1; i < outline->branches.count; i++) {
        if (branches[i].choice != i)
            continue;
        size_t last = i;
        while (branches[last].next_alternative)
            last = branches[last].next_alternative;
        size_t script_end = tw_leave_script(
            scanner, masked, outline->tags.items[branches[i].first_tag].start, &searched);
        plan[i].is_in_script = branches[last].last_tag < outline->tags.count &&
                               outline->tags.items[branches[last].last_tag].end <= script_end;
    }
}

static void count_passes_needed(tw_branch_plan *plan, const tw_template *outline)
{
    const tw_branch *branches = outline->branches.items;
    size_t most = outline->text.len > LARGE_BYTES ? MOST_PASSES_IF_LARGE : MOST_PASSES;
    for (size_t i = outline->branches.count; i-- > 0;) {
        const tw_branch *branch = &branches[i];
        plan[i].passes_needed = (uint32_t)tw_max(plan[i].passes_needed, 1);
        if (branch->choice != i || tw_branch_stands_alone(branch) || plan[i].is_in_script)
            continue;
        size_t total = may_render_nothing(branch);
        for (size_t k = i; k != 0; k = branches[k].next_alternative) {
            if (branches[k].raises || (k == i && is_preamble(outline, branch)))
                plan[k].passes_needed = 0;
            total += plan[k].passes_needed;
        }
        uint32_t *needed = &plan[branch->parent].passes_needed;
        *needed = (uint32_t)tw_max(*needed, tw_min(total, most));
    }
}

/* Divides the parent's passes among the alternatives. If there are too few, they share some. */
static void share_passes(tw_branch_plan *plan, const tw_branch *branches, uint32_t choice)
{
    const tw_branch_plan *parent = &plan[branches[choice].parent];
    size_t available = parent->pass_count;
    if (may_render_nothing(&branches[choice]) && available > plan[choice].passes_needed)
        available--;
    size_t alternatives = 0;
    size_t needed = 0;
    for (uint32_t i = choice; i != 0; i = branches[i].next_alternative) {
        alternatives += plan[i].passes_needed > 0;
        needed += plan[i].passes_needed;
    }
    size_t spare = available > alternatives ? available - alternatives : 0;
    size_t surplus = available > needed ? available - needed : 0;
    size_t taken = 0;
    for (uint32_t i = choice; i != 0 && available > 0; i = branches[i].next_alternative) {
        tw_branch_plan *branch = &plan[i];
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

/* ---- Two-way conditions ----
 *
 * The passes before `split` are those in which the condition holds. Choices that test the same
 * thing get the same split where they can. */

typedef struct condition {
    char words[LONGEST_CONDITION]; /* without white space, parentheses or a leading `not` */
    size_t len;
    bool is_negated;
} condition;

static bool read_condition(const tw_template *outline, uint32_t choice, condition *out)
{
    tw_template_tag tag = outline->tags.items[outline->branches.items[choice].first_tag];
    tw_string text = tw_between(outline->text, tag.start, tag.end);
    if (text.len > LONGEST_CONDITION)
        return false;
    size_t at = tw_stands_at(text, 0, "<?php") ? strlen("<?php") : 0;
    while (at < text.len && !tw_is_alpha(text.data[at]))
        at++;
    bool is_section = tw_byte_at(text, at - 1) == '^';
    tw_string keyword = tw_word_at(text, at);
    out->is_negated = is_section || tw_string_is(keyword, "unless");
    at += tw_is_listed(keyword, "if unless") ? keyword.len : 0;
    while (tw_is_one_of(tw_byte_at(text, at), " ("))
        at++;
    static const char *const joiners[] = {" and ", " or ", "&&", "||"};
    bool is_compound = false;
    for (size_t i = 0; i < TW_COUNT_OF(joiners); i++)
        is_compound |= tw_find_text(text, at, joiners[i]) < text.len;
    size_t negation = tw_stands_at(text, at, "not ") ? strlen("not ") : tw_stands_at(text, at, "!");
    if (negation > 0 && !is_compound) {
        out->is_negated = !out->is_negated;
        at += negation;
    }
    for (out->len = 0; at < text.len; at++)
        if (!tw_is_space(text.data[at]) && !tw_is_one_of(text.data[at], "()"))
            out->words[out->len++] = text.data[at];
    return true;
}

static bool has_condition(const tw_template *outline, uint32_t choice, const condition *wanted)
{
    condition its;
    return read_condition(outline, choice, &its) &&
           tw_equal((tw_string){its.words, its.len}, (tw_string){wanted->words, wanted->len});
}

static uint32_t end_pass(const tw_branch_plan *branch)
{
    return branch->first_pass + branch->pass_count;
}

/* Returns false if that would leave a branch too few passes. */
static bool split_at(tw_branch_plan *plan, const tw_branch *branches, uint32_t choice,
                     uint32_t split)
{
    tw_branch_plan nothing = {0};
    tw_branch_plan *first = &plan[choice];
    tw_branch_plan *second =
        branches[choice].next_alternative ? &plan[branches[choice].next_alternative] : &nothing;
    tw_branch_plan *holds = first->is_negated ? second : first;
    tw_branch_plan *fails = first->is_negated ? first : second;
    const tw_branch_plan *parent = &plan[branches[choice].parent];
    split = (uint32_t)tw_max(parent->first_pass, tw_min(split, end_pass(parent)));
    if (split - parent->first_pass < holds->passes_needed ||
        end_pass(parent) - split < fails->passes_needed)
        return false;
    first->split = split;
    holds->first_pass = parent->first_pass;
    holds->pass_count = split - parent->first_pass;
    fails->first_pass = split;
    fails->pass_count = end_pass(parent) - split;
    return true;
}

/* Gives a choice the split of an earlier one with the same condition, if it can. */
static bool follow(tw_branch_plan *plan, const tw_branch *branches, uint32_t choice,
                   uint32_t leader)
{
    const tw_branch_plan *parent = &plan[branches[choice].parent];
    const tw_branch_plan *leaders_parent = &plan[branches[leader].parent];
    if (leaders_parent->part != parent->part || parent->first_pass < leaders_parent->first_pass ||
        end_pass(parent) > end_pass(leaders_parent) ||
        !split_at(plan, branches, choice, plan[leader].split))
        return false;
    plan[choice].leader = leader;
    plan[choice].is_tied = plan[leader].is_tied = true;
    return true;
}

/* Gives a choice a split of its own. Spare passes go where a follower most likely needs them. */
static bool lead(tw_branch_plan *plan, const tw_branch *branches, uint32_t choice)
{
    const tw_branch_plan *first = &plan[choice];
    const tw_branch_plan *parent = &plan[branches[choice].parent];
    uint32_t second = branches[choice].next_alternative;
    uint32_t others = second ? plan[second].passes_needed : 1;
    if (first->passes_needed + others > parent->pass_count)
        return false;
    uint32_t spare = parent->pass_count - first->passes_needed - others;
    uint32_t while_holding = first->is_negated ? others : first->passes_needed;
    uint32_t share = !second && !first->is_negated ? spare : spare / 2;
    return split_at(plan, branches, choice, parent->first_pass + while_holding + share);
}

static bool plan_choice(tw_branch_plan *plan, const tw_template *outline, uint32_t choice,
                        tw_hash_index *leaders)
{
    const tw_branch *branches = outline->branches.items;
    const tw_branch *first = &branches[choice];
    plan[choice].leader = choice;
    condition tested;
    if (first->kind != TW_BRANCH_CONDITION || first->is_unended ||
        plan[choice].passes_needed == 0 ||
        (first->next_alternative && (branches[first->next_alternative].next_alternative ||
                                     branches[first->next_alternative].raises)) ||
        !read_condition(outline, choice, &tested)) {
        share_passes(plan, branches, choice);
        return true;
    }
    plan[choice].is_negated = tested.is_negated;
    uint32_t hash = (uint32_t)tw_hash((uintptr_t)branches, (tw_string){tested.words, tested.len});
    uint32_t probes = 0;
    uint32_t leader = tw_hash_index_next(leaders, hash, &probes);
    if (leader && has_condition(outline, leader, &tested) && follow(plan, branches, choice, leader))
        return true;
    if (!lead(plan, branches, choice)) {
        share_passes(plan, branches, choice);
        return true;
    }
    /* A leader stays one for as long as the branch around it goes on. */
    if (leader && branches[branches[leader].parent].last_tag > first->first_tag &&
        plan[leader].part == plan[choice].part)
        return true;
    if (leader)
        tw_hash_index_remove(leaders, hash, leader);
    return tw_hash_index_add(leaders, outline->allocator, hash, choice);
}

bool tw_plan_passes(tw_branch_plan *plan, const tw_template *outline, tw_string masked,
                    const tw_scanner *scanner)
{
    mark_choices_in_scripts(plan, outline, masked, scanner);
    count_passes_needed(plan, outline);
    tw_hash_index leaders = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < outline->branches.count; i++) {
        const tw_branch *branch = &outline->branches.items[i];
        plan[i].part = tw_branch_stands_alone(branch) ? i : plan[branch->parent].part;
        if (tw_branch_stands_alone(branch))
            plan[i].pass_count = plan[i].passes_needed;
        else if (branch->choice == i)
            ok = plan_choice(plan, outline, i, &leaders);
    }
    tw_release(outline->allocator, leaders.slots);
    return ok;
}

/* Which branches of a template are read in which pass. Each branch gets a run of its parent's. */
#include "base/hash.h"
#include "base/hash_index.h"
#include "lint/view.h"
#include "template/markup.h"

enum { LONGEST_CONDITION = 256 };

/* These keep time linear. Branches that would need more passes are read together. */
enum { MOST_PASSES = 64, MOST_PASSES_IF_LARGE = 8, LARGE_BYTES = 1 << 20 };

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

/* What a script holds is not checked, so a choice within one needs no passes of its own. */
static void mark_choices_in_scripts(tw_template *outline, tw_string masked,
                                    const tw_scanner *scanner)
{
    tw_branch *branches = outline->branches.items;
    size_t searched = 0;
    for (size_t i = 1; i < outline->branches.count; i++) {
        if (branches[i].choice != i)
            continue;
        size_t last = i;
        while (branches[last].next_alternative)
            last = branches[last].next_alternative;
        size_t script_end = tw_leave_script(
            scanner, masked, outline->tags.items[branches[i].first_tag].start, &searched);
        branches[i].is_in_script = branches[last].last_tag < outline->tags.count &&
                                   outline->tags.items[branches[last].last_tag].end <= script_end;
    }
}

static void count_passes_needed(tw_template *outline)
{
    tw_branch *branches = outline->branches.items;
    size_t most = outline->text.len > LARGE_BYTES ? MOST_PASSES_IF_LARGE : MOST_PASSES;
    for (size_t i = outline->branches.count; i-- > 0;) {
        tw_branch *branch = &branches[i];
        branch->passes_needed = (uint32_t)tw_max(branch->passes_needed, 1);
        if (branch->choice != i || tw_branch_stands_alone(branch) || branch->is_in_script)
            continue;
        if (is_preamble(outline, branch))
            branch->passes_needed = 0;
        size_t total = may_render_nothing(branch);
        for (size_t k = i; k != 0; k = branches[k].next_alternative)
            total += branches[k].passes_needed;
        uint32_t *needed = &branches[branch->parent].passes_needed;
        *needed = (uint32_t)tw_max(*needed, tw_min(total, most));
    }
}

/* With too few passes, alternatives share them. */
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

/* ---- Choices between two outcomes ----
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

static uint32_t end_pass(const tw_branch *branch)
{
    return branch->first_pass + branch->pass_count;
}

/* Returns false if that would leave a branch too few passes. */
static bool split_at(tw_branch *branches, uint32_t choice, uint32_t split)
{
    tw_branch nothing = {0};
    tw_branch *first = &branches[choice];
    tw_branch *second = first->next_alternative ? &branches[first->next_alternative] : &nothing;
    tw_branch *holds = first->is_negated ? second : first;
    tw_branch *fails = first->is_negated ? first : second;
    const tw_branch *parent = &branches[first->parent];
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

static bool follow(tw_branch *branches, uint32_t choice, uint32_t leader)
{
    const tw_branch *parent = &branches[branches[choice].parent];
    const tw_branch *leaders_parent = &branches[branches[leader].parent];
    if (leaders_parent->part != parent->part || parent->first_pass < leaders_parent->first_pass ||
        end_pass(parent) > end_pass(leaders_parent) ||
        !split_at(branches, choice, branches[leader].split))
        return false;
    branches[choice].leader = leader;
    branches[choice].is_tied = branches[leader].is_tied = true;
    return true;
}

/* Spare passes go where a follower is likeliest to need them. */
static bool lead(tw_branch *branches, uint32_t choice)
{
    const tw_branch *first = &branches[choice];
    const tw_branch *parent = &branches[first->parent];
    uint32_t others = first->next_alternative ? branches[first->next_alternative].passes_needed : 1;
    if (first->passes_needed + others > parent->pass_count)
        return false;
    uint32_t spare = parent->pass_count - first->passes_needed - others;
    uint32_t while_holding = first->is_negated ? others : first->passes_needed;
    uint32_t share = !first->next_alternative && !first->is_negated ? spare : spare / 2;
    return split_at(branches, choice, parent->first_pass + while_holding + share);
}

static bool plan_choice(tw_template *outline, uint32_t choice, tw_hash_index *leaders)
{
    tw_branch *branches = outline->branches.items;
    tw_branch *first = &branches[choice];
    first->leader = choice;
    condition tested;
    if (first->kind != TW_BRANCH_CONDITION || first->passes_needed == 0 ||
        (first->next_alternative && branches[first->next_alternative].next_alternative) ||
        !read_condition(outline, choice, &tested)) {
        share_passes(branches, choice);
        return true;
    }
    first->is_negated = tested.is_negated;
    uint32_t hash = (uint32_t)tw_hash((uintptr_t)branches, (tw_string){tested.words, tested.len});
    uint32_t probes = 0;
    uint32_t leader = tw_hash_index_next(leaders, hash, &probes);
    if (leader && has_condition(outline, leader, &tested) && follow(branches, choice, leader))
        return true;
    if (!lead(branches, choice)) {
        share_passes(branches, choice);
        return true;
    }
    /* A leader stays one for as long as the branch around it goes on. */
    if (leader && branches[branches[leader].parent].last_tag > first->first_tag &&
        branches[leader].part == first->part)
        return true;
    if (leader)
        tw_hash_index_remove(leaders, hash, leader);
    return tw_hash_index_add(leaders, outline->allocator, hash, choice);
}

bool tw_plan_passes(tw_template *outline, tw_string masked, const tw_scanner *scanner)
{
    mark_choices_in_scripts(outline, masked, scanner);
    count_passes_needed(outline);
    tw_branch *branches = outline->branches.items;
    tw_hash_index leaders = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < outline->branches.count; i++) {
        tw_branch *branch = &branches[i];
        branch->part = tw_branch_stands_alone(branch) ? i : branches[branch->parent].part;
        if (tw_branch_stands_alone(branch))
            branch->pass_count = branch->passes_needed;
        else if (branch->choice == i)
            ok = plan_choice(outline, i, &leaders);
    }
    tw_release(outline->allocator, leaders.slots);
    return ok;
}

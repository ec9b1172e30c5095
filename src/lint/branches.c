/* Drops findings about nesting that may be false because a template's logic is unknown. A pass
 * treats conditions as independent, while real ones depend on each other; code can print tags; and
 * one part can close what another opened. */
#include "base/hash.h"
#include "lint/filter.h"

/* Marks the joint balance of the choices that test one condition: their surplus when it holds, less
 * their surplus when it does not. It is stored under the number of their leader. */
#define JOINT 0x80000000U

/* What the file does with the tags of one name. Unknown names count as one. */
typedef struct name_usage {
    uint32_t choice;      /* the first whose branches open or close different numbers of them */
    bool in_many_choices; /* and there is another */
    bool in_tied_choices;
    bool opened, closed;   /* by such choices */
    bool left_open, stray; /* by some pass */
    bool printed;          /* code prints one tag of a pair */
    int printed_surplus;
    uint32_t last_left_open; /* a record, plus 1 */
} name_usage;

static bool is_conditional(const tw_branch *scope)
{
    return scope->kind == TW_BRANCH_CONDITION || scope->kind == TW_BRANCH_LOOP;
}

static const tw_branch *scope_at(const tw_lint_check *check, uint32_t offset)
{
    return &check->outline.branches.items[tw_template_branch_at(&check->outline, offset)->scope];
}

/* ---- The balance of each branch ---- */

static uint32_t balance_hash(const tw_lint_balances *balances, uint32_t branch, tw_tag tag)
{
    return (uint32_t)tw_hash((uintptr_t)balances + branch, tw_tag_name(tag));
}

static tw_lint_balance *find_balance(const tw_lint_balances *balances, uint32_t branch, tw_tag tag)
{
    uint32_t hash = balance_hash(balances, branch, tag);
    uint32_t probes = 0;
    for (uint32_t found; (found = tw_hash_index_next(&balances->index, hash, &probes));) {
        tw_lint_balance *balance = &balances->list.items[found - 1];
        if (balance->branch == branch && balance->tag == tag)
            return balance;
    }
    return NULL;
}

static void add_to_balance(tw_lint_check *check, tw_lint_balances *balances, uint32_t branch,
                           tw_tag tag, int32_t change)
{
    tw_lint_balance *balance = find_balance(balances, branch, tag);
    if (balance)
        balance->surplus += change;
    else if (TW_LINT_PUSH(check, &balances->list, (tw_lint_balance){branch, change, (uint8_t)tag}))
        tw_lint_allocated(check, tw_hash_index_add(&balances->index, check->allocator,
                                                   balance_hash(balances, branch, tag),
                                                   (uint32_t)balances->list.count));
}

void tw_count_balances(const tw_parse_notes *notes, tw_lint_balances *balances)
{
    tw_lint_check *check = notes->check;
    for (size_t i = 0; i < notes->tags.count; i++) {
        tw_markup tag = notes->tags.items[i];
        if (tw_tag_traits[tag.tag] & TW_TRAIT_VOID || check->text.data[tag.span.end - 2] == '/')
            continue;
        /* The `<` may be shared by the names in several branches. */
        uint32_t name = tag.span.start + (tag.type == TW_TOKEN_END_TAG ? 2 : 1);
        const tw_branch *scope = scope_at(check, tw_lint_origin(check, name));
        if (!is_conditional(scope) || check->plan.items[scope->scope].first_pass != check->pass)
            continue;
        int32_t change = tag.type == TW_TOKEN_START_TAG ? 1 : -1;
        const tw_branch_plan *choice = &check->plan.items[scope->choice];
        bool holds = (scope->scope == scope->choice) != choice->is_negated;
        add_to_balance(check, balances, scope->scope, tag.tag, change);
        add_to_balance(check, balances, JOINT | choice->leader, tag.tag, holds ? change : -change);
    }
}

/* Whether the next alternative of its choice, or the first after the last, has the same surplus. */
static bool next_alternative_agrees(const tw_lint_check *check, const tw_lint_balances *balances,
                                    const tw_lint_balance *balance)
{
    const tw_branch *branches = check->outline.branches.items;
    const tw_branch *branch = &branches[balance->branch];
    uint32_t next = balance->branch;
    do
        next = branches[next].next_alternative ? branches[next].next_alternative : branch->choice;
    while (check->plan.items[next].pass_count == 0 && next != balance->branch);
    const tw_lint_balance *other = find_balance(balances, next, balance->tag);
    return next != balance->branch && other && other->surplus == balance->surplus;
}

static void count_uneven_choices(const tw_lint_check *check, const tw_lint_balances *balances,
                                 name_usage *usages)
{
    const tw_branch *branches = check->outline.branches.items;
    for (size_t i = 0; i < balances->list.count; i++) {
        const tw_lint_balance *balance = &balances->list.items[i];
        if (balance->surplus == 0 || balance->branch & JOINT ||
            next_alternative_agrees(check, balances, balance))
            continue;
        const tw_branch_plan *choice = &check->plan.items[branches[balance->branch].choice];
        if (choice->is_tied &&
            find_balance(balances, JOINT | choice->leader, balance->tag)->surplus == 0)
            continue;
        name_usage *usage = &usages[balance->tag];
        usage->in_many_choices |= usage->choice != 0 && usage->choice != choice->leader;
        usage->choice = choice->leader;
        usage->in_tied_choices |= choice->is_tied;
        usage->opened |= balance->surplus > 0;
        usage->closed |= balance->surplus < 0;
    }
}

/* A choice whose branches differ in their surplus is a mistake, unless another choice can make up
 * for it, or it can for itself in a loop. */
static bool may_even_out(const name_usage *usage)
{
    bool goes_both_ways = usage->opened && usage->closed;
    if (!usage->in_many_choices)
        return goes_both_ways && !usage->in_tied_choices;
    return goes_both_ways || (usage->left_open && usage->stray);
}

/* ---- Tags that code prints ---- */

static void count_printed_tags(tw_string code, name_usage *usages)
{
    for (int round = 0; round < 2; round++) {
        for (size_t at = 1; (at = tw_find_text(code, at, "<")) < code.len; at++) {
            tw_tag tag = tw_written_tag(tw_written_name(code, at));
            name_usage *usage = &usages[tag];
            if (round == 0) {
                usage->printed_surplus += tw_byte_at(code, at + 1) == '/' ? -1 : 1;
            } else {
                usage->printed |= usage->printed_surplus != 0 && tag != TW_TAG_UNKNOWN &&
                                  !(tw_tag_traits[tag] & TW_TRAIT_VOID);
                usage->printed_surplus = 0;
            }
        }
    }
}

/* The forms that well-known helpers open in this code, less those that they close. */
static int count_printed_forms(tw_string code)
{
    static const char *const helpers[][2] = {{"form_start", "form_end"},     /* Symfony */
                                             {"form::open", "form::close"},  /* Laravel */
                                             {"form_open", "form_close"},    /* CodeIgniter */
                                             {"form->create", "form->end"}}; /* CakePHP */
    int surplus = 0;
    for (size_t at = 0; (at = tw_find_text(code, at, "(")) < code.len; at++)
        for (size_t i = 0; i < TW_COUNT_OF(helpers); i++)
            surplus += tw_stands_at(code, at - strlen(helpers[i][0]), helpers[i][0]) -
                       tw_stands_at(code, at - strlen(helpers[i][1]), helpers[i][1]);
    return surplus;
}

static void find_printed_tags(const tw_lint_check *check, name_usage *usages)
{
    const tw_template *outline = &check->outline;
    int forms = 0;
    for (size_t i = 0; i < outline->tags.count; i++) {
        tw_template_tag tag = outline->tags.items[i];
        tw_string code = tw_between(check->source, tag.start, tag.end);
        if (tag.kind != TW_TEMPLATE_COMMENT) {
            count_printed_tags(code, usages);
            forms += count_printed_forms(code);
        }
    }
    usages[TW_TAG_FORM].printed |= forms != 0;
}

/* ---- Dropping findings ---- */

static tw_tag tag_at(const tw_lint_check *check, tw_range range)
{
    return tw_written_tag(tw_written_name(tw_between(check->source, range.start, range.end), 0));
}

static bool is_left_open(const tw_lint_record *record)
{
    return record->rule == TW_ERR_UNCLOSED_ELEMENT ||
           record->rule == TW_ERR_UNCLOSED_ELEMENT_AT_EOF;
}

static bool is_stray_end_tag(const tw_lint_record *record)
{
    return record->rule == TW_ERR_STRAY_END_TAG || record->rule == TW_ERR_STRAY_P_END_TAG;
}

static bool is_doubtful(const tw_lint_check *check, const name_usage *usages,
                        const tw_lint_record *record, tw_range tag)
{
    const name_usage *usage = &usages[tag_at(check, tag)];
    if (tw_is_empty(tag) || !may_even_out(usage))
        return usage->printed;
    return usage->printed || record->conditional ||
           is_conditional(scope_at(check, tag.start + strlen("</")));
}

static uint32_t part_of(const tw_lint_check *check, const tw_lint_record *record)
{
    return check->plan.items[tw_lint_branch_at(check, record->offset)].part;
}

/* An element that one part leaves open and a later part closes is not a mistake. */
static void pair_across_parts(tw_lint_check *check, name_usage *usages)
{
    uint32_t *earlier = tw_allocate_zeroed(check->allocator, check->records.count, sizeof *earlier);
    for (uint32_t i = 0; tw_lint_allocated(check, earlier) && i < check->records.count; i++) {
        tw_lint_record *record = &check->records.items[i];
        uint32_t *last = &usages[tag_at(check, record->span)].last_left_open;
        if (is_left_open(record) && !record->dropped) {
            earlier[i] = *last;
            *last = i + 1;
        } else if (is_stray_end_tag(record) && *last &&
                   part_of(check, &check->records.items[*last - 1]) != part_of(check, record)) {
            record->dropped = check->records.items[*last - 1].dropped = true;
            *last = earlier[*last - 1];
        }
    }
    tw_release(check->allocator, earlier);
}

/* Where the mistake was made, for findings that are positioned where it was noticed. */
static bool find_culprit(const tw_lint_record *record, uint32_t *offset)
{
    bool is_related = record->variant == TW_RUNAWAY_QUOTE || record->variant == TW_TAG_RUNS_ON ||
                      tw_is_nested_element(record->rule);
    *offset = is_related ? record->related.start : record->span.start;
    return is_related || is_left_open(record);
}

/* One mistake can surface at a different place in each pass, as an unclosed link does. */
static void merge_by_culprit(tw_lint_check *check)
{
    tw_hash_index reported = {0};
    for (uint32_t i = 0; i < check->records.count; i++) {
        tw_lint_record *record = &check->records.items[i];
        uint32_t culprit;
        uint32_t probes = 0;
        if (!find_culprit(record, &culprit))
            continue;
        uint32_t hash = __builtin_bswap32(culprit * 0x9E3779B1U); /* one to one */
        uint32_t first = tw_hash_index_next(&reported, hash, &probes);
        record->dropped = first != 0;
        if (first)
            check->records.items[first - 1].conditional = false;
        else
            tw_lint_allocated(check, tw_hash_index_add(&reported, check->allocator, hash, i + 1));
    }
    tw_release(check->allocator, reported.slots);
}

void tw_filter_by_branches(tw_lint_check *check, const tw_lint_balances *balances)
{
    const tw_template *outline = &check->outline;
    if (outline->tags.count == 0)
        return;
    merge_by_culprit(check);
    name_usage usages[TW_TAG_COUNT] = {0};
    count_uneven_choices(check, balances, usages);
    find_printed_tags(check, usages);
    for (size_t i = 0; i < check->records.count; i++) {
        const tw_lint_record *record = &check->records.items[i];
        usages[tag_at(check, record->span)].left_open |= is_left_open(record);
        usages[tag_at(check, record->span)].stray |= is_stray_end_tag(record);
    }
    bool tables_may_even_out = false;
    bool tables_are_printed = false;
    for (tw_tag tag = 0; tag < TW_TAG_COUNT; tag++) {
        tables_may_even_out |= may_even_out(&usages[tag]) && tw_is_table_tag(tag);
        tables_are_printed |= usages[tag].printed && tw_is_table_tag(tag);
    }

    pair_across_parts(check, usages);
    for (size_t i = 0; i < check->records.count; i++) {
        tw_lint_record *record = &check->records.items[i];
        if (!tw_is_tree_error(record->rule))
            continue;
        bool doubts_tables = tables_are_printed || (tables_may_even_out && record->conditional);
        record->dropped |=
            is_doubtful(check, usages, record, record->span) ||
            (is_left_open(record) ? usages[tag_at(check, record->related)].printed
                                  : is_doubtful(check, usages, record, record->related)) ||
            (doubts_tables &&
             (tw_is_outside_cell(record->rule) || tw_is_table_tag(tag_at(check, record->span))));
    }
}

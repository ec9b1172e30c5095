/* Findings about nesting that come of not knowing what a template does. A pass takes each
 * condition by itself, while real ones depend on each other; code can print tags; and one part
 * can close what another opened. Where any of that is in play, such findings are dropped. */
#include "base/hash.h"
#include "lint/linter.h"

#define JOINT 0x80000000U

/* What the file does with the tags of one name. Unknown names count as one. */
typedef struct name_usage {
    uint32_t choice;      /* the first whose outcomes open or close different numbers of them */
    bool in_many_choices; /* and there is another */
    bool in_tied_choices;
    bool opened, closed;       /* by such choices */
    bool left_open, left_over; /* by some pass */
    bool printed;              /* code prints one tag of a pair */
    int printed_surplus;
    uint32_t last_left_open; /* a record, plus 1 */
} name_usage;

static bool depends_on_outcome(const tw_branch *scope)
{
    return scope->kind == TW_BRANCH_CONDITION || scope->kind == TW_BRANCH_LOOP;
}

static const tw_branch *scope_at(const tw_linter *linter, uint32_t offset)
{
    return &linter->outline.branches.items[tw_template_branch_at(&linter->outline, offset)->scope];
}

/* ---- The balance of each branch ---- */

static uint32_t balance_hash(const tw_linter *linter, uint32_t branch, tw_tag tag)
{
    return (uint32_t)tw_hash((uintptr_t)linter + branch, tw_tag_name(tag));
}

static tw_lint_balance *find_balance(const tw_linter *linter, uint32_t branch, tw_tag tag)
{
    uint32_t hash = balance_hash(linter, branch, tag);
    uint32_t probes = 0;
    for (uint32_t found; (found = tw_hash_index_next(&linter->balance_index, hash, &probes));) {
        tw_lint_balance *balance = &linter->balances.items[found - 1];
        if (balance->branch == branch && balance->tag == tag)
            return balance;
    }
    return NULL;
}

static void add_to_balance(tw_linter *linter, uint32_t branch, tw_tag tag, int32_t change)
{
    tw_lint_balance *balance = find_balance(linter, branch, tag);
    if (balance)
        balance->surplus += change;
    else if (TW_LINT_PUSH(linter, &linter->balances,
                          (tw_lint_balance){branch, change, (uint8_t)tag}))
        tw_lint_allocated(linter, tw_hash_index_add(&linter->balance_index, linter->allocator,
                                                    balance_hash(linter, branch, tag),
                                                    (uint32_t)linter->balances.count));
}

/* Tied choices have a joint balance too: that when their condition holds, less that when not. */
static uint32_t joint_number(const tw_linter *linter, const tw_branch *branch)
{
    return JOINT | linter->outline.branches.items[branch->choice].leader;
}

void tw_lint_count_balances(tw_linter *linter)
{
    for (size_t i = 0; i < linter->tags.count; i++) {
        tw_markup tag = linter->tags.items[i];
        if (tw_tag_traits[tag.tag] & TW_TRAIT_VOID ||
            linter->pass.text.data[tag.span.end - 2] == '/')
            continue;
        /* The `<` may be shared by the names in several branches. */
        uint32_t name = tag.span.start + (tag.type == TW_TOKEN_END_TAG ? 2 : 1);
        const tw_branch *scope = scope_at(linter, tw_lint_origin(linter, name));
        if (!depends_on_outcome(scope) || scope->first_pass != linter->pass.number)
            continue;
        int32_t change = tag.type == TW_TOKEN_START_TAG ? 1 : -1;
        bool holds = (scope->scope == scope->choice) !=
                     linter->outline.branches.items[scope->choice].is_negated;
        add_to_balance(linter, scope->scope, tag.tag, change);
        add_to_balance(linter, joint_number(linter, scope), tag.tag, holds ? change : -change);
    }
}

/* Whether the next outcome of its choice, taking them in a ring, has the same surplus. */
static bool next_outcome_agrees(const tw_linter *linter, const tw_lint_balance *balance)
{
    const tw_branch *branches = linter->outline.branches.items;
    const tw_branch *branch = &branches[balance->branch];
    uint32_t next = branch->next_alternative ? branch->next_alternative : branch->choice;
    if (branches[next].pass_count == 0)
        next = branches[next].next_alternative;
    const tw_lint_balance *other = find_balance(linter, next, balance->tag);
    return next != balance->branch && other && other->surplus == balance->surplus;
}

static void survey_choices(const tw_linter *linter, name_usage *usages)
{
    const tw_branch *branches = linter->outline.branches.items;
    for (size_t i = 0; i < linter->balances.count; i++) {
        const tw_lint_balance *balance = &linter->balances.items[i];
        if (balance->surplus == 0 || balance->branch & JOINT ||
            next_outcome_agrees(linter, balance))
            continue;
        const tw_branch *branch = &branches[balance->branch];
        const tw_branch *choice = &branches[branch->choice];
        if (choice->is_tied &&
            find_balance(linter, joint_number(linter, branch), balance->tag)->surplus == 0)
            continue;
        name_usage *usage = &usages[balance->tag];
        usage->in_many_choices |= usage->choice != 0 && usage->choice != choice->leader;
        usage->choice = choice->leader;
        usage->in_tied_choices |= choice->is_tied;
        usage->opened |= balance->surplus > 0;
        usage->closed |= balance->surplus < 0;
    }
}

/* Uneven choices are mistakes, unless one can make up for another, or in a loop for itself. */
static bool is_entangled(const name_usage *usage)
{
    bool goes_both_ways = usage->opened && usage->closed;
    if (!usage->in_many_choices)
        return goes_both_ways && !usage->in_tied_choices;
    return goes_both_ways || (usage->left_open && usage->left_over);
}

/* ---- Tags that code prints ---- */

static void survey_code(tw_string code, name_usage *usages)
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

/* ---- Dropping findings ---- */

static tw_tag tag_at(const tw_linter *linter, tw_range range)
{
    return tw_written_tag(tw_written_name(tw_between(linter->source, range.start, range.end), 0));
}

static bool is_left_open(const tw_lint_record *record)
{
    return record->rule == TW_ERR_UNCLOSED_ELEMENT ||
           record->rule == TW_ERR_UNCLOSED_ELEMENT_AT_EOF;
}

static bool is_left_over(const tw_lint_record *record)
{
    return record->rule == TW_ERR_STRAY_END_TAG || record->rule == TW_ERR_STRAY_P_END_TAG;
}

static bool is_about_tables(const tw_linter *linter, const tw_lint_record *record)
{
    return tw_is_outside_cell(record->rule) || tw_is_table_tag(tag_at(linter, record->span));
}

static bool is_doubtful(const tw_linter *linter, const name_usage *usages,
                        const tw_lint_record *record, tw_range tag)
{
    const name_usage *usage = &usages[tag_at(linter, tag)];
    if (tw_is_empty(tag) || !is_entangled(usage))
        return usage->printed;
    return usage->printed || record->conditional ||
           depends_on_outcome(scope_at(linter, tag.start + strlen("</")));
}

static uint32_t part_of(const tw_linter *linter, const tw_lint_record *record)
{
    return tw_template_branch_at(&linter->outline, record->offset)->part;
}

/* An element that one part leaves open and a later part closes is in order. */
static void pair_across_parts(tw_linter *linter, name_usage *usages, uint32_t *earlier)
{
    for (uint32_t i = 0; i < linter->records.count; i++) {
        tw_lint_record *record = &linter->records.items[i];
        uint32_t *last = &usages[tag_at(linter, record->span)].last_left_open;
        if (is_left_open(record) && !record->dropped) {
            earlier[i] = *last;
            *last = i + 1;
        } else if (is_left_over(record) && *last &&
                   part_of(linter, &linter->records.items[*last - 1]) != part_of(linter, record)) {
            record->dropped = linter->records.items[*last - 1].dropped = true;
            *last = earlier[*last - 1];
        }
    }
}

/* Where the mistake was made, for findings that stand wherever it came to light. */
static bool find_culprit(const tw_lint_record *record, uint32_t *offset)
{
    bool is_related =
        record->variant == TW_RUNAWAY_QUOTE || record->variant == TW_TAG_RUNS_ON ||
        (record->rule >= TW_ERR_NESTED_LINK && record->rule <= TW_ERR_INPUT_IN_SELECT &&
         record->rule != TW_ERR_NESTED_FORM);
    *offset = is_related ? record->related.start : record->span.start;
    return is_related || is_left_open(record);
}

/* A link that is never closed runs into a different tag in each pass. */
static void merge_by_culprit(tw_linter *linter)
{
    tw_hash_index told = {0};
    for (uint32_t i = 0; i < linter->records.count; i++) {
        tw_lint_record *record = &linter->records.items[i];
        uint32_t culprit;
        uint32_t probes = 0;
        if (!find_culprit(record, &culprit))
            continue;
        uint32_t hash = __builtin_bswap32(culprit * 0x9E3779B1U); /* one to one */
        uint32_t first = tw_hash_index_next(&told, hash, &probes);
        record->dropped = first != 0;
        if (first)
            linter->records.items[first - 1].conditional = false;
        else
            tw_lint_allocated(linter, tw_hash_index_add(&told, linter->allocator, hash, i + 1));
    }
    tw_release(linter->allocator, told.slots);
}

void tw_lint_weigh_outcomes(tw_linter *linter)
{
    const tw_template *outline = &linter->outline;
    if (outline->tags.count == 0 || linter->records.count == 0)
        return;
    merge_by_culprit(linter);
    name_usage usages[TW_TAG_COUNT] = {0};
    survey_choices(linter, usages);
    for (const tw_template_tag *tag = outline->tags.items;
         tag < outline->tags.items + outline->tags.count; tag++)
        if (tag->kind != TW_REMARK)
            survey_code(tw_between(linter->source, tag->start, tag->end), usages);
    for (size_t i = 0; i < linter->records.count; i++) {
        const tw_lint_record *record = &linter->records.items[i];
        usages[tag_at(linter, record->span)].left_open |= is_left_open(record);
        usages[tag_at(linter, record->span)].left_over |= is_left_over(record);
    }
    bool tables_are_entangled = false;
    bool tables_are_printed = false;
    for (tw_tag tag = 0; tag < TW_TAG_COUNT; tag++) {
        tables_are_entangled |= is_entangled(&usages[tag]) && tw_is_table_tag(tag);
        tables_are_printed |= usages[tag].printed && tw_is_table_tag(tag);
    }

    uint32_t *earlier =
        tw_allocate_zeroed(linter->allocator, linter->records.count, sizeof *earlier);
    if (tw_lint_allocated(linter, earlier))
        pair_across_parts(linter, usages, earlier);
    tw_release(linter->allocator, earlier);
    for (size_t i = 0; i < linter->records.count; i++) {
        tw_lint_record *record = &linter->records.items[i];
        if (record->rule < TW_ERR_MISSING_DOCTYPE || record->rule >= TW_ERROR_CODE_COUNT)
            continue;
        bool doubts_tables = tables_are_printed || (tables_are_entangled && record->conditional);
        record->dropped |=
            is_doubtful(linter, usages, record, record->span) ||
            (is_left_open(record) ? usages[tag_at(linter, record->related)].printed
                                  : is_doubtful(linter, usages, record, record->related)) ||
            (doubts_tables && is_about_tables(linter, record));
    }
}

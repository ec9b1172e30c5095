/* What all template languages share: the lists of tags and branches, and masking. */
#include "lint/template.h"

#include "base/buffer.h"
#include "lint/text.h"

enum { EQUALS_REACH = 64, LOOP_REACH = 8 };

/* ---- Building the lists ---- */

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

void tw_template_alternative(tw_template *outline)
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
    }
}

/* What follows an `if` that jumps is in effect its `else`. */
void tw_template_close(tw_template *outline)
{
    close_implied_branches(outline);
    uint32_t closing = outline->current;
    const tw_branch *branch = &outline->branches.items[closing];
    if (branch->jumps && branch->choice == closing && branch->first_tag < outline->tags.count) {
        tw_template_alternative(outline);
        outline->branches.items[outline->current].is_implied = outline->current != closing;
    } else if (closing != 0) {
        close_branch(outline);
    }
}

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

void tw_template_add(tw_template *outline, size_t start, size_t end, tw_template_tag_kind kind)
{
    tw_template_tag tag = {(uint32_t)start, (uint32_t)end, outline->current, kind};
    if (!TW_ARRAY_PUSH(outline->allocator, &outline->tags, tag))
        outline->out_of_memory = true;
}

tw_status tw_template_scan(tw_template *outline, tw_string text, tw_template_language language)
{
    static void (*const scanners[])(tw_template *) = {
        [TW_TEMPLATE_JINJA] = tw_scan_jinja, [TW_TEMPLATE_HANDLEBARS] = tw_scan_handlebars,
        [TW_TEMPLATE_PHP] = tw_scan_php,     [TW_TEMPLATE_ERB] = tw_scan_erb,
        [TW_TEMPLATE_VUE] = tw_scan_vue,
    };
    outline->text = text;
    outline->tags.count = outline->branches.count = 0;
    outline->out_of_memory = outline->has_loops = false;
    if (text.len >= UINT32_MAX)
        return TW_LIMIT;
    add_branch(outline, TW_BRANCH_PART, 0, 0);
    if (outline->out_of_memory)
        return TW_NO_MEMORY;
    if (language != TW_TEMPLATE_NONE)
        scanners[language](outline);
    while (outline->current != 0)
        close_branch(outline);
    outline->branches.items[0].last_tag = (uint32_t)outline->tags.count;
    return outline->out_of_memory ? TW_NO_MEMORY : TW_OK;
}

void tw_template_free(tw_template *outline)
{
    tw_release(outline->allocator, outline->tags.items);
    tw_release(outline->allocator, outline->branches.items);
    *outline = (tw_template){.allocator = outline->allocator};
}

/* ---- Looking up ---- */

/* The number of tags that end at or before `offset`. */
static size_t tags_before(const tw_template *outline, uint64_t offset)
{
    size_t low = 0;
    for (size_t high = outline->tags.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (outline->tags.items[middle].end <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool tw_template_overlaps(const tw_template *outline, tw_span span)
{
    size_t i = tags_before(outline, span.start);
    return i < outline->tags.count && outline->tags.items[i].start < span.end;
}

bool tw_template_prints_in(const tw_template *outline, tw_span span)
{
    for (size_t i = tags_before(outline, span.start);
         i < outline->tags.count && outline->tags.items[i].start < span.end; i++)
        if (outline->tags.items[i].kind == TW_PRINTS)
            return true;
    return false;
}

uint64_t tw_template_end_of(const tw_template *outline, uint64_t offset)
{
    size_t i = tags_before(outline, offset);
    bool is_in_tag = i < outline->tags.count && outline->tags.items[i].start <= offset;
    return is_in_tag ? outline->tags.items[i].end : offset + 1;
}

const tw_branch *tw_template_branch_at(const tw_template *outline, uint64_t offset)
{
    size_t before = tags_before(outline, offset);
    return &outline->branches.items[before > 0 ? outline->tags.items[before - 1].branch : 0];
}

static bool guard_covers(const tw_template *outline, uint64_t guarded, uint64_t other)
{
    uint32_t guard = tw_template_branch_at(outline, guarded)->guard;
    const tw_branch *branch = &outline->branches.items[guard];
    size_t before = tags_before(outline, other);
    return guard == 0 || (before > branch->first_tag && before <= branch->last_tag);
}

bool tw_template_renders_both(const tw_template *outline, uint64_t a, uint64_t b)
{
    return guard_covers(outline, a, b) || guard_covers(outline, b, a);
}

/* ---- Masking ---- */

/* `<div{{ attributes }}>` prints attributes, while `<h{{ level }}>` prints part of the name. */
static bool ends_in_known_tag_name(tw_string before)
{
    size_t at = before.len - 1;
    while (before.len - at < sizeof(tw_tag_entry) && tw_is_alnum(tw_byte_at(before, at)))
        at--;
    at -= tw_byte_at(before, at) == '/';
    return tw_written_tag(tw_written_name(before, at)) != TW_TAG_UNKNOWN;
}

/* Spaces are harmless between tags, between attributes and within quotes, so letters are for
 * where a space would split a word or leave a value empty. */
static char filler_between(tw_string before, char after)
{
    char last = tw_byte_at(before, before.len - 1);
    size_t at = before.len - 1;
    while (before.len - at < EQUALS_REACH && tw_is_space(tw_byte_at(before, at)))
        at--;
    if (after == '=' || tw_byte_at(before, at) == '=')
        return 'x';
    bool starts_word = before.len == 0 || tw_is_space(last) || last == '>' || tw_is_quote(last);
    return starts_word || ends_in_known_tag_name(before) ? ' ' : 'x';
}

tw_status tw_template_mask(const tw_template *outline, tw_buffer *out)
{
    size_t base = out->len;
    tw_put(out, outline->text);
    if (out->status != TW_OK)
        return out->status;
    size_t rendered = 0; /* where the last text or printing tag ends */
    size_t previous_end = 0;
    for (size_t i = 0; i < outline->tags.count; i++) {
        tw_template_tag tag = outline->tags.items[i];
        char *masked = out->data + base;
        char filler = ' ';
        if (tag.start > previous_end)
            rendered = tag.start;
        if (tag.kind == TW_PRINTS) {
            filler =
                filler_between((tw_string){masked, rendered}, tw_byte_at(outline->text, tag.end));
            rendered = tag.end;
        }
        memset(masked + tag.start, filler, tag.end - tag.start);
        previous_end = tag.end;
    }
    return TW_OK;
}

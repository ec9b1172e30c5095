/* What all template languages share: scanning, looking up an offset, and masking. */
#include "template/template.h"

#include "base/buffer.h"
#include "template/markup.h"
#include "template/scanner.h"

enum { EQUALS_REACH = 64 };

tw_status tw_template_scan(tw_template *outline, tw_string text, tw_template_language language)
{
    const tw_language *row = tw_language_of(language);
    outline->language = language;
    outline->text = text;
    outline->tags.count = outline->branches.count = outline->current = 0;
    outline->out_of_memory = outline->has_loops = false;
    if (text.len >= UINT32_MAX)
        return TW_LIMIT;
    if (row->refusal)
        return TW_REFUSED;
    tw_template_open(outline, TW_BRANCH_PART);
    if (outline->out_of_memory)
        return TW_NO_MEMORY;
    if (language != TW_TEMPLATE_NONE)
        tw_scan_template(outline, row->dialect_of ? row->dialect_of(text) : row);
    tw_template_finish(outline);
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

/* ---- What a language does to markup ---- */

bool tw_template_opens_code(tw_template_language language, tw_string text, size_t at)
{
    const tw_delimiter *delimiters = tw_language_of(language)->delimiters;
    for (size_t i = 0; i < TW_MOST_DELIMITERS && delimiters[i].opener && at < text.len; i++) {
        tw_string opener = tw_string_of(delimiters[i].opener);
        opener.len = tw_min(opener.len, text.len - at);
        if (!delimiters[i].is_markup &&
            tw_equal_ignoring_case(tw_between(text, at, at + opener.len), opener))
            return true;
    }
    return false;
}

static bool is_listed_component(tw_string name, const char *list)
{
    for (size_t i = 0; i < name.len; i++)
        if (tw_is_one_of(name.data[i], "-:") && tw_is_listed(tw_between(name, 0, i + 1), list))
            return true;
    return tw_is_listed(name, list);
}

bool tw_template_is_component(tw_template_language language, tw_string name)
{
    const tw_language *row = tw_language_of(language);
    if (name.len == 0 || name.len > TW_LONGEST_NAME)
        return false;
    unsigned kinds = memchr(name.data, '.', name.len) ? TW_DOTTED_NAMES : 0;
    kinds |= memchr(name.data, ':', name.len) ? TW_PREFIXED_NAMES : 0;
    if (row->component_names & TW_UNKNOWN_NAMES && tw_written_tag(name) == TW_TAG_UNKNOWN)
        return true;
    for (size_t i = 1; i < name.len && tw_is_upper(name.data[0]); i++)
        kinds |= tw_is_alpha(name.data[i]) && !tw_is_upper(name.data[i]) ? TW_CAPITALIZED_NAMES : 0;
    /* A compiler that minds case takes `<A>` for a component too. */
    kinds |= row->any_tag_closes_itself && tw_is_upper(name.data[0]) ? TW_CAPITALIZED_NAMES : 0;
    return row->component_names & kinds ||
           (row->components && is_listed_component(name, row->components));
}

static bool has_listed_attribute(tw_string tag, const char *list)
{
    for (size_t start = 0, at = 0; at < tag.len; at++) {
        if (tag.data[at] == '=' && tw_is_listed(tw_between(tag, start, at), list))
            return true;
        if (tag.data[at] == '=' || tw_is_space(tag.data[at]))
            start = at + 1;
    }
    return false;
}

bool tw_template_closes_itself(tw_template_language language, tw_string start_tag)
{
    const tw_language *row = tw_language_of(language);
    return row->any_tag_closes_itself ||
           tw_template_is_component(language, tw_written_name(start_tag, 0)) ||
           (row->filling_attributes && has_listed_attribute(start_tag, row->filling_attributes));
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

/* The byte that masks a printing tag. Spaces are harmless between tags, between attributes and
 * within quotes. A letter is used where a space would split a word or leave a value empty. */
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
    bool binds_values = tw_language_of(outline->language)->binds_values;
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
        /* In `name={code}/>` the slash is no part of the value. */
        if (binds_values && tag.end - tag.start > 1 && tw_stands_at(outline->text, tag.end, "/>"))
            masked[tag.end - 1] = ' ';
        previous_end = tag.end;
    }
    return TW_OK;
}

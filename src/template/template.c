/* What all template languages share: scanning, looking up an offset, and masking. */
#include "template/template.h"

#include "base/buffer.h"
#include "template/languages.h"
#include "template/markup.h"

enum { EQUALS_REACH = 64 };

tw_status tw_template_scan(tw_template *outline, tw_string text, tw_template_language language)
{
    static void (*const scanners[])(tw_template *) = {
        [TW_TEMPLATE_JINJA] = tw_scan_jinja, [TW_TEMPLATE_HANDLEBARS] = tw_scan_handlebars,
        [TW_TEMPLATE_PHP] = tw_scan_php,     [TW_TEMPLATE_ERB] = tw_scan_erb,
        [TW_TEMPLATE_VUE] = tw_scan_vue,
    };
    outline->text = text;
    outline->tags.count = outline->branches.count = outline->current = 0;
    outline->out_of_memory = outline->has_loops = false;
    if (text.len >= UINT32_MAX)
        return TW_LIMIT;
    tw_template_open(outline, TW_BRANCH_PART);
    if (outline->out_of_memory)
        return TW_NO_MEMORY;
    if (language != TW_TEMPLATE_NONE)
        scanners[language](outline);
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

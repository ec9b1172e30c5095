/* Giving elements to handlers, and the edits that need no more than a start tag. */
#include "rewrite/structure.h"

/* A stream forgets all but about this many tags. That can only make `skipped` too high. */
enum { REMEMBERED_TAGS = 1024 };

/* Records keep the low 32 bits of offsets. `offset` is a whole one, at or after the tag's start. */
static tw_span start_tag_of(const tw_node_record *element, uint64_t offset)
{
    uint64_t start = offset - (uint32_t)((uint32_t)offset - element->start);
    return (tw_span){start, start + (uint32_t)(element->content_start - element->start)};
}

bool tw_handle_element(tw_rewriter *r, tw_node element, uint64_t offset, tw_rule_list rules)
{
    tw_edit *edit = &r->edit;
    const tw_document *document = r->tree ? r->tree : r->document;
    tw_edit_begin(edit, TW_SUBJECT_ELEMENT, document, element,
                  start_tag_of(tw_record(document, element), offset));
    if (rules.count == 0)
        return true;
    if (TW_UNLIKELY(r->follows_structure)) {
        tw_node parent = tw_container(r->document, tw_record(r->document, element)->parent);
        edit->in_unwrapped_table = tw_state_of(r, parent)->unwraps_parts;
    }
    r->report.matches++;
    for (size_t i = 0; i < rules.count; i++) {
        const tw_rule *rule = &r->rules[r->selecting[rules.items[i]]].rule;
        tw_status status = rule->element ? rule->element(rule->context, edit) : TW_OK;
        if (TW_UNLIKELY(status != TW_OK || edit->status != TW_OK))
            return tw_rewriter_check(r, status);
    }
    return true;
}

/* ---- Start tags that clones share ---- */

static uint64_t as_bits(tw_rule_list rules)
{
    uint64_t bits = 0;
    for (size_t i = 0; i < rules.count; i++)
        bits |= 1ULL << rules.items[i] % 64;
    return bits;
}

/* The record of the edit's start tag, which is made if there is none. NULL on failure. */
TW_INLINE tw_handled_tag *handled_tag(tw_rewriter *r)
{
    uint64_t start = r->edit.span.start;
    if (TW_UNLIKELY(!r->tree && r->handled.count == 2 * (size_t)REMEMBERED_TAGS)) {
        r->handled.count = REMEMBERED_TAGS;
        memcpy(r->handled.items, r->handled.items + REMEMBERED_TAGS,
               REMEMBERED_TAGS * sizeof *r->handled.items);
    }
    if (!TW_ARRAY_RESERVE(r->options.allocator, &r->handled, 1)) {
        tw_rewriter_fail(r, TW_NO_MEMORY);
        return NULL;
    }
    tw_handled_tag *tags = r->handled.items;
    size_t at = r->handled.count;
    if (at > 0 && TW_UNLIKELY(tags[at - 1].start >= start)) {
        for (size_t low = 0; low < at;) {
            size_t middle = low + (at - low) / 2;
            if (tags[middle].start < start)
                low = middle + 1;
            else
                at = middle;
        }
        if (tags[at].start == start)
            return &tags[at];
        memmove(tags + at + 1, tags + at, (r->handled.count - at) * sizeof *tags);
    }
    r->handled.count++;
    tags[at] = (tw_handled_tag){.start = start};
    return &tags[at];
}

void tw_note_handled(tw_rewriter *r, tw_rule_list rules, bool is_edited)
{
    tw_handled_tag *tag = handled_tag(r);
    if (tag) {
        tag->rules = as_bits(rules);
        tag->is_edited = is_edited;
    }
}

void tw_edit_shared_tag(tw_rewriter *r, tw_rule_list rules, bool lost_structure)
{
    tw_edit *edit = &r->edit;
    tw_handled_tag *tag = handled_tag(r);
    if (!tag)
        return;
    bool has_new_rules = (as_bits(rules) & ~tag->rules) != 0;
    bool is_lost = tw_edit_changes_attributes(edit);
    if (is_lost && r->tree && !tag->is_edited) {
        edit->new_name.len = 0;
        tw_splice_start_tag(&r->splicer, edit, edit->span, false);
        tag->is_edited = true;
        tag->rules |= as_bits(rules);
        is_lost = false;
    }
    r->report.skipped += (is_lost || lost_structure) && has_new_rules;
}

bool tw_try_simple_edit(tw_rewriter *r, tw_rule_list rules)
{
    const tw_edit *edit = &r->edit;
    if (TW_UNLIKELY(edit->is_structural))
        return false;
    if (TW_LIKELY(edit->record->flags & TW_START_TAG_WRITTEN)) {
        size_t queued = r->splicer.queue.count;
        if (edit->own.count + edit->added.count > 0)
            tw_splice_start_tag(&r->splicer, edit, edit->span, false);
        tw_note_handled(r, rules, r->splicer.queue.count > queued);
        return true;
    }
    if (!(edit->record->flags & TW_CLONED))
        return !tw_edit_changes_attributes(edit);
    tw_edit_shared_tag(r, rules, false);
    return true;
}

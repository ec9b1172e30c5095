#include "fix/candidates.h"

#include "base/sort.h"
#include "lint/edits/edits.h"

/* Keeps the editor's splices, which its next edit would overwrite. */
static bool add_candidate(tw_candidates *candidates, const tw_lint_check *check, uint32_t record)
{
    const tw_splice *splices = candidates->editor.splices.items;
    size_t count = candidates->editor.splices.count;
    tw_candidate candidate = {
        .record = record,
        .first_splice = (uint32_t)candidates->splices.count,
        .splice_count = (uint32_t)count,
        .extent = tw_range_of((tw_span){splices[0].span.start, splices[count - 1].span.end}),
        .rule = check->records.items[record].rule};
    for (size_t i = 0; i < count; i++) {
        tw_splice splice = splices[i];
        if (splice.text.len > 0)
            splice.text.data =
                tw_arena_copy(&candidates->strings, splice.text.data, splice.text.len);
        if (!splice.text.data || !TW_ARRAY_PUSH(check->allocator, &candidates->splices, splice))
            return false;
    }
    return TW_ARRAY_PUSH(check->allocator, &candidates->list, candidate);
}

tw_status tw_list_candidates(tw_candidates *candidates, const tw_lint_check *check,
                             const bool *excluded)
{
    candidates->list.count = candidates->order.count = candidates->splices.count = 0;
    candidates->strings.allocator = check->allocator;
    tw_arena_reset(&candidates->strings);
    tw_editor_start(&candidates->editor, check);
    for (uint32_t i = 0; i < check->records.count; i++) {
        const tw_lint_record *record = &check->records.items[i];
        if (excluded[record->rule])
            continue;
        tw_confidence confidence = tw_lint_edits(&candidates->editor, record);
        if (candidates->editor.out_of_memory ||
            (confidence == TW_CERTAIN && !add_candidate(candidates, check, i)))
            return TW_NO_MEMORY;
    }
    return TW_OK;
}

/* At one offset, insertions come first, and the end tag of the element that opened last leads. */
static bool candidate_precedes(const void *list, uint32_t a, uint32_t b)
{
    tw_range first = ((const tw_candidate *)list)[a].extent;
    tw_range second = ((const tw_candidate *)list)[b].extent;
    if (first.start != second.start)
        return first.start < second.start;
    return first.end != second.end ? first.end < second.end : a > b;
}

tw_status tw_order_candidates(tw_candidates *candidates, const tw_allocator *allocator)
{
    if (!TW_ARRAY_RESERVE(allocator, &candidates->order, candidates->list.count))
        return TW_NO_MEMORY;
    uint32_t *order = candidates->order.items;
    tw_sort_indices(order, candidates->list.count, candidate_precedes, candidates->list.items);
    uint32_t reached = 0;
    for (size_t i = 0; i < candidates->list.count; i++) {
        const tw_candidate *candidate = &candidates->list.items[order[i]];
        if (!candidate->is_ruled_out && candidate->extent.start >= reached) {
            order[candidates->order.count++] = order[i];
            reached = candidate->extent.end;
        }
    }
    return TW_OK;
}

tw_status tw_apply_candidates(const tw_candidates *candidates, tw_string text, tw_rendering *out)
{
    tw_rendering_clear(out);
    size_t copied = 0;
    for (size_t i = 0; i < candidates->order.count; i++) {
        const tw_candidate *candidate = &candidates->list.items[candidates->order.items[i]];
        for (size_t k = 0; candidate->is_chosen && k < candidate->splice_count; k++) {
            const tw_splice *splice = &candidates->splices.items[candidate->first_splice + k];
            tw_rendering_copy(out, text, copied, (size_t)splice->span.start);
            tw_rendering_add(out, splice->text, (size_t)splice->span.start, true);
            copied = (size_t)splice->span.end;
        }
    }
    tw_rendering_copy(out, text, copied, text.len);
    return out->text.status;
}

void tw_candidates_free(tw_candidates *candidates)
{
    const tw_allocator *allocator = candidates->strings.allocator;
    tw_release(allocator, candidates->list.items);
    tw_release(allocator, candidates->order.items);
    tw_release(allocator, candidates->splices.items);
    tw_arena_free(&candidates->strings);
    tw_editor_free(&candidates->editor);
}

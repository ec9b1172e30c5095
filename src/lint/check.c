#include "lint/check.h"

#include "base/sort.h"

uint32_t tw_lint_origin(const tw_lint_check *check, uint32_t offset)
{
    return tw_rendering_origin(&check->branches, tw_rendering_origin(&check->components, offset));
}

tw_range tw_lint_origin_of(const tw_lint_check *check, tw_range range)
{
    if (check->text.data == check->source.data && !tw_is_empty(range))
        return range;
    if (tw_is_empty(range))
        return range.end == 0
                   ? range
                   : (tw_range){tw_lint_origin(check, range.end), tw_lint_origin(check, range.end)};
    tw_range origin = {tw_lint_origin(check, range.start),
                       tw_lint_origin(check, range.end - 1) + 1};
    /* One byte of the rendering stands for the whole of a template tag that prints. */
    origin.end = (uint32_t)tw_template_end_of(&check->outline, origin.end - 1);
    return origin;
}

bool tw_lint_is_printed(const tw_lint_check *check, tw_range range)
{
    range.end = (uint32_t)tw_min(range.end, check->text.len);
    return check->outline.tags.count > 0 && !tw_is_empty(range) &&
           tw_template_prints_in(&check->outline, tw_span_of(tw_lint_origin_of(check, range)));
}

bool tw_lint_is_generated(const tw_lint_check *check, tw_range range)
{
    range.end = (uint32_t)tw_min(range.end, check->text.len);
    return check->outline.tags.count > 0 && !tw_is_empty(range) &&
           tw_template_overlaps(&check->outline, tw_span_of(tw_lint_origin_of(check, range)));
}

bool tw_lint_has_room(tw_lint_check *check, size_t count)
{
    if (count >= check->error_limit && check->status == TW_OK)
        check->status = TW_LIMIT;
    return check->status == TW_OK;
}

bool tw_lint_report_in_source(tw_lint_check *check, tw_lint_record record)
{
    return tw_lint_has_room(check, check->records.count) &&
           TW_LINT_PUSH(check, &check->records, record);
}

void tw_lint_report(tw_lint_check *check, tw_lint_record record)
{
    record.span.end = (uint32_t)tw_min(record.span.end, check->text.len);
    record.related.end = (uint32_t)tw_min(record.related.end, check->text.len);
    record.span = tw_lint_origin_of(check, record.span);
    record.related = tw_lint_origin_of(check, record.related);
    record.offset = (uint32_t)tw_min(tw_lint_origin(check, record.offset), record.span.end);
    tw_lint_report_in_source(check, record);
}

void tw_lint_report_at(tw_lint_check *check, tw_lint_rule rule, tw_range span)
{
    tw_lint_report(check, tw_finding_at(rule, TW_USUAL_WORDS, span, TW_NO_RANGE));
}

/* ---- Sorting and merging ---- */

static bool precedes(const void *records, uint32_t a, uint32_t b)
{
    const tw_lint_record *list = records;
    if (list[a].offset != list[b].offset)
        return list[a].offset < list[b].offset;
    return list[a].rule != list[b].rule ? list[a].rule < list[b].rule : a < b;
}

static void sort_records(tw_lint_check *check)
{
    tw_lint_record *records = check->records.items;
    uint32_t count = (uint32_t)check->records.count;
    uint32_t sorted = 1;
    while (sorted < count && precedes(records, sorted - 1, sorted))
        sorted++;
    if (sorted >= count)
        return;
    uint32_t *order = tw_allocate_zeroed(check->allocator, count, sizeof *order);
    if (!tw_lint_allocated(check, order))
        return;
    tw_sort_indices(order, count, precedes, records);
    for (uint32_t first = 0; first < count; first++) {
        tw_lint_record displaced = records[first];
        for (uint32_t at = first, from; (from = order[at]) != at; at = from) {
            records[at] = from == first ? displaced : records[from];
            order[at] = at;
        }
    }
    tw_release(check->allocator, order);
}

void tw_lint_merge(tw_lint_check *check)
{
    sort_records(check);
    tw_lint_record *records = check->records.items;
    size_t kept = 0;
    for (size_t first = 0, end; first < check->records.count; first = end) {
        tw_lint_record record = records[first];
        for (end = first + 1; end < check->records.count && records[end].offset == record.offset &&
                              records[end].rule == record.rule;
             end++)
            record.repeats = (uint8_t)tw_min(record.repeats + records[end].repeats + 1U, UINT8_MAX);
        /* A finding about nesting is conditional if some passes through its branch missed it. */
        bool is_about_nesting =
            (tw_is_tree_error(record.rule) && record.rule != TW_ERR_MISSING_DOCTYPE) ||
            record.rule == TW_ERR_NON_VOID_HTML_ELEMENT_START_TAG_WITH_TRAILING_SOLIDUS;
        record.conditional =
            check->outline.tags.count > 0 && is_about_nesting &&
            record.repeats + 1U <
                check->plan.items[tw_lint_branch_at(check, record.offset)].pass_count;
        records[kept++] = record;
    }
    check->records.count = kept;
}

/* The public face of the linter, and the order of its steps: see linter.h. */
#include "lint/linter.h"

#include "base/buffer.h"
#include "base/sort.h"
#include "base/utf8.h"

#include <stdio.h>

enum {
    MILESTONE_BYTES = 8192,
    FEW_RECORDS = 1024,
    DEFAULT_MAX_ERRORS = 1000000,
    BYTES_PER_ERROR = 16
};

tw_lint_options tw_lint_defaults(void)
{
    tw_lint_options options = {.parser = tw_parser_defaults(), .max_errors = DEFAULT_MAX_ERRORS};
    for (tw_lint_rule rule = 0; rule < TW_RULE_COUNT; rule++)
        options.enabled[rule] = tw_lint_rule_describe(rule).severity != TW_SEVERITY_STYLE;
    return options;
}

tw_linter *tw_linter_new(const tw_lint_options *options)
{
    tw_lint_options chosen = options ? *options : tw_lint_defaults();
    const tw_allocator *allocator = chosen.parser.allocator;
    tw_linter *linter = tw_allocate_zeroed(allocator, 1, sizeof *linter);
    if (!linter)
        return NULL;
    linter->options = chosen;
    linter->allocator = linter->outline.allocator = linter->masked.allocator = allocator;
    linter->branch_view.text.allocator = linter->component_view.text.allocator = allocator;
    linter->scanner = tw_scanner_for(chosen.parser.kernel);
    for (tw_lint_rule rule = 0; rule < TW_RULE_COUNT; rule++)
        linter->checks_style |=
            chosen.enabled[rule] && tw_lint_rule_describe(rule).severity == TW_SEVERITY_STYLE;

    tw_observer observer = tw_lint_observer(linter);
    chosen.parser.observer = &observer;
    chosen.parser.collect_errors = true;
    chosen.parser.keep = TW_KEEP_ALL;
    linter->parser = tw_parser_new(&chosen.parser);
    if (!linter->parser) {
        tw_linter_free(linter);
        return NULL;
    }
    tw_parser_divert_errors(linter->parser, tw_lint_note_errors);
    linter->document = tw_parser_document(linter->parser);
    return linter;
}

void tw_linter_free(tw_linter *linter)
{
    if (!linter)
        return;
    tw_parser_free(linter->parser);
    tw_tokenizer_free(linter->tokenizer);
    tw_template_free(&linter->outline);
    tw_buffer_free(&linter->masked);
    tw_view_free(&linter->branch_view);
    tw_view_free(&linter->component_view);
    void *blocks[] = {linter->markup.items,
                      linter->events.items,
                      linter->damage.items,
                      linter->templates.items,
                      linter->errors.items,
                      linter->tags.items,
                      linter->ids.items,
                      linter->id_index.slots,
                      linter->balances.items,
                      linter->balance_index.slots,
                      linter->records.items,
                      linter->milestones.items,
                      linter};
    const tw_allocator *allocator = linter->allocator;
    for (size_t i = 0; i < TW_COUNT_OF(blocks); i++)
        tw_release(allocator, blocks[i]);
}

/* ---- Reporting ---- */

uint32_t tw_lint_origin(const tw_linter *linter, uint32_t offset)
{
    return tw_unmasked_offset(&linter->branch_view,
                              tw_unmasked_offset(&linter->component_view, offset));
}

tw_range tw_lint_origin_of(const tw_linter *linter, tw_range range)
{
    if (tw_is_empty(range))
        return range.end == 0 ? range
                              : (tw_range){tw_lint_origin(linter, range.end),
                                           tw_lint_origin(linter, range.end)};
    tw_range origin = {tw_lint_origin(linter, range.start),
                       tw_lint_origin(linter, range.end - 1) + 1};
    /* One byte of the view stands for all of a tag that prints. */
    origin.end = (uint32_t)tw_template_end_of(&linter->outline, origin.end - 1);
    return origin;
}

bool tw_lint_is_printed(const tw_linter *linter, tw_range range)
{
    range.end = (uint32_t)tw_min(range.end, linter->pass.text.len);
    return linter->outline.tags.count > 0 && !tw_is_empty(range) &&
           tw_template_prints_in(&linter->outline, tw_span_of(tw_lint_origin_of(linter, range)));
}

bool tw_lint_has_room(tw_linter *linter, size_t count)
{
    if (count >= linter->error_limit && linter->status == TW_OK)
        linter->status = TW_LIMIT;
    return linter->status == TW_OK;
}

bool tw_lint_keep(tw_linter *linter, tw_lint_record record)
{
    return tw_lint_has_room(linter, linter->records.count) &&
           TW_LINT_PUSH(linter, &linter->records, record);
}

void tw_lint_report(tw_linter *linter, tw_lint_record record)
{
    record.span.end = (uint32_t)tw_min(record.span.end, linter->pass.text.len);
    record.related.end = (uint32_t)tw_min(record.related.end, linter->pass.text.len);
    record.span = tw_lint_origin_of(linter, record.span);
    record.related = tw_lint_origin_of(linter, record.related);
    record.offset = (uint32_t)tw_min(tw_lint_origin(linter, record.offset), record.span.end);
    tw_lint_keep(linter, record);
}

void tw_lint_report_at(tw_linter *linter, tw_lint_rule rule, tw_range span)
{
    tw_lint_report(linter,
                   (tw_lint_record){.rule = (uint8_t)rule, .offset = span.start, .span = span});
}

/* ---- Putting findings in order ---- */

static bool precedes(const void *records, uint32_t a, uint32_t b)
{
    const tw_lint_record *list = records;
    if (list[a].offset != list[b].offset)
        return list[a].offset < list[b].offset;
    return list[a].rule != list[b].rule ? list[a].rule < list[b].rule : a < b;
}

static void sort_records(tw_linter *linter)
{
    tw_lint_record *records = linter->records.items;
    uint32_t count = (uint32_t)linter->records.count;
    uint32_t sorted = 1;
    while (sorted < count && precedes(records, sorted - 1, sorted))
        sorted++;
    if (sorted >= count)
        return;
    uint32_t *order = tw_allocate_zeroed(linter->allocator, count, sizeof *order);
    if (!tw_lint_allocated(linter, order))
        return;
    tw_sort_indices(order, count, precedes, records);
    for (uint32_t first = 0; first < count; first++) {
        tw_lint_record displaced = records[first];
        for (uint32_t at = first, from; (from = order[at]) != at; at = from) {
            records[at] = from == first ? displaced : records[from];
            order[at] = at;
        }
    }
    tw_release(linter->allocator, order);
}

/* Each pass that holds a mistake reports it. */
static void merge_records(tw_linter *linter)
{
    sort_records(linter);
    tw_lint_record *records = linter->records.items;
    size_t kept = 0;
    for (size_t first = 0, end; first < linter->records.count; first = end) {
        tw_lint_record record = records[first];
        for (end = first + 1; end < linter->records.count && records[end].offset == record.offset &&
                              records[end].rule == record.rule;
             end++)
            record.repeats = (uint8_t)tw_min(record.repeats + records[end].repeats + 1U, UINT8_MAX);
        record.conditional = tw_is_tree_rule(record.rule) &&
                             record.rule != TW_ERR_MISSING_DOCTYPE &&
                             record.repeats + 1U <
                                 tw_template_branch_at(&linter->outline, record.offset)->pass_count;
        records[kept++] = record;
    }
    linter->records.count = kept;
}

/* ---- Passes ---- */

/* Saves most pages a false start. */
static tw_reading guess_reading(tw_string text)
{
    size_t first = tw_skip_spaces(text, 0);
    bool is_page = tw_stands_at(text, first, "<!doctype") || tw_stands_at(text, first, "<?xml");
    return is_page ? TW_AS_PAGE : TW_AS_CONTENT;
}

static bool has_unfinished_tags(const tw_document *document)
{
    for (size_t i = 0; i < document->names.count; i++) {
        tw_string name = tw_slice_string(document, document->names.items[i].text);
        if (memchr(name.data, '<', name.len))
            return true;
    }
    return false;
}

/* The text is parsed again if it is not what it was taken for, or needs a closer look. */
static tw_status parse_view(tw_linter *linter, tw_string text, uint32_t number)
{
    static const char *const contexts[] = {
        [TW_AS_CONTENT] = "body", [TW_AS_ROWS] = "table",       [TW_AS_CELLS] = "tr",
        [TW_AS_SVG] = "svg g",    [TW_AS_MATHML] = "math mrow", [TW_AS_PAGE] = NULL};
    size_t records = linter->records.count;
    tw_reading reading = guess_reading(text);
    bool sees_every_token = linter->checks_style || linter->has_choices;
    for (;;) {
        linter->pass = (tw_lint_pass){.text = text, .number = number, .reading = reading};
        linter->errors.count = linter->markup.count = linter->tags.count = linter->events.count = 0;
        linter->records.count = records;
        tw_parser_observe_fast_path(linter->parser, sees_every_token);
        tw_status status = tw_parser_set_context(linter->parser, contexts[reading]);
        if (status == TW_OK)
            status = tw_parser_parse(linter->parser, text.data, text.len);
        if (linter->status != TW_OK)
            return linter->status;
        if (status == TW_STOPPED)
            reading = linter->pass.reading;
        else if (status == TW_OK && !sees_every_token && has_unfinished_tags(linter->document))
            sees_every_token = true;
        else
            return status;
    }
}

static tw_status view_components(tw_linter *linter, tw_string text)
{
    if (!linter->tokenizer) {
        tw_tokenizer_options options = tw_tokenizer_defaults();
        options.auto_content_state = false;
        options.kernel = linter->options.parser.kernel;
        options.allocator = linter->allocator;
        linter->tokenizer = tw_tokenizer_new(&options);
    }
    if (!linter->tokenizer)
        return TW_NO_MEMORY;
    tw_view_components(&linter->component_view, text, linter->language, linter->tokenizer);
    return linter->component_view.text.status;
}

static tw_status check_view(tw_linter *linter, tw_string text, uint32_t pass)
{
    tw_status status = TW_OK;
    if (linter->language == TW_TEMPLATE_VUE || linter->language == TW_TEMPLATE_HANDLEBARS) {
        status = view_components(linter, text);
        text = tw_buffer_string(&linter->component_view.text);
    }
    if (status == TW_OK)
        status = parse_view(linter, text, pass);
    if (status != TW_OK)
        return status;
    tw_lint_attributes(linter);
    tw_lint_syntax(linter);
    tw_lint_structure(linter);
    tw_lint_loops(linter);
    tw_lint_count_balances(linter);
    return linter->status;
}

/* A template may make a feed, and a part of one may go into a script or a style sheet. */
static bool looks_like_html(tw_string view, bool is_whole_file)
{
    size_t first = tw_find_text(view, 0, "<");
    tw_string lead = tw_between(view, 0, first);
    if (!is_whole_file && (memchr(lead.data, '{', lead.len) ||
                           (memchr(lead.data, '=', lead.len) && memchr(lead.data, ';', lead.len))))
        return false;
    while (first < view.len && tw_written_name(view, first).len == 0)
        first = tw_find_text(view, first + 1, "<");
    return !tw_is_listed(tw_written_name(view, first), "rss feed rdf:rdf opml urlset sitemapindex");
}

static tw_status check_views(tw_linter *linter)
{
    tw_template *outline = &linter->outline;
    linter->has_choices = false;
    if (outline->tags.count == 0)
        return check_view(linter, linter->source, 0);
    tw_status status = tw_template_mask(outline, &linter->masked);
    if (status != TW_OK ||
        !tw_plan_passes(outline, tw_buffer_string(&linter->masked), linter->scanner))
        return TW_NO_MEMORY;
    tw_lint_view *view = &linter->branch_view;
    size_t merged = 0;
    for (uint32_t part = 0; part < outline->branches.count; part++) {
        const tw_branch *branch = &outline->branches.items[part];
        uint32_t passes = tw_branch_stands_alone(branch) ? branch->pass_count : 0;
        linter->has_choices = passes > 1;
        for (uint32_t pass = 0; pass < passes && status == TW_OK; pass++) {
            tw_view_pass(view, outline, tw_buffer_string(&linter->masked), part, pass);
            status = view->text.status;
            tw_string text = tw_buffer_string(&view->text);
            if (status == TW_OK && text.len > 0 && looks_like_html(text, part == 0))
                status = check_view(linter, text, pass);
            /* Otherwise memory would grow with the number of passes. */
            if (linter->records.count > 2 * merged + FEW_RECORDS) {
                merge_records(linter);
                merged = linter->records.count;
            }
        }
    }
    return status;
}

/* ---- A check ---- */

static void remove_dropped_records(tw_linter *linter)
{
    size_t kept = 0;
    for (size_t i = 0; i < linter->records.count; i++) {
        tw_lint_record record = linter->records.items[i];
        if (!record.dropped && linter->options.enabled[record.rule])
            linter->records.items[kept++] = record;
    }
    linter->records.count = kept;
}

static void start_check(tw_linter *linter, tw_string source, tw_template_language language)
{
    linter->source = source;
    linter->language = language;
    linter->status = linter->masked.status = TW_OK;
    size_t more_errors = source.len / BYTES_PER_ERROR;
    linter->error_limit = tw_min(linter->options.max_errors, SIZE_MAX - more_errors) + more_errors;
    linter->has_directives = false;
    linter->masked.len = linter->records.count = linter->next_record = 0;
    linter->ids.count = linter->balances.count = linter->milestones.count = 0;
    linter->recent[0] = linter->recent[1] = (tw_position){0};
    tw_hash_index_clear(&linter->id_index, linter->allocator);
    tw_hash_index_clear(&linter->balance_index, linter->allocator);
    tw_view_clear(&linter->branch_view);
    tw_view_clear(&linter->component_view);
}

static tw_status run_steps(tw_linter *linter)
{
    tw_string source = linter->source;
    /* The views are shorter than the source, so the parser must see that to refuse it. */
    if (source.len > tw_min(linter->options.parser.max_input_bytes, UINT32_MAX))
        return tw_parser_parse(linter->parser, source.data, source.len);
    tw_status status = tw_template_scan(&linter->outline, source, linter->language);
    if (status == TW_OK)
        status = check_views(linter);
    if (status != TW_OK)
        return status;
    tw_lint_surrogates(linter);
    tw_lint_check_directives(linter);
    merge_records(linter);
    if (linter->status == TW_OK)
        tw_lint_weigh_outcomes(linter);
    if (linter->records.count > 0 &&
        !TW_ARRAY_RESERVE(linter->allocator, &linter->milestones, source.len / MILESTONE_BYTES + 1))
        return TW_NO_MEMORY;
    tw_lint_obey_directives(linter);
    remove_dropped_records(linter);
    return linter->status;
}

tw_status tw_linter_check(tw_linter *linter, const char *text, size_t len,
                          tw_template_language language)
{
    start_check(linter, (tw_string){len > 0 ? text : "", len}, language);
    tw_status status = run_steps(linter);
    if (status != TW_OK)
        linter->records.count = 0;
    return status;
}

tw_limit tw_linter_limit(const tw_linter *linter)
{
    return linter->status == TW_LIMIT ? TW_LIMIT_ERRORS : tw_parser_limit(linter->parser);
}

const char *tw_linter_message(tw_linter *linter)
{
    if (linter->status != TW_LIMIT)
        return tw_parser_message(linter->parser);
    (void)snprintf(linter->sentences[0], sizeof linter->sentences[0],
                   "the input has more than %zu errors plus 1 for each %d bytes (the error limit)",
                   linter->options.max_errors, BYTES_PER_ERROR);
    return linter->sentences[0];
}

/* ---- Reading findings ---- */

size_t tw_linter_count(const tw_linter *linter)
{
    return linter->records.count;
}

/* Milestones are laid as far as they are needed, in room that the check has reserved. */
static const tw_position *milestone_before(tw_linter *linter, size_t offset)
{
    tw_string text = linter->source;
    size_t wanted = tw_min(offset, text.len) / MILESTONE_BYTES;
    if (wanted >= linter->milestones.capacity)
        return NULL;
    tw_position *milestones = linter->milestones.items;
    for (size_t next; (next = linter->milestones.count) <= wanted; linter->milestones.count++) {
        size_t at = next * MILESTONE_BYTES;
        for (int back = 1;
             back < TW_UTF8_MAX && at > 0 && tw_utf8_is_continuation(tw_byte_at(text, at)); back++)
            at--;
        milestones[next] = tw_locate(text, at, next > 0 ? &milestones[next - 1] : NULL);
    }
    return &milestones[wanted];
}

/* Findings come in order, and their related places mostly do, so two recent answers are kept. */
tw_position tw_linter_locate(tw_linter *linter, uint64_t offset)
{
    tw_position *recent = linter->recent;
    bool second_is_nearer = offset - recent[1].offset < offset - recent[0].offset;
    tw_position *slot = &recent[second_is_nearer];
    const tw_position *known = slot;
    if (offset - slot->offset > MILESTONE_BYTES) {
        known = milestone_before(linter, (size_t)offset);
        slot = &recent[(recent[1].offset < recent[0].offset) == (offset < slot->offset)];
    }
    *slot = tw_locate(linter->source, offset, known);
    return *slot;
}

const tw_finding *tw_linter_next(tw_linter *linter)
{
    if (linter->next_record >= linter->records.count)
        return NULL;
    const tw_lint_record *record = &linter->records.items[linter->next_record++];
    tw_lint_rule_info rule = tw_lint_rule_describe(record->rule);
    tw_words words = tw_words_for(record->rule, record->variant);
    tw_finding *finding = &linter->finding;
    *finding = (tw_finding){.rule = record->rule,
                            .code = rule.code,
                            .severity = tw_severity_for(record->rule, record->variant),
                            .span = tw_span_of(record->span),
                            .related_span = tw_span_of(record->related),
                            .related_message = "",
                            .conditional = record->conditional};
    tw_string source = linter->source;
    finding->message = tw_fill_words(words.message, source, finding, linter->sentences[0]);
    finding->effect = tw_fill_words(words.effect, source, finding, linter->sentences[1]);
    finding->fix = tw_fill_words(words.fix, source, finding, linter->sentences[2]);
    if (words.related && !tw_is_empty(record->related)) {
        finding->related = tw_linter_locate(linter, record->related.start);
        finding->related_message =
            tw_fill_words(words.related, source, finding, linter->sentences[3]);
    } else {
        finding->related_span = (tw_span){0, 0};
    }
    finding->position = tw_linter_locate(linter, record->offset);
    return finding;
}

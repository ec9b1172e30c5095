/* A rewriter's rules, memory and failures. */
#include "rewrite/rewriter.h"

#include "select/selector.h"
#include "tree/skim.h"

/* Long text that no handler reads passes through a stream in pieces of this size. */
enum { TEXT_PIECE_BYTES = 4096 };

static tw_status take_rules(tw_rewriter *r, const tw_rule *rules)
{
    size_t content_rule_count = 0;
    for (size_t i = 0; i < r->rule_count; i++) {
        tw_rule_state *state = &r->rules[i];
        state->rule = rules[i];
        r->edit.shows_tree |= rules[i].reads_tree;
        if (rules[i].selector)
            r->selecting[r->selecting_count++] = i;
        else if (rules[i].element)
            return TW_INVALID_ARGUMENT;
        if (!rules[i].text && !rules[i].comment)
            continue;
        if (content_rule_count == TW_MAX_CONTENT_RULES)
            return TW_LIMIT;
        state->listener = 1ULL << content_rule_count;
        r->content_rules[content_rule_count++] = i;
        r->all_listeners |= state->listener;
        r->document_listeners |= rules[i].selector ? 0 : state->listener;
        r->reads_text |= rules[i].text != NULL;
    }
    r->waiting_edit.shows_tree = r->edit.shows_tree;
    return TW_OK;
}

/* Lets the parser pass over what cannot match, if the rules have no other interest in it. */
static tw_status make_filter(tw_rewriter *r)
{
    for (size_t i = 0; i < r->rule_count; i++) {
        const tw_rule *rule = &r->rules[i].rule;
        if (rule->reads_tree || r->rules[i].listener ||
            (rule->selector && !tw_needs_no_context(rule->selector)))
            return TW_OK;
    }
    r->filter = tw_allocate(r->options.allocator, sizeof *r->filter);
    if (!r->filter)
        return TW_NO_MEMORY;
    bool *is_observed = memset(r->filter->is_observed, 0, sizeof r->filter->is_observed);
    for (size_t i = 0; i < r->selecting_count; i++)
        for (size_t tag = 0; tag < TW_TAG_COUNT; tag++)
            is_observed[tag] |=
                r->rules[r->selecting[i]].rule.selector->prospects[tag] != TW_CANNOT_MATCH;
    tw_prepare_tag_filter(r->filter);
    return TW_OK;
}

tw_status tw_rewriter_new(const tw_rule *rules, size_t count, const tw_parser_options *options,
                          tw_rewriter **rewriter)
{
    *rewriter = NULL;
    tw_parser_options chosen = options ? *options : tw_parser_defaults();
    const tw_allocator *allocator = chosen.allocator;
    const tw_scanner *scanner = tw_scanner_for(chosen.kernel);
    if (!scanner)
        return TW_INVALID_ARGUMENT;
    tw_rewriter *r = tw_allocate_zeroed(allocator, 1, sizeof *r + count * sizeof *r->rules);
    if (!r)
        return TW_NO_MEMORY;

    r->options = chosen;
    r->options.collect_errors = false;
    tw_splicer_init(&r->splicer, allocator, scanner);
    tw_edit_init(&r->edit, allocator, scanner);
    tw_edit_init(&r->waiting_edit, allocator, scanner);
    tw_structure_init(&r->structure, allocator);
    r->template.outline.allocator = r->template.masked.allocator = allocator;
    r->rule_count = count;
    r->selecting = tw_allocate_zeroed(allocator, count, sizeof *r->selecting);
    tw_status status = r->selecting ? take_rules(r, rules) : TW_NO_MEMORY;
    if (status == TW_OK)
        status = make_filter(r);
    if (status != TW_OK) {
        tw_rewriter_free(r);
        return status;
    }
    tw_rewriter_reset(r);
    *rewriter = r;
    return TW_OK;
}

void tw_rewriter_free(tw_rewriter *rewriter)
{
    tw_rewriter *r = rewriter;
    if (!r)
        return;
    const tw_allocator *allocator = r->options.allocator;
    for (size_t i = 0; i < r->rule_count; i++)
        tw_query_free(r->rules[i].query);
    tw_splicer_free(&r->splicer);
    tw_edit_free(&r->edit);
    tw_edit_free(&r->waiting_edit);
    tw_structure_free(&r->structure, allocator);
    tw_template_free(&r->template.outline);
    tw_buffer_free(&r->template.masked);
    tw_parser_free(r->tree_parser);
    tw_parser_free(r->second_parser);
    tw_parser_free(r->stream_parser);
    tw_stream_matcher_free(r->matcher);
    tw_release(allocator, r->handled.items);
    tw_release(allocator, r->matches.items);
    tw_release(allocator, r->matched_rules.items);
    tw_release(allocator, r->match_of_node.items);
    tw_release(allocator, r->selecting);
    tw_release(allocator, r->filter);
    tw_release(allocator, r);
}

void tw_rewriter_reset(tw_rewriter *rewriter)
{
    tw_rewriter *r = rewriter;
    r->status = r->edit.status = r->edit.scratch.status = TW_OK;
    r->waiting_edit.status = r->waiting_edit.scratch.status = TW_OK;
    r->message = NULL;
    r->report = (tw_rewrite_report){0};
    r->final = r->handled.count = 0;
    r->parser = NULL;
    r->tree = NULL;
    r->waiting = TW_NO_NODE;
    r->follows_structure = r->is_streaming = r->has_offered_edit = r->is_finished = false;
    r->template.is_in_use = false;
    tw_splicer_reset(&r->splicer);
    tw_structure_reset(&r->structure);
}

/* ---- Failures ---- */

void tw_rewriter_fail(tw_rewriter *r, tw_status status)
{
    if (r->status != TW_OK)
        return;
    r->status = status;
    if (r->parser)
        tw_parser_stop(r->parser);
}

void tw_rewriter_refuse(tw_rewriter *r, const char *reason, uint64_t offset)
{
    if (r->status != TW_OK)
        return;
    r->message = reason;
    r->report.refused = true;
    r->report.offset = offset;
    tw_rewriter_fail(r, TW_INVALID_ARGUMENT);
}

bool tw_rewriter_check(tw_rewriter *r, tw_status status)
{
    if (r->edit.status == TW_INVALID_ARGUMENT && r->status == TW_OK)
        r->message = "a handler asked for the tree, and no rule sets reads_tree";
    if (r->edit.status != TW_OK)
        tw_rewriter_fail(r, r->edit.status);
    else if (status == TW_INVALID_ARGUMENT && r->edit.refusal)
        tw_rewriter_refuse(r, r->edit.refusal, r->edit.span.start);
    else if (status != TW_OK)
        tw_rewriter_fail(r, status);
    return r->status == TW_OK;
}

bool tw_rewriter_check_parser(tw_rewriter *r, tw_status status)
{
    if (status == TW_LIMIT && r->status == TW_OK)
        r->report.limit = tw_parser_limit(r->parser);
    if (status != TW_OK)
        tw_rewriter_fail(r, status);
    return r->status == TW_OK;
}

const char *tw_rewriter_message(tw_rewriter *rewriter)
{
    if (rewriter->report.limit != TW_LIMIT_NONE)
        return tw_parser_message(rewriter->parser);
    return rewriter->message ? rewriter->message : tw_status_message(rewriter->status);
}

tw_rewrite_report tw_rewriter_report(const tw_rewriter *rewriter)
{
    return rewriter->report;
}

/* ---- Parsers and output ---- */

bool tw_rewriter_use_parser(tw_rewriter *r, tw_parser **parser, tw_keep keep,
                            const tw_observer *observer)
{
    if (!*parser) {
        tw_parser_options options = r->options;
        options.keep = keep;
        options.observer = observer;
        options.text_piece_bytes = keep == TW_KEEP_ALL || r->reads_text ? 0 : TEXT_PIECE_BYTES;
        *parser = tw_parser_new(&options);
    }
    if (!*parser) {
        tw_rewriter_fail(r, TW_NO_MEMORY);
        return false;
    }
    r->parser = *parser;
    r->document = tw_parser_document(*parser);
    return true;
}

tw_status tw_rewriter_flush(tw_rewriter *r, uint64_t limit, tw_buffer *out)
{
    if (r->status == TW_OK) {
        r->status = tw_splicer_flush(&r->splicer, limit, out);
        r->final = r->splicer.written;
    }
    return r->status;
}

tw_changes tw_rewriter_changes(const tw_rewriter *rewriter)
{
    const tw_splicer *splicer = &rewriter->splicer;
    size_t count = rewriter->status == TW_OK ? splicer->changes.count : 0;
    return (tw_changes){splicer->changes.items, count, rewriter->final};
}

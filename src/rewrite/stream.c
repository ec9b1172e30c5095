/* Rewriting a stream: elements are matched as they open, and released as they close. */
#include "rewrite/rewriter.h"
#include "tree/observe.h"
#include "tree/parser.h"
#include "tree/skim.h"

tw_rule_list tw_take_stream_matches(tw_rewriter *r, tw_node element)
{
    tw_rule_list rules = {0};
    /* The matcher could tell too, but only if it were shown every element. */
    if (TW_UNLIKELY(tw_parser_is_in_template(r->parser, element)))
        return rules;
    if (tw_stream_matcher_open(r->matcher, r->document, element, &rules) != TW_OK)
        tw_rewriter_fail(r, TW_NO_MEMORY);
    return rules;
}

/* ---- Before the first structural edit ---- */

static void follow_structure(tw_rewriter *r)
{
    tw_observer observer = tw_structure_observer(r);
    tw_parser_observe(r->parser, &observer);
    tw_parser_observe_tags(r->parser, NULL);
    r->follows_structure = true;
}

/* Runs the handlers. False if that leaves a structural edit to be made. */
TW_INLINE bool edit_simply(tw_rewriter *r, tw_node element, tw_rule_list rules,
                           const tw_token *token)
{
    return !tw_handle_element(r, element, token->span.start, rules) ||
           TW_LIKELY(tw_try_simple_edit(r, rules));
}

static bool on_offer(void *context, tw_node element, const tw_token *tag)
{
    tw_rewriter *r = context;
    tw_rule_list rules = tw_take_stream_matches(r, element);
    r->has_offered_edit = rules.count > 0 && !edit_simply(r, element, rules, tag);
    return !r->has_offered_edit;
}

static void handle_streamed_element(tw_rewriter *r, tw_node element, const tw_token *token,
                                    bool can_restructure)
{
    if (r->filter && !r->filter->is_observed[tw_record(r->document, element)->tag])
        return;
    tw_rule_list rules = tw_take_stream_matches(r, element);
    if (rules.count == 0)
        return;
    if (r->has_offered_edit)
        tw_edit_move(&r->edit, r->document, element);
    else if (!tw_is_early_body(r, element) && edit_simply(r, element, rules, token))
        return;
    r->has_offered_edit = false;
    if (!can_restructure) {
        tw_edit_shared_tag(r, rules, true);
        return;
    }
    follow_structure(r);
    tw_structure_join(r, element, rules, token);
}

static void on_opened(void *context, tw_node element, const tw_token *token)
{
    tw_rewriter *r = context;
    const tw_node_record *record = tw_record(r->document, element);
    if (TW_LIKELY(!(record->flags & TW_CLONED))) {
        handle_streamed_element(r, element, token, true);
    } else if (r->structure.adopted) {
        if (record->parent == r->structure.adopted) {
            tw_take_stream_matches(r, record->parent);
            r->structure.adopted = TW_NO_NODE;
        }
        handle_streamed_element(r, element, token, false);
    }
}

static void on_recovery(void *context, const tw_recovery *recovery, const tw_token *token)
{
    tw_rewriter *r = context;
    if (recovery->type == TW_RECOVERY_REOPENED && !r->structure.adopted)
        handle_streamed_element(r, recovery->node, token, true);
    else
        tw_structure_prepare(r, recovery, token);
}

/* ---- Input ---- */

static bool make_matcher(tw_rewriter *r)
{
    const tw_selector **selectors = (const tw_selector **)tw_allocate_zeroed(
        r->options.allocator, r->selecting_count, sizeof *selectors);
    tw_status status = selectors ? TW_OK : TW_NO_MEMORY;
    for (size_t i = 0; status == TW_OK && i < r->selecting_count; i++) {
        tw_selector_error reason;
        selectors[i] = r->rules[r->selecting[i]].rule.selector;
        if (tw_selector_looks_ahead(selectors[i], &reason)) {
            r->message = reason.message;
            status = TW_INVALID_ARGUMENT;
        }
    }
    if (status == TW_OK)
        status =
            tw_stream_matcher_new(selectors, r->selecting_count, r->options.allocator, &r->matcher);
    tw_release(r->options.allocator, (void *)selectors);
    if (status != TW_OK)
        tw_rewriter_fail(r, status);
    return status == TW_OK;
}

/* Whether the stream can take more input. */
static bool is_ready(tw_rewriter *r)
{
    if (r->status == TW_OK && r->is_finished)
        tw_rewriter_fail(r, TW_INVALID_ARGUMENT);
    if (r->status != TW_OK || r->is_streaming)
        return r->status == TW_OK;

    tw_observer observer = {.context = r, .opened = on_opened, .recovery = on_recovery};
    if ((!r->matcher && !make_matcher(r)) ||
        !tw_rewriter_use_parser(r, &r->stream_parser, TW_KEEP_OPEN_ELEMENTS, &observer))
        return false;
    tw_stream_matcher_reset(r->matcher);
    tw_parser_reset(r->parser);
    tw_parser_observe(r->parser, &observer);
    if (r->filter)
        r->filter->offer = on_offer;
    tw_parser_observe_tags(r->parser, r->filter);
    if (r->all_listeners)
        follow_structure(r);
    r->is_streaming = true;
    return true;
}

tw_status tw_rewriter_feed(tw_rewriter *rewriter, const char *bytes, size_t len, tw_buffer *out)
{
    tw_rewriter *r = rewriter;
    if (!is_ready(r))
        return r->status;
    tw_splicer_take(&r->splicer, (tw_string){bytes, len});
    if (!tw_rewriter_check_parser(r, tw_parser_feed(r->parser, bytes, len)))
        return r->status;
    return tw_rewriter_flush(r, tw_structure_settled(r, tw_parser_offset(r->parser)), out);
}

tw_status tw_rewriter_finish(tw_rewriter *rewriter, tw_buffer *out)
{
    tw_rewriter *r = rewriter;
    if (!is_ready(r))
        return r->status;
    r->is_finished = true;
    tw_splicer_take(&r->splicer, TW_LITERAL(""));
    /* Elements that the end of the input implies may be the first to be edited. */
    if (!r->follows_structure && (!r->filter || r->filter->observes_frame) &&
        tw_parser_may_lack_body(r->parser)) {
        tw_node current = TW_NO_NODE;
        tw_parser_open_elements(r->parser, &current, 1);
        follow_structure(r);
        tw_structure_join_at(r, current, tw_parser_offset(r->parser));
    }
    if (!tw_rewriter_check_parser(r, tw_parser_finish(r->parser)))
        return r->status;
    tw_structure_settled(r, r->splicer.chunk_start);
    return tw_rewriter_flush(r, r->splicer.chunk_start, out);
}

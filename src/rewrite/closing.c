/* Structural edits at the end of an element. */
#include "rewrite/structure.h"

tw_plan *tw_plan_for(tw_rewriter *r, tw_node element)
{
    tw_structure *s = &r->structure;
    tw_node_state *state = tw_state_of(r, element);
    if (state->plan)
        return &s->plans.items[state->plan - 1];
    if (!s->unused_plan) {
        const tw_buffer empty = {.allocator = r->options.allocator};
        if (!TW_ARRAY_PUSH(r->options.allocator, &s->plans,
                           (tw_plan){empty, empty, empty, empty})) {
            tw_rewriter_fail(r, TW_NO_MEMORY);
            return NULL;
        }
        s->unused_plan = (uint32_t)s->plans.count;
    }
    state->plan = s->unused_plan;
    tw_plan *plan = &s->plans.items[state->plan - 1];
    s->unused_plan = plan->next_unused;
    s->plans_in_use++;
    plan->append.len = plan->after.len = plan->new_name.len = plan->owed.len = 0;
    plan->append.status = plan->after.status = plan->new_name.status = plan->owed.status = TW_OK;
    return plan;
}

static void release_plan(tw_structure *s, tw_node_state *state)
{
    s->plans.items[state->plan - 1].next_unused = s->unused_plan;
    s->unused_plan = state->plan;
    s->plans_in_use--;
    state->plan = 0;
}

/* How an element comes to be closed. */
typedef struct end {
    tw_span tag; /* its own; or empty, where it ends */
    bool is_written;
    bool is_at_once; /* by its own start tag, or by the `</br>` that stands for one */
} end;

static end describe_end(const tw_rewriter *r, const tw_node_record *record, const tw_token *token)
{
    const tw_structure *s = &r->structure;
    if (tw_has_class(record, TW_CLASS_VOID) ||
        (record->flags & TW_START_TAG_WRITTEN && token->type == TW_TOKEN_START_TAG &&
         record->start == (uint32_t)token->span.start))
        return (end){.tag = tw_point(token->span.end), .is_at_once = true};

    bool is_body = tw_is_html(record, TW_TAG_BODY);
    if (is_body || tw_is_html(record, TW_TAG_HTML)) {
        tw_span tag = s->end_tags[is_body];
        if (tag.end > tag.start)
            return (end){.tag = tag, .is_written = true};
        if (!is_body && s->end_tags[1].end > 0)
            return (end){.tag = tw_point(s->end_tags[1].end)};
        return (end){.tag = tw_point(tw_place_of(r, token))};
    }
    /* Within a select, its start tag acts as its end tag. */
    bool ends_select = tw_is_html(record, TW_TAG_SELECT) && token->type == TW_TOKEN_START_TAG &&
                       token->tag == TW_TAG_SELECT;
    bool ends_head = tw_is_html(record, TW_TAG_HEAD) && token->type == TW_TOKEN_END_TAG &&
                     token->tag == TW_TAG_HEAD;
    if (record->flags & TW_END_TAG_WRITTEN || ends_select || ends_head)
        return (end){.tag = token->span, .is_written = true};
    return (end){.tag = tw_point(tw_place_of(r, token))};
}

/* Edits to raw text are each harmless, but together with the rest they may spell its end tag. */
static void check_raw_content(tw_rewriter *r, tw_node element, tw_tag tag, uint64_t content_end,
                              bool is_renamed)
{
    tw_span content = {r->structure.raw.checked_from, content_end};
    tw_edit *edit = &r->edit;
    edit->scratch.len = 0;
    edit->span = tw_point(content.start);
    if (!tw_splicer_preview(&r->splicer, content, &edit->scratch) && !is_renamed)
        return;
    tw_status status = tw_check_within(edit, r->document, tw_record(r->document, element)->parent,
                                       tw_buffer_string(&edit->scratch));
    tw_rewriter_check(r, status == TW_OK ? tw_check_raw_text(edit, tag) : status);
}

static void close_raw_text(tw_rewriter *r, tw_node element, const tw_plan *plan, end how)
{
    tw_structure *s = &r->structure;
    const tw_node_state *state = tw_state_of(r, element);
    bool is_renamed = plan->new_name.len > 0;
    if (s->raw.checked_from != TW_NOWHERE && !state->lacks_tag)
        check_raw_content(r, element,
                          is_renamed ? plan->new_tag : tw_record(r->document, element)->tag,
                          how.tag.start, is_renamed);
    if (!how.is_written && !state->lacks_tag)
        s->is_endless = s->raw.state == TW_STATE_PLAINTEXT || s->script_may_be_escaped;
    s->raw = (tw_raw_element){.checked_from = TW_NOWHERE};
    s->script_may_be_escaped = false;
}

static bool is_renamed_unlike(const tw_node_record *record, const tw_plan *plan)
{
    return plan->new_name.len > 0 && !tw_tags_are_alike(record->tag, plan->new_tag);
}

static void close_at_end_tag(tw_rewriter *r, tw_node element, const tw_plan *plan, tw_span tag,
                             bool is_start_tag)
{
    bool keeps = !tw_state_of(r, element)->lacks_tag;
    if (!keeps || is_renamed_unlike(tw_record(r->document, element), plan))
        tw_write_closers(r, tag.start);
    tw_insert_at(r, tag.start, tw_buffer_string(&plan->owed), TW_STATE_DATA);
    bool is_replaced = is_start_tag && plan->new_name.len > 0;
    tw_decide(r, tag, keeps && !is_replaced);
    if (is_replaced) {
        tw_insert_end_tag(r, tag.start, tw_buffer_string(&plan->new_name));
    } else if (keeps && plan->new_name.len > 0) {
        tw_span name = tw_tag_name_span(&r->splicer, tag);
        tw_put(&r->splicer.text, tw_buffer_string(&plan->new_name));
        tw_splice_markup(&r->splicer, name, TW_SPLICE_VERBATIM);
    }
}

static void close_by_implication(tw_rewriter *r, tw_node element, const tw_plan *plan, uint64_t at,
                                 const tw_token *token)
{
    const tw_node_record *record = tw_record(r->document, element);
    tw_node_state *state = tw_state_of(r, element);
    if (plan->owed.len > 0)
        tw_put(tw_extend_closers(r, at, record->tag, true), tw_buffer_string(&plan->owed));
    bool needs_end_tag = plan->after.len > 0 || is_renamed_unlike(record, plan);
    if (needs_end_tag || state->is_unwrapped)
        tw_write_closers(r, at);
    if (state->lacks_tag)
        return;

    tw_string name = plan->new_name.len > 0 ? tw_buffer_string(&plan->new_name)
                                            : tw_element_name(r->document, record);
    if (needs_end_tag) {
        if (!r->structure.is_endless)
            tw_insert_end_tag(r, at, name);
        state->lacks_tag = true; /* for its clones, which the output will not reopen */
    } else if (plan->new_name.len > 0) {
        bool is_optional = tw_has_class(record, TW_CLASS_OPTIONAL_END);
        tw_put_end_tag(tw_extend_closers(r, at, plan->new_tag, is_optional), name);
    } else {
        tw_note_closer(r, token, record, state->has_new_tag);
    }
}

void tw_edit_closed(tw_rewriter *r, tw_node element, const tw_token *token)
{
    static const tw_plan no_plan;
    tw_structure *s = &r->structure;
    const tw_node_record *record = tw_record(r->document, element);
    tw_node_state *state = tw_state_of(r, element);
    end how = describe_end(r, record, token);
    tw_settle_opening(r, how.tag.start, element);
    if (record->flags & TW_SELF_CLOSING && !how.is_at_once &&
        (uint32_t)how.tag.start != record->content_start && (s->dropping > 0 || state->plan))
        r->report.unclosed++;
    if (r->template.is_in_use && !how.is_at_once)
        tw_check_end_in_template(r, record, how.tag.start,
                                 state->plan || (state->drops_content && !state->is_hidden));

    /* A token that the end of the input cuts off goes with the content around it. */
    bool ends_input = token->type == TW_TOKEN_EOF && s->epilogue == TW_NOWHERE;
    tw_decide_until(r, ends_input ? token->span.end : how.tag.start);
    s->dropping -= state->drops_content;

    const tw_plan *plan = state->plan ? &s->plans.items[state->plan - 1] : &no_plan;
    bool is_raw = element == s->raw.element;
    if (plan->append.len > 0) {
        if (!is_raw)
            tw_write_closers(r, how.tag.start);
        tw_insert_at(r, how.tag.start, tw_buffer_string(&plan->append),
                     is_raw ? s->raw.state : TW_STATE_DATA);
    }
    if (is_raw)
        close_raw_text(r, element, plan, how);

    if (how.is_written)
        close_at_end_tag(r, element, plan, how.tag, token->type == TW_TOKEN_START_TAG);
    else if (!how.is_at_once)
        close_by_implication(r, element, plan, how.tag.start, token);
    else if (plan->new_name.len > 0) /* a form in a table */
        tw_insert_end_tag(r, how.tag.end, tw_buffer_string(&plan->new_name));
    tw_insert_at(r, how.tag.end, tw_buffer_string(&plan->after), TW_STATE_DATA);
    if (state->plan)
        release_plan(s, state);
}

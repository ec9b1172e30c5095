/* Structural edits at the end of an element. */
#include "rewrite/nodes.h"

/* How an element ends in the input. */
typedef struct end {
    tw_span tag; /* its end tag, or an empty span where it ends */
    bool is_written;
    bool is_at_once; /* it is closed by its own start tag, or is a `</br>` */
} end;

static end describe_end(const tw_structure *s, tw_node element, const tw_token *token)
{
    unsigned origin = tw_view_origin(s->document, element);
    tw_tag name = tw_html_tag_of(s->document, element);
    if (tw_tag_has_class(name, TW_CLASS_VOID) ||
        (origin & TW_START_TAG_WRITTEN && token->type == TW_TOKEN_START_TAG &&
         tw_view_start(s->document, element) == (uint32_t)token->span.start))
        return (end){.tag = tw_point(token->span.end), .is_at_once = true};

    bool is_body = name == TW_TAG_BODY;
    if (is_body || name == TW_TAG_HTML) {
        tw_span tag = s->end_tags[is_body];
        if (tag.end > tag.start)
            return (end){.tag = tag, .is_written = true};
        if (!is_body && s->end_tags[1].end > 0)
            return (end){.tag = tw_point(s->end_tags[1].end)};
        return (end){.tag = tw_point(tw_place_of(s, token))};
    }
    /* Within a select, its start tag acts as its end tag. */
    bool ends_select =
        name == TW_TAG_SELECT && token->type == TW_TOKEN_START_TAG && token->tag == TW_TAG_SELECT;
    bool ends_head =
        name == TW_TAG_HEAD && token->type == TW_TOKEN_END_TAG && token->tag == TW_TAG_HEAD;
    if (origin & TW_END_TAG_WRITTEN || ends_select || ends_head)
        return (end){.tag = token->span, .is_written = true};
    return (end){.tag = tw_point(tw_place_of(s, token))};
}

/* Edits that are each harmless may together spell the end tag, so the whole content is checked. */
static void close_raw_text(tw_structure *s, tw_node element, const tw_end_plan *plan, end how)
{
    const tw_node_state *state = tw_state_of(s, element);
    bool is_renamed = plan->new_name.len > 0;
    if (s->raw.checked_from != TW_NOWHERE && !state->lacks_tag) {
        tw_span content = {s->raw.checked_from, how.tag.start};
        tw_tag tag = is_renamed ? plan->new_tag : tw_view_tag(s->document, element);
        tw_edit *edit = &s->run->edit;
        edit->scratch.len = 0;
        edit->span = tw_point(content.start);
        if (tw_splicer_preview(&s->run->splicer, content, &edit->scratch) || is_renamed)
            tw_run_check(s->run, tw_edit_check_raw_text(edit, s->document, element, tag));
    }
    if (!how.is_written && !state->lacks_tag)
        s->in_endless_text = s->raw.state == TW_STATE_PLAINTEXT || s->script_may_be_escaped;
    s->raw = (tw_raw_element){.checked_from = TW_NOWHERE};
    s->script_may_be_escaped = false;
}

static bool is_renamed_unlike(const tw_structure *s, tw_node element, const tw_end_plan *plan)
{
    return plan->new_name.len > 0 &&
           !tw_tags_are_alike(tw_html_tag_of(s->document, element), plan->new_tag);
}

static void close_at_end_tag(tw_structure *s, tw_node element, const tw_end_plan *plan, tw_span tag,
                             bool is_start_tag)
{
    bool keeps = !tw_state_of(s, element)->lacks_tag;
    if (!keeps || is_renamed_unlike(s, element, plan))
        tw_write_implied_ends(s, tag.start);
    tw_insert_at(s, tag.start, &plan->deferred_ends, TW_STATE_DATA);
    bool is_replaced = is_start_tag && plan->new_name.len > 0;
    tw_pass_token(s, tag, keeps && !is_replaced);
    if (is_replaced)
        tw_insert_end_tag(s, tag.start, tw_buffer_string(&plan->new_name));
    else if (keeps && plan->new_name.len > 0)
        tw_splice_tag_name(&s->run->splicer, tag, tw_buffer_string(&plan->new_name));
}

static void close_by_implication(tw_structure *s, tw_node element, const tw_end_plan *plan,
                                 uint64_t at, const tw_token *token)
{
    tw_tag tag = tw_html_tag_of(s->document, element);
    tw_node_state *state = tw_state_of(s, element);
    if (plan->deferred_ends.len > 0)
        tw_put(tw_more_implied_ends(s, at, tag, true), tw_buffer_string(&plan->deferred_ends));
    bool needs_end_tag = plan->after.len > 0 || is_renamed_unlike(s, element, plan);
    if (needs_end_tag || state->is_unwrapped)
        tw_write_implied_ends(s, at);
    if (state->lacks_tag)
        return;

    tw_string name = plan->new_name.len > 0 ? tw_buffer_string(&plan->new_name)
                                            : tw_view_name(s->document, element);
    if (needs_end_tag) {
        if (!s->in_endless_text)
            tw_insert_end_tag(s, at, name);
        state->lacks_tag = true; /* for its clones, which the output will not reopen */
    } else if (plan->new_name.len > 0) {
        bool is_optional = tw_tag_has_class(tag, TW_CLASS_OPTIONAL_END);
        tw_put_end_tag(tw_more_implied_ends(s, at, plan->new_tag, is_optional), name);
    } else {
        tw_note_implied_end(s, token, element, state->has_new_tag);
    }
}

/* HTML leaves `<div/>` open, so an edit of it or around it takes in what follows. In XHTML and Vue
 * the author meant it to be empty, and must not lose that content. */
static void note_widened_edit(tw_structure *s, tw_node element, uint64_t at)
{
    s->run->report.unclosed++;
    if (s->refuses_widening)
        tw_run_refuse(s->run,
                      "HTML leaves a tag such as <div/> open, so an edit would take in what "
                      "follows; give it an end tag",
                      tw_start_tag_span(s->document, element, at).start);
}

void tw_edit_closed(tw_structure *s, tw_node element, const tw_token *token)
{
    static const tw_end_plan no_plan;
    tw_node_state *state = tw_state_of(s, element);
    end how = describe_end(s, element, token);
    tw_finish_content_start(s, how.tag.start, element);
    if (tw_view_origin(s->document, element) & TW_SELF_CLOSING && !how.is_at_once &&
        (uint32_t)how.tag.start != tw_view_content_start(s->document, element) &&
        (s->dropping > 0 || state->plan))
        note_widened_edit(s, element, how.tag.start);
    if (s->template && !how.is_at_once)
        tw_guard_end(s->template, element, how.tag.start,
                     state->plan || (state->drops_content && !state->is_dropped));

    /* A token that the end of the input cuts off is kept or cut with the content around it. */
    bool ends_input = token->type == TW_TOKEN_EOF && s->body_end == TW_NOWHERE;
    tw_pass_until(s, ends_input ? token->span.end : how.tag.start);
    s->dropping -= state->drops_content;

    const tw_end_plan *plan = state->plan ? &s->plans.items[state->plan - 1] : &no_plan;
    bool is_raw = element == s->raw.element;
    if (plan->append.len > 0) {
        if (!is_raw)
            tw_write_implied_ends(s, how.tag.start);
        tw_insert_at(s, how.tag.start, &plan->append, is_raw ? s->raw.state : TW_STATE_DATA);
    }
    if (is_raw)
        close_raw_text(s, element, plan, how);

    if (how.is_written)
        close_at_end_tag(s, element, plan, how.tag, token->type == TW_TOKEN_START_TAG);
    else if (!how.is_at_once)
        close_by_implication(s, element, plan, how.tag.start, token);
    else if (plan->new_name.len > 0) /* a form in a table */
        tw_insert_end_tag(s, how.tag.end, tw_buffer_string(&plan->new_name));
    tw_insert_at(s, how.tag.end, &plan->after, TW_STATE_DATA);
    if (state->plan)
        tw_release_plan(s, state);
}

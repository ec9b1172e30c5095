/* Following the parser's events, for the edits that depend on them. */
#include "rewrite/structure.h"

#include "base/utf8.h"

enum { BUFFER_COUNT = 5 };

static void list_buffers(tw_structure *s, tw_buffer *buffers[BUFFER_COUNT])
{
    tw_buffer *all[BUFFER_COUNT] = {&s->closers.tags, &s->opening.prepend, &s->opening.text,
                                    &s->removed_attributes[0], &s->removed_attributes[1]};
    memcpy((void *)buffers, (const void *)all, sizeof all);
}

void tw_structure_init(tw_structure *s, const tw_allocator *allocator)
{
    tw_buffer *buffers[BUFFER_COUNT];
    list_buffers(s, buffers);
    for (size_t i = 0; i < BUFFER_COUNT; i++)
        buffers[i]->allocator = allocator;
}

void tw_structure_free(tw_structure *s, const tw_allocator *allocator)
{
    tw_buffer *buffers[BUFFER_COUNT];
    list_buffers(s, buffers);
    for (size_t i = 0; i < BUFFER_COUNT; i++)
        tw_buffer_free(buffers[i]);
    for (size_t i = 0; i < s->plans.count; i++) {
        tw_buffer_free(&s->plans.items[i].append);
        tw_buffer_free(&s->plans.items[i].after);
        tw_buffer_free(&s->plans.items[i].new_name);
        tw_buffer_free(&s->plans.items[i].owed);
    }
    tw_release(allocator, s->plans.items);
    tw_release(allocator, s->nodes.items);
    tw_release(allocator, s->broken_head.rules.items);
}

void tw_structure_reset(tw_structure *s)
{
    tw_buffer *buffers[BUFFER_COUNT];
    list_buffers(s, buffers);
    for (size_t i = 0; i < BUFFER_COUNT; i++) {
        buffers[i]->len = 0;
        buffers[i]->status = TW_OK;
    }
    if (s->plans_in_use > 0) {
        for (size_t i = 0; i < s->plans.count; i++)
            s->plans.items[i].next_unused = (uint32_t)i;
        s->unused_plan = (uint32_t)s->plans.count;
    }
    s->nodes.count = s->plans_in_use = s->dropping = 0;
    s->decided = s->last_token_end = 0;
    s->opening.element = s->adopted = TW_NO_NODE;
    s->broken_head.head = s->broken_head.body = TW_NO_NODE;
    s->broken_head.is_open = s->opening.has_text = s->opening.follows_newline = false;
    s->raw = (tw_raw_element){.checked_from = TW_NOWHERE};
    s->closers.at = s->delayed_text = s->epilogue = s->unfinished = TW_NOWHERE;
    s->end_tags[0] = s->end_tags[1] = tw_point(0);
    s->in_cdata = s->script_may_be_escaped = s->is_endless = false;
}

/* Gives every node a state. False on failure. */
static bool cover_nodes(tw_rewriter *r)
{
    enum { SPARE = 64 };
    tw_structure *s = &r->structure;
    if (TW_LIKELY(s->nodes.count >= r->document->nodes.count))
        return true;
    size_t extra = r->document->nodes.count + SPARE - s->nodes.count;
    if (!TW_ARRAY_RESERVE(r->options.allocator, &s->nodes, extra)) {
        tw_rewriter_fail(r, TW_NO_MEMORY);
        return false;
    }
    memset(s->nodes.items + s->nodes.count, 0, extra * sizeof *s->nodes.items);
    s->nodes.count += extra;
    return true;
}

/* ---- Elements that open ---- */

static tw_node container_of(const tw_rewriter *r, tw_node node)
{
    return tw_container(r->document, tw_record(r->document, node)->parent);
}

static tw_rule_list take_matches(tw_rewriter *r, tw_node element)
{
    return r->tree ? tw_take_document_matches(r, element) : tw_take_stream_matches(r, element);
}

/* Leaves the element's edit in `r->edit`. False on failure. */
static bool run_element_handlers(tw_rewriter *r, tw_node element, tw_rule_list rules,
                                 const tw_token *token)
{
    tw_node_state *state = tw_state_of(r, element);
    for (size_t i = 0; i < rules.count; i++)
        state->listeners |= r->rules[r->selecting[rules.items[i]]].listener;
    if (element == r->waiting) {
        tw_resume_waiting_edit(r);
        return true;
    }
    return tw_handle_element(r, element, token->span.start, rules);
}

static void begin_content(tw_rewriter *r, tw_node element, const tw_token *token)
{
    const tw_node_record *record = tw_record(r->document, element);
    if (record->ns != TW_NS_HTML)
        return;
    if (tw_drops_newline(record->tag) && !r->edit.is_structural)
        r->splicer.pre_end = token->span.end;
    if (!(tw_tag_traits[record->tag] & TW_TRAIT_TEXT_CONTENT))
        return;
    tw_state state = tw_tag_content_state(record->tag, r->options.scripting);
    if (state == TW_STATE_DATA)
        return;
    bool has_listeners = r->document_listeners || tw_state_of(r, element)->listeners;
    bool is_watched = tw_edit_changes_content(&r->edit) || r->edit.new_name.len > 0 ||
                      (has_listeners && r->reads_text);
    is_watched &= !r->edit.is_removed && state != TW_STATE_PLAINTEXT;
    r->structure.raw = (tw_raw_element){element, state, is_watched ? token->span.end : TW_NOWHERE};
}

static void hide(tw_rewriter *r, tw_node element, const tw_token *token)
{
    unsigned flags = tw_record(r->document, element)->flags;
    tw_node_state *state = tw_state_of(r, element);
    state->is_hidden = true;
    state->lacks_tag |= !(flags & TW_CLONED);
    if (r->structure.epilogue == TW_NOWHERE)
        tw_decide(r, flags & TW_START_TAG_WRITTEN ? token->span : tw_point(token->span.start),
                  false);
    tw_drop_content(r, element);
}

/* For formatting reopened after `</body>` or in `plaintext`, where no tag can be written. */
static void edit_in_passing(tw_rewriter *r, tw_node clone, tw_rule_list rules, uint64_t at)
{
    if (r->edit.is_removed) {
        if (r->structure.raw.element)
            tw_decide_until(r, at);
        tw_drop_content(r, clone);
    } else if (rules.count > 0 && !tw_state_of(r, clone)->lacks_tag) {
        tw_edit_shared_tag(r, rules, r->edit.is_structural);
    }
}

static void make_element_edits(tw_rewriter *r, tw_node element, tw_rule_list rules,
                               const tw_token *token)
{
    tw_edit *edit = &r->edit;
    if (edit->record->flags & TW_CLONED &&
        (r->structure.epilogue != TW_NOWHERE || r->structure.raw.element)) {
        edit_in_passing(r, element, rules, token->span.start);
        return;
    }
    const tw_node_record *parent = tw_record(r->document, container_of(r, element));
    if (tw_is_table_part(edit->record) && tw_state_of(r, container_of(r, element))->is_unwrapped) {
        if (tw_state_of(r, container_of(r, element))->unwraps_parts)
            edit->is_structural = edit->is_unwrapped = edit->in_unwrapped_table = true;
        else if (parent->tag == TW_TAG_TEMPLATE && !edit->is_removed)
            tw_rewriter_refuse(r, "without its template, this part of a table would be misread",
                               token->span.start);
    }
    begin_content(r, element, token);
    tw_edit_opened(r, element, rules, token);
}

void tw_enter(tw_rewriter *r, tw_node element, tw_rule_list rules, const tw_token *token)
{
    const tw_node_state *parent = tw_state_of(r, container_of(r, element));
    tw_state_of(r, element)->listeners = parent->listeners;
    if (parent->drops_content) {
        hide(r, element, token);
        return;
    }
    if (!tw_postpone_opening(r, element, rules) && run_element_handlers(r, element, rules, token))
        make_element_edits(r, element, rules, token);
}

/* Starts an element afresh that the adoption agency has taken out of dropped content. */
static void enter_if_uncovered(tw_rewriter *r, tw_node element, tw_rule_list rules,
                               const tw_token *token)
{
    tw_node_state *state = tw_state_of(r, element);
    if (!state->is_hidden || tw_state_of(r, container_of(r, element))->drops_content)
        return;
    tw_decide_until(r, token->span.start);
    r->structure.dropping--;
    *state = (tw_node_state){.lacks_tag = state->lacks_tag};
    tw_enter(r, element, rules, token);
}

/* A clone of the adoption agency continues its original, whose state and plan it has taken over.
 * The last one to open is put inside the block that was moved. */
static void continue_original(tw_rewriter *r, tw_node clone, const tw_token *token)
{
    tw_structure *s = &r->structure;
    tw_node block = s->adopted;
    if (container_of(r, clone) == block) {
        s->adopted = TW_NO_NODE;
        tw_node_state *moved = tw_state_of(r, block);
        if (moved->is_hidden || !r->tree)
            enter_if_uncovered(r, block, take_matches(r, block), token);
    }
    tw_rule_list rules = take_matches(r, clone);
    tw_node_state *state = tw_state_of(r, clone);
    if (state->is_hidden) {
        enter_if_uncovered(r, clone, rules, token);
    } else if (tw_state_of(r, container_of(r, clone))->drops_content) {
        tw_decide_until(r, token->span.start);
        tw_drop_content(r, clone);
    } else if (rules.count > 0 && !state->lacks_tag &&
               run_element_handlers(r, clone, rules, token)) {
        tw_edit_shared_tag(r, rules, r->edit.is_structural);
    }
}

/* With no token to follow, the elements that the end implies come after a byte order mark. */
static void pass_lone_bom(tw_rewriter *r, const tw_token *end)
{
    if (!r->options.keep_bom && r->splicer.written == 0 && end->span.end >= TW_BOM_BYTES &&
        tw_string_is(tw_splicer_source(&r->splicer, (tw_span){0, TW_BOM_BYTES}), TW_BOM))
        r->structure.last_token_end = TW_BOM_BYTES;
}

static void structure_on_opened(void *context, tw_node element, const tw_token *token)
{
    tw_rewriter *r = context;
    if (!cover_nodes(r))
        return;
    unsigned flags = tw_record(r->document, element)->flags;
    if (flags & TW_CLONED) {
        /* Formatting that is reopened is entered once its original is known. */
        if (r->structure.adopted)
            continue_original(r, element, token);
        return;
    }
    if (token->type == TW_TOKEN_EOF && r->structure.last_token_end == 0)
        pass_lone_bom(r, token);
    tw_settle_opening(r, token->span.start, TW_NO_NODE);
    *tw_state_of(r, element) = (tw_node_state){0};
    tw_enter(r, element, take_matches(r, element), token);
}

static void on_reopened(tw_rewriter *r, tw_node clone, tw_node original, const tw_token *token)
{
    tw_node_state *state = tw_state_of(r, clone);
    tw_node_state *from = tw_state_of(r, original);
    if (r->structure.adopted) {
        *state = *from;
        *from = (tw_node_state){.is_continued = true};
        return;
    }
    if (r->structure.epilogue == TW_NOWHERE)
        tw_settle_opening(r, token->span.start, TW_NO_NODE);
    *state = (tw_node_state){.lacks_tag = from->lacks_tag};
    tw_enter(r, clone, take_matches(r, clone), token);
}

void tw_structure_join_at(tw_rewriter *r, tw_node current, uint64_t offset)
{
    tw_structure *s = &r->structure;
    s->decided = s->last_token_end = offset;
    while (tw_record(r->document, current)->flags & TW_CLONED)
        current = tw_record(r->document, current)->parent;
    const tw_node_record *around = tw_record(r->document, current);
    if (around->type != TW_NODE_ELEMENT || around->ns != TW_NS_HTML)
        return;
    if (tw_drops_newline(around->tag) && around->content_start == (uint32_t)offset)
        r->splicer.pre_end = offset;
    tw_state state = tw_tag_content_state(around->tag, r->options.scripting);
    if (state != TW_STATE_DATA)
        s->raw = (tw_raw_element){current, state, TW_NOWHERE};
    /* Only long text has begun to pass by, in pieces. */
    s->script_may_be_escaped =
        state == TW_STATE_SCRIPT_DATA && around->content_start != (uint32_t)offset;
}

void tw_structure_join(tw_rewriter *r, tw_node element, tw_rule_list rules, const tw_token *token)
{
    tw_structure_join_at(r, container_of(r, element), token->span.start);
    if (cover_nodes(r) && !tw_postpone_opening(r, element, rules))
        make_element_edits(r, element, rules, token);
}

/* ---- The other events ---- */

static bool structure_on_closed(void *context, tw_node element, const tw_token *token)
{
    tw_rewriter *r = context;
    if (!cover_nodes(r) || tw_state_of(r, element)->is_continued ||
        tw_postpone_closing(r, element, token))
        return false;
    if (tw_is_early_body(r, element))
        tw_open_postponed_body(r, token);
    r->structure.is_endless |= token->type == TW_TOKEN_EOF && r->structure.in_cdata;
    tw_edit_closed(r, element, token);
    return false;
}

static void on_leaf(void *context, tw_node parent, const tw_token *token)
{
    if (cover_nodes(context))
        tw_edit_leaf(context, parent, token);
}

static void structure_on_token(void *context, const tw_token *token)
{
    tw_rewriter *r = context;
    tw_structure *s = &r->structure;
    if (token->type == TW_TOKEN_EOF)
        return;
    s->last_token_end = token->span.end;
    if (token->type == TW_TOKEN_END_TAG && token->tag == TW_TAG_HEAD)
        tw_close_broken_head(r, token);
    if (token->type != TW_TOKEN_CHARACTER)
        return;
    tw_pass_newline(r, token->span.end);
    /* Whitespace in a table waits for the rest of its run. */
    if (!token->continues)
        s->delayed_text = TW_NOWHERE;
    else if (s->delayed_text == TW_NOWHERE && s->decided < token->span.end)
        s->delayed_text = token->span.start;
}

/* An end tag, or a second `<a>`, may concern formatting that is closed but could be reopened. */
static void on_forgotten(tw_rewriter *r, tw_node element, const tw_token *token, bool lacks_tag)
{
    tw_tag tag = tw_record(r->document, element)->tag;
    if (token->type == TW_TOKEN_START_TAG && tag == TW_TAG_A && !lacks_tag) {
        tw_put_end_tag(tw_extend_closers(r, token->span.start, tag, false), tw_tag_name(tag));
    } else if (token->type == TW_TOKEN_END_TAG && r->follows_structure) {
        tw_settle_opening(r, token->span.start, TW_NO_NODE);
        tw_decide(r, token->span, !lacks_tag);
    }
}

static void on_body_end(tw_rewriter *r, tw_node element, const tw_token *token)
{
    tw_structure *s = &r->structure;
    /* In SVG or MathML, more content may follow with no word of the body being resumed. */
    tw_node current = TW_NO_NODE;
    tw_parser_open_elements(r->parser, &current, 1);
    if (tw_record(r->document, current)->ns != TW_NS_HTML)
        return;
    s->end_tags[tw_record(r->document, element)->tag == TW_TAG_BODY] = token->span;
    if (s->epilogue == TW_NOWHERE)
        s->epilogue = token->span.start;
}

static void on_resumed(tw_rewriter *r)
{
    tw_structure *s = &r->structure;
    if (s->epilogue != TW_NOWHERE)
        tw_settle_opening(r, s->epilogue, TW_NO_NODE);
    s->epilogue = TW_NOWHERE;
    s->end_tags[0] = s->end_tags[1] = tw_point(0);
}

/* The recoveries that matter even before the first structural edit. */
static void follow_recovery(tw_rewriter *r, const tw_recovery *recovery, const tw_token *token)
{
    switch (recovery->type) {
    case TW_RECOVERY_CLOSED:
        tw_note_implied_end(r, tw_record(r->document, recovery->node), token);
        break;
    case TW_RECOVERY_ADOPTED:
        tw_settle_opening(r, token->span.start, TW_NO_NODE);
        r->structure.adopted = recovery->node;
        break;
    case TW_RECOVERY_KEPT_OPEN:
        on_body_end(r, recovery->node, token);
        break;
    case TW_RECOVERY_RESUMED:
        on_resumed(r);
        break;
    default:
        break;
    }
}

static void on_merged(tw_rewriter *r, const tw_token *tag)
{
    const tw_buffer *names = &r->structure.removed_attributes[tag->tag == TW_TAG_BODY];
    if (names->len > 0 && names->status == TW_OK)
        tw_cut_attributes(&r->splicer, tag->span, tw_buffer_string(names));
    if (tag->tag == TW_TAG_BODY)
        tw_open_postponed_body(r, tag);
}

static void structure_on_recovery(void *context, const tw_recovery *recovery, const tw_token *token)
{
    tw_rewriter *r = context;
    tw_opening *opening = &r->structure.opening;
    if (!cover_nodes(r))
        return;
    switch (recovery->type) {
    case TW_RECOVERY_REOPENED:
        on_reopened(r, recovery->node, recovery->other, token);
        break;
    case TW_RECOVERY_FORGOTTEN:
        on_forgotten(r, recovery->node, token, tw_state_of(r, recovery->node)->lacks_tag);
        break;
    case TW_RECOVERY_NEWLINE_DROPPED:
        opening->follows_newline = opening->element == recovery->node;
        break;
    case TW_RECOVERY_MERGED:
        on_merged(r, token);
        break;
    default:
        follow_recovery(r, recovery, token);
    }
}

tw_observer tw_structure_observer(tw_rewriter *r)
{
    return (tw_observer){.context = r,
                         .token = structure_on_token,
                         .opened = structure_on_opened,
                         .closed = structure_on_closed,
                         .leaf = on_leaf,
                         .recovery = structure_on_recovery};
}

void tw_structure_prepare(tw_rewriter *r, const tw_recovery *recovery, const tw_token *token)
{
    follow_recovery(r, recovery, token);
    if (recovery->type == TW_RECOVERY_CLOSED)
        tw_note_closer(r, token, tw_record(r->document, recovery->node), false);
    else if (recovery->type == TW_RECOVERY_FORGOTTEN)
        on_forgotten(r, recovery->node, token, false);
    else if (recovery->type == TW_RECOVERY_MERGED && token->tag == TW_TAG_BODY)
        r->structure.broken_head.is_open = false;
}

static uint64_t earlier(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

uint64_t tw_structure_settled(tw_rewriter *r, uint64_t parsed)
{
    tw_structure *s = &r->structure;
    tw_buffer *buffers[BUFFER_COUNT];
    list_buffers(s, buffers);
    for (size_t i = 0; i < BUFFER_COUNT; i++)
        if (buffers[i]->status != TW_OK)
            tw_rewriter_fail(r, TW_NO_MEMORY);
    if (!r->follows_structure)
        return parsed;

    uint64_t settled = earlier(parsed, s->delayed_text);
    if (s->opening.element)
        settled = earlier(settled, s->opening.at);
    if (s->plans_in_use > 0 || s->dropping > 0 || s->opening.element || s->broken_head.body)
        settled = earlier(settled, s->epilogue);
    tw_decide_until(r, settled);
    /* One byte early, to hold an insertion at the very start too. */
    return s->raw.checked_from == TW_NOWHERE ? settled : earlier(settled, s->raw.checked_from - 1);
}

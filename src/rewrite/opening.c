/* Structural edits at the start of an element. */
#include "rewrite/structure.h"

void tw_drop_content(tw_rewriter *r, tw_node element)
{
    tw_node_state *state = tw_state_of(r, element);
    r->structure.dropping += !state->drops_content;
    state->drops_content = true;
}

static void copy_buffer(tw_rewriter *r, tw_buffer *to, tw_string from)
{
    to->len = 0;
    if (tw_buffer_append(to, from.data, from.len) != TW_OK)
        tw_rewriter_fail(r, TW_NO_MEMORY);
}

static tw_string insertion(const tw_rewriter *r, tw_place place)
{
    return tw_buffer_string(&r->edit.insertions[place]);
}

/* ---- The start of the content ---- */

static tw_state content_state(const tw_rewriter *r)
{
    return r->structure.raw.element ? r->structure.raw.state : TW_STATE_DATA;
}

static void splice_in_text(tw_rewriter *r, uint64_t at, tw_string text)
{
    tw_syntax syntax = tw_syntax_in(content_state(r));
    if (text.len == 0)
        return;
    tw_put_escaped(r->splicer.scanner, &r->splicer.text, text, syntax);
    if (syntax == TW_SYNTAX_VERBATIM)
        tw_splice_markup(&r->splicer, tw_point(at), TW_SPLICE_VERBATIM);
    else
        tw_splice_in_text(&r->splicer, tw_point(at), TW_SPLICE_ESCAPED);
}

void tw_pass_newline(tw_rewriter *r, uint64_t at)
{
    tw_opening *opening = &r->structure.opening;
    if (!opening->follows_newline)
        return;
    opening->follows_newline = false;
    tw_decide(r, (tw_span){opening->at, at}, !opening->cuts_newline);
    opening->at = at;
}

bool tw_opening_takes(tw_rewriter *r, tw_node parent, const tw_token *text)
{
    tw_opening *opening = &r->structure.opening;
    if (!opening->has_text || parent != opening->element || text->type != TW_TOKEN_CHARACTER ||
        text->data.len > opening->text.len - opening->matched ||
        memcmp(opening->text.data + opening->matched, text->data.data, text->data.len) != 0)
        return false;
    tw_pass_newline(r, text->span.start);
    opening->matched += text->data.len;
    return true;
}

void tw_settle_opening(tw_rewriter *r, uint64_t at, tw_node closed)
{
    tw_opening *opening = &r->structure.opening;
    tw_node element = opening->element;
    if (!element)
        return;
    tw_pass_newline(r, at);
    opening->element = TW_NO_NODE;
    tw_insert_at(r, opening->at, tw_buffer_string(&opening->prepend), content_state(r));
    if (opening->has_text && (closed != element || opening->matched < opening->text.len)) {
        splice_in_text(r, opening->at, tw_buffer_string(&opening->text));
        tw_drop_content(r, element);
    }
    opening->has_text = false;
}

static void open_edited_content(tw_rewriter *r, tw_node element, uint64_t at)
{
    const tw_edit *edit = &r->edit;
    bool is_html = edit->record->ns == TW_NS_HTML;
    bool dropped_newline = is_html && tw_drops_newline(edit->record->tag);
    bool drops_newline = is_html && !edit->is_unwrapped && tw_drops_newline(tw_edit_tag(edit));
    if (drops_newline)
        r->splicer.pre_end = at;
    if (drops_newline && !dropped_newline) /* the seam alone */
        tw_splice_in_text(&r->splicer, tw_point(at), TW_SPLICE_ESCAPED);

    tw_opening *opening = &r->structure.opening;
    opening->element = element;
    opening->at = at;
    opening->matched = 0;
    opening->has_text = edit->has_text;
    opening->cuts_newline = dropped_newline && !drops_newline;
    copy_buffer(r, &opening->prepend, insertion(r, TW_PREPEND));
    copy_buffer(r, &opening->text, tw_edit_text(edit));
    if (!dropped_newline && !edit->has_text)
        tw_settle_opening(r, at, TW_NO_NODE);
}

/* ---- The start tag ---- */

/* How an element comes to be opened. */
typedef struct start {
    tw_span tag;       /* its own; or empty, where it is implied */
    bool is_written;   /* `tag` is a start tag */
    bool is_shared;    /* it is a clone, and its original's tag is in the output */
    bool is_implied;   /* the output implies it as the input does */
    bool ends_at_once; /* it is void, or closes itself */
} start;

static start describe_start(tw_rewriter *r, tw_node element, const tw_token *token)
{
    const tw_node_record *record = tw_record(r->document, element);
    const tw_node_state *state = tw_state_of(r, element);
    bool is_clone = record->flags & TW_CLONED;
    bool is_void = tw_has_class(record, TW_CLASS_VOID);
    bool has_tag = record->flags & TW_START_TAG_WRITTEN ||
                   (tw_is_html(record, TW_TAG_BODY) && token->type == TW_TOKEN_START_TAG &&
                    token->tag == TW_TAG_BODY);
    start how = {.is_written = has_tag && !state->lacks_tag,
                 .is_shared = is_clone && !state->lacks_tag,
                 .is_implied = !has_tag && !is_clone,
                 .ends_at_once =
                     is_void || (record->ns != TW_NS_HTML && record->flags & TW_SELF_CLOSING)};
    /* The one void element with no start tag is a `</br>`. */
    how.tag = how.is_written || is_void ? token->span : tw_point(tw_place_of(r, token));
    return how;
}

static bool edit_renames_unlike(const tw_edit *edit)
{
    return edit->new_name.len > 0 && !tw_tags_are_alike(edit->record->tag, edit->new_tag);
}

/* After `<li>a`, a removed `<li>b` needs no `</li>` if whatever ends it would end the first. That
 * does not hold for a row, whose content may stay by being put before the table. */
static void remove_element(tw_rewriter *r, tw_node element, start how)
{
    tw_closers *closers = &r->structure.closers;
    const tw_node_record *record = r->edit.record;
    if (closers->at == how.tag.start && closers->tags.len > 0 && closers->are_optional &&
        !tw_has_class(record, TW_CLASS_TABLE_PARTS) && record->ns == TW_NS_HTML &&
        tw_tags_are_alike(closers->outermost, record->tag)) {
        tw_plan *plan = tw_plan_for(r, element);
        if (plan)
            copy_buffer(r, &plan->owed, tw_buffer_string(&closers->tags));
        closers->tags.len = 0;
    }
    tw_write_closers(r, how.tag.start);
    tw_decide(r, how.tag, false);
    tw_state_of(r, element)->lacks_tag = !how.is_shared;
    tw_drop_content(r, element);
}

static void unwrap_element(tw_rewriter *r, tw_node element, start how)
{
    tw_node_state *state = tw_state_of(r, element);
    const tw_node_record *record = r->edit.record;
    tw_write_closers(r, how.tag.start);
    tw_decide(r, how.tag, false);
    state->lacks_tag = state->is_unwrapped = true;
    bool holds_parts = tw_has_class(record, TW_CLASS_SECTION | TW_CLASS_ROW) ||
                       tw_is_html(record, TW_TAG_COLGROUP);
    state->unwraps_parts =
        tw_is_html(record, TW_TAG_TABLE) || (holds_parts && r->edit.in_unwrapped_table);
}

static void keep_element(tw_rewriter *r, tw_node element, tw_rule_list rules, start how)
{
    tw_edit *edit = &r->edit;
    tw_node_state *state = tw_state_of(r, element);
    bool changes_tag = edit->new_name.len > 0 || tw_edit_changes_attributes(edit);
    if (edit_renames_unlike(edit) || !(how.is_written || how.is_shared || how.is_implied))
        tw_write_closers(r, how.tag.start);

    if (how.is_written) {
        bool gains_content =
            edit->record->ns != TW_NS_HTML && how.ends_at_once && tw_edit_changes_content(edit);
        tw_decide(r, how.tag, true);
        tw_splice_start_tag(&r->splicer, edit, how.tag, gains_content);
        if (rules.count > 0)
            tw_note_handled(r, rules, changes_tag);
    } else if (!how.is_shared &&
               (!how.is_implied || changes_tag || tw_edit_changes_content(edit))) {
        if (r->structure.closers.are_optional) /* the new tag ends them as the token did */
            r->structure.closers.tags.len = 0;
        tw_write_closers(r, how.tag.start);
        tw_check_not_endless(r, how.tag.start);
        if (r->template.is_in_use)
            tw_check_new_tag(r, how.tag.start);
        tw_write_start_tag(&r->splicer, edit, how.tag.start);
        tw_decide(r, how.tag, false);
        state->lacks_tag = false;
        state->has_new_tag = true;
        if (edit->record->flags & TW_CLONED)
            tw_note_handled(r, rules, true);
    } else {
        tw_decide(r, how.tag, true);
    }
}

/* A void element, or a foreign one that closes itself, has all its edits made at its one tag. */
static void finish_at_once(tw_rewriter *r, uint64_t at)
{
    const tw_edit *edit = &r->edit;
    if (!edit->is_removed) {
        tw_insert_at(r, at, insertion(r, TW_PREPEND), TW_STATE_DATA);
        splice_in_text(r, at, tw_edit_text(edit));
        tw_insert_at(r, at, insertion(r, TW_APPEND), TW_STATE_DATA);
        bool is_opened = edit->record->ns == TW_NS_HTML
                             ? !(tw_html_facts[tw_edit_tag(edit)].classes & TW_CLASS_VOID)
                             : tw_edit_changes_content(edit);
        if (is_opened && !edit->is_unwrapped)
            tw_insert_end_tag(r, at, tw_edit_name(edit));
    }
    tw_insert_at(r, at, insertion(r, TW_AFTER), TW_STATE_DATA);
}

static void plan_end(tw_rewriter *r, tw_node element)
{
    const tw_edit *edit = &r->edit;
    bool appends = !edit->is_removed && edit->insertions[TW_APPEND].len > 0;
    bool renames = !edit->is_removed && !edit->is_unwrapped && edit->new_name.len > 0;
    if (!appends && !renames && !edit->is_unwrapped && edit->insertions[TW_AFTER].len == 0)
        return;
    tw_plan *plan = tw_plan_for(r, element);
    if (!plan)
        return;
    copy_buffer(r, &plan->after, insertion(r, TW_AFTER));
    if (appends)
        copy_buffer(r, &plan->append, insertion(r, TW_APPEND));
    if (renames)
        copy_buffer(r, &plan->new_name, edit->new_name);
    plan->new_tag = edit->new_tag;
}

static void note_removed_attributes(tw_rewriter *r)
{
    const tw_edit *edit = &r->edit;
    bool is_body = tw_is_html(edit->record, TW_TAG_BODY);
    if (is_body || tw_is_html(edit->record, TW_TAG_HTML))
        tw_list_removed_attributes(edit, &r->structure.removed_attributes[is_body]);
}

void tw_edit_opened(tw_rewriter *r, tw_node element, tw_rule_list rules, const tw_token *token)
{
    tw_edit *edit = &r->edit;
    start how = describe_start(r, element, token);
    if (how.is_shared && !edit->is_removed && rules.count > 0) {
        tw_edit_shared_tag(r, rules, edit->is_unwrapped || edit->new_name.len > 0);
        edit->is_unwrapped = false;
        edit->new_name.len = 0;
    }
    if (edit->removes_attributes)
        note_removed_attributes(r);

    tw_decide_until(r, how.tag.start);
    if (edit->insertions[TW_BEFORE].len > 0) {
        tw_write_closers(r, how.tag.start);
        tw_insert_at(r, how.tag.start, insertion(r, TW_BEFORE), TW_STATE_DATA);
    }
    if (edit->is_removed)
        remove_element(r, element, how);
    else if (edit->is_unwrapped)
        unwrap_element(r, element, how);
    else
        keep_element(r, element, rules, how);

    if (!edit->is_structural)
        return;
    if (how.ends_at_once) {
        finish_at_once(r, how.tag.end);
        return;
    }
    plan_end(r, element);
    if (!edit->is_removed)
        open_edited_content(r, element, how.tag.end);
}

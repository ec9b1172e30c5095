/* The "in body" insertion mode, apart from start tags, and the modes after the body. */
#include "tree/modes/modes.h"

static void insert_body_text(tw_builder *b)
{
    const tw_token *text = b->token;
    tw_token without_nulls;
    if (text->has_null) {
        without_nulls = tw_filter_text(b, TW_DROP_NULLS);
        text = &without_nulls;
    }
    if (text->data.len == 0)
        return;
    tw_reconstruct_active_formatting(b);
    tw_insert_text(b, text);
    b->frameset_ok = b->frameset_ok && tw_is_blank(text->data);
}

/* The usual rule for an end tag, given its element's slot if that is in scope: pop until the
 * element has been popped, or else ignore the token. */
static tw_step end_element_in_scope(tw_builder *b, tw_slot slot)
{
    if (!slot)
        return tw_ignore(b);
    tw_pop_through(b, slot, TW_END_WRITTEN);
    return TW_DONE;
}

/* "Any other end tag". The search for its element stops at one in the special category. */
void tw_in_body_other_end_tag(tw_builder *b)
{
    tw_slot slot =
        tw_in_specific_scope(b, tw_topmost(b, tw_key(TW_NS_HTML, b->name)), TW_CLASS_SPECIAL);
    if (b->token->type == TW_TOKEN_END_TAG)
        end_element_in_scope(b, slot);
    else if (slot) /* a nobr start tag, through the adoption agency */
        tw_pop_through(b, slot, TW_END_REPORTED);
}

void tw_note_end_tag(tw_builder *b, tw_slot slot)
{
    tw_record_end_tag(tw_record_at(b, slot), b->token);
    tw_recover(b, TW_RECOVERY_KEPT_OPEN, tw_at(b, slot)->node, TW_NO_NODE);
}

/* Elements that are wrongly left open are reported when the input ends, and not here as well. */
static tw_step end_body_or_html(tw_builder *b)
{
    tw_slot body = tw_in_scope(b, TW_TAG_BODY);
    if (!body)
        return tw_ignore(b);
    /* Foreign content can go on after this without a return to "in body", so it has no end yet. */
    b->body_end = tw_current(b)->classes & TW_CLASS_FOREIGN ? 0 : (uint32_t)b->token->span.start;
    b->mode = TW_MODE_AFTER_BODY;
    if (b->token->tag == TW_TAG_HTML)
        return TW_REPROCESS;
    tw_note_end_tag(b, body);
    return TW_DONE;
}

static tw_step end_form(tw_builder *b)
{
    tw_slot slot = tw_in_scope(b, TW_TAG_FORM);
    if (tw_in_template_contents(b))
        return end_element_in_scope(b, slot);
    /* The form element pointer can only point to the innermost open form. */
    tw_node form = b->form;
    b->form_is_set = false;
    b->form = TW_NO_NODE;
    if (!slot || tw_at(b, slot)->node != form)
        return tw_ignore(b);
    tw_generate_implied_end_tags(b, TW_TAG_UNKNOWN);
    if (slot != b->top) {
        tw_report(b, TW_ERR_MISNESTED_END_TAG, tw_current(b)->node);
        tw_record_at(b, slot)->flags |= TW_MISNESTED;
    }
    tw_remove_open(b, slot, TW_END_WRITTEN);
    return TW_DONE;
}

static tw_step end_p(tw_builder *b)
{
    tw_slot p = tw_in_button_scope(b, TW_TAG_P);
    if (!p) {
        tw_report(b, TW_ERR_STRAY_P_END_TAG, TW_NO_NODE);
        tw_insert_implied(b, TW_TAG_P);
        p = b->top;
    }
    return end_element_in_scope(b, p);
}

static tw_step end_heading(tw_builder *b)
{
    tw_slot heading =
        TW_TOPMOST_OF(b, TW_TAG_H1, TW_TAG_H2, TW_TAG_H3, TW_TAG_H4, TW_TAG_H5, TW_TAG_H6);
    heading = tw_in_specific_scope(b, heading, TW_CLASS_SCOPE);
    if (heading && tw_at(b, heading)->key != b->token->tag)
        tw_report(b, TW_ERR_MISMATCHED_HEADING_END_TAG, tw_at(b, heading)->node);
    return end_element_in_scope(b, heading);
}

static tw_step end_br(tw_builder *b)
{
    tw_report(b, TW_ERR_BR_END_TAG, TW_NO_NODE);
    tw_recover(b, TW_RECOVERY_RENAMED, TW_NO_NODE, TW_NO_NODE);
    tw_reconstruct_active_formatting(b);
    tw_insert_implied(b, TW_TAG_BR);
    tw_pop(b, TW_END_WRITTEN);
    b->frameset_ok = false;
    return TW_DONE;
}

static tw_step end_marker_element(tw_builder *b)
{
    tw_slot slot = tw_in_scope(b, b->token->tag);
    end_element_in_scope(b, slot);
    if (slot)
        tw_clear_formatting_to_marker(b);
    return TW_DONE;
}

static tw_step end_tag_in_body(tw_builder *b)
{
    tw_tag tag = b->token->tag;
    switch (tag) {
    case TW_TAG_TEMPLATE:
        return tw_end_template(b);
    case TW_TAG_BODY:
    case TW_TAG_HTML:
        return end_body_or_html(b);
    case TW_TAG_FORM:
        return end_form(b);
    case TW_TAG_P:
        return end_p(b);
    case TW_TAG_LI:
        return end_element_in_scope(b, tw_in_list_item_scope(b, tag));
    case TW_TAG_DD:
    case TW_TAG_DT:
        return end_element_in_scope(b, tw_in_scope(b, tag));
    case TW_TAG_APPLET:
    case TW_TAG_MARQUEE:
    case TW_TAG_OBJECT:
        return end_marker_element(b);
    case TW_TAG_BR:
        return end_br(b);
    default:
        break;
    }
    uint32_t classes = tw_html_facts[tag].classes;
    if (classes & TW_CLASS_BLOCK_END)
        return end_element_in_scope(b, tw_in_scope(b, tag));
    if (classes & TW_CLASS_HEADING)
        return end_heading(b);
    if (classes & TW_CLASS_FORMATTING)
        tw_run_adoption_agency(b);
    else
        tw_in_body_other_end_tag(b);
    return TW_DONE;
}

tw_step tw_in_body(tw_builder *b)
{
    if (b->token->type == TW_TOKEN_END_TAG) /* the most common type to get here */
        return end_tag_in_body(b);
    switch (b->token->type) {
    case TW_TOKEN_CHARACTER:
        insert_body_text(b);
        return TW_DONE;
    case TW_TOKEN_START_TAG:
        return tw_in_body_start_tag(b);
    case TW_TOKEN_DOCTYPE:
        return tw_ignore(b);
    case TW_TOKEN_EOF:
        return tw_topmost(b, TW_TAG_TEMPLATE) ? tw_end_template(b) : tw_stop_parsing(b);
    default:
        return tw_insert_comment(b);
    }
}

/* The "after body" and "after after body" insertion modes. */
tw_step tw_after_body(tw_builder *b)
{
    bool after_html = b->mode == TW_MODE_AFTER_AFTER_BODY;
    switch (b->token->type) {
    case TW_TOKEN_CHARACTER:
        if (tw_is_blank(b->token->data))
            return tw_in_body(b);
        break; /* "in body" treats leading whitespace no differently */
    case TW_TOKEN_COMMENT:
    case TW_TOKEN_PROCESSING_INSTRUCTION:
        tw_append_leaf(b, after_html ? TW_ROOT : tw_at(b, TW_HTML_SLOT)->node);
        return TW_DONE;
    case TW_TOKEN_DOCTYPE:
        return tw_ignore(b);
    case TW_TOKEN_EOF:
        return tw_stop_parsing(b);
    default:
        break;
    }
    if (tw_is_start_tag(b, TW_TAG_HTML))
        return tw_in_body(b);
    if (tw_is_end_tag(b, TW_TAG_HTML) && !after_html) {
        if (b->context.is_set)
            return tw_ignore(b);
        tw_note_end_tag(b, TW_HTML_SLOT);
        b->mode = TW_MODE_AFTER_AFTER_BODY;
        return TW_DONE;
    }
    tw_node body = tw_at(b, tw_topmost(b, TW_TAG_BODY))->node;
    tw_report(b, TW_ERR_CONTENT_AFTER_BODY, body);
    tw_recover(b, TW_RECOVERY_RESUMED, body, TW_NO_NODE);
    return tw_reprocess_in(b, TW_MODE_IN_BODY);
}

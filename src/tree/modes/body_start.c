/* The "in body" insertion mode: start tags. */
#include "tree/modes/modes.h"

static tw_step start_html(tw_builder *b)
{
    tw_node html = tw_at(b, TW_HTML_SLOT)->node;
    if (tw_topmost(b, TW_TAG_TEMPLATE) || b->context.is_set)
        return tw_ignore(b);
    tw_report(b, TW_ERR_REPEATED_START_TAG, html);
    tw_merge_attributes(b, TW_HTML_SLOT);
    return TW_DONE;
}

/* A body element can only be the second on the stack. */
static tw_step start_body(tw_builder *b)
{
    tw_slot body = tw_topmost(b, TW_TAG_BODY);
    if (!body || tw_topmost(b, TW_TAG_TEMPLATE))
        return tw_ignore(b);
    tw_report(b, TW_ERR_REPEATED_START_TAG, tw_at(b, body)->node);
    b->frameset_ok = false;
    tw_merge_attributes(b, body);
    return TW_DONE;
}

static tw_step start_frameset(tw_builder *b)
{
    tw_node body = tw_at(b, tw_topmost(b, TW_TAG_BODY))->node;
    if (!body)
        return tw_ignore(b);
    if (!b->frameset_ok)
        return tw_ignore_as(b, TW_ERR_FRAMESET_AFTER_BODY, body);
    tw_report(b, TW_ERR_FRAMESET_AFTER_BODY, body);
    tw_recover(b, TW_RECOVERY_BODY_REMOVED, body, TW_NO_NODE);
    tw_unlink(b->document, body);
    tw_pop_above(b, TW_HTML_SLOT, TW_END_REPORTED);
    tw_insert_html_element(b);
    b->mode = TW_MODE_IN_FRAMESET;
    return TW_DONE;
}

/* Reports `code`, then pops until an element that cannot contain the token has been popped. */
static void close_outer(tw_builder *b, tw_slot slot, tw_error_code code)
{
    tw_report(b, code, tw_at(b, slot)->node);
    tw_pop_above(b, slot, TW_END_REPORTED);
    tw_pop(b, TW_END_REPORTED);
}

/* `li`, `dd` and `dt`. The standard's loop, which looks for an item to close, is a scope check. */
static void start_list_item(tw_builder *b, tw_slot sibling)
{
    if (tw_in_specific_scope(b, sibling, TW_CLASS_ITEM_BOUNDARY))
        tw_pop_through(b, sibling, TW_END_IMPLIED);
    tw_close_p_in_button_scope(b);
    tw_insert_html_element(b);
}

static void start_heading(tw_builder *b)
{
    tw_close_p_in_button_scope(b);
    if (tw_current(b)->classes & TW_CLASS_HEADING)
        close_outer(b, b->top, TW_ERR_NESTED_HEADING);
    tw_insert_html_element(b);
}

static tw_step start_form(tw_builder *b)
{
    if (b->form_is_set && !tw_in_template_contents(b))
        return tw_ignore_as(b, TW_ERR_NESTED_FORM, b->form);
    tw_close_p_in_button_scope(b);
    tw_insert_form(b);
    return TW_DONE;
}

/* "Any other start tag". */
static void any_other_start_tag(tw_builder *b)
{
    tw_reconstruct_active_formatting(b);
    tw_insert_html_element(b);
}

static void close_outer_link(tw_builder *b)
{
    uint32_t entry = tw_after_marker(b, b->formatting.last_with_tag[TW_TAG_A]);
    if (!entry)
        return;
    tw_report(b, TW_ERR_NESTED_LINK, tw_entry(b, entry)->node);
    /* The adoption agency removes the outer link, except if that is out of scope, or if the current
     * node is a link that is not in the list. In those cases it is removed below. */
    tw_slot slot = tw_entry(b, entry)->slot;
    if (tw_current(b)->key == TW_TAG_A && !tw_current(b)->formatting) {
        tw_pop(b, TW_END_REPORTED);
    } else if (!slot || tw_in_specific_scope(b, slot, TW_CLASS_SCOPE)) {
        tw_run_adoption_agency(b);
        return;
    }
    tw_remove_formatting(b, entry);
    if (slot) {
        tw_record_at(b, slot)->flags |= TW_MISNESTED;
        tw_remove_open(b, slot, TW_END_REPORTED);
    }
}

static void start_formatting(tw_builder *b)
{
    if (b->token->tag == TW_TAG_A) {
        close_outer_link(b);
    } else if (b->token->tag == TW_TAG_NOBR) {
        tw_reconstruct_active_formatting(b);
        tw_slot outer = tw_in_scope(b, TW_TAG_NOBR);
        if (outer) {
            tw_report(b, TW_ERR_NESTED_ELEMENT, tw_at(b, outer)->node);
            tw_run_adoption_agency(b);
        }
    }
    any_other_start_tag(b);
    tw_add_formatting(b, b->top);
}

static void start_button(tw_builder *b)
{
    tw_slot outer = tw_in_scope(b, TW_TAG_BUTTON);
    if (outer)
        close_outer(b, outer, TW_ERR_NESTED_ELEMENT);
    any_other_start_tag(b);
}

static tw_step start_select(tw_builder *b)
{
    if (b->context.html_tag == TW_TAG_SELECT)
        return tw_ignore(b);
    tw_slot outer = tw_in_scope(b, TW_TAG_SELECT);
    if (outer) {
        close_outer(b, outer, TW_ERR_NESTED_ELEMENT);
        tw_recover(b, TW_RECOVERY_IGNORED, TW_NO_NODE, TW_NO_NODE);
        return TW_DONE;
    }
    any_other_start_tag(b);
    b->frameset_ok = false;
    tw_select_part_opened(b);
    return TW_DONE;
}

/* Within a select, `option`, `optgroup` and `hr` close an open option, and the last two also close
 * an open optgroup. Returns whether a select is in scope. */
static bool close_options(tw_builder *b)
{
    if (!tw_in_scope(b, TW_TAG_SELECT))
        return false;
    bool keeps_group = b->token->tag == TW_TAG_OPTION;
    tw_generate_implied_end_tags(b, keeps_group ? TW_TAG_OPTGROUP : TW_TAG_UNKNOWN);
    tw_slot outer = tw_in_scope(b, TW_TAG_OPTION);
    if (!outer && !keeps_group)
        outer = tw_in_scope(b, TW_TAG_OPTGROUP);
    if (outer)
        tw_report(b, TW_ERR_NESTED_ELEMENT, tw_at(b, outer)->node);
    return true;
}

static void start_option(tw_builder *b)
{
    if (!close_options(b) && tw_current(b)->key == TW_TAG_OPTION)
        tw_pop(b, TW_END_IMPLIED);
    any_other_start_tag(b);
    tw_select_part_opened(b);
}

static tw_step start_input(tw_builder *b)
{
    if (b->context.html_tag == TW_TAG_SELECT)
        return tw_ignore(b);
    tw_slot select = tw_in_scope(b, TW_TAG_SELECT);
    if (select)
        close_outer(b, select, TW_ERR_INPUT_IN_SELECT);
    tw_reconstruct_active_formatting(b);
    tw_insert_void_element(b);
    b->frameset_ok = b->frameset_ok && tw_is_hidden_input(b->token);
    return TW_DONE;
}

static void start_ruby_part(tw_builder *b)
{
    bool may_be_in_rtc = b->token->tag == TW_TAG_RP || b->token->tag == TW_TAG_RT;
    if (tw_in_scope(b, TW_TAG_RUBY))
        tw_generate_implied_end_tags(b, may_be_in_rtc ? TW_TAG_RTC : TW_TAG_UNKNOWN);
    uint32_t parent = tw_current(b)->key;
    if (parent != TW_TAG_RUBY && !(may_be_in_rtc && parent == TW_TAG_RTC))
        tw_report(b, TW_ERR_MISPLACED_RUBY_PART, tw_current(b)->node);
    tw_insert_html_element(b);
}

/* Renames the token to `img`, and applies the rule for that. */
static tw_step start_image(tw_builder *b)
{
    tw_report(b, TW_ERR_IMAGE_START_TAG, TW_NO_NODE);
    tw_recover(b, TW_RECOVERY_RENAMED, TW_NO_NODE, TW_NO_NODE);
    b->rest = *b->token;
    b->token = &b->rest;
    b->name = b->rest.tag = TW_TAG_IMG;
    b->rest.name = tw_tag_name(TW_TAG_IMG);
    tw_reconstruct_active_formatting(b);
    tw_insert_void_element(b);
    b->frameset_ok = false;
    return TW_DONE;
}

/* The start tags whose rule depends only on their classes in elements.c. */
static void start_by_class(tw_builder *b, uint32_t classes)
{
    if (classes & TW_CLASS_FORMATTING) {
        start_formatting(b);
    } else if (classes & TW_CLASS_HEADING) {
        start_heading(b);
    } else if (classes & TW_CLASS_CLOSES_P) {
        tw_close_p_in_button_scope(b);
        tw_insert_html_element(b);
    } else if (classes & TW_CLASS_VOID) {
        tw_reconstruct_active_formatting(b);
        tw_insert_void_element(b);
    } else {
        any_other_start_tag(b);
    }
}

tw_step tw_in_body_start_tag(tw_builder *b)
{
    tw_tag tag = b->token->tag;
    uint32_t classes = tw_html_facts[tag].classes;
    if (tw_is_head_content(tag))
        return tw_insert_head_content(b);
    if (tw_is_table_structure(tag) || tag == TW_TAG_FRAME || tag == TW_TAG_HEAD)
        return tw_ignore(b);
    switch (tag) {
    case TW_TAG_HTML:
        return start_html(b);
    case TW_TAG_BODY:
        return start_body(b);
    case TW_TAG_FRAMESET:
        return start_frameset(b);
    case TW_TAG_FORM:
        return start_form(b);
    case TW_TAG_SELECT:
        return start_select(b);
    case TW_TAG_INPUT:
        return start_input(b);
    case TW_TAG_IMAGE:
        return start_image(b);
    case TW_TAG_PRE:
    case TW_TAG_LISTING:
        start_by_class(b, classes);
        b->skip_newline = true;
        break;
    case TW_TAG_PLAINTEXT:
        start_by_class(b, classes);
        tw_tokenizer_set_state(b->tokenizer, TW_STATE_PLAINTEXT);
        break;
    case TW_TAG_LI:
        start_list_item(b, tw_topmost(b, TW_TAG_LI));
        break;
    case TW_TAG_DD:
    case TW_TAG_DT:
        start_list_item(b, TW_TOPMOST_OF(b, TW_TAG_DD, TW_TAG_DT));
        break;
    case TW_TAG_BUTTON:
        start_button(b);
        break;
    case TW_TAG_TABLE:
        if (b->document->quirks != TW_QUIRKS)
            tw_close_p_in_button_scope(b);
        tw_insert_html_element(b);
        b->mode = TW_MODE_IN_TABLE;
        break;
    case TW_TAG_HR:
        tw_close_p_in_button_scope(b);
        close_options(b);
        tw_insert_void_element(b);
        break;
    case TW_TAG_PARAM:
    case TW_TAG_SOURCE:
    case TW_TAG_TRACK:
        tw_insert_void_element(b);
        break;
    case TW_TAG_TEXTAREA:
        tw_insert_raw_text_element(b);
        b->skip_newline = true;
        break;
    case TW_TAG_XMP:
        tw_close_p_in_button_scope(b);
        tw_reconstruct_active_formatting(b);
        tw_insert_raw_text_element(b);
        break;
    case TW_TAG_IFRAME:
    case TW_TAG_NOEMBED:
    case TW_TAG_NOSCRIPT:
        if (tag != TW_TAG_NOSCRIPT || b->options.scripting)
            tw_insert_raw_text_element(b);
        else
            any_other_start_tag(b);
        break;
    case TW_TAG_OPTGROUP:
    case TW_TAG_OPTION:
        start_option(b);
        break;
    case TW_TAG_SELECTEDCONTENT:
        any_other_start_tag(b);
        tw_select_part_opened(b);
        break;
    case TW_TAG_RB:
    case TW_TAG_RP:
    case TW_TAG_RT:
    case TW_TAG_RTC:
        start_ruby_part(b);
        break;
    case TW_TAG_MATH:
    case TW_TAG_SVG:
        tw_reconstruct_active_formatting(b);
        tw_insert_foreign_element(b, tag == TW_TAG_SVG ? TW_NS_SVG : TW_NS_MATHML);
        break;
    default:
        start_by_class(b, classes);
    }
    if (classes & TW_CLASS_ENDS_FRAMESET)
        b->frameset_ok = false;
    return TW_DONE;
}

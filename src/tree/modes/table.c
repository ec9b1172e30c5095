/* The insertion modes from "in table" to "in cell". A section is a tbody, tfoot or thead. */
#include "base/buffer.h"
#include "tree/modes/modes.h"

static bool is_section(tw_tag tag)
{
    return tw_html_facts[tag].classes & TW_CLASS_SECTION;
}

static bool starts_table_structure(const tw_builder *b)
{
    return b->token->type == TW_TOKEN_START_TAG && tw_is_table_structure(b->token->tag);
}

/* The end tags that a table mode ignores, unless it has a rule for them. */
static bool ends_outer_structure(const tw_builder *b)
{
    tw_tag tag = b->token->tag;
    return b->token->type == TW_TOKEN_END_TAG &&
           (tw_is_table_structure(tag) || tag == TW_TAG_BODY || tag == TW_TAG_HTML);
}

/* "Has an element in table scope that is an HTML element with the same tag name as the token". */
static tw_slot token_in_table_scope(tw_builder *b)
{
    return tw_in_table_scope(b, tw_topmost(b, b->token->tag));
}

static tw_slot topmost_section(const tw_builder *b)
{
    return TW_TOPMOST_OF(b, TW_TAG_TBODY, TW_TAG_TFOOT, TW_TAG_THEAD);
}

/* "Clear the stack back to a table context", or to a table body or table row context. The elements
 * that it pops were foster-parented, so their error has been reported. */
static void clear_stack_to(tw_builder *b, tw_slot slot)
{
    tw_slot boundary = TW_TOPMOST_OF(b, TW_TAG_TEMPLATE, TW_TAG_HTML);
    tw_pop_above(b, slot > boundary ? slot : boundary, TW_END_REPORTED);
}

/* Pops the current node, which is a part of a table, and switches to `mode`. Unless the token is
 * that element's end tag, it is reprocessed. */
static tw_step close_part(tw_builder *b, tw_mode mode)
{
    bool written = tw_is_end_tag(b, tw_current(b)->key);
    tw_pop(b, written ? TW_END_WRITTEN : TW_END_IMPLIED);
    b->mode = mode;
    return written ? TW_DONE : TW_REPROCESS;
}

/* Inserts the token's element if `written`, or else an implied one, and switches to `mode`. */
static tw_step open_part(tw_builder *b, bool written, tw_tag implied, tw_mode mode)
{
    if (written)
        tw_insert_html_element(b);
    else
        tw_insert_implied(b, implied);
    b->mode = mode;
    return written ? TW_DONE : TW_REPROCESS;
}

/* ---- In table ---- */

static tw_node innermost_table(const tw_builder *b)
{
    return tw_at(b, tw_topmost(b, TW_TAG_TABLE))->node;
}

/* "Enable foster parenting, process the token using the rules for in body, and then disable it". */
static tw_step foster(tw_builder *b)
{
    b->foster_parenting = true;
    tw_step step = tw_in_body(b);
    b->foster_parenting = false;
    return step;
}

static tw_step foster_as_error(tw_builder *b)
{
    bool is_text = b->token->type == TW_TOKEN_CHARACTER;
    tw_report(b, is_text ? TW_ERR_TEXT_IN_TABLE : TW_ERR_TAG_IN_TABLE, innermost_table(b));
    return foster(b);
}

static tw_step start_structure_in_table(tw_builder *b)
{
    tw_tag tag = b->token->tag;
    clear_stack_to(b, tw_topmost(b, TW_TAG_TABLE));
    if (tag == TW_TAG_CAPTION)
        return open_part(b, true, tag, TW_MODE_IN_CAPTION);
    if (tag == TW_TAG_COLGROUP || tag == TW_TAG_COL)
        return open_part(b, tag == TW_TAG_COLGROUP, TW_TAG_COLGROUP, TW_MODE_IN_COLUMN_GROUP);
    return open_part(b, is_section(tag), TW_TAG_TBODY, TW_MODE_IN_TABLE_BODY);
}

static tw_step close_table(tw_builder *b)
{
    tw_slot table = token_in_table_scope(b);
    if (!table)
        return tw_ignore(b);
    bool written = b->token->type == TW_TOKEN_END_TAG;
    if (!written)
        tw_report(b, TW_ERR_NESTED_TABLE, tw_at(b, table)->node);
    tw_pop_above(b, table, TW_END_REPORTED);
    tw_pop(b, written ? TW_END_WRITTEN : TW_END_REPORTED);
    tw_reset_insertion_mode(b);
    return written ? TW_DONE : TW_REPROCESS;
}

static tw_step start_form_in_table(tw_builder *b)
{
    if (b->form_is_set && !tw_in_template_contents(b))
        return tw_ignore_as(b, TW_ERR_FORM_IN_TABLE, innermost_table(b));
    tw_report(b, TW_ERR_FORM_IN_TABLE, innermost_table(b));
    tw_insert_form(b);
    tw_pop(b, TW_END_SELF);
    return TW_DONE;
}

static tw_step start_tag_in_table(tw_builder *b)
{
    switch (b->token->tag) {
    case TW_TAG_TABLE:
        return close_table(b);
    case TW_TAG_SCRIPT:
    case TW_TAG_STYLE:
    case TW_TAG_TEMPLATE:
        return tw_insert_head_content(b);
    case TW_TAG_FORM:
        return start_form_in_table(b);
    case TW_TAG_INPUT:
        if (!tw_is_hidden_input(b->token))
            return foster_as_error(b);
        tw_report(b, TW_ERR_HIDDEN_INPUT_IN_TABLE, innermost_table(b));
        tw_insert_void_element(b);
        return TW_DONE;
    default:
        return starts_table_structure(b) ? start_structure_in_table(b) : foster_as_error(b);
    }
}

tw_step tw_in_table(tw_builder *b)
{
    switch (b->token->type) {
    case TW_TOKEN_CHARACTER:
        if (!(tw_current(b)->classes & TW_CLASS_TABLE_PARTS) &&
            tw_current(b)->key != TW_TAG_TEMPLATE)
            return foster_as_error(b);
        b->table_text.len = 0;
        b->table_text_span.start = b->token->span.start;
        b->table_text_is_fostered = false;
        b->original_mode = b->mode;
        return tw_reprocess_in(b, TW_MODE_IN_TABLE_TEXT);
    case TW_TOKEN_START_TAG:
        return start_tag_in_table(b);
    case TW_TOKEN_END_TAG:
        if (b->token->tag == TW_TAG_TABLE)
            return close_table(b);
        if (b->token->tag == TW_TAG_TEMPLATE)
            return tw_end_template(b);
        return ends_outer_structure(b) ? tw_ignore(b) : foster_as_error(b);
    default:
        return tw_in_body(b);
    }
}

/* ---- In table text ---- */

/* Inserts the whitespace that was held back, in the table or before it. */
static void flush_table_text(tw_builder *b)
{
    if (b->table_text.len == 0)
        return;
    const tw_token *token = b->token;
    tw_token held = {.type = TW_TOKEN_CHARACTER,
                     .name = TW_LITERAL(""),
                     .data = tw_buffer_string(&b->table_text),
                     .span = b->table_text_span};
    b->table_text.len = 0;
    b->token = &held;
    if (b->table_text_is_fostered)
        foster(b);
    else
        tw_insert_text(b, &held);
    b->token = token;
}

/* A run of text is usually one token. Of one that comes in pieces, only whitespace has to wait,
 * since the first other character decides where all of it goes. The mode ends with the last piece,
 * so it sees no other kind of token. */
tw_step tw_in_table_text(tw_builder *b)
{
    const tw_token *token = b->token;
    if (token->has_null) {
        b->rest = tw_filter_text(b, TW_DROP_NULLS);
        token = b->token = &b->rest;
    }
    if (!b->table_text_is_fostered && !tw_is_blank(token->data)) {
        tw_report(b, TW_ERR_TEXT_IN_TABLE, innermost_table(b));
        b->table_text_is_fostered = true;
    }
    if (b->table_text_is_fostered) {
        flush_table_text(b);
        foster(b);
    } else if (token->continues) {
        tw_fail(b, tw_buffer_append(&b->table_text, token->data.data, token->data.len));
        b->table_text_span.end = token->span.end;
    } else {
        flush_table_text(b);
        tw_insert_text(b, token);
    }
    if (!token->continues)
        b->mode = b->original_mode;
    return TW_DONE;
}

/* ---- In caption, in column group, in table body, in row and in cell ---- */

/* "Close the cell", and the same steps for a caption. */
static tw_step close_container(tw_builder *b, tw_slot slot, tw_mode mode)
{
    if (!slot)
        return tw_ignore(b);
    tw_pop_above(b, slot, TW_END_IMPLIED);
    tw_clear_formatting_to_marker(b);
    return close_part(b, mode);
}

tw_step tw_in_caption(tw_builder *b)
{
    if (starts_table_structure(b) || tw_is_end_tag(b, TW_TAG_CAPTION) ||
        tw_is_end_tag(b, TW_TAG_TABLE)) {
        tw_slot caption = tw_in_table_scope(b, tw_topmost(b, TW_TAG_CAPTION));
        return close_container(b, caption, TW_MODE_IN_TABLE);
    }
    return ends_outer_structure(b) ? tw_ignore(b) : tw_in_body(b);
}

tw_step tw_in_column_group(tw_builder *b)
{
    tw_tag tag = b->token->tag;
    bool can_close = tw_current(b)->key == TW_TAG_COLGROUP;
    switch (b->token->type) {
    case TW_TOKEN_CHARACTER:
        if (!can_close)
            return tw_keep_only_spaces(b);
        if (tw_consume_leading_spaces(b, TW_INSERT_SPACES))
            return TW_DONE;
        break;
    case TW_TOKEN_START_TAG:
        if (tag == TW_TAG_HTML || tag == TW_TAG_TEMPLATE)
            return tw_in_body(b);
        if (tag == TW_TAG_COL) {
            tw_insert_void_element(b);
            return TW_DONE;
        }
        break;
    case TW_TOKEN_END_TAG:
        if (tag == TW_TAG_TEMPLATE)
            return tw_end_template(b);
        if (tag == TW_TAG_COL)
            return tw_ignore(b);
        break;
    default:
        return tw_in_body(b);
    }
    return can_close ? close_part(b, TW_MODE_IN_TABLE) : tw_ignore(b);
}

/* Clears the stack back to a section or a row, and pops that. */
static tw_step close_group(tw_builder *b, tw_slot slot, tw_mode mode)
{
    if (!slot)
        return tw_ignore(b);
    tw_pop_above(b, slot, TW_END_REPORTED);
    return close_part(b, mode);
}

tw_step tw_in_table_body(tw_builder *b)
{
    tw_tag tag = b->token->tag;
    if (b->token->type == TW_TOKEN_START_TAG && (tag == TW_TAG_TR || tw_tag_is_cell(tag))) {
        if (tag != TW_TAG_TR)
            tw_report(b, TW_ERR_CELL_OUTSIDE_ROW, TW_NO_NODE);
        clear_stack_to(b, topmost_section(b));
        return open_part(b, tag == TW_TAG_TR, TW_TAG_TR, TW_MODE_IN_ROW);
    }
    if (b->token->type == TW_TOKEN_END_TAG && is_section(tag))
        return close_group(b, token_in_table_scope(b), TW_MODE_IN_TABLE);
    if (starts_table_structure(b) || tw_is_end_tag(b, TW_TAG_TABLE))
        return close_group(b, tw_in_table_scope(b, topmost_section(b)), TW_MODE_IN_TABLE);
    return tw_in_table(b);
}

tw_step tw_in_row(tw_builder *b)
{
    tw_tag tag = b->token->tag;
    if (b->token->type == TW_TOKEN_START_TAG && tw_tag_is_cell(tag)) {
        clear_stack_to(b, tw_topmost(b, TW_TAG_TR));
        return open_part(b, true, tag, TW_MODE_IN_CELL);
    }
    bool ends_section = b->token->type == TW_TOKEN_END_TAG && is_section(tag);
    if (ends_section && !token_in_table_scope(b))
        return tw_ignore(b);
    if (ends_section || starts_table_structure(b) || tw_is_end_tag(b, TW_TAG_TR) ||
        tw_is_end_tag(b, TW_TAG_TABLE))
        return close_group(b, tw_in_table_scope(b, tw_topmost(b, TW_TAG_TR)),
                           TW_MODE_IN_TABLE_BODY);
    return tw_in_table(b);
}

tw_step tw_in_cell(tw_builder *b)
{
    tw_tag tag = b->token->tag;
    if (b->token->type == TW_TOKEN_END_TAG &&
        (tw_tag_is_cell(tag) || tw_html_facts[tag].classes & TW_CLASS_TABLE_PARTS)) {
        if (!token_in_table_scope(b))
            return tw_ignore(b);
    } else if (!starts_table_structure(b)) {
        return ends_outer_structure(b) ? tw_ignore(b) : tw_in_body(b);
    }
    return close_container(b, TW_TOPMOST_OF(b, TW_TAG_TD, TW_TAG_TH), TW_MODE_IN_ROW);
}

/* The "in template" insertion mode. Each open template holds its own template insertion mode. */
#include "tree/modes/modes.h"

tw_step tw_end_template(tw_builder *b)
{
    tw_slot template = tw_topmost(b, TW_TAG_TEMPLATE);
    if (!template)
        return tw_ignore(b);
    bool at_eof = b->token->type == TW_TOKEN_EOF;
    tw_pop_through(b, template, at_eof ? TW_END_IMPLIED : TW_END_WRITTEN);
    tw_clear_formatting_to_marker(b);
    tw_reset_insertion_mode(b);
    return at_eof ? TW_REPROCESS : TW_DONE;
}

static tw_mode mode_for_first_tag(tw_tag tag)
{
    switch (tag) {
    case TW_TAG_COL:
        return TW_MODE_IN_COLUMN_GROUP;
    case TW_TAG_TR:
        return TW_MODE_IN_TABLE_BODY;
    case TW_TAG_TD:
    case TW_TAG_TH:
        return TW_MODE_IN_ROW;
    default:
        return tw_is_table_structure(tag) ? TW_MODE_IN_TABLE : TW_MODE_IN_BODY;
    }
}

tw_step tw_in_template(tw_builder *b)
{
    tw_tag tag = b->token->tag;
    if (b->token->type == TW_TOKEN_END_TAG && tag != TW_TAG_TEMPLATE)
        return tw_ignore(b);
    if (b->token->type != TW_TOKEN_START_TAG || tw_is_head_content(tag))
        return tw_in_body(b);
    tw_open_element *template = tw_at(b, TW_TOPMOST_OF(b, TW_TAG_TEMPLATE, TW_TAG_HTML));
    template->template_mode = mode_for_first_tag(tag);
    return tw_reprocess_in(b, template->template_mode);
}

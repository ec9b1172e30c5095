/* The "in frameset", "after frameset" and "after after frameset" insertion modes. */
#include "tree/modes/modes.h"

tw_step tw_keep_only_spaces(tw_builder *b)
{
    if (!tw_is_blank(b->token->data))
        tw_report(b, TW_ERR_MISPLACED_TEXT, TW_NO_NODE);
    tw_token spaces = tw_filter_text(b, TW_KEEP_SPACES);
    if (spaces.data.len > 0 && b->mode == TW_MODE_AFTER_AFTER_FRAMESET)
        tw_reconstruct_active_formatting(b); /* that mode uses the rules for "in body" */
    tw_insert_text(b, &spaces);
    return TW_DONE;
}

/* The rules that the three modes share. */
static tw_step shared_frameset_rules(tw_builder *b)
{
    switch (b->token->type) {
    case TW_TOKEN_CHARACTER:
        return tw_keep_only_spaces(b);
    case TW_TOKEN_COMMENT:
    case TW_TOKEN_PROCESSING_INSTRUCTION:
        if (b->mode != TW_MODE_AFTER_AFTER_FRAMESET)
            return tw_insert_comment(b);
        tw_append_leaf(b, TW_ROOT);
        return TW_DONE;
    case TW_TOKEN_EOF:
        return tw_stop_parsing(b);
    default:
        if (tw_is_start_tag(b, TW_TAG_HTML) || tw_is_start_tag(b, TW_TAG_NOFRAMES))
            return tw_in_body(b);
        return tw_ignore(b);
    }
}

tw_step tw_in_frameset(tw_builder *b)
{
    if (tw_is_start_tag(b, TW_TAG_FRAMESET)) {
        tw_insert_html_element(b);
    } else if (tw_is_start_tag(b, TW_TAG_FRAME)) {
        tw_insert_void_element(b);
    } else if (tw_is_end_tag(b, TW_TAG_FRAMESET) && b->top != TW_HTML_SLOT) {
        tw_pop(b, TW_END_WRITTEN);
        if (!b->context.is_set && tw_current(b)->key != TW_TAG_FRAMESET)
            b->mode = TW_MODE_AFTER_FRAMESET;
    } else {
        return shared_frameset_rules(b);
    }
    return TW_DONE;
}

/* This also serves "after after frameset". */
tw_step tw_after_frameset(tw_builder *b)
{
    if (!tw_is_end_tag(b, TW_TAG_HTML) || b->mode == TW_MODE_AFTER_AFTER_FRAMESET)
        return shared_frameset_rules(b);
    if (!b->context.is_set)
        tw_note_end_tag(b, TW_HTML_SLOT);
    b->mode = TW_MODE_AFTER_AFTER_FRAMESET;
    return TW_DONE;
}

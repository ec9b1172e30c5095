/* "The rules for parsing tokens in foreign content", and the dispatcher's tests for using them. */
#include "tree/modes/modes.h"

enum { INTEGRATION_POINT = TW_CLASS_HTML_POINT | TW_CLASS_TEXT_POINT };

/* Whether the dispatcher gives a start tag to the insertion mode, by the adjusted current node. */
static bool is_html_start_tag(uint32_t adjusted, tw_tag tag)
{
    if (adjusted & TW_CLASS_TEXT_POINT)
        return tag != TW_TAG_MGLYPH && tag != TW_TAG_MALIGNMARK;
    return adjusted & TW_CLASS_HTML_POINT || (adjusted & TW_CLASS_ANNOTATION && tag == TW_TAG_SVG);
}

static tw_step insert_foreign_text(tw_builder *b)
{
    tw_string data = b->token->data;
    for (size_t i = 0; i < data.len && b->frameset_ok; i++)
        b->frameset_ok = data.data[i] == '\0' || tw_is_space(data.data[i]);
    if (b->token->has_null) {
        tw_token replaced = tw_filter_text(b, TW_REPLACE_NULLS);
        tw_insert_text(b, &replaced);
    } else {
        tw_insert_text(b, b->token);
    }
    return TW_DONE;
}

static tw_step leave_foreign_content(tw_builder *b)
{
    tw_report(b, TW_ERR_HTML_IN_FOREIGN_CONTENT, tw_current(b)->node);
    while ((tw_current(b)->classes & (TW_CLASS_FOREIGN | INTEGRATION_POINT)) == TW_CLASS_FOREIGN)
        tw_pop(b, TW_END_REPORTED);
    return TW_REPROCESS;
}

static tw_step foreign_end_tag(tw_builder *b)
{
    if (b->top == TW_HTML_SLOT)
        return tw_ignore(b);
    tw_slot svg = tw_topmost(b, tw_key(TW_NS_SVG, b->name));
    tw_slot mathml = tw_topmost(b, tw_key(TW_NS_MATHML, b->name));
    tw_slot slot = svg > mathml ? svg : mathml;
    if (slot != b->top && slot < tw_topmost_html(b))
        return TW_REPROCESS;
    tw_pop_through(b, slot, TW_END_WRITTEN);
    return TW_DONE;
}

tw_step tw_in_foreign_content(tw_builder *b)
{
    uint32_t adjusted = tw_adjusted_classes(b);
    switch (b->token->type) {
    case TW_TOKEN_CHARACTER:
        return adjusted & INTEGRATION_POINT ? TW_REPROCESS : insert_foreign_text(b);
    case TW_TOKEN_START_TAG:
        if (is_html_start_tag(adjusted, b->token->tag))
            return TW_REPROCESS;
        if (tw_token_leaves_foreign(b->token))
            return leave_foreign_content(b);
        tw_insert_foreign_element(b, adjusted & TW_CLASS_MATHML ? TW_NS_MATHML : TW_NS_SVG);
        return TW_DONE;
    case TW_TOKEN_END_TAG:
        return tw_token_leaves_foreign(b->token) ? leave_foreign_content(b) : foreign_end_tag(b);
    case TW_TOKEN_DOCTYPE:
        return tw_ignore(b);
    case TW_TOKEN_EOF:
        return TW_REPROCESS;
    default:
        return tw_insert_comment(b);
    }
}

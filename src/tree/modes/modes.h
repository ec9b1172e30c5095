/* The standard's insertion modes. Each function processes the builder's current token. A mode that
 * calls another is the standard's "process the token using the rules for" that mode. */
#ifndef TW_TREE_MODES_H
#define TW_TREE_MODES_H

#include "tree/builder.h"

#pragma GCC visibility push(hidden)

tw_step tw_initial(tw_builder *b);
tw_step tw_before_html(tw_builder *b);
tw_step tw_before_head(tw_builder *b);
tw_step tw_in_head(tw_builder *b);
tw_step tw_in_head_noscript(tw_builder *b);
tw_step tw_after_head(tw_builder *b);
tw_step tw_in_text(tw_builder *b);
tw_step tw_in_body(tw_builder *b);
tw_step tw_in_body_start_tag(tw_builder *b);
void tw_in_body_other_end_tag(tw_builder *b);
tw_step tw_in_table(tw_builder *b);
tw_step tw_in_table_text(tw_builder *b);
tw_step tw_in_caption(tw_builder *b);
tw_step tw_in_column_group(tw_builder *b);
tw_step tw_in_table_body(tw_builder *b);
tw_step tw_in_row(tw_builder *b);
tw_step tw_in_cell(tw_builder *b);
tw_step tw_in_template(tw_builder *b);
tw_step tw_after_body(tw_builder *b);
tw_step tw_in_frameset(tw_builder *b);
tw_step tw_after_frameset(tw_builder *b);

/* The classes of the adjusted current node. */
TW_INLINE uint32_t tw_adjusted_classes(const tw_builder *b)
{
    return b->top == TW_HTML_SLOT ? b->context.classes : tw_current(b)->classes;
}

/* Applies the rules for foreign content, if the dispatcher chooses them. TW_REPROCESS leaves the
 * token to the insertion mode. */
tw_step tw_in_foreign_content(tw_builder *b);

/* Whether other modes process this start tag using the rules for "in head". */
TW_INLINE bool tw_is_head_content(tw_tag tag)
{
    return tw_html_facts[tag].classes & TW_CLASS_HEAD_CONTENT;
}

/* The "in head" rule for a start tag of that kind. */
tw_step tw_insert_head_content(tw_builder *b);

/* Closes the innermost template, for its end tag or the end of the input. */
tw_step tw_end_template(tw_builder *b);

/* Inserts the whitespace of a character token, and ignores the rest with an error. */
tw_step tw_keep_only_spaces(tw_builder *b);

/* Whether a tag names a part of a table other than `table` itself. */
TW_INLINE bool tw_is_table_structure(tw_tag tag)
{
    return tw_html_facts[tag].classes & TW_CLASS_TABLE_STRUCTURE;
}

/* Records the end tag of body or html, both of which stay on the stack. */
void tw_note_end_tag(tw_builder *b, tw_slot slot);

TW_INLINE bool tw_is_start_tag(const tw_builder *b, tw_tag tag)
{
    return b->token->type == TW_TOKEN_START_TAG && b->token->tag == tag;
}

TW_INLINE bool tw_is_end_tag(const tw_builder *b, tw_tag tag)
{
    return b->token->type == TW_TOKEN_END_TAG && b->token->tag == tag;
}

TW_INLINE bool tw_is_hidden_input(const tw_token *tag)
{
    const tw_attribute *type = tw_token_attribute(tag, "type");
    return type && tw_equal_ignoring_case(type->value, TW_LITERAL("hidden"));
}

#pragma GCC visibility pop

#endif

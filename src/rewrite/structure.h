/* What the files that make structural edits share.
 *
 * Each token belongs to a node, and stays if that node does. So text that the parser moves out of
 * a removed table stays, wherever it was written. Where a token that goes also stood for the tags
 * of elements that stay, those tags are written out. */
#ifndef TW_REWRITE_STRUCTURE_H
#define TW_REWRITE_STRUCTURE_H

#include "rewrite/rewriter.h"
#include "tree/elements.h"

TW_INLINE tw_node_state *tw_state_of(tw_rewriter *r, tw_node node)
{
    return &r->structure.nodes.items[node];
}

/* For the contents of a template, the template; otherwise the node itself. */
TW_INLINE tw_node tw_container(const tw_document *document, tw_node parent)
{
    const tw_node_record *record = tw_record(document, parent);
    return record->type == TW_NODE_FRAGMENT ? record->host : parent;
}

TW_INLINE bool tw_has_class(const tw_node_record *element, uint32_t classes)
{
    return element->ns == TW_NS_HTML && tw_html_facts[element->tag].classes & classes;
}

TW_INLINE bool tw_drops_newline(tw_tag tag)
{
    return tag == TW_TAG_PRE || tag == TW_TAG_LISTING || tag == TW_TAG_TEXTAREA;
}

/* ---- structure.c ---- */

/* Runs the handlers of an element that has opened, and makes their edits. Its state must be empty,
 * but for `lacks_tag`. */
void tw_enter(tw_rewriter *r, tw_node element, tw_rule_list rules, const tw_token *token);

/* ---- broken_head.c ---- */

/* For each TW_RECOVERY_CLOSED. */
void tw_note_implied_end(tw_rewriter *r, const tw_node_record *element, const tw_token *token);

/* Whether it is a head, or a noscript in one, that ends before its end tag. */
bool tw_is_broken_off(const tw_rewriter *r, const tw_node_record *element);

/* These say whether the event is put off until the written tag. */
bool tw_postpone_closing(tw_rewriter *r, tw_node element, const tw_token *token);
bool tw_postpone_opening(tw_rewriter *r, tw_node element, tw_rule_list rules);

/* For `</head>`; and for `<body>`, or the end of a body that had none. */
void tw_close_broken_head(tw_rewriter *r, const tw_token *token);
void tw_open_postponed_body(tw_rewriter *r, const tw_token *token);

/* ---- cuts.c ---- */

/* Keeps or cuts the input up to `offset` that belongs to no node. */
void tw_decide_until(tw_rewriter *r, uint64_t offset);

/* The same, and then keeps or cuts a token. */
void tw_decide(tw_rewriter *r, tw_span token, bool keeps);

/* Fails if what is written at the end of the input would be read as text. */
void tw_check_not_endless(tw_rewriter *r, uint64_t at);

/* Inserts markup, unless it is empty, where text would be read in `state`. */
void tw_insert_at(tw_rewriter *r, uint64_t at, tw_string markup, tw_state state);

void tw_put_end_tag(tw_buffer *out, tw_string name);
void tw_insert_end_tag(tw_rewriter *r, uint64_t at, tw_string name);

/* Notes that the token closes an element that has a start tag in the output. */
void tw_note_closer(tw_rewriter *r, const tw_token *token, const tw_node_record *element,
                    bool has_new_tag);

/* Readies the closers for more end tags, the last of them for `outermost`. */
tw_buffer *tw_extend_closers(tw_rewriter *r, uint64_t at, tw_tag outermost, bool is_optional);

/* Writes the end tags that the token at `at` has stood for so far. */
void tw_write_closers(tw_rewriter *r, uint64_t at);

/* Where the elements that a token opens or closes by implication start or end. */
uint64_t tw_place_of(const tw_rewriter *r, const tw_token *token);

/* ---- opening.c ---- */

/* Makes the edits in `r->edit` at the start of an element, and plans those at its end. */
void tw_edit_opened(tw_rewriter *r, tw_node element, tw_rule_list rules, const tw_token *token);

/* Ends the wait of `opening`, at an event whose token starts at `at`. */
void tw_settle_opening(tw_rewriter *r, uint64_t at, tw_node closed);

/* Whether the wait goes on with this text. */
bool tw_opening_takes(tw_rewriter *r, tw_node parent, const tw_token *text);

/* Notes the first offset after a dropped newline. */
void tw_pass_newline(tw_rewriter *r, uint64_t at);

void tw_drop_content(tw_rewriter *r, tw_node element);

/* ---- closing.c ---- */

/* The element's plan, which is made if it has none. NULL on failure. */
tw_plan *tw_plan_for(tw_rewriter *r, tw_node element);

void tw_edit_closed(tw_rewriter *r, tw_node element, const tw_token *token);

/* ---- template.c, while a template is in use ---- */

/* Refuses to write out a start tag for the edit's element, if that would not be safe. */
void tw_check_new_tag(tw_rewriter *r, uint64_t at);

/* For each element that closes. It refuses an edit that depends on an end that is in doubt. */
void tw_check_end_in_template(tw_rewriter *r, const tw_node_record *element, uint64_t end,
                              bool depends_on_end);

/* ---- leaves.c ---- */

void tw_edit_leaf(tw_rewriter *r, tw_node parent, const tw_token *token);

#endif

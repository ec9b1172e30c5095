/* How the scanner of a language builds a template's lists of tags and branches. For each tag, it
 * first says what the tag does to the branches, and then adds the tag. */
#ifndef TW_TEMPLATE_OUTLINE_H
#define TW_TEMPLATE_OUTLINE_H

#include "template/template.h"

void tw_template_open(tw_template *outline, tw_branch_kind kind);
/* Marks the branch that was just opened as the body of a loop. */
void tw_template_repeat(tw_template *outline);
/* Ends the current branch and opens the next alternative. */
void tw_template_alternative(tw_template *outline, bool is_else);
void tw_template_close(tw_template *outline);
/* Gives the branch that was just opened the name that its end will repeat. */
void tw_template_name(tw_template *outline, tw_string name);
/* Whether the innermost block has this name. */
bool tw_template_is_in(const tw_template *outline, tw_string name);
/* Closes the nearest block of this name, if one is open. Those inside it are never ended. */
void tw_template_close_named(tw_template *outline, tw_string name);
/* Notes a `break`, which means that the enclosing loop may run only once. */
void tw_template_break(tw_template *outline);
/* Notes a `return`, `exit` or `continue` that the current branch always reaches. */
void tw_template_jump(tw_template *outline);
/* The same for `raise` or `throw`. */
void tw_template_raise(tw_template *outline);
void tw_template_add(tw_template *outline, size_t start, size_t end, tw_template_tag_kind kind);

/* Closes the branches that are still open at the end of the text. */
void tw_template_finish(tw_template *outline);

#endif

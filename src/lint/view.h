/* What the parser is given in place of a template: one of the pages that it could render.
 *
 * Each part of a template is read in as many passes as it takes for every branch to be in one.
 * A view holds the text of one pass, and knows where each byte came from. */
#ifndef TW_LINT_VIEW_H
#define TW_LINT_VIEW_H

#include "scan/scan.h"
#include "tagwise/tokenizer.h"
#include "template/template.h"

typedef struct tw_view_piece {
    uint32_t start;  /* in the view */
    uint32_t origin; /* in the text that the view was made from */
    bool inserted;   /* all of it stands at `origin` */
} tw_view_piece;

/* Start from {.text.allocator = ...}. Failure stays in the status of `text`. */
typedef struct tw_lint_view {
    tw_buffer text;
    TW_ARRAY(tw_view_piece) pieces;
} tw_lint_view;

void tw_view_clear(tw_lint_view *view);
void tw_view_copy(tw_lint_view *view, tw_string from, size_t start, size_t end);
void tw_view_insert(tw_lint_view *view, tw_string text, size_t origin);
void tw_view_free(tw_lint_view *view);

/* Where a byte came from. An empty view stands for the original itself. */
uint32_t tw_unmasked_offset(const tw_lint_view *view, uint32_t offset);

/* Shares the passes of each part among its branches. False if memory runs out. */
bool tw_plan_passes(tw_template *outline, tw_string masked, const tw_scanner *scanner);

/* Fills the view with a pass over a branch that stands alone. */
void tw_view_pass(tw_lint_view *view, const tw_template *outline, tw_string masked, uint32_t part,
                  uint32_t pass);

/* Fills the view with `text` as a compiler of components reads it. The tokenizer must not have
 * auto_content_state. */
void tw_view_components(tw_lint_view *view, tw_string text, tw_template_language language,
                        tw_tokenizer *tokenizer);

#endif

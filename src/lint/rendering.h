/* Stage 1: turns a template into the pages that it could render, for the parser to read.
 *
 * Each part of a template (the file itself, a macro, a block) is rendered in as many passes as it
 * takes to include every branch once. A rendering is the text of one pass, with a map back to the
 * source. */
#ifndef TW_LINT_RENDERING_H
#define TW_LINT_RENDERING_H

#include "scan/scan.h"
#include "tagwise/tokenizer.h"
#include "template/template.h"

/* ---- passes.c ---- */

/* The passes that include a branch. The plan is an array of these, parallel to the branches. */
typedef struct tw_branch_plan {
    uint32_t part; /* the nearest branch, itself included, that stands alone */
    uint32_t passes_needed, first_pass, pass_count;
    /* The rest is set in the first branch of a choice. */
    uint32_t leader; /* itself, or an earlier choice that tests the same condition */
    uint32_t split;  /* the condition holds in the passes before this one */
    bool is_negated;
    bool is_in_script;
    bool is_tied; /* another choice tests the same condition */
} tw_branch_plan;

/* Fills in a zeroed plan. Returns false if memory runs out. */
bool tw_plan_passes(tw_branch_plan *plan, const tw_template *outline, tw_string masked,
                    const tw_scanner *scanner);

/* ---- rendering.c ---- */

typedef struct tw_rendered_piece {
    uint32_t start;  /* in the rendering */
    uint32_t origin; /* in the text that the rendering was made from */
    bool inserted;   /* every byte of the piece maps to `origin` */
} tw_rendered_piece;

/* Start from {.text.allocator = ...}. A failure stays in the status of `text`. */
typedef struct tw_rendering {
    tw_buffer text;
    TW_ARRAY(tw_rendered_piece) pieces;
} tw_rendering;

void tw_rendering_clear(tw_rendering *out);
void tw_rendering_add(tw_rendering *out, tw_string text, size_t origin, bool inserted);
void tw_rendering_copy(tw_rendering *out, tw_string from, size_t start, size_t end);

/* Where a byte came from. An empty rendering maps each offset to itself. */
uint32_t tw_rendering_origin(const tw_rendering *rendering, uint32_t offset);

/* Renders one pass over a branch that stands alone. */
void tw_render_pass(tw_rendering *out, const tw_template *outline, const tw_branch_plan *plan,
                    tw_string masked, uint32_t part, uint32_t pass);

/* ---- components.c ---- */

bool tw_may_have_components(tw_string text, tw_template_language language);

/* Renders `text` as the language reads it. The tokenizer must not have auto_content_state. */
void tw_render_components(tw_rendering *out, tw_string text, tw_template_language language,
                          tw_tokenizer *tokenizer);

#endif

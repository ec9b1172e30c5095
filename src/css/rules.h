/* Reads the declarations of a `style` attribute, or the rules of a style sheet, as CSS Syntax says.
 * It knows no property and no selector, allocates nothing, and takes linear time.
 *
 *     tw_css_reader reader = {.css = text, .is_sheet = true};
 *     for (tw_css_item item; tw_css_next_item(&reader, &item);)
 *         ...
 *
 * Items come in source order: a rule, then what its block holds, then TW_CSS_BLOCK_END. What the
 * standard discards as malformed is passed over. */
#ifndef TW_CSS_RULES_H
#define TW_CSS_RULES_H

#include "css/tokens.h"

typedef enum tw_css_item_kind {
    TW_CSS_DECLARATION,
    TW_CSS_RULE,      /* selectors, and the start of their block */
    TW_CSS_AT_RULE,   /* such as @media, and the start of its block */
    TW_CSS_STATEMENT, /* an at-rule without a block, such as @import */
    TW_CSS_BLOCK_END
} tw_css_item_kind;

/* Its strings lie in the text, as written: read them with css/tokens.h. */
typedef struct tw_css_item {
    tw_css_item_kind kind;
    tw_string name; /* of a property or an at-rule */
    /* A declaration's value without "!important", or what stands before a rule's block. Whitespace
     * and comments may surround it. */
    tw_string value;
    bool important;
} tw_css_item;

enum { TW_CSS_MAX_BRACKETS = 64 };

typedef struct tw_css_reader {
    tw_string css;
    bool is_sheet; /* and not the declarations of an attribute */

    size_t at;
    size_t depth;  /* the blocks that are open */
    bool too_deep; /* it stopped early, at more than TW_CSS_MAX_BRACKETS open in one item */
} tw_css_reader;

/* Returns false at the end, where blocks may still be open. */
bool tw_css_next_item(tw_css_reader *reader, tw_css_item *item);

/* Passes over the rest of the innermost open block and its end, which is quicker than reading. */
void tw_css_skip_block(tw_css_reader *reader);

/* The name that a value consists of, or an empty string if it is anything else. */
tw_string tw_css_keyword(tw_string value);

#endif

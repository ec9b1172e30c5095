/* Skimming: skipping the markup that a tw_tag_filter does not observe. An element that the fast
 * path would open and close leaves the builder unchanged, so it needs no slot on the stack and no
 * node. The rules in the filter restate the fast path's, in a form with no branch on the token's
 * type. */
#ifndef TW_TREE_SKIM_H
#define TW_TREE_SKIM_H

#include "tree/builder.h"

/* An open element is packed in one word: its low byte of classes, its tag and its TW_INSIDE_ bits.
 */
enum {
    TW_SKIM_SLASH = 1 << 6,             /* a bit that no class uses, for a token's `/>` */
    TW_SKIM_NO_TEXT = TW_CLASS_NOTHING, /* text may close it; in a table, text only moves */
    TW_SKIM_TAG_SHIFT = 8,
    TW_SKIM_INSIDE_SHIFT = 16,
    TW_SKIM_TOKENS = 256 /* the most that one call skips */
};

TW_INLINE uint32_t tw_skim_classes(uint32_t classes)
{
    bool text_may_close =
        (classes & (TW_CLASS_NOT_FLOW | TW_CLASS_TABLE_PARTS)) == TW_CLASS_NOT_FLOW;
    return (uint8_t)classes | text_may_close * TW_SKIM_NO_TEXT;
}

/* The start tags among the skipped tokens that still need a node. */
typedef struct tw_skimmed {
    size_t open_count;
    size_t observed_count;
    const tw_token *open[TW_SKIM_TOKENS + 1]; /* of the elements that are still open */
    const tw_token *observed[TW_SKIM_TOKENS + 1];
} tw_skimmed;

/* Returns the first token that it cannot skip. The builder's frameset-ok must be false. */
TW_INLINE const tw_token *tw_skim(const tw_tag_filter *filter, const tw_open_element *current,
                                  const tw_token *token, const tw_token *end, tw_skimmed *passed)
{
    uint32_t outer[TW_SKIM_TOKENS + 2]; /* the packed parent of the element at each depth */
    size_t depth = 0;
    size_t observed = 0;
    uint32_t around = tw_skim_classes(current->classes) | (uint32_t)current->inside
                                                              << TW_SKIM_INSIDE_SHIFT;
    outer[0] = 0;
    for (end = end - token > TW_SKIM_TOKENS ? token + TW_SKIM_TOKENS : end; token < end; token++) {
        const tw_skim_rule *rule = &filter->rules[token->tag][token->type];
        if (TW_UNLIKELY(((around | token->self_closing * TW_SKIM_SLASH) & rule->mask) !=
                        rule->expected))
            break;
        outer[depth + 1] = around;
        passed->open[depth] = passed->observed[observed] = token;
        observed += rule->is_observed;
        around = (around & rule->kept) | rule->pushed | (outer[depth] & rule->popped);
        depth += (size_t)rule->step;
    }
    passed->open_count = depth;
    passed->observed_count = observed;
    return token;
}

#endif

/* Passing over markup that nobody has asked about. An element that the fast path would open and
 * close leaves the builder as it found it, and so needs no place on the stack or in the tree. */
#ifndef TW_TREE_SKIM_H
#define TW_TREE_SKIM_H

#include "tree/builder.h"

/* An open element in one word: the low byte of its classes, its tag, and what it is inside. */
enum {
    TW_SKIM_SLASH = 1 << 6,             /* a bit that no class uses, for a token's `/>` */
    TW_SKIM_NO_TEXT = TW_CLASS_NOTHING, /* text may close it; in a table, text only moves */
    TW_SKIM_TAG_SHIFT = 8,
    TW_SKIM_INSIDE_SHIFT = 16,
    TW_SKIM_TOKENS = 256 /* at most, at once */
};

TW_INLINE uint32_t tw_skim_classes(uint32_t classes)
{
    bool minds_text = (classes & (TW_CLASS_NOT_FLOW | TW_CLASS_TABLE_PARTS)) == TW_CLASS_NOT_FLOW;
    return (uint8_t)classes | minds_text * TW_SKIM_NO_TEXT;
}

/* The fast path's rule for a token, in a form that needs no branch on the token's type. */
typedef struct tw_skim_rule {
    uint32_t asked; /* it applies if these bits of the current element are `expected` */
    uint32_t expected;
    /* The next current element is made of these bits of this one, of its own, and of the one
     * around. */
    uint32_t kept, pushed, popped;
    int16_t step; /* the change of depth */
    bool is_observed;
} tw_skim_rule;

struct tw_tag_filter {
    bool is_observed[UINT8_MAX + 1];
    /* With TW_KEEP_OPEN_ELEMENTS, an observed element may be given to this in place of `opened`,
     * with no place in the tree. Returning false has it opened as usual, as the next event. */
    bool (*offer)(void *context, tw_node element, const tw_token *tag);

    bool observes_frame; /* html, head or body */
    tw_skim_rule rules[TW_TAG_COUNT][TW_TOKEN_EOF + 2];
};

/* Fills the rest, after `is_observed` and `offer`. */
void tw_prepare_tag_filter(struct tw_tag_filter *filter);

/* Start tags that were passed over. */
typedef struct tw_skimmed {
    size_t open_count;
    size_t observed_count;
    const tw_token *open[TW_SKIM_TOKENS + 1]; /* of the elements that are still open */
    const tw_token *observed[TW_SKIM_TOKENS + 1];
} tw_skimmed;

/* Returns the first token that it cannot pass over. The builder's frameset-ok must be false. */
TW_INLINE const tw_token *tw_skim(const struct tw_tag_filter *filter,
                                  const tw_open_element *current, const tw_token *token,
                                  const tw_token *end, tw_skimmed *passed)
{
    uint32_t outer[TW_SKIM_TOKENS + 2]; /* what is around the element at each depth */
    size_t depth = 0;
    size_t observed = 0;
    uint32_t around = tw_skim_classes(current->classes) | (uint32_t)current->inside
                                                              << TW_SKIM_INSIDE_SHIFT;
    outer[0] = 0;
    for (end = end - token > TW_SKIM_TOKENS ? token + TW_SKIM_TOKENS : end; token < end; token++) {
        const tw_skim_rule *rule = &filter->rules[token->tag][token->type];
        if (TW_UNLIKELY(((around | token->self_closing * TW_SKIM_SLASH) & rule->asked) !=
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

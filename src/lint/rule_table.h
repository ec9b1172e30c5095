/* The rows from which findings, explanations and docs/lint.md all take their words. An effect
 * follows "a browser", and a fix is an instruction. */
#ifndef TW_LINT_RULE_TABLE_H
#define TW_LINT_RULE_TABLE_H

#include "lint/rules.h"

/* Each group after "all" has a bit, in the order of tw_lint_group_describe(). */
enum {
    TW_GROUP_STYLE = 1 << 1,
    TW_GROUP_TYPOS = 1 << 2,
    TW_GROUP_VALIDITY = 1 << 3,
    TW_GROUP_A11Y = 1 << 4
};

typedef struct tw_rule_entry {
    tw_severity severity;
    const char *summary;
    tw_words words;
    tw_string example;
    const char *code; /* NULL for a parse error, which has its name */
    unsigned groups;  /* any but the typos' make it off by default */
} tw_rule_entry;

/* clang-format off */
/* Some examples hold NUL. */
#define TW_EXAMPLE(text) {text, sizeof(text) - 1}
/* clang-format on */

/* The rules and variants from these on are in vocabulary_rules.c, and the rest in rules.c. */
enum { TW_FIRST_VOCABULARY_RULE = TW_RULE_ELEMENT_TYPO };

#pragma GCC visibility push(hidden)
extern const tw_rule_entry tw_vocabulary_rules[TW_RULE_COUNT - TW_FIRST_VOCABULARY_RULE];
extern const tw_words tw_vocabulary_variants[TW_VARIANT_COUNT - TW_FIRST_VOCABULARY_VARIANT];
#pragma GCC visibility pop

#endif

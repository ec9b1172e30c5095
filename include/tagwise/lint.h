/* The linter: what a browser silently forgave, reported once for each mistake.
 *
 *     tw_linter *linter = tw_linter_new(NULL);
 *     if (linter && tw_linter_check(linter, html, len, TW_TEMPLATE_NONE) == TW_OK)
 *         for (const tw_finding *finding; (finding = tw_linter_next(linter));)
 *             ... finding->position, finding->message ...
 *     tw_linter_free(linter);
 *
 * It takes whole pages, partials and templates. docs/lint.md lists the rules. */
#ifndef TAGWISE_LINT_H
#define TAGWISE_LINT_H

#include "parser.h"
#include "splice.h"
#include "template.h"

/* ---- Rules ---- */

/* A rule's number: a tw_error_code below TW_ERROR_CODE_COUNT, or one of those below. A number never
 * changes. A later release adds its rules at the end, those for new parse errors included. */
typedef unsigned tw_lint_rule;

enum {
    /* Markup that parses, but not as its author meant. */
    TW_RULE_FALSE_BOOLEAN_ATTRIBUTE = 84,
    TW_RULE_UNQUOTED_VALUE_WITH_SPACE,
    TW_RULE_REFERENCE_IN_URL,
    TW_RULE_DUPLICATE_ID,
    TW_RULE_UNFINISHED_TAG,
    TW_RULE_UNKNOWN_RULE,
    /* Style. */
    TW_RULE_UPPER_CASE_NAME,
    TW_RULE_UNQUOTED_VALUE,
    TW_RULE_OMITTED_END_TAG,
    TW_RULE_DOUBLE_HYPHEN_IN_COMMENT,
    TW_RULE_SHIPPED_COMMENT,
    /* Templates. */
    TW_RULE_UNENDED_BLOCK,
    /* Typos. */
    TW_RULE_ELEMENT_TYPO,
    TW_RULE_ATTRIBUTE_TYPO,
    TW_RULE_KEYWORD_TYPO,
    TW_RULE_CURLY_QUOTES,
    /* Validity. */
    TW_RULE_UNKNOWN_ELEMENT,
    TW_RULE_OBSOLETE_ELEMENT,
    TW_RULE_MISPLACED_ELEMENT,
    TW_RULE_TEXT_NOT_ALLOWED,
    TW_RULE_MISSING_CHILD,
    TW_RULE_UNKNOWN_ATTRIBUTE,
    TW_RULE_FRAMEWORK_ATTRIBUTE,
    TW_RULE_OBSOLETE_ATTRIBUTE,
    TW_RULE_MISSING_ATTRIBUTE,
    TW_RULE_CONFLICTING_ATTRIBUTE,
    TW_RULE_INVALID_VALUE,
    /* Both validity and accessibility. */
    TW_RULE_MISSING_ID,
    TW_RULE_MISSING_TITLE,
    TW_RULE_MISSING_ALT,
    TW_RULE_NESTED_CONTROL,
    TW_RULE_SKIPPED_HEADING,
    TW_RULE_UNKNOWN_ROLE,
    TW_RULE_ROLE_NOT_ALLOWED,
    TW_RULE_MISPLACED_ROLE,
    TW_RULE_ARIA_NOT_ALLOWED,
    TW_RULE_MISSING_ARIA_ATTRIBUTE,
    /* Accessibility. */
    TW_RULE_MISSING_LANG,
    TW_RULE_MISSING_LABEL,
    TW_RULE_MISSING_NAME,
    TW_RULE_MISSING_ARIA_ID,
    TW_RULE_HIDDEN_CONTROL,
    TW_RULE_POSITIVE_TABINDEX,

    TW_RULE_COUNT,         /* the number of rules in this release */
    TW_RULE_CAPACITY = 255 /* above every rule of every release: size arrays by this */
};

typedef enum tw_severity {
    TW_SEVERITY_ERROR,   /* the page is likely to differ from what was meant */
    TW_SEVERITY_WARNING, /* browsers are likely to recover as was meant */
    TW_SEVERITY_STYLE    /* valid HTML; these rules are off by default */
} tw_severity;

/* "error", "warning" or "style". */
TW_API const char *tw_severity_name(tw_severity severity);

/* Every string is static. */
typedef struct tw_lint_rule_info {
    const char *code; /* such as "duplicate-attribute" */
    tw_severity severity;
    const char *summary;
    const char *effect; /* what a browser does */
    const char *fix;
    tw_string example; /* markup that draws this finding and no other */
} tw_lint_rule_info;

/* `rule` must be below TW_RULE_COUNT. */
TW_API tw_lint_rule_info tw_lint_rule_describe(tw_lint_rule rule);

/* Looks a rule up by its code, ignoring ASCII case. Returns false if there is none. */
TW_API bool tw_lint_rule_from_code(tw_string code, tw_lint_rule *rule);

/* A name for several rules at once. Every string is static. */
typedef struct tw_lint_group {
    const char *name; /* such as "style" */
    const char *summary;
} tw_lint_group;

enum { TW_LINT_GROUP_COUNT = 5 };

/* `index` must be below TW_LINT_GROUP_COUNT. The groups are "all", "style", "typos", "validity"
 * and "a11y". A rule may be in both of the last two. */
TW_API tw_lint_group tw_lint_group_describe(size_t index);

/* Sets the entries of `rules_on`, an array like tw_lint_options.enabled, for the rule or group that
 * `name` names in any ASCII case. Returns false if it names neither. */
TW_API bool tw_lint_set_rules(bool *rules_on, tw_string name, bool value);

/* ---- Checking ---- */

typedef struct tw_linter tw_linter;

/* Zeroed options check the default rules, with the default limits. To turn a rule off, start from
 * tw_lint_defaults(), which enables all but those of "style", "validity" and "a11y". */
typedef struct tw_lint_options {
    bool enabled[TW_RULE_CAPACITY]; /* by rule number */
    /* Scripting, the limits, the kernel and the allocator. The linter sets `collect_errors`,
     * `keep` and `observer` itself. */
    tw_parser_options parser;
    /* A check holds at most this many parse errors, or findings, and one more for each 16 bytes of
     * input. They count before they are merged, silenced or left out. 0 means 1,000,000. */
    size_t max_errors;
    /* If false, the default rules are checked as well as those in `enabled`. tw_lint_defaults()
     * sets it to true. */
    bool only_enabled;
} tw_lint_options;

TW_API tw_lint_options tw_lint_defaults(void);

/* `options` is copied; NULL means the defaults. Returns NULL if memory runs out or the kernel is
 * not available. */
TW_API tw_linter *tw_linter_new(const tw_lint_options *options);

/* Accepts NULL. */
TW_API void tw_linter_free(tw_linter *linter);

/* Checks an input in place of the last one. `text` is borrowed until the next check. Returns
 * TW_OK, whatever was found. Otherwise there are no findings, and it returns TW_NO_MEMORY,
 * TW_LIMIT, or TW_REFUSED for a language that is not understood. */
TW_API tw_status tw_linter_check(tw_linter *linter, const char *text, size_t len,
                                 tw_template_language language);

/* After TW_LIMIT, these answer as tw_parser_limit() and tw_parser_message() do. After
 * TW_REFUSED, the message names the language. */
TW_API tw_limit tw_linter_limit(const tw_linter *linter);
TW_API const char *tw_linter_message(tw_linter *linter);

/* Its strings are terminated UTF-8 on one line. */
typedef struct tw_finding {
    tw_lint_rule rule;
    const char *code;
    tw_severity severity; /* that of the rule, unless the cause is known to be worse or milder */
    /* For an error that the standard names, this is where the standard reports it. */
    tw_position position;
    tw_span span; /* the markup concerned; `position` is in it or at its end */
    const char *message;
    const char *effect; /* what a browser does */
    const char *fix;
    /* Another place that is involved, such as the opening tag. Its line is 0 if there is none. */
    tw_position related;
    tw_span related_span;
    const char *related_message;
    bool conditional; /* it arises for only some branches of a template */
} tw_finding;

TW_API size_t tw_linter_count(const tw_linter *linter);

/* The next finding in source order, or NULL after the last. It is valid until the next of these
 * calls or the next check. This allocates nothing, and so cannot fail. */
TW_API const tw_finding *tw_linter_next(tw_linter *linter);

/* An edit of the text that would mend a finding. */
typedef struct tw_suggestion {
    const tw_splice *splices; /* in order, and not overlapping; make all of them or none */
    size_t count;             /* 0 if there is nothing to suggest */
    /* It has no rival, so a fixer (fix.h) makes it unless the rest of the page forbids that.
     * Otherwise it changes the page, or is a guess. */
    bool is_certain;
} tw_suggestion;

/* The edit for the finding that tw_linter_next() last gave. It has not been checked against the
 * tree, and may overlap the edits of other findings. It is valid until the next of these calls or
 * the next check. Returns TW_OK or TW_NO_MEMORY. */
TW_API tw_status tw_linter_suggest(tw_linter *linter, tw_suggestion *suggestion);

/* As tw_locate() in the text last checked, but quick in any order. */
TW_API tw_position tw_linter_locate(tw_linter *linter, uint64_t offset);

#endif

/* What a program has compiled in, and so what a new rule or parse error must leave alone. */
#include "base/ascii.h"
#include "soundness.h"

#include <stddef.h>

/* Every code, in the order of its number. A new rule goes at the end. */
static const char *const codes[] = {
    "abrupt-closing-of-empty-comment",
    "abrupt-doctype-public-identifier",
    "abrupt-doctype-system-identifier",
    "absence-of-digits-in-numeric-character-reference",
    "cdata-in-html-content",
    "character-reference-outside-unicode-range",
    "control-character-in-input-stream",
    "control-character-reference",
    "disallowed-processing-instruction-target",
    "duplicate-attribute",
    "end-tag-with-attributes",
    "end-tag-with-trailing-solidus",
    "eof-before-tag-name",
    "eof-in-cdata",
    "eof-in-comment",
    "eof-in-doctype",
    "eof-in-processing-instruction",
    "eof-in-script-html-comment-like-text",
    "eof-in-tag",
    "incorrectly-closed-comment",
    "incorrectly-opened-comment",
    "invalid-character-sequence-after-doctype-name",
    "invalid-first-character-of-processing-instruction-target",
    "invalid-first-character-of-tag-name",
    "invalid-processing-instruction-target",
    "missing-attribute-value",
    "missing-doctype-name",
    "missing-doctype-public-identifier",
    "missing-doctype-system-identifier",
    "missing-end-tag-name",
    "missing-quote-before-doctype-public-identifier",
    "missing-quote-before-doctype-system-identifier",
    "missing-semicolon-after-character-reference",
    "missing-whitespace-after-doctype-public-keyword",
    "missing-whitespace-after-doctype-system-keyword",
    "missing-whitespace-before-doctype-name",
    "missing-whitespace-between-attributes",
    "missing-whitespace-between-doctype-public-and-system-identifiers",
    "nested-comment",
    "noncharacter-character-reference",
    "noncharacter-in-input-stream",
    "non-void-html-element-start-tag-with-trailing-solidus",
    "null-character-reference",
    "surrogate-character-reference",
    "surrogate-in-input-stream",
    "unexpected-character-after-doctype-system-identifier",
    "unexpected-character-in-attribute-name",
    "unexpected-character-in-unquoted-attribute-value",
    "unexpected-equals-sign-before-attribute-name",
    "unexpected-null-character",
    "unexpected-solidus-in-tag",
    "unknown-named-character-reference",
    "missing-doctype",
    "obsolete-doctype",
    "misplaced-doctype",
    "misplaced-start-tag",
    "misplaced-text",
    "repeated-start-tag",
    "stray-end-tag",
    "stray-p-end-tag",
    "br-end-tag",
    "image-start-tag",
    "mismatched-heading-end-tag",
    "unclosed-element",
    "unclosed-element-at-eof",
    "misnested-end-tag",
    "end-tag-of-closed-element",
    "nested-link",
    "nested-form",
    "nested-heading",
    "nested-table",
    "nested-element",
    "input-in-select",
    "misplaced-ruby-part",
    "head-content-after-head",
    "body-content-in-head-noscript",
    "content-after-body",
    "frameset-after-body",
    "text-in-table",
    "tag-in-table",
    "cell-outside-row",
    "form-in-table",
    "hidden-input-in-table",
    "html-in-foreign-content",
    "false-boolean-attribute",
    "unquoted-value-with-space",
    "reference-in-url",
    "duplicate-id",
    "unfinished-tag",
    "unknown-rule",
    "upper-case-name",
    "unquoted-value",
    "omitted-end-tag",
    "double-hyphen-in-comment",
    "shipped-comment",
    "unended-block",
    "element-typo",
    "attribute-typo",
    "keyword-typo",
    "curly-quotes",
    "unknown-element",
    "obsolete-element",
    "misplaced-element",
    "text-not-allowed",
    "missing-child",
    "unknown-attribute",
    "framework-attribute",
    "obsolete-attribute",
    "missing-attribute",
    "conflicting-attribute",
    "invalid-value",
    "missing-id",
    "missing-title",
    "missing-alt",
    "nested-control",
    "skipped-heading",
    "unknown-role",
    "role-not-allowed",
    "misplaced-role",
    "aria-not-allowed",
    "missing-aria-attribute",
    "missing-lang",
    "missing-label",
    "missing-name",
    "missing-aria-id",
    "hidden-control",
    "positive-tabindex"};

static void rules_keep_their_numbers(void **state)
{
    (void)state;
    assert_int_equal(TW_RULE_COUNT, TW_COUNT_OF(codes));
    assert_true(TW_RULE_COUNT <= TW_RULE_CAPACITY);
    for (tw_lint_rule rule = 0; rule < TW_RULE_COUNT; rule++)
        assert_string_equal(tw_lint_rule_describe(rule).code, codes[rule]);
    for (tw_error_code code = 0; code < TW_ERROR_CODE_COUNT; code++)
        assert_string_equal(tw_error_name(code), codes[code]);
}

static void structs_keep_their_layout(void **state)
{
    (void)state;
    if (sizeof(void *) != 8)
        skip();
    assert_int_equal(offsetof(tw_lint_options, parser), 256);
    assert_int_equal(sizeof(tw_lint_options) - sizeof(tw_parser_options), 272);
    assert_int_equal(sizeof(tw_lint_rule_info), 56);
    assert_int_equal(sizeof(tw_lint_group), 16);
    assert_int_equal(sizeof(tw_finding), 144);
    assert_int_equal(sizeof(tw_error), 56);
}

static size_t count_findings(tw_lint_options options)
{
    static const char page[] = "<BR></b></i>";
    tw_linter *linter = tw_linter_new(&options);
    assert_int_equal(tw_linter_check(linter, page, strlen(page), TW_TEMPLATE_NONE), TW_OK);
    size_t count = tw_linter_count(linter);
    tw_linter_free(linter);
    return count;
}

static void zeroed_options_mean_the_defaults(void **state)
{
    (void)state;
    assert_int_equal(count_findings((tw_lint_options){0}), 2);
    tw_lint_options options = {.enabled[TW_RULE_UPPER_CASE_NAME] = true};
    assert_int_equal(count_findings(options), 3);
    options.only_enabled = true;
    assert_int_equal(count_findings(options), 1);

    options = tw_lint_defaults();
    assert_true(tw_lint_set_rules(options.enabled, TW_LITERAL("all"), false));
    assert_int_equal(count_findings(options), 0);
}

/* Programs written for 0.2.0 pass an array of TW_RULE_COUNT entries. */
static void each_group_sets_rules_and_nothing_else(void **state)
{
    (void)state;
    for (size_t i = 0; i < TW_LINT_GROUP_COUNT; i++) {
        bool rules[TW_RULE_CAPACITY] = {0};
        assert_true(tw_lint_set_rules(rules, tw_string_of(tw_lint_group_describe(i).name), true));
        assert_non_null(memchr(rules, true, TW_RULE_COUNT));
        assert_null(memchr(rules + TW_RULE_COUNT, true, TW_RULE_CAPACITY - TW_RULE_COUNT));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rules_keep_their_numbers),
        cmocka_unit_test(structs_keep_their_layout),
        cmocka_unit_test(zeroed_options_mean_the_defaults),
        cmocka_unit_test(each_group_sets_rules_and_nothing_else),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

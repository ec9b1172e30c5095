/* What a compiled program relies on: the library's version, and numbers that never change. */
#include "base/compiler.h"
#include "support/support.h"
#include "tagwise/errors.h"

static void the_library_reports_the_version_of_its_headers(void **state)
{
    (void)state;
    assert_string_equal(tw_version(), TW_VERSION);
}

static void statuses_keep_their_numbers(void **state)
{
    (void)state;
    const tw_status in_order[] = {TW_OK,      TW_NO_MEMORY, TW_LIMIT,  TW_INVALID_ARGUMENT,
                                  TW_STOPPED, TW_IO_ERROR,  TW_REFUSED};
    for (size_t i = 0; i < TW_COUNT_OF(in_order); i++)
        assert_int_equal(in_order[i], i);
}

static void parse_errors_keep_their_numbers(void **state)
{
    (void)state;
    const char *expected =
        "abrupt-closing-of-empty-comment abrupt-doctype-public-identifier "
        "abrupt-doctype-system-identifier absence-of-digits-in-numeric-character-reference "
        "cdata-in-html-content character-reference-outside-unicode-range "
        "control-character-in-input-stream control-character-reference "
        "disallowed-processing-instruction-target duplicate-attribute end-tag-with-attributes "
        "end-tag-with-trailing-solidus eof-before-tag-name eof-in-cdata eof-in-comment "
        "eof-in-doctype eof-in-processing-instruction eof-in-script-html-comment-like-text "
        "eof-in-tag incorrectly-closed-comment incorrectly-opened-comment "
        "invalid-character-sequence-after-doctype-name "
        "invalid-first-character-of-processing-instruction-target "
        "invalid-first-character-of-tag-name invalid-processing-instruction-target "
        "missing-attribute-value missing-doctype-name missing-doctype-public-identifier "
        "missing-doctype-system-identifier missing-end-tag-name "
        "missing-quote-before-doctype-public-identifier "
        "missing-quote-before-doctype-system-identifier "
        "missing-semicolon-after-character-reference "
        "missing-whitespace-after-doctype-public-keyword "
        "missing-whitespace-after-doctype-system-keyword missing-whitespace-before-doctype-name "
        "missing-whitespace-between-attributes "
        "missing-whitespace-between-doctype-public-and-system-identifiers nested-comment "
        "noncharacter-character-reference noncharacter-in-input-stream "
        "non-void-html-element-start-tag-with-trailing-solidus null-character-reference "
        "surrogate-character-reference surrogate-in-input-stream "
        "unexpected-character-after-doctype-system-identifier "
        "unexpected-character-in-attribute-name unexpected-character-in-unquoted-attribute-value "
        "unexpected-equals-sign-before-attribute-name unexpected-null-character "
        "unexpected-solidus-in-tag unknown-named-character-reference missing-doctype "
        "obsolete-doctype misplaced-doctype misplaced-start-tag misplaced-text repeated-start-tag "
        "stray-end-tag stray-p-end-tag br-end-tag image-start-tag mismatched-heading-end-tag "
        "unclosed-element unclosed-element-at-eof misnested-end-tag end-tag-of-closed-element "
        "nested-link nested-form nested-heading nested-table nested-element input-in-select "
        "misplaced-ruby-part head-content-after-head body-content-in-head-noscript "
        "content-after-body frameset-after-body text-in-table tag-in-table cell-outside-row "
        "form-in-table hidden-input-in-table html-in-foreign-content ";
    for (tw_error_code code = 0; code < TW_ERROR_CODE_COUNT; code++) {
        size_t len = strcspn(expected, " ");
        assert_text(((tw_string){expected, len}), tw_error_name(code));
        expected += len + 1;
    }
    assert_string_equal(expected, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_library_reports_the_version_of_its_headers),
        cmocka_unit_test(statuses_keep_their_numbers),
        cmocka_unit_test(parse_errors_keep_their_numbers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

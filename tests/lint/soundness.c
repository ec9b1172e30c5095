#include "soundness.h"

#include "base/buffer.h"

tw_lint_options with_every_rule(void)
{
    tw_lint_options options = tw_lint_defaults();
    for (tw_lint_rule rule = 0; rule < TW_RULE_COUNT; rule++)
        options.enabled[rule] = true;
    return options;
}

void check_place(tw_string text, tw_position position, tw_span span)
{
    assert_true(span.start <= position.offset && position.offset <= span.end &&
                span.end <= text.len);
    tw_position expected = tw_locate(text, position.offset, NULL);
    assert_int_equal(position.line, expected.line);
    assert_int_equal(position.column, expected.column);
}

static void check_sentence(const char *sentence)
{
    assert_true(sentence[0] != '\0' && !strpbrk(sentence, "\r\n\x01"));
    assert_int_equal(tw_utf8_valid_prefix(sentence, strlen(sentence)), strlen(sentence));
}

void list_findings(tw_linter *linter, tw_string text, tw_template_language language,
                   tw_buffer *list)
{
    assert_int_equal(tw_linter_check(linter, text.data, text.len, language), TW_OK);
    list->len = 0;
    uint64_t reached = 0;
    for (const tw_finding *finding; (finding = tw_linter_next(linter));) {
        assert_true(finding->position.offset >= reached);
        reached = finding->position.offset;
        check_place(text, finding->position, finding->span);
        check_sentence(finding->message);
        check_sentence(finding->fix);
        if (finding->related.line) {
            check_place(text, finding->related, finding->related_span);
            check_sentence(finding->related_message);
        }
        append_format(list, "%s %d %s\n", finding->code, (int)reached, finding->message);
    }
}

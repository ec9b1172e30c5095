#include "promises.h"

#include "base/buffer.h"
#include "base/search.h"
#include "tagwise/serialize.h"
#include "template/template.h"

tw_lint_options rules_with(const char *also)
{
    tw_lint_options options = tw_lint_defaults();
    assert_true(!also || tw_lint_set_rules(options.enabled, tw_string_of(also), true));
    return options;
}

void apply_splices(tw_string text, const tw_splice *splices, size_t count, tw_buffer *out)
{
    size_t at = 0;
    for (size_t i = 0; i < count; i++) {
        tw_span span = splices[i].span;
        assert_true(at <= span.start && span.start <= span.end && span.end <= text.len);
        tw_put(out, tw_between(text, at, span.start));
        tw_put(out, splices[i].text);
        at = span.end;
    }
    tw_put(out, tw_between(text, at, text.len));
}

/* The trees, and a template's code. */
static tw_buffer describe(tw_string text, tw_template_language language)
{
    tw_buffer out = {0};
    for (int scripting = 0; scripting < 2; scripting++) {
        tw_parser_options options = tw_parser_defaults();
        options.scripting = scripting;
        tw_parser *parser = tw_parser_new(&options);
        assert_int_equal(tw_parser_parse(parser, text.data, text.len), TW_OK);
        const tw_document *document = tw_parser_document(parser);
        tw_put_number(&out, tw_document_quirks(document));
        assert_int_equal(tw_node_dump(document, tw_document_root(document), &out), TW_OK);
        tw_parser_free(parser);
    }
    tw_template outline = {0};
    assert_int_equal(tw_template_scan(&outline, text, language), TW_OK);
    for (size_t i = 0; i < outline.tags.count; i++)
        tw_put(&out, tw_between(text, outline.tags.items[i].start, outline.tags.items[i].end));
    tw_template_free(&outline);
    return out;
}

/* Each finding's code and place, with its suggestion. */
static tw_buffer list_findings(tw_linter *linter, tw_string text)
{
    tw_buffer out = {0};
    for (const tw_finding *finding; (finding = tw_linter_next(linter));) {
        append_format(&out, "%s %zu", finding->code, (size_t)finding->position.offset);
        tw_suggestion suggestion;
        assert_int_equal(tw_linter_suggest(linter, &suggestion), TW_OK);
        uint64_t at = 0;
        for (size_t i = 0; i < suggestion.count; i++) {
            tw_span span = suggestion.splices[i].span;
            assert_true(at <= span.start && span.start <= span.end && span.end <= text.len);
            at = span.end;
            tw_put(&out, suggestion.splices[i].text);
        }
    }
    return out;
}

static void assert_same_and_free(tw_buffer actual, tw_buffer expected)
{
    assert_same_bytes(actual, expected);
    tw_buffer_free(&actual);
    tw_buffer_free(&expected);
}

tw_buffer fix_and_check(const tw_lint_options *options, tw_string text,
                        tw_template_language language)
{
    tw_fixer *fixer = tw_fixer_new(options);
    assert_int_equal(tw_fixer_fix(fixer, text.data, text.len, language), TW_OK);
    tw_changes changes = tw_fixer_changes(fixer);
    tw_buffer result = {0};
    apply_splices(text, changes.items, changes.count, &result);
    tw_string fixed = tw_buffer_string(&result);
    assert_same_bytes(tw_fixer_text(fixer), fixed);
    assert_int_equal(tw_fixer_count(fixer) > 0, !tw_equal(fixed, text));
    for (size_t i = 0; i < changes.count; i++)
        for (size_t at = 0; at < changes.items[i].text.len; at++)
            assert_in_range((unsigned char)changes.items[i].text.data[at], 1, 0x7F);
    assert_same_and_free(describe(fixed, language), describe(text, language));

    tw_linter *linter = tw_linter_new(options);
    assert_int_equal(tw_linter_check(linter, fixed.data, fixed.len, language), TW_OK);
    assert_same_and_free(list_findings(tw_fixer_linter(fixer), fixed),
                         list_findings(linter, fixed));
    tw_linter_free(linter);

    assert_int_equal(tw_fixer_fix(fixer, fixed.data, fixed.len, language), TW_OK);
    assert_int_equal(tw_fixer_changes(fixer).count, 0);
    tw_fixer_free(fixer);
    return result;
}

#include "marked.h"

#include "base/ascii.h"
#include "base/buffer.h"

static bool is_as_marked(tw_linter *linter, tw_template_language language, marked_case each)
{
    tw_buffer plain = {0};
    for (const char *at = each.text; *at; at++)
        if (*at != '^')
            tw_put_byte(&plain, *at);
    tw_string text = tw_buffer_string(&plain);
    assert_int_equal(tw_linter_check(linter, text.data, text.len, language), TW_OK);

    tw_buffer marked = {0};
    tw_buffer codes = {0};
    tw_buffer message = {0};
    size_t copied = 0;
    for (const tw_finding *finding; (finding = tw_linter_next(linter));) {
        tw_put(&marked, (tw_string){text.data + copied, finding->position.offset - copied});
        tw_put_byte(&marked, '^');
        copied = finding->position.offset;
        tw_put_text(&message, codes.len > 0 ? "" : finding->message);
        append_format(&codes, codes.len > 0 ? " %s" : "%s", finding->code);
    }
    tw_put(&marked, (tw_string){text.data + copied, text.len - copied});

    bool same = tw_string_is(tw_buffer_string(&marked), each.text) &&
                tw_string_is(tw_buffer_string(&codes), each.codes ? each.codes : "") &&
                (!each.message || tw_string_is(tw_buffer_string(&message), each.message));
    if (!same) {
        print_bytes("expected", tw_string_of(each.text));
        print_bytes("found", tw_buffer_string(&marked));
        print_bytes("codes", tw_buffer_string(&codes));
        print_bytes("message", tw_buffer_string(&message));
    }
    tw_buffer_free(&plain);
    tw_buffer_free(&marked);
    tw_buffer_free(&codes);
    tw_buffer_free(&message);
    return same;
}

void check_marked(const tw_lint_options *options, tw_template_language language,
                  const marked_case *cases, size_t count)
{
    tw_linter *linter = tw_linter_new(options);
    size_t wrong = 0;
    for (size_t i = 0; i < count; i++)
        wrong += !is_as_marked(linter, language, cases[i]);
    tw_linter_free(linter);
    assert_int_equal(wrong, 0);
}

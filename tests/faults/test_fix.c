/* Running out of memory while mending a page, and while suggesting edits. */
#include "base/ascii.h"
#include "base/buffer.h"
#include "inputs.h"
#include "tagwise/fix.h"

static void fix(trial *t)
{
    tw_lint_options options = tw_lint_defaults();
    tw_lint_set_rules(options.enabled, TW_LITERAL("style"), true);
    options.parser.allocator = t->allocator;
    tw_fixer *fixer = tw_fixer_new(&options);
    made(t, fixer);
    while (attempt(t)) {
        tw_template_language language = tw_template_detect(NULL, t->input.data, t->input.len);
        if (!succeeds(t, tw_fixer_fix(fixer, t->input.data, t->input.len, language))) {
            assert_int_equal(tw_fixer_changes(fixer).count, 0);
            continue;
        }
        tw_put(&t->result, tw_fixer_text(fixer));
        NOTE(t, "%zu %zu", tw_fixer_count(fixer), tw_fixer_changes(fixer).count);
        tw_linter *linter = tw_fixer_linter(fixer);
        tw_suggestion suggestion;
        while (tw_linter_next(linter) && succeeds(t, tw_linter_suggest(linter, &suggestion)))
            for (size_t i = 0; i < suggestion.count; i++)
                tw_put(&t->result, suggestion.splices[i].text);
    }
    tw_fixer_free(fixer);
}

static void test_fixer(void **state)
{
    (void)state;
    static const char *const pages[] = {
        "<UL CLASS=a><LI>&copy 1 < 2<LI><span>b</UL>\r</b>\n</b><noscript></noscript><i/>a",
        "<ul>{% if a %}<li>{{ b }}<li>{{ c() }}</li>{% else %}&nbsp{% endif %}</ul><dvi></dvi>"};
    for (size_t i = 0; i < TW_COUNT_OF(pages); i++)
        try_each_allocation(fix, tw_string_of(pages[i]), NULL);
    tw_buffer many = {.allocator = &ample_memory};
    append_repeated(&many, "<P ID=a>&copy <<<<", 150);
    try_each_allocation(fix, tw_buffer_string(&many), NULL);
    tw_buffer_free(&many);
}

int main(void)
{
    const struct CMUnitTest tests[] = {TRIAL_TEST(test_fixer)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

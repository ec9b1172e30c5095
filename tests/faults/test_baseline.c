/* Baselines, when memory runs out. */
#include "base/ascii.h"
#include "tagwise/baseline.h"
#include "trial.h"

#define PAGE "</q><div><b>Rain</div></q>"

static bool is_first(void *context, const char *path)
{
    (void)context;
    return strcmp(path, "0.html") == 0;
}

static void record_and_filter(trial *t)
{
    tw_baseline *baseline = NULL;
    if (t->input.len > 0)
        succeeds(t, tw_baseline_read(t->input, t->allocator, &baseline, NULL));
    else
        made(t, baseline = tw_baseline_new(t->allocator));
    tw_linter *linter = tw_linter_new(&(tw_lint_options){.parser.allocator = t->allocator});
    made(t, linter);
    while (baseline && attempt(t)) {
        bool ok = succeeds(t, tw_linter_check(linter, PAGE, strlen(PAGE), TW_TEMPLATE_NONE));
        for (char name[] = "0.html"; ok && *name <= '9'; ++*name)
            ok = succeeds(t, tw_baseline_record(baseline, name, linter));
        if (!ok)
            continue;
        tw_baseline_prune(baseline, is_first, NULL);
        ok = succeeds(t, tw_baseline_filter(baseline, "1.html", linter, NULL));
        assert_int_equal(tw_linter_count(linter), ok ? 0 : 3);
        if (ok)
            succeeds(t, tw_baseline_write(baseline, &t->out));
    }
    tw_linter_free(linter);
    tw_baseline_free(baseline);
}

static void test_baselines(void **state)
{
    (void)state;
    tw_buffer text = {0};
    append_format(&text, "tagwise-baseline 1\n");
    for (int i = 0; i < 100; i++)
        append_format(&text, "%d.html later-rule %016x:00000000 words\n", i % 40, (unsigned)i);
    try_each_allocation(record_and_filter, BYTES_OF(text), NULL);
    try_each_allocation(record_and_filter, TW_LITERAL(""), NULL);
    tw_buffer_free(&text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {TRIAL_TEST(test_baselines)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Running out of memory in re:test(). PCRE2's own allocations do not fail here. */
#include "base/ascii.h"
#include "inputs.h"
#include "tagwise/io/regex.h"

static void match_many_patterns(trial *t)
{
    tw_regex_cache *cache = tw_regex_cache_new();
    tw_xpath_function function = tw_regex_test_function(cache);
    for (int i = 0; made(t, cache) && i < 40; i++) { /* more than the cache holds */
        const char pattern[] = {'[', (char)('A' + i % 26), (char)('0' + i / 26), ']'};
        const tw_xpath_value arguments[] = {{TW_XPATH_STRING, .string = t->input},
                                            {TW_XPATH_STRING, .string = {pattern, sizeof pattern}}};
        tw_xpath_call call = {.arguments = arguments, .argument_count = 2};
        succeeds(t, function.call(function.context, &call));
        assert_int_equal(call.result.boolean, i % 26 == 1);
        NOTE(t, "%d", call.result.boolean);
    }
    tw_regex_cache_free(cache);
}

static void test_regex(void **state)
{
    (void)state;
    try_each_system_allocation(match_many_patterns, TW_LITERAL("aB"), NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {TRIAL_TEST(test_regex)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

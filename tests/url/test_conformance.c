/* The URL cases of web-platform-tests, with ICU behind the hooks. */
#include <jansson.h>

#include "base/ascii.h"
#include "base/buffer.h"
#include "support/support.h"
#include "tagwise/io/url.h"

static tw_string member(const json_t *object, const char *name)
{
    const json_t *value = json_object_get(object, name);
    return (tw_string){json_string_value(value), json_string_length(value)};
}

/* The data has the URL class's getters, which put a delimiter around a part that is not empty. */
static bool part_is(tw_string part, const char *before, const char *after, tw_string expected)
{
    tw_buffer text = {0};
    if (part.len > 0)
        append_format(&text, "%s%.*s%s", before, (int)part.len, part.data, after);
    bool same = tw_equal(tw_buffer_string(&text), expected);
    tw_buffer_free(&text);
    return same;
}

static bool has_expected_parts(const tw_url *url, const json_t *test)
{
    tw_url_parts parts = tw_url_get_parts(url);
    return part_is(parts.href, "", "", member(test, "href")) &&
           part_is(parts.scheme, "", ":", member(test, "protocol")) &&
           part_is(parts.host, "", "", member(test, "hostname")) &&
           part_is(parts.port, "", "", member(test, "port")) &&
           part_is(parts.path, "", "", member(test, "pathname")) &&
           part_is(parts.query, "?", "", member(test, "search")) &&
           part_is(parts.fragment, "#", "", member(test, "hash"));
}

static bool passes(const json_t *test)
{
    const tw_url_options options = tw_io_url_options(TW_ENCODING_UTF_8);
    tw_url *base = NULL;
    tw_url *url;
    if (member(test, "base").data)
        assert_int_equal(tw_url_parse(member(test, "base"), NULL, &options, &base), TW_OK);
    tw_status status = tw_url_parse(member(test, "input"), base, &options, &url);
    bool passed = json_is_true(json_object_get(test, "failure"))
                      ? status == TW_INVALID_ARGUMENT
                      : status == TW_OK && has_expected_parts(url, test);
    if (!passed) {
        print_bytes("input", member(test, "input"));
        print_bytes("  base", member(test, "base"));
        print_bytes("  expected", member(test, "href"));
        print_bytes("  got", url ? tw_url_get_parts(url).href : TW_LITERAL("failure"));
    }
    tw_url_free(url);
    tw_url_free(base);
    return passed;
}

static void every_case_passes(void **state)
{
    (void)state;
    char path[PATH_SIZE];
    json_t *tests =
        json_load_file(conformance_path("url/urltestdata.json", path), JSON_ALLOW_NUL, NULL);
    assert_non_null(tests);
    size_t count = 0;
    size_t passed = 0;
    for (size_t i = 0; i < json_array_size(tests); i++) {
        const json_t *test = json_array_get(tests, i);
        count += json_is_object(test); /* the rest are comments */
        passed += json_is_object(test) && passes(test);
    }
    json_decref(tests);
    assert_true(count > 800);
    assert_int_equal(passed, count);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_case_passes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

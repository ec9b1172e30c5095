/* JSON strings, read back by another library. */
#include "base/ascii.h"
#include "base/buffer.h"
#include "support/support.h"
#include "tagwise/io/json.h"

#include <jansson.h>

static void check_round_trip(tw_string text)
{
    tw_buffer json = {0};
    assert_int_equal(tw_json_string(&json, text), TW_OK);
    json_t *value = json_loadb(json.data, json.len, JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL);
    assert_non_null(value);
    tw_string back = {json_string_value(value), json_string_length(value)};
    assert_same_bytes(back, text);
    json_decref(value);
    tw_buffer_free(&json);
}

static void every_code_point_reads_back(void **state)
{
    (void)state;
    tw_buffer text = {0};
    for (uint32_t code_point = 0; code_point <= 0x10FFFF; code_point++)
        if (code_point < 0xD800 || code_point > 0xDFFF)
            tw_put_code_point(&text, code_point);
    check_round_trip(tw_buffer_string(&text));
    tw_buffer_free(&text);
}

static void every_ascii_byte_reads_back_from_every_place(void **state)
{
    (void)state;
    guarded_memory memory = guarded_memory_new(32);
    for (size_t len = 1; len <= 18; len++) {
        for (size_t place = 0; place < len; place++) {
            for (int byte = 0; byte < 0x80; byte++) {
                char text[18];
                memset(text, 'a', sizeof text);
                text[place] = (char)byte;
                check_round_trip((tw_string){place_at_end(memory, (tw_string){text, len}), len});
            }
        }
    }
    guarded_memory_free(memory);
}

static void controls_and_bad_bytes_never_pass(void **state)
{
    (void)state;
    tw_buffer json = {0};
    tw_json_escape(&json, TW_LITERAL("\x1B\n padding \x7F padding \xC2\x9B\xFF\xE2\x82"));
    assert_text(json, "\\u001b\\n padding \\u007f padding \\u009b\xEF\xBF\xBD\xEF\xBF\xBD");
    tw_buffer_free(&json);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_code_point_reads_back),
        cmocka_unit_test(every_ascii_byte_reads_back_from_every_place),
        cmocka_unit_test(controls_and_bad_bytes_never_pass),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Tag names as numbers. */
#include "base/buffer.h"
#include "tokenizer/tags.h"
#include "tokenizer/transcript.h"

static tw_tag lookup_by_search(tw_string name)
{
    for (int tag = 1; tag < TW_TAG_COUNT; tag++)
        if (tw_equal_ignoring_case(name, tw_tag_name(tag)))
            return tag;
    return TW_TAG_UNKNOWN;
}

static void check_number(tw_string name, const setup *variations, size_t count)
{
    tw_tag expected = lookup_by_search(name);
    tw_buffer html = {0};
    append_format(&html, "</%.*s><%.*s>%80s", (int)name.len, name.data, (int)name.len, name.data,
                  "");
    for (const setup *how = variations; how < variations + count; how++) {
        if (how->chunk_bytes != WHOLE)
            continue;
        tw_token_list *list;
        assert_int_equal(tw_tokenize(html.data, html.len, &how->options, &list), TW_OK);
        assert_int_equal(list->tokens[0].tag, expected);
        assert_int_equal(list->tokens[1].tag, expected);
        assert_int_equal(tw_tag_lookup(list->tokens[1].name), expected);
        tw_token_list_free(list);
    }
    tw_buffer_free(&html);
}

static void each_name_has_its_number_and_near_misses_do_not(void **state)
{
    (void)state;
    setup base = default_setup();
    setup variations[MAX_VARIATIONS];
    size_t count = list_variations(&base, variations);
    for (int tag = 1; tag < TW_TAG_COUNT; tag++) {
        char name[sizeof tw_tag_entries[tag].name + 1] = {0};
        size_t len = tw_tag_name(tag).len;
        memcpy(name, tw_tag_name(tag).data, len);
        assert_int_equal(tw_tag_lookup((tw_string){name, len}), tag);
        check_number((tw_string){name, len}, variations, count);
        name[0] ^= 0x20; /* upper case */
        check_number((tw_string){name, len}, variations, count);
        check_number((tw_string){name, tw_max(len - 1, 1)}, variations, count);
        name[len] = 'z';
        check_number((tw_string){name, len + 1}, variations, count);
        name[len - 1] = 'z';
        check_number((tw_string){name, len}, variations, count);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_name_has_its_number_and_near_misses_do_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

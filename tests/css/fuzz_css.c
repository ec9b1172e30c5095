/* The input is CSS. Its tokens cover it, and the reader's shortcuts agree with reading each one. */
#include "css/rules.h"
#include "fuzz/fuzz.h"

static void check_within(tw_string part, tw_string css)
{
    assert_true(part.len == 0 ||
                (part.data >= css.data && part.data + part.len <= css.data + css.len));
}

static void check_tokens(tw_string css)
{
    tw_buffer decoded = {0};
    for (size_t at = 0; at < css.len;) {
        size_t from = at;
        tw_css_token token = tw_css_next_token(css, &at);
        assert_true(token.start == from || tw_has_at(css, from, TW_LITERAL("/*")));
        assert_in_range(at, from + 1, css.len);
        check_within(token.value, tw_between(css, token.start, token.end));
        decoded.len = 0;
        tw_css_put_decoded(&decoded, token.value);
        check_utf8((tw_string){decoded.data, decoded.len});
    }
    tw_buffer_free(&decoded);
}

/* Where the block that is open at `at` ends, by reading every token. */
static size_t end_of_block(tw_string css, size_t at)
{
    tw_buffer closers = {0};
    tw_buffer_append(&closers, "}", 1);
    while (closers.len > 0 && at < css.len) {
        tw_css_token token = tw_css_next_token(css, &at);
        if (tw_css_is_delimiter(token, closers.data[closers.len - 1]))
            closers.len--;
        else if (token.kind == TW_CSS_FUNCTION || tw_css_is_delimiter(token, '('))
            tw_buffer_append(&closers, ")", 1);
        else if (tw_css_is_delimiter(token, '[') || tw_css_is_delimiter(token, '{'))
            tw_buffer_append(&closers, token.value.data[0] == '[' ? "]" : "}", 1);
    }
    tw_buffer_free(&closers);
    return at;
}

static void check_items(tw_string css, bool is_sheet)
{
    tw_css_reader reader = {.css = css, .is_sheet = is_sheet};
    size_t end = 0; /* of the outermost open block */
    for (tw_css_item item; tw_css_next_item(&reader, &item);) {
        check_within(item.name, css);
        check_within(item.value, css);
        if (item.kind == TW_CSS_BLOCK_END && reader.depth == 0)
            assert_int_equal(reader.at, end);
        if ((item.kind == TW_CSS_RULE || item.kind == TW_CSS_AT_RULE) && reader.depth == 1) {
            end = end_of_block(css, reader.at);
            tw_css_reader skipping = reader;
            tw_css_skip_block(&skipping);
            assert_true(skipping.too_deep || skipping.at == end);
        }
    }
    assert_int_equal(reader.at, css.len);
}

void check_case(fuzz_case *fuzz)
{
    check_tokens(fuzz->input);
    check_items(fuzz->input, true);
    check_items(fuzz->input, false);
}

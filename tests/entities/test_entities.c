/* tw_decode() and tw_escape(). */
#include <jansson.h>

#include "base/ascii.h"
#include "base/buffer.h"
#include "support/support.h"
#include "tagwise/entities.h"
#include "tagwise/tokenizer.h"

#define FFFD "\xEF\xBF\xBD"

typedef tw_status conversion(const char *text, size_t len, tw_context context, tw_buffer *out);

static guarded_memory memory;

static void check(conversion *convert, tw_context context, tw_string input, tw_string expected)
{
    tw_buffer out = {0};
    tw_put_byte(&out, '['); /* it must append */
    assert_int_equal(convert(place_at_end(memory, input), input.len, context, &out), TW_OK);
    assert_same_bytes(((tw_string){out.data + 1, out.len - 1}), expected);
    tw_buffer_free(&out);
}

typedef struct example {
    const char *input;
    const char *in_text;
    const char *in_attribute; /* NULL if the same */
} example;

static void check_examples(conversion *convert, const example *examples, size_t count)
{
    for (const example *e = examples; e < examples + count; e++) {
        check(convert, TW_IN_TEXT, tw_string_of(e->input), tw_string_of(e->in_text));
        check(convert, TW_IN_ATTRIBUTE, tw_string_of(e->input),
              tw_string_of(e->in_attribute ? e->in_attribute : e->in_text));
    }
}

static void decodes_names(void **state)
{
    (void)state;
    static const example examples[] = {
        {"", ""},
        {"a &lt; b &AMP; c", "a < b & c"},
        {"&amp;lt;", "&lt;"},
        {"&Aacute;&aacute;&AACUTE;", "Áá&AACUTE;"},
        {"&CounterClockwiseContourIntegral;", "∳"},
        {"&CounterClockwiseContourIntegral", "&CounterClockwiseContourIntegral"},
        {"&nGt;&fjlig;&Afr;", "\xE2\x89\xAB\xE2\x83\x92"
                              "fj𝔄"},
        {"& &; &&amp &nope; &", "& &; && &nope; &"},
        {"&notin; &not", "∉ ¬"},
        {"&notit;", "¬it;", "&notit;"},
        {"&copy=1&copy2&copy;=", "©=1©2©=", "&copy=1&copy2©="},
        {"/measure?type=humidity&regcount=3", "/measure?type=humidity®count=3",
         "/measure?type=humidity&regcount=3"},
        {"<b>\r\n", "<b>\r\n"},
        {"\xC3&lt;\xF0\x9F\x98", FFFD "<" FFFD},
    };
    check_examples(tw_decode, examples, TW_COUNT_OF(examples));
    check(tw_decode, TW_IN_TEXT, TW_LITERAL("a\0&lt\0"), TW_LITERAL("a\0<\0"));
}

static void decodes_numbers(void **state)
{
    (void)state;
    static const example examples[] = {
        {"&#65;&#x41;&#X6a;&#065z&#65", "AAjAzA"},
        {"&#;&#x;&#xg&#-1;&#", "&#;&#x;&#xg&#-1;&#"},
        {"&#0;&#xD800;&#xDFFF;&#x110000;", FFFD FFFD FFFD FFFD},
        {"&#4294967361;&#x10000000000000041;", FFFD FFFD},
        {"&#128;&#129;&#146;&#159;&#160;", "€\xC2\x81’Ÿ\xC2\xA0"},
        {"&#13;&#x7F;&#x7FF;&#x800;&#x10FFFF;", "\r\x7F\xDF\xBF\xE0\xA0\x80\xF4\x8F\xBF\xBF"},
    };
    check_examples(tw_decode, examples, TW_COUNT_OF(examples));
}

/* What the standard makes of `name`, which begins with `&`: its longest prefix in the table. */
static void decode_by_table(const json_t *table, tw_string name, tw_buffer *out)
{
    char prefix[64] = {0};
    memcpy(prefix, name.data, name.len);
    size_t len = name.len;
    while (len > 0 && !json_object_get(table, prefix))
        prefix[--len] = '\0';
    out->len = 0;
    if (len > 0)
        tw_put_text(
            out, json_string_value(json_object_get(json_object_get(table, prefix), "characters")));
    tw_put(out, (tw_string){name.data + len, name.len - len});
}

static void agrees_with_the_standards_table(void **state)
{
    (void)state;
    char path[PATH_SIZE];
    json_t *table = json_load_file(conformance_path("entities.json", path), 0, NULL);
    assert_int_equal(json_object_size(table), 2231);
    tw_buffer input = {0};
    tw_buffer expected = {0};
    for (void *at = json_object_iter(table); at; at = json_object_iter_next(table, at)) {
        tw_string name = tw_string_of(json_object_iter_key(at));
        decode_by_table(table, name, &expected);
        check(tw_decode, TW_IN_ATTRIBUTE, name, tw_buffer_string(&expected));

        /* Each prefix too, so that a name which the table lacks is not decoded. */
        static const char *const endings[] = {"", ";", "z;"};
        for (size_t len = 2; len <= name.len; len++) {
            for (size_t i = 0; i < TW_COUNT_OF(endings); i++) {
                input.len = 0;
                append_format(&input, "%.*s%s", (int)len, name.data, endings[i]);
                decode_by_table(table, tw_buffer_string(&input), &expected);
                check(tw_decode, TW_IN_TEXT, tw_buffer_string(&input), tw_buffer_string(&expected));
            }
        }
    }
    tw_buffer_free(&input);
    tw_buffer_free(&expected);
    json_decref(table);
}

static void escapes(void **state)
{
    (void)state;
    static const example examples[] = {
        {"", ""},
        {"é😀\n\t©", "é😀\n\t©"},
        {"<b>&amp;\xC2\xA0\r", "&lt;b&gt;&amp;amp;&nbsp;&#13;"},
        {"\"'", "\"'", "&quot;&#39;"},
        {"\xC2<\xA0", FFFD "&lt;" FFFD},
    };
    check_examples(tw_escape, examples, TW_COUNT_OF(examples));
    check(tw_escape, TW_IN_TEXT, TW_LITERAL("a\0b"), TW_LITERAL("a" FFFD "b"));
}

static void escaped_text_reads_back(void **state)
{
    (void)state;
    static const char *const parts[] = {"<",    ">",   "&",     "\"",       "'",   "\r",
                                        "\n",   "lt;", "&amp;", "\xC2\xA0", "é",   "😀",
                                        "</p>", " ",   "=",     "#65;",     "reg", "plain letters"};
    tw_buffer text = {0};
    tw_buffer escaped = {0};
    tw_buffer html = {0};
    for (uint64_t seed = 0; seed < 3000; seed++) {
        random_source random = {seed};
        text.len = escaped.len = html.len = 0;
        for (size_t i = 1 + random_below(&random, 40); i > 0; i--)
            tw_put_text(&text, RANDOM_ITEM(&random, parts));
        tw_escape(text.data, text.len, TW_IN_ATTRIBUTE, &escaped);
        check(tw_decode, TW_IN_ATTRIBUTE, tw_buffer_string(&escaped), tw_buffer_string(&text));

        append_format(&html, "<p a='%.*s' b=\"%.*s\">", (int)escaped.len, escaped.data,
                      (int)escaped.len, escaped.data);
        tw_escape(text.data, text.len, TW_IN_TEXT, &html);
        tw_token_list *list;
        assert_int_equal(tw_tokenize(html.data, html.len, NULL, &list), TW_OK);
        assert_int_equal(list->count, 3);
        assert_int_equal(list->tokens[0].attribute_count, 2);
        assert_same_bytes(list->tokens[0].attributes[0].value, text);
        assert_same_bytes(list->tokens[0].attributes[1].value, text);
        assert_same_bytes(list->tokens[1].data, text);
        tw_token_list_free(list);
    }
    tw_buffer_free(&text);
    tw_buffer_free(&escaped);
    tw_buffer_free(&html);
}

static void each_of_many_ill_formed_sequences_is_replaced(void **state)
{
    (void)state;
    static const char *const pieces[][2] = {
        {"\xFF", FFFD}, {"\xE2\x82.", FFFD "."},          {"\xE9&lt;", FFFD "<"},
        {"&amp;", "&"}, {"\xE2\x82\xAC", "\xE2\x82\xAC"}, {"plain words", "plain words"}};
    random_source random = {3};
    for (size_t round = 0; round < 300; round++) {
        tw_buffer text = {0};
        tw_buffer expected = {0};
        tw_buffer out = {0};
        for (size_t left = 1 + random_below(&random, 400); left > 0; left--) {
            size_t i = random_below(&random, 1 + round % TW_COUNT_OF(pieces));
            tw_put_text(&text, pieces[i][0]);
            tw_put_text(&expected, pieces[i][1]);
        }
        assert_int_equal(tw_decode(text.data, text.len, TW_IN_TEXT, &out), TW_OK);
        assert_int_equal(out.len, expected.len);
        assert_memory_equal(out.data, expected.data, out.len);
        tw_buffer_free(&text);
        tw_buffer_free(&expected);
        tw_buffer_free(&out);
    }
}

static void one_reference_gives_its_code_points(void **state)
{
    (void)state;
    tw_decoded_reference found = tw_decode_reference("&nvlt;x", 7, TW_IN_TEXT);
    assert_true(found.len == 6 && found.code_points[0] == '<' && found.code_points[1] == 0x20D2);
    found = tw_decode_reference("&copy=1", 7, TW_IN_TEXT);
    assert_true(found.len == 5 && found.code_points[0] == 0xA9 && found.code_points[1] == 0);
    assert_int_equal(tw_decode_reference("&copy=1", 7, TW_IN_ATTRIBUTE).len, 0);
    assert_int_equal(tw_decode_reference("xamp;", 5, TW_IN_TEXT).len, 0);
    assert_int_equal(tw_decode_reference(NULL, 0, TW_IN_TEXT).len, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_reference_gives_its_code_points),
        cmocka_unit_test(decodes_names),
        cmocka_unit_test(decodes_numbers),
        cmocka_unit_test(agrees_with_the_standards_table),
        cmocka_unit_test(escapes),
        cmocka_unit_test(escaped_text_reads_back),
        cmocka_unit_test(each_of_many_ill_formed_sequences_is_replaced),
    };
    memory = guarded_memory_new(4096);
    return cmocka_run_group_tests(tests, NULL, NULL);
}

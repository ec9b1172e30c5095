/* Which encoding a page is in, however its bytes arrive. */
#include "base/ascii.h"
#include "base/buffer.h"
#include "sniffing.h"

#include <jansson.h>

/* Sniffs the page whole, against a guard page, and in chunks, which must all agree. */
static tw_sniffed sniff_with(tw_string page, const tw_sniffer_options *options)
{
    static const size_t chunk_lens[] = {1, 3, 64, 1000};
    tw_sniffer *sniffer = tw_sniffer_new(options);
    guarded_memory memory = guarded_memory_new(page.len + 1);
    tw_sniffed whole =
        sniff_in_chunks(sniffer, (tw_string){place_at_end(memory, page), page.len}, SIZE_MAX);
    for (size_t i = 0; i < TW_COUNT_OF(chunk_lens); i++)
        check_same_answer(sniff_in_chunks(sniffer, page, chunk_lens[i]), whole, page);
    guarded_memory_free(memory);
    tw_sniffer_free(sniffer);
    return whole;
}

static void check(tw_string page, const char *expected)
{
    const char *actual = tw_encoding_name(sniff_with(page, NULL).encoding);
    if (strcmp(actual, expected) != 0)
        print_bytes("page", page);
    assert_string_equal(actual, expected);
}

#define CHECK(page, expected) check(TW_LITERAL(page), expected)

/* The same, for markup that comes after the prescan has given up. */
static void check_late(const char *markup, const char *expected)
{
    tw_buffer page = {0};
    append_repeated(&page, "<p>filler</p>", 100);
    tw_put_text(&page, markup);
    check(tw_buffer_string(&page), expected);
    tw_buffer_free(&page);
}

static tw_encoding from_label(const char *label)
{
    return tw_encoding_from_label(label, strlen(label));
}

static void labels_are_the_standards(void **state)
{
    (void)state;
    assert_int_equal(from_label("latin1"), TW_ENCODING_WINDOWS_1252);
    assert_int_equal(from_label("US-ASCII"), TW_ENCODING_WINDOWS_1252);
    assert_int_equal(from_label("\t Utf8\n"), TW_ENCODING_UTF_8);
    assert_int_equal(from_label("utf-16"), TW_ENCODING_UTF_16LE);
    assert_int_equal(from_label("cseucpkdfmtjapanese"), TW_ENCODING_EUC_JP);
    assert_int_equal(from_label("iso-2022-kr"), TW_ENCODING_REPLACEMENT);
    assert_int_equal(from_label("cseucpkdfmtjapanese1"), TW_ENCODING_NONE);
    assert_int_equal(from_label("utf-32"), TW_ENCODING_NONE);
    assert_int_equal(from_label(" "), TW_ENCODING_NONE);
    assert_int_equal(tw_encoding_from_label("utf-8\0", 6), TW_ENCODING_NONE);
    for (tw_encoding encoding = TW_ENCODING_UTF_8; encoding < TW_ENCODING_COUNT; encoding++)
        assert_int_equal(from_label(tw_encoding_name(encoding)), encoding);
    assert_string_equal(tw_encoding_name(TW_ENCODING_COUNT), "");
}

static void a_bom_beats_the_caller_who_beats_the_page(void **state)
{
    (void)state;
    tw_sniffer_options given = {.encoding = TW_ENCODING_BIG5};
    tw_sniffed marked = sniff_with(TW_LITERAL("\xEF\xBB\xBF<meta charset=gbk>"), &given);
    assert_int_equal(marked.encoding, TW_ENCODING_UTF_8);
    assert_int_equal(marked.evidence, TW_EVIDENCE_BOM);
    assert_int_equal(marked.bom_len, 3);
    assert_int_equal(sniff_with(TW_LITERAL("<meta charset=gbk>"), &given).encoding,
                     TW_ENCODING_BIG5);
    assert_int_equal(sniff_with(TW_LITERAL("<\0?\0x\0"), &given).evidence, TW_EVIDENCE_CALLER);
    assert_int_equal(sniff_with(TW_LITERAL("\xEF\xBB"), &given).evidence, TW_EVIDENCE_CALLER);
    CHECK("\xFF\xFE<\0", "UTF-16LE");
    CHECK("\xFE\xFF", "UTF-16BE");
    CHECK("\xFE", "");
    CHECK("", "");
}

static void reads_each_form_of_meta(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"<meta charset=gbk>", "GBK"},
        {"<META CharSet = ' GBK '/>", "GBK"},
        {"<meta/charset=gbk>", "GBK"},
        {"<meta charset=gbk charset=big5>", "GBK"},
        {"<meta charset=unknown><meta charset=gbk><meta charset=big5>", "GBK"},
        {"<meta http-equiv=Content-Type content='text/html; charset=gbk'>", "GBK"},
        {"<meta content='charset charset = \"gbk\" x' http-equiv=content-type>", "GBK"},
        {"<meta http-equiv=content-type content=charset=gbk;x>", "GBK"},
        {"<meta http-equiv=content-type content=charset=big5 charset=gbk>", "GBK"},
        {"<meta http-equiv=content-type content='charset=\"gbk'>", ""},
        {"<meta http-equiv=refresh content=charset=gbk>", ""},
        {"<meta content=charset=gbk>", ""},
        {"<meta charset=utf-16be>", "UTF-8"},
        {"<meta charset=x-user-defined>", "windows-1252"},
        {"<meta charset=gbk", ""},
        {"<metal charset=gbk>", ""},
        {"<!-- <meta charset=gbk> -->", ""},
        {"<!--><meta charset=gbk>", "GBK"},
        {"<a title='><meta charset=gbk>'>", ""},
        {"<?x <meta charset=gbk>", ""},
    };
    for (size_t i = 0; i < TW_COUNT_OF(cases); i++) {
        check(tw_string_of(cases[i][0]), cases[i][1]);
        check_late(cases[i][0], cases[i][1]);
        /* In a script, only the prescan can see it. */
        tw_buffer page = {0};
        append_format(&page, "<script>%s", cases[i][0]);
        check(tw_buffer_string(&page), cases[i][1]);
        tw_buffer_free(&page);
    }
}

static void text_that_looks_like_a_meta_is_not_one(void **state)
{
    (void)state;
    check_late("<script>'<meta charset=gbk>'</script>", "");
    check_late("<textarea><meta charset=gbk></textarea>", "");
    check_late("<style><meta charset=gbk></style><title><meta charset=gbk></title>", "");
    check_late("<svg><![CDATA[><meta charset=gbk>]]></svg>", "");
    check_late("<script><meta charset=gbk></script><meta charset=big5>", "Big5");
    CHECK("<script><meta charset=gbk></script><meta charset=big5>", "Big5");

    tw_buffer page = {0};
    append_repeated(&page, " ", 1024);
    tw_put_text(&page, "<noscript><meta charset=gbk></noscript>");
    check(tw_buffer_string(&page), "GBK");
    tw_sniffer_options scripting = {.scripting = true};
    assert_int_equal(sniff_with(tw_buffer_string(&page), &scripting).encoding, TW_ENCODING_NONE);
    tw_buffer_free(&page);
}

static void finds_a_meta_at_any_offset(void **state)
{
    (void)state;
    tw_sniffer *sniffer = tw_sniffer_new(NULL);
    tw_buffer page = {0};
    for (size_t offset = 0; offset < 2200; offset++) {
        page.len = 0;
        tw_put_text(&page, "<meta name=first>");
        append_repeated(&page, "x", offset);
        tw_put_text(&page, "<MeTa charset=gbk>");
        append_repeated(&page, "y", offset % 97);
        assert_int_equal(sniff_in_chunks(sniffer, tw_buffer_string(&page), SIZE_MAX).encoding,
                         TW_ENCODING_GBK);
    }
    tw_buffer_free(&page);
    tw_sniffer_free(sniffer);
}

static void reads_an_xml_declaration(void **state)
{
    (void)state;
    CHECK("<?xml version='1.0' encoding = \"gbk\"?>", "GBK");
    CHECK("<?xml encoding='utf-16'?>", "UTF-8");
    CHECK("<?xml encoding='gbk'?><meta charset=big5>", "Big5");
    CHECK(" <?xml encoding='gbk'?>", "");
    CHECK("<?XML encoding='gbk'?>", "");
    CHECK("<?xml ENCODING='gbk'?>", "");
    CHECK("<?xml encoding=gbk?>", "");
    CHECK("<?xml encoding=' gbk'?>", "");
    CHECK("<?xml?> encoding='gbk'>", "");
    CHECK("<?xml encoding='gbk'", "");
    CHECK("<\0?\0x\0m\0l\0", "UTF-16LE");
    CHECK("\0<\0?\0x\0m\0l", "UTF-16BE");
}

static void chunks_never_matter_on_random_markup(void **state)
{
    (void)state;
    static const char *const parts[] = {
        "<meta ",
        "charset=gbk",
        "charset=big5",
        ">",
        "'",
        "\"",
        " ",
        "<!--",
        "-->",
        "<script>",
        "</script>",
        "http-equiv=content-type ",
        "content=",
        "<?xml encoding='koi8-r'",
        "\xEF\xBB",
        "/",
        "<",
    };
    random_source random = {7};
    size_t declared = 0;
    for (int round = 0; round < 300; round++) {
        tw_buffer page = {0};
        for (size_t count = random_below(&random, 40); count > 0; count--) {
            tw_put_text(&page, RANDOM_ITEM(&random, parts));
            append_repeated(&page, " ", random_below(&random, 20) == 0 ? 700 : 0);
        }
        declared += sniff_with(tw_buffer_string(&page), NULL).encoding != TW_ENCODING_NONE;
        tw_buffer_free(&page);
    }
    assert_in_range(declared, 10, 200);
}

static void has_every_label_of_encodings_json(void **state)
{
    (void)state;
    char path[PATH_SIZE];
    json_t *groups = json_load_file(conformance_path("encodings.json", path), 0, NULL);
    size_t count = 0;
    for (size_t g = 0; g < json_array_size(groups); g++) {
        json_t *encodings = json_object_get(json_array_get(groups, g), "encodings");
        for (size_t e = 0; e < json_array_size(encodings); e++) {
            json_t *encoding = json_array_get(encodings, e);
            json_t *labels = json_object_get(encoding, "labels");
            for (size_t l = 0; l < json_array_size(labels); l++, count++)
                assert_string_equal(
                    tw_encoding_name(from_label(json_string_value(json_array_get(labels, l)))),
                    json_string_value(json_object_get(encoding, "name")));
        }
    }
    json_decref(groups);
    assert_int_equal(count, 228);
}

static void run_cases(const char *path, void *context)
{
    const tw_string data = TW_LITERAL("#data\n");
    const tw_string answer = TW_LITERAL("\n#encoding\n");
    tw_buffer file = read_file(path);
    const char *end = file.data + file.len;
    for (const char *at = file.data; (at = memmem(at, (size_t)(end - at), data.data, data.len));) {
        const char *page = at + data.len;
        const char *page_end = memmem(page, (size_t)(end - page), answer.data, answer.len);
        at = page_end + answer.len;
        tw_encoding found = sniff_with((tw_string){page, (size_t)(page_end - page)}, NULL).encoding;
        tw_encoding expected = tw_encoding_from_label(at, strcspn(at, "\n"));
        if ((found ? found : TW_ENCODING_WINDOWS_1252) == expected)
            ++*(size_t *)context;
        else
            print_bytes("failed", (tw_string){page, (size_t)(page_end - page)});
    }
    tw_buffer_free(&file);
}

static void passes_the_conformance_cases(void **state)
{
    (void)state;
    char path[PATH_SIZE];
    size_t passed = 0;
    for_each_file(conformance_path("encoding", path), "*.dat", run_cases, &passed);
    assert_int_equal(passed, 82);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(labels_are_the_standards),
        cmocka_unit_test(a_bom_beats_the_caller_who_beats_the_page),
        cmocka_unit_test(reads_each_form_of_meta),
        cmocka_unit_test(text_that_looks_like_a_meta_is_not_one),
        cmocka_unit_test(finds_a_meta_at_any_offset),
        cmocka_unit_test(reads_an_xml_declaration),
        cmocka_unit_test(chunks_never_matter_on_random_markup),
        cmocka_unit_test(has_every_label_of_encodings_json),
        cmocka_unit_test(passes_the_conformance_cases),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Decoding, encoding, and finding places of the text in the original bytes. */
#include "base/ascii.h"
#include "base/buffer.h"
#include "support/support.h"
#include "tagwise/io/convert.h"

#include <stdlib.h>

#define FFFD "\xEF\xBF\xBD"

static tw_buffer decode_in_chunks(tw_decoder *decoder, tw_string bytes, size_t chunk_len)
{
    tw_buffer text = {0};
    size_t at = 0;
    do {
        size_t len = tw_min(chunk_len, bytes.len - at);
        assert_int_equal(
            tw_decoder_feed(decoder, bytes.data + at, len, at + len == bytes.len, &text), TW_OK);
        at += len;
    } while (at < bytes.len);
    return text;
}

/* Decodes whole and in chunks, which must agree. */
static tw_buffer decode(tw_encoding encoding, tw_string bytes)
{
    tw_decoder *decoder = tw_decoder_new(encoding);
    assert_non_null(decoder);
    tw_buffer whole = decode_in_chunks(decoder, bytes, SIZE_MAX);
    for (size_t chunk_len = 1; chunk_len <= 3; chunk_len++) {
        tw_buffer chunked = decode_in_chunks(decoder, bytes, chunk_len);
        assert_same_bytes(chunked, whole);
        tw_buffer_free(&chunked);
    }
    tw_decoder_free(decoder);
    return whole;
}

#define CASE(encoding, bytes, text)                                                                \
    {                                                                                              \
        TW_ENCODING_##encoding, {bytes, sizeof(bytes) - 1}, text                                   \
    }

typedef struct pair {
    tw_encoding encoding;
    tw_string bytes;
    const char *text;
} pair;

static const pair both_ways[] = {
    CASE(UTF_8, "caf\xC3\xA9", "café"),
    CASE(WINDOWS_1252, "\x80 \xE9\x81", "€ é\xC2\x81"),
    CASE(WINDOWS_874, "\xA1", "ก"),
    CASE(WINDOWS_1255, "\xCA", "\xD6\xBA"),
    CASE(KOI8_U, "\xAE\xBE", "ўЎ"),
    CASE(IBM866, "\x1A\x1C\x7F\x80", "\x1A\x1C\x7FА"),
    CASE(X_USER_DEFINED, "a\x80", "a\xEF\x9E\x80"),
    CASE(SHIFT_JIS, "\x95\x5C\\~\x87\x40\x1A\x1C\x7F", "表\\~①\x1A\x1C\x7F"),
    CASE(EUC_JP, "\xC9\xBD", "表"),
    CASE(ISO_2022_JP, "a\x1B$BI=\x1B(Bb", "a表b"),
    CASE(EUC_KR, "\x81\x41\xB0\xA1", "갂가"),
    CASE(BIG5, "\xA4\x40\xA4\x51", "一十"),
    CASE(ISO_8859_16, "\xBA", "ș"),
    CASE(GBK, "\xD6\xD0", "中"),
    CASE(GB18030, "\x94\x39\xFC\x36", "😀"),
    CASE(UTF_16LE, "<\0\x3D\xD8\x00\xDE", "<😀"),
    CASE(UTF_16BE, "\0<\xD8\x3D\xDE\x00", "<😀"),
};

static void check_decoding(const pair *cases, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        tw_buffer text = decode(cases[i].encoding, cases[i].bytes);
        assert_text(text, cases[i].text);
        tw_buffer_free(&text);
    }
}

static void decodes_as_the_standard_says(void **state)
{
    (void)state;
    static const pair one_way[] = {
        CASE(WINDOWS_1253, "\xAA", FFFD),
        CASE(SHIFT_JIS, "\x80\xFF<\x81<\x81", "\xC2\x80" FFFD "<" FFFD "<" FFFD),
        CASE(EUC_JP, "\xA1<", FFFD "<"),
        CASE(BIG5, "\x88\x56\x88\x62", "ĀÊ\xCC\x84"),
        CASE(EUC_KR, "\xA2\xE8<", FFFD "<"),
        CASE(GBK, "\x80\xA6\xD9\xFE\x59\xA3\xA0", "€︐龴　"),
        CASE(UTF_16LE, "\x3D\xD8<\0a", FFFD "<" FFFD),
        CASE(UTF_16LE,
             "\xFF\xFE"
             "a\0",
             "\xEF\xBB\xBF"
             "a"),
        CASE(REPLACEMENT, "<script>", FFFD),
        CASE(REPLACEMENT, "", ""),
    };
    check_decoding(both_ways, TW_COUNT_OF(both_ways));
    check_decoding(one_way, TW_COUNT_OF(one_way));
}

static void has_every_encoding(void **state)
{
    (void)state;
    for (tw_encoding encoding = TW_ENCODING_NONE; encoding < TW_ENCODING_COUNT; encoding++) {
        bool expected = encoding != TW_ENCODING_NONE;
        tw_decoder *decoder = tw_decoder_new(encoding);
        assert_int_equal(decoder != NULL, expected);
        assert_int_equal(tw_encoding_is_supported(encoding), expected);
        tw_decoder_free(decoder);
    }
}

static void keeps_surrogate_pairs_whole_in_long_text(void **state)
{
    (void)state;
    tw_buffer bytes = {0};
    tw_buffer expected = {0};
    tw_put_text(&bytes, "x");
    tw_put_text(&expected, "x");
    append_repeated(&bytes, "\x94\x39\xFC\x36", 5000);
    append_repeated(&expected, "😀", 5000);
    tw_buffer text = decode(TW_ENCODING_GB18030, tw_buffer_string(&bytes));
    assert_same_bytes(text, expected);
    tw_buffer_free(&bytes);
    tw_buffer_free(&expected);
    tw_buffer_free(&text);
}

static void check_encoding(const pair *cases, size_t count, size_t expected_lacking)
{
    for (size_t i = 0; i < count; i++) {
        tw_buffer bytes = {0};
        size_t lacking;
        const char *text = cases[i].text;
        assert_int_equal(tw_encode(cases[i].encoding, text, strlen(text), &bytes, &lacking), TW_OK);
        assert_same_bytes(bytes, cases[i].bytes);
        assert_int_equal(lacking, expected_lacking);
        tw_buffer_free(&bytes);
    }
}

static void encodes_and_never_drops_a_character(void **state)
{
    (void)state;
    static const pair lacking_one[] = {
        CASE(WINDOWS_1252, "\xE9&#34920;", "é表"),
        CASE(WINDOWS_1253, "&#65533;", FFFD),
        CASE(SHIFT_JIS, "a&#8203;b",
             "a\xE2\x80\x8B"
             "b"),
        CASE(SHIFT_JIS, "&#165;", "¥"),
        CASE(GBK, "&#128512;", "😀"),
        CASE(ISO_2022_JP, "\x1B$BI=I=\x1B(B&#27;", "表表\x1B"),
    };
    check_encoding(both_ways, TW_COUNT_OF(both_ways), 0);
    check_encoding(lacking_one, TW_COUNT_OF(lacking_one), 1);
    tw_buffer out = {0};
    assert_int_equal(tw_encode(TW_ENCODING_REPLACEMENT, "a", 1, &out, NULL), TW_INVALID_ARGUMENT);
}

static void a_query_is_encoded_as_the_standard_says(void **state)
{
    (void)state;
    static const pair cases[] = {
        CASE(WINDOWS_1252, "\xE9%26%2334920%3B", "é表"),
        CASE(SHIFT_JIS, "\\~\x81\x7C", "¥‾−"),
        CASE(EUC_JP, "%26%2319970%3B", "丂"),
        CASE(ISO_2022_JP, "\x1B$B%\"\x1B(J\\a%26%2365533%3B\x1B(B", "ｱ¥a\x1B"),
        CASE(GB18030, "\xA6\xD9\xA6\xD9%26%2358853%3B", "\uE78D\uFE10\uE5E5"),
        CASE(GBK, "\x80", "€"),
    };
    tw_converter *converter = tw_icu_converter_new();
    for (size_t i = 0; i < TW_COUNT_OF(cases); i++) {
        tw_buffer bytes = {0};
        assert_int_equal(tw_converter_encode(converter, cases[i].encoding, TW_ENCODE_URL,
                                             tw_string_of(cases[i].text), &bytes, NULL),
                         TW_OK);
        assert_same_bytes(bytes, cases[i].bytes);
        tw_buffer_free(&bytes);
    }
    tw_converter_free(converter);
}

/* Random text and stray bytes between angle brackets: each `<` must be found in the bytes. */
static void check_offsets(tw_encoding encoding, random_source *random)
{
    static const char *const words[] = {"plain text ", "表", "é", "中文字中文字中文字中文字",
                                        "😀",           "я"};
    static const char *const strays[] = {"\x81", "\xFF", "\x8F\xA1", "\x81\x30", "\xA1"};
    bool is_wide = encoding == TW_ENCODING_UTF_16LE;
    size_t places[200];
    tw_buffer bytes = {0};
    for (size_t i = 0; i < TW_COUNT_OF(places); i++) {
        for (size_t count = random_below(random, 12); count > 0; count--) {
            const char *word = RANDOM_ITEM(random, words);
            tw_encode(encoding, word, strlen(word), &bytes, NULL);
            tw_encode(encoding, " ", encoding == TW_ENCODING_ISO_2022_JP && count > 1, &bytes,
                      NULL);
        }
        if (random_below(random, 4) == 0)
            tw_put_text(&bytes, is_wide ? "\x3D\xD8" : RANDOM_ITEM(random, strays));
        places[i] = bytes.len;
        tw_encode(encoding, "<", 1, &bytes, NULL);
    }

    tw_buffer text = decode(encoding, tw_buffer_string(&bytes));
    tw_offset_map *map = tw_offset_map_new(encoding);
    size_t text_at = 0;
    size_t bytes_at = 0;
    for (size_t i = 0; i < TW_COUNT_OF(places); i++) {
        size_t from = text_at + (i > 0);
        const char *bracket = memchr(text.data + from, '<', text.len - from);
        assert_non_null(bracket);
        size_t step;
        tw_string rest = {bytes.data + bytes_at, bytes.len - bytes_at};
        assert_int_equal(
            tw_offset_map_advance(map, rest, (size_t)(bracket - text.data) - text_at, &step),
            TW_OK);
        text_at = (size_t)(bracket - text.data);
        bytes_at += step;
        assert_int_equal(bytes_at, places[i]);
    }
    tw_offset_map_free(map);
    tw_buffer_free(&text);
    tw_buffer_free(&bytes);
}

static void finds_markup_in_the_original_bytes(void **state)
{
    (void)state;
    static const tw_encoding encodings[] = {
        TW_ENCODING_UTF_8,   TW_ENCODING_WINDOWS_1252, TW_ENCODING_SHIFT_JIS,
        TW_ENCODING_EUC_JP,  TW_ENCODING_EUC_KR,       TW_ENCODING_BIG5,
        TW_ENCODING_GB18030, TW_ENCODING_ISO_2022_JP,  TW_ENCODING_UTF_16LE,
    };
    random_source random = {3};
    for (size_t i = 0; i < TW_COUNT_OF(encodings); i++)
        check_offsets(encodings[i], &random);
}

static void knows_when_a_place_follows_half_a_character(void **state)
{
    (void)state;
    /* A whole character, a lead byte before `<`, and a lead byte at the end. */
    tw_string rest = TW_LITERAL("\x95\x5C\x95<\x95");
    static const struct {
        size_t text_len, original_len;
        bool follows_malformed;
    } steps[] = {{3, 2, false}, {3, 1, true}, {0, 0, true}, {1, 1, false}, {3, 1, true}};
    tw_offset_map *map = tw_offset_map_new(TW_ENCODING_SHIFT_JIS);
    for (size_t i = 0; i < TW_COUNT_OF(steps); i++) {
        size_t len;
        assert_int_equal(tw_offset_map_advance(map, rest, steps[i].text_len, &len), TW_OK);
        assert_int_equal(len, steps[i].original_len);
        assert_int_equal(tw_offset_map_follows_malformed(map), steps[i].follows_malformed);
        rest = (tw_string){rest.data + len, rest.len - len};
    }
    tw_offset_map_free(map);
}

static void a_place_is_never_inside_what_follows_half_a_character(void **state)
{
    (void)state;
    static const struct {
        tw_encoding encoding;
        const char *bytes;
        size_t malformed_len;
    } cases[] = {{TW_ENCODING_ISO_2022_JP, "\x1B$BF\x1B(B<b>", 7},
                 {TW_ENCODING_UTF_16LE, "\x3C\xD8\x3C\xD8\x0A\xDF", 2}};
    for (size_t i = 0; i < TW_COUNT_OF(cases); i++) {
        tw_offset_map *map = tw_offset_map_new(cases[i].encoding);
        tw_string bytes = {cases[i].bytes, strlen(cases[i].bytes)};
        size_t len;
        assert_int_equal(tw_offset_map_advance(map, bytes, strlen("\uFFFD"), &len), TW_OK);
        assert_int_equal(len, cases[i].malformed_len);
        assert_true(tw_offset_map_follows_malformed(map));
        tw_offset_map_free(map);
    }
}

/* ---- The standard's indexes ---- */

/* Appends the bytes that reach a pointer of an index, or nothing if there are none. */
static void put_pointer(tw_buffer *out, tw_encoding encoding, bool is_jis0212, unsigned pointer)
{
    unsigned row;
    unsigned cell;
    switch (encoding) {
    case TW_ENCODING_SHIFT_JIS:
        row = pointer / 188;
        cell = pointer % 188;
        append_format(out, "%c%c", row + (row < 0x1F ? 0x81 : 0xC1),
                      cell + (cell < 0x3F ? 0x40 : 0x41));
        break;
    case TW_ENCODING_EUC_JP:
        if (pointer < 94 * 94)
            append_format(out, "%s%c%c", is_jis0212 ? "\x8F" : "", pointer / 94 + 0xA1,
                          pointer % 94 + 0xA1);
        break;
    case TW_ENCODING_ISO_2022_JP:
        if (pointer < 94 * 94)
            append_format(out, "\x1B$B%c%c", pointer / 94 + 0x21, pointer % 94 + 0x21);
        break;
    case TW_ENCODING_EUC_KR:
        append_format(out, "%c%c", pointer / 190 + 0x81, pointer % 190 + 0x41);
        break;
    case TW_ENCODING_BIG5:
        cell = pointer % 157;
        append_format(out, "%c%c", pointer / 157 + 0x81, cell + (cell < 0x3F ? 0x40 : 0x62));
        break;
    case TW_ENCODING_GB18030:
        cell = pointer % 190;
        append_format(out, "%c%c", pointer / 190 + 0x81, cell + (cell < 0x3F ? 0x40 : 0x41));
        break;
    default:
        append_format(out, "%c", pointer + 0x80);
    }
}

/* The number of entries that decode to something else. */
static size_t count_differences(const char *folder, const char *index, tw_encoding encoding)
{
    tw_buffer path = {0};
    append_format(&path, "%s/index-%s.txt%c", folder, index, 0);
    tw_buffer file = read_file(path.data);
    tw_decoder *decoder = tw_decoder_new(encoding);
    tw_buffer bytes = {0};
    tw_buffer expected = {0};
    size_t entries = 0;
    size_t differences = 0;
    for (char *rest = file.data, *line; (line = strtok_r(rest, "\n", &rest));) {
        if (line[0] == '#')
            continue;
        bytes.len = expected.len = 0;
        put_pointer(&bytes, encoding, strcmp(index, "jis0212") == 0,
                    (unsigned)strtoul(line, &line, 10));
        tw_put_code_point(&expected, (uint32_t)strtoul(line, NULL, 16));
        if (bytes.len == 0)
            continue;
        tw_buffer text = decode_in_chunks(decoder, tw_buffer_string(&bytes), SIZE_MAX);
        entries++;
        differences += !tw_equal(tw_buffer_string(&text), tw_buffer_string(&expected));
        tw_buffer_free(&text);
    }
    assert_true(entries > 80);
    tw_decoder_free(decoder);
    tw_buffer_free(&path);
    tw_buffer_free(&file);
    tw_buffer_free(&bytes);
    tw_buffer_free(&expected);
    return differences;
}

static void agrees_with_the_indexes(void **state)
{
    (void)state;
    char folder[PATH_SIZE];
    conformance_path("indexes", folder);
    for (tw_encoding encoding = TW_ENCODING_IBM866; encoding <= TW_ENCODING_X_MAC_CYRILLIC;
         encoding++) {
        char index[32] = {0};
        const char *name = tw_encoding_name(
            encoding == TW_ENCODING_ISO_8859_8_I ? TW_ENCODING_ISO_8859_8 : encoding);
        for (size_t i = 0; name[i]; i++)
            index[i] = tw_to_lower(name[i]);
        assert_int_equal(count_differences(folder, index, encoding), 0);
    }
    assert_int_equal(count_differences(folder, "jis0208", TW_ENCODING_SHIFT_JIS), 0);
    assert_int_equal(count_differences(folder, "jis0208", TW_ENCODING_EUC_JP), 0);
    assert_int_equal(count_differences(folder, "jis0212", TW_ENCODING_EUC_JP), 0);
    assert_int_equal(count_differences(folder, "jis0208", TW_ENCODING_ISO_2022_JP), 0);
    assert_int_equal(count_differences(folder, "euc-kr", TW_ENCODING_EUC_KR), 0);
    assert_int_equal(count_differences(folder, "gb18030", TW_ENCODING_GB18030), 0);
    assert_int_equal(count_differences(folder, "big5", TW_ENCODING_BIG5), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(decodes_as_the_standard_says),
        cmocka_unit_test(has_every_encoding),
        cmocka_unit_test(keeps_surrogate_pairs_whole_in_long_text),
        cmocka_unit_test(encodes_and_never_drops_a_character),
        cmocka_unit_test(a_query_is_encoded_as_the_standard_says),
        cmocka_unit_test(finds_markup_in_the_original_bytes),
        cmocka_unit_test(knows_when_a_place_follows_half_a_character),
        cmocka_unit_test(a_place_is_never_inside_what_follows_half_a_character),
        cmocka_unit_test(agrees_with_the_indexes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

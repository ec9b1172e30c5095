/* What each family of states gives: tokens, errors and spans, in every variation. */
#include "base/buffer.h"
#include "tokenizer/transcript.h"

#define FFFD "\xEF\xBF\xBD"
#define BOM "\xEF\xBB\xBF"

static void text(void **state)
{
    (void)state;
    static const expectation cases[] = {
        GIVES("", "", ""),
        GIVES("a < b &amp; c</>d", "{a < b & cd}",
              "1:4: invalid-first-character-of-tag-name; 1:16: missing-end-tag-name", "0-17"),
        GIVES("a\r\nb\rc\n\r\r\n", "{a\nb\nc\n\n\n}", ""),
        GIVES("\r<b>\n", "{\n} <b> {\n}", ""),
        GIVES("\r</>\n", "{\n\n}"),
        GIVES("a\0b", "{a\\0b}", "1:2: unexpected-null-character"),
        GIVES("a<", "{a<}", "1:3: eof-before-tag-name"),
        GIVES("a</", "{a</}", "1:4: eof-before-tag-name"),
        GIVES("<<b>", "{<} <b>", NULL, "0-1 1-4"),
        GIVES("\x01\x7F\xC2\x80\f", "{\x01\x7F\xC2\x80\f}",
              "1:1: control-character-in-input-stream; 1:2: control-character-in-input-stream; "
              "1:3: control-character-in-input-stream"),
        GIVES("😀\xEF\xBF\xBE", "{😀\xEF\xBF\xBE}", "1:2: noncharacter-in-input-stream"),
        GIVES("é\r\n\r😀é\0", NULL, "3:3: unexpected-null-character"),
    };
    CHECK_ALL(default_setup(), cases);
}

static void references(void **state)
{
    (void)state;
    static const expectation cases[] = {
        GIVES("&lt;b&gt;&#65;&#x1f600;&NotEqualTilde;", "{<b>A😀\xE2\x89\x82\xCC\xB8}", ""),
        GIVES("&notit;&notin;", "{¬it;∉}", "1:5: missing-semicolon-after-character-reference"),
        GIVES("&nope;&", "{&nope;&}", "1:6: unknown-named-character-reference"),
        GIVES("&#;&#x", "{&#;&#x}",
              "1:3: absence-of-digits-in-numeric-character-reference; "
              "1:7: absence-of-digits-in-numeric-character-reference"),
        GIVES("&#0;", "{" FFFD "}", "1:5: null-character-reference"),
        GIVES("&#xD800;", "{" FFFD "}", "1:9: surrogate-character-reference"),
        GIVES("&#4294967361;", "{" FFFD "}", "1:14: character-reference-outside-unicode-range"),
        GIVES("&#x80;", "{€}", "1:7: control-character-reference"),
        GIVES("&#13;\n", "{\r\n}", "1:6: control-character-reference"),
        GIVES("&#xFFFF;", "{\xEF\xBF\xBF}", "1:9: noncharacter-character-reference"),
        GIVES("&#0000000000000000000000000000000000000000000000000000000000000000000065;", "{A}",
              ""),
        GIVES("&am</>p;", "{&amp;}"),
        GIVES("/measure?type=humidity&regcount=3", "{/measure?type=humidity®count=3}"),
        GIVES("<a href='/measure?type=humidity&regcount=3'>",
              "<a href={/measure?type=humidity&regcount=3}>", ""),
        GIVES("<a a=&reg b=\"&reg=\" c='&reg;=' d=&#x3e;>", "<a a={®} b={&reg=} c={®=} d={>}>"),
        GIVES("<a &amp;=1><!--&amp;-->", "<a &amp;={1}> comment{&amp;}", ""),
    };
    CHECK_ALL(default_setup(), cases);
}

static void tags(void **state)
{
    (void)state;
    static const expectation cases[] = {
        GIVES("<DIV Class=A></DiV >", "<div class={A}> </div>", ""),
        GIVES("<AÉ@[Z Ñ=1>", "<aÉ@[z Ñ={1}>", ""),
        GIVES("<br/><br /><a b=c/>", "<br/> <br/> <a b={c/}>", ""),
        GIVES("<a\tb\nc\fd\r\ne\rf>", "<a b={} c={} d={} e={} f={}>", ""),
        GIVES("<a b=1 c B=2>", "<a b={1} c={}>", "1:11: duplicate-attribute"),
        GIVES("<a b='>\r\n\"' c=\"'<\">", "<a b={>\n\"} c={'<}>", ""),
        GIVES("<a\0 b\0='\0'>", "<a" FFFD " b" FFFD "={" FFFD "}>"),
        GIVES("<a \0 \xFF " FFFD ">", "<a " FFFD "={}>"),
        GIVES("<a b='1'c>", "<a b={1} c={}>", "1:9: missing-whitespace-between-attributes"),
        GIVES("<a/b>", "<a b={}>", "1:4: unexpected-solidus-in-tag"),
        GIVES("<a =b>", "<a =b={}>", "1:4: unexpected-equals-sign-before-attribute-name"),
        GIVES("<a b\">", "<a b\"={}>", "1:5: unexpected-character-in-attribute-name"),
        GIVES("<a b=c`>", "<a b={c`}>", "1:7: unexpected-character-in-unquoted-attribute-value"),
        GIVES("<a b=>", "<a b={}>", "1:6: missing-attribute-value"),
        GIVES("</a b='>'>", "</a>", "1:10: end-tag-with-attributes"),
        GIVES("</a/>", "</a>", "1:5: end-tag-with-trailing-solidus"),
        GIVES("x<a b='c", "{x}", "1:9: eof-in-tag", "0-1"),
        GIVES("</a", "", "1:4: eof-in-tag"),
    };
    CHECK_ALL(default_setup(), cases);
}

static void first_of_a_repeated_attribute_wins_among_many(void **state)
{
    (void)state;
    static const int counts[] = {7, 17, 65, 300};
    for (size_t c = 0; c < TW_COUNT_OF(counts); c++) {
        tw_buffer input = {0};
        tw_buffer tokens = {0};
        append_format(&input, "<p");
        append_format(&tokens, "<p");
        for (int i = 0; i < counts[c]; i++) {
            append_format(&input, " data-item-%d=%d DATA-item-%d=again", i, i, i / 2);
            append_format(&tokens, " data-item-%d={%d}", i, i);
        }
        append_format(&input, ">");
        append_format(&tokens, ">");
        expectation cases[] = {{tw_buffer_string(&input), tokens.data}};
        CHECK_ALL(default_setup(), cases);
        tw_buffer_free(&input);
        tw_buffer_free(&tokens);
    }
}

static void spans_and_quotes(void **state)
{
    (void)state;
    static const expectation cases[] = {
        GIVES("<b>hi</b>", NULL, NULL, "0-3 3-5 5-9"),
        GIVES("<a b=\"1\" c='2' d=3 e>", NULL, NULL,
              "0-21 3-4=\"6-7\" 9-10='12-13' 15-16=17-18 19-20:20-20"),
        GIVES("<a B = '' c  >", NULL, NULL, "0-14 3-4='8-8' 10-11:11-11"),
        GIVES("<a b=>", NULL, NULL, "0-6 3-4=5-5"),
        GIVES("<a b='&amp;\r\n'>", NULL, NULL, "0-15 3-4='6-13'"),
        GIVES("<a b b=1 c/>", NULL, NULL, "0-12 3-4:4-4 9-10:10-10"),
        GIVES("é&eacute;\r\n<!--c--><?p d?><!doctype a>", NULL, NULL, "0-12 12-20 20-27 27-39"),
        GIVES("<a></><b>", "<a> <b>", NULL, "0-3 6-9"),
        GIVES("</>a</><b>", "{a} <b>", NULL, "0-7 7-10"),
        GIVES("<svg><![CDATA[]]><g>", "<svg> <g>", NULL, "0-5 17-20"),
        GIVES("<svg>a<![CDATA[b]]>c<g>", "<svg> {abc} <g>", NULL, "0-5 5-20 20-23"),
    };
    CHECK_ALL(default_setup(), cases);
}

static void comments(void **state)
{
    (void)state;
    static const expectation cases[] = {
        GIVES("<!---->a<!-- - -- > --->", "comment{} {a} comment{ - -- > -}", ""),
        GIVES("<!-->", "comment{}", "1:5: abrupt-closing-of-empty-comment"),
        GIVES("<!--->", "comment{}", "1:6: abrupt-closing-of-empty-comment"),
        GIVES("<!--a--!>", "comment{a}", "1:9: incorrectly-closed-comment"),
        GIVES("<!--a--!b--!-->", "comment{a--!b--!}", ""),
        GIVES("<!--<!--a-->", "comment{<!--a}", "1:9: nested-comment"),
        GIVES("<!--<!-->", "comment{<!}", ""),
        GIVES("<!--\r\n\0-->", "comment{\n" FFFD "}", "2:1: unexpected-null-character"),
        GIVES("<!--a-", "comment{a}", "1:7: eof-in-comment"),
        GIVES("<!--a--!", "comment{a}", "1:9: eof-in-comment"),
        GIVES("<!-a>", "comment{-a}", "1:3: incorrectly-opened-comment"),
        GIVES("<!doc", "comment{doc}", "1:3: incorrectly-opened-comment"),
        GIVES("</1>", "comment{1}", "1:3: invalid-first-character-of-tag-name"),
        GIVES("<![CDATA[a>b]]>", "comment{[CDATA[a} {b]]>}", "1:9: cdata-in-html-content"),
    };
    CHECK_ALL(default_setup(), cases);
}

static void processing_instructions(void **state)
{
    (void)state;
    static const expectation cases[] = {
        GIVES("<?Php  echo '&lt;' ?>", "pi{Php}{echo '&lt;' }", ""),
        GIVES("<?_a-1><?a?><?a?b><?a ?\?>", "pi{_a-1}{} pi{a}{} pi{a}{?b} pi{a}{?}", ""),
        GIVES("<?a '>'?>", "pi{a}{'} {'?>}", ""),
        GIVES("<?a\r\nb\r\0>", "pi{a}{b\n\\0}", ""),
        GIVES("<?XML v?>", "comment{?XML v?}", "1:6: disallowed-processing-instruction-target"),
        GIVES("<?xml-stylesheet><?xmlx>", "comment{?xml-stylesheet} pi{xmlx}{}"),
        GIVES("<?a.b>", "comment{?a.b}", "1:4: invalid-processing-instruction-target"),
        GIVES("<?= x ?>", "comment{?= x ?}",
              "1:3: invalid-first-character-of-processing-instruction-target"),
        GIVES("x<?a b", "{x}", "1:7: eof-in-processing-instruction"),
        GIVES("<?xml", "", "1:6: eof-in-processing-instruction"),
        GIVES("<?xml v", "comment{?xml v}"),
    };
    CHECK_ALL(default_setup(), cases);
}

static void doctypes(void **state)
{
    (void)state;
    static const expectation cases[] = {
        GIVES("<!DocType HTML>", "doctype{html}--", ""),
        GIVES("<!doctype a public \"P\r\n\" 'S'>", "doctype{a}{P\n}{S}", ""),
        GIVES("<!doctype a SYSTEM ''>", "doctype{a}-{}", ""),
        GIVES("<!doctype a PUBLIC ''>", "doctype{a}{}-", ""),
        GIVES("<!doctype>", "doctype{}--quirks", "1:10: missing-doctype-name"),
        GIVES("<!doctypea>", "doctype{a}--", "1:10: missing-whitespace-before-doctype-name"),
        GIVES("<!doctype a b>", "doctype{a}--quirks",
              "1:13: invalid-character-sequence-after-doctype-name"),
        GIVES("<!doctype a public>", "doctype{a}--quirks",
              "1:19: missing-doctype-public-identifier"),
        GIVES("<!doctype a system>", "doctype{a}--quirks",
              "1:19: missing-doctype-system-identifier"),
        GIVES("<!doctype a public x>", "doctype{a}--quirks",
              "1:20: missing-quote-before-doctype-public-identifier"),
        GIVES("<!doctype a system x>", "doctype{a}--quirks",
              "1:20: missing-quote-before-doctype-system-identifier"),
        GIVES("<!doctype a public'p>", "doctype{a}{p}-quirks",
              "1:19: missing-whitespace-after-doctype-public-keyword; "
              "1:21: abrupt-doctype-public-identifier"),
        GIVES("<!doctype a system's>", "doctype{a}-{s}quirks",
              "1:19: missing-whitespace-after-doctype-system-keyword; "
              "1:21: abrupt-doctype-system-identifier"),
        GIVES("<!doctype a public 'p''s'x>", "doctype{a}{p}{s}",
              "1:23: missing-whitespace-between-doctype-public-and-system-identifiers; "
              "1:26: unexpected-character-after-doctype-system-identifier"),
        GIVES("<!doctype a", "doctype{a}--quirks", "1:12: eof-in-doctype"),
    };
    CHECK_ALL(default_setup(), cases);
}

static void ill_formed_utf8(void **state)
{
    (void)state;
    static const expectation cases[] = {
        GIVES("\x80z\xFF", "{" FFFD "z" FFFD "}", "", "0-3"),
        GIVES("\xC0\xAF", "{" FFFD FFFD "}"),                   /* overlong */
        GIVES("\xE0\x9F\xBF", "{" FFFD FFFD FFFD "}"),          /* overlong */
        GIVES("\xED\xA0\x80", "{" FFFD FFFD FFFD "}"),          /* a surrogate */
        GIVES("\xF4\x90\x80\x80", "{" FFFD FFFD FFFD FFFD "}"), /* past U+10FFFF */
        GIVES("\xF0\x9F\x98", "{" FFFD "}"),                    /* cut short by the end */
        GIVES("\xF0\x9F\x98<b>\xE2\x82&lt;", "{" FFFD "} <b> {" FFFD "<}"),
        GIVES("\xE2</>\x82\xAC", "{" FFFD FFFD FFFD "}"),
        GIVES("\xE2\x82\0", NULL, "1:2: unexpected-null-character"),
        GIVES("<z\xC3 \xC3=\xC3 y='\xC3'></z\xC3>",
              "<z" FFFD " " FFFD "={" FFFD "} y={" FFFD "}> </z" FFFD ">"),
        GIVES("<!--\xE2\x82--><?p \xE2>", "comment{" FFFD "} pi{p}{" FFFD "}"),
        GIVES("<!doctype \xFF public '\xFF' '\xFF'>", "doctype{" FFFD "}{" FFFD "}{" FFFD "}"),
        GIVES("<script>\xC3</script><title>\xC3</title>",
              "<script> {" FFFD "} </script> <title> {" FFFD "} </title>"),
        GIVES("<svg><![CDATA[\xC3]]>\xA9", "<svg> {" FFFD FFFD "}"),
    };
    CHECK_ALL(default_setup(), cases);
}

static void byte_order_mark(void **state)
{
    (void)state;
    static const expectation dropped[] = {
        GIVES(BOM, ""),
        GIVES(BOM "<b>", "<b>", "", "3-6"),
        GIVES(BOM BOM "z" BOM, "{" BOM "z" BOM "}", "", "3-10"),
        GIVES(BOM "\0", NULL, "1:1: unexpected-null-character"),
        GIVES("\xEF\xBB<b>", "{" FFFD "} <b>"),
    };
    static const expectation kept[] = {GIVES(BOM "<b>", "{" BOM "} <b>", "", "0-3 3-6")};
    setup how = default_setup();
    CHECK_ALL(how, dropped);
    how.options.keep_bom = true;
    CHECK_ALL(how, kept);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text),
        cmocka_unit_test(references),
        cmocka_unit_test(tags),
        cmocka_unit_test(first_of_a_repeated_attribute_wins_among_many),
        cmocka_unit_test(spans_and_quotes),
        cmocka_unit_test(comments),
        cmocka_unit_test(processing_instructions),
        cmocka_unit_test(doctypes),
        cmocka_unit_test(ill_formed_utf8),
        cmocka_unit_test(byte_order_mark),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The page's own rules, in text and in the cells of tables. */
#include "support/support.h"

#include <string.h>

#include "tagwise/parser.h"
#include "tagwise/tables.h"
#include "tagwise/text.h"

static void check_styled(const char *html, const char *expected)
{
    tw_document *document;
    assert_int_equal(tw_parse(html, strlen(html), NULL, &document), TW_OK);
    tw_buffer text = {0};
    tw_text_options options = {.styles = true};
    assert_int_equal(tw_node_text(document, tw_document_root(document), &options, &text), TW_OK);
    if (text.len != strlen(expected))
        print_error("%.300s\n", html);
    assert_text(text, expected);
    tw_buffer_free(&text);
    tw_document_free(document);
}

static void check_sheet(const char *css, bool hides)
{
    tw_buffer html = {0};
    append_format(&html,
                  "<html class=booting><style>%s</style><div id=top class='page wide "
                  "show-on-load'><p>a <b><span "
                  "id=s class='key sm:key' data-x>b</span></b>%c",
                  css, 0);
    check_styled(html.data, hides ? "a" : "a b");
    tw_buffer_free(&html);
}

static void plain_rules_hide(void **state)
{
    (void)state;
    static const char *const sheets[] = {
        ".key{display:none}",
        "<!-- SPAN { DISPLAY : NONE } -->",
        "#s{visibility:hidden}",
        "span.key#s{color:red;display:none",
        ".sm\\:key{display:none}",
        "#top.wide > p span,.other{display:none}",
        "div b>*{display:none}",
        ".other:hover,.key{display:none}",
        "@import 'a;b';@charset \"x\";.a{content:'}';background:url(}')}/*}*/.key{display:none}",
        "@media screen{.key{display:none}}",
        ".key{display:none}@media print{.key{display:inline}}",
        ".key{display:inline}.key{display:none}",
        ".key{display:none}span{display:inline}",
        ".key{display:none!important}#s{display:inline}",
        ".key{display:none}.key::before,.key:after{display:block}",
        ".key{display:none}div.key{display:block}",
        ".key{display:none}.menu span{display:block}",
        ".key{display:none}.key{visibility:visible}",
        ".key{display:none}:where(span){display:inline}",
    };
    for (size_t i = 0; i < sizeof sheets / sizeof *sheets; i++)
        check_sheet(sheets[i], true);
}

static void in_doubt_the_text_is_kept(void **state)
{
    (void)state;
    static const char *const sheets[] = {
        ".Key,.ke,#key,key,.page>.key,.other .key,p.key{display:none}",
        ".key{display:none;display:inline}",
        ".key{display:none}.key{display:inline}",
        "#s{display:inline}.key{display:none}",
        ".key{display:inline!important}#s{display:none}",
        "@media (max-width:600px){.key{display:none}}",
        "@media print{.key{display:none}}",
        "@supports (display:grid){.key{display:none}}",
        "@layer a{.key{display:none}}",
        "@layer a{span{display:inline!important}}#s{display:none!important}",
        ".key{display:none}@media (min-width:600px){.key{display:inline}}",
        ".key{display:none}p:hover .key{display:inline}",
        ".key{display:none}.key.open{display:inline}",
        ".key{display:none}.open .key{display:inline}",
        ".key{display:none}.page:hover span{display:inline}",
        ".key{display:none}.page.open *{display:inline}",
        "p span{display:none}.open span{display:inline}",
        ".key{display:none}input:checked+span{display:inline}",
        ".key{display:none}[data-x=open]{display:inline}",
        ".key{display:none}:is(#s){display:inline}",
        ".key{display:none;&.open{display:inline}}",
        ".key{display:none;@media (width>1px){display:inline}}",
        ".key{display:none}.open{.key{display:inline}}",
        ".key{display:none}.key{display:var(--shown)}",
        ".key{visibility:hidden;animation:appear 1s}",
        ".booting .key{display:none}",
        ".show-on-load .key{display:none}",
        ".key{display:none}.key{display:revert}",
        ".key{visibility:hidden}.key.ready{visibility:inherit}",
        ".key:not(:focus),.key::before,[data-x],b+.key{display:none}",
        ".key,.a:bogus{display:none}",
        ".key,{display:none}",
        ".other{.key{display:none}}",
        "html,body{display:none}",
        "p,b{visibility:hidden}",
        "/*.key{display:none}*/.a{content:'}.key{display:none}'}",
        ".key{display:none}@a{@a{@a{@a{@a{@a{@a{@a{@a{@a{@a{@a{@a{@a{@a{@a{@a{.key{display:inline}",
    };
    for (size_t i = 0; i < sizeof sheets / sizeof *sheets; i++)
        check_sheet(sheets[i], false);

    check_styled("<style>x-y{visibility:hidden}</style><x-y>a", "a");
#define HIDING ">i{display:none}</style>"
    check_styled("<style" HIDING "a<i style='display:inline'>b</i><i>c</i>", "ab");
    check_styled("<style media=print" HIDING "<style media='(width<1px)'" HIDING
                 "<style type=text/less" HIDING "<style title=dark" HIDING "<noscript><style" HIDING
                 "</noscript><template><style" HIDING "</template><i>a",
                 "a");
    check_styled("<style" HIDING "<x-y><template shadowrootmode=open><i>a</i><slot></slot>"
                 "</template><i>b</i>c",
                 "ac");
}

static tw_status put_cells(const tw_tables *tables, tw_buffer *out)
{
    tw_table_reader *reader;
    const tw_table *table = tw_tables_get(tables, 0);
    tw_status status = tw_table_reader_new(table, &reader);
    while (status == TW_OK && tw_table_reader_next_row(reader)) {
        for (size_t i = 0; i < tw_table_describe(table)->columns; i++) {
            tw_string text = tw_table_reader_cell(reader, i)->text;
            append_format(out, "%.*s|", (int)text.len, text.data);
        }
    }
    tw_table_reader_free(reader);
    return status;
}

/* As the command finds them, and row by row. */
static void check_cells(const char *html, const char *expected)
{
    tw_table_parser *parser = tw_table_parser_new(NULL, NULL);
    for (int way = 0; way < 3; way++) {
        tw_tables *tables;
        tw_tables_error error;
        assert_int_equal(way > 0 ? tw_table_parser_parse(parser, html, strlen(html), &tables)
                                 : tw_tables_find(NULL, NULL, (tw_string){html, strlen(html)}, NULL,
                                                  &tables, &error),
                         TW_OK);
        tw_buffer cells = {0};
        assert_int_equal(put_cells(tables, &cells), TW_OK);
        if (cells.len != strlen(expected))
            print_error("%s\n", html);
        assert_text(cells, expected);
        tw_buffer_free(&cells);
        tw_tables_free(tables);
    }
    tw_table_parser_free(parser);
}

static void cells_follow_the_rules_wherever_those_stand(void **state)
{
    (void)state;
#define RULE "<style>.k{display:none}</style>"
#define ROW "<tr><td><i class=k>7001</i>12<td class=k>id<td>b"
    check_cells(RULE "<table>" ROW, "12|b|");
    check_cells("<table>" ROW "<tr><td>" RULE "c<td>d", "12|b|c|d|");
    check_cells(RULE "<table class=k><tr class=k><td>a", "a|");
    check_cells(RULE "<table>" ROW "</table><style>.k{display:inline}</style>", "700112|id|b|");
    check_cells("<template>" RULE "</template><table>" ROW, "700112|id|b|");

    tw_buffer html = {0};
    append_format(&html, "<table>" ROW "</table>");
    append_repeated(&html, "<p>More", 100);
    append_format(&html, "<STYLE>.k{display:none}</STYLE>%c", 0);
    check_cells(html.data, "12|b|");
    tw_buffer_free(&html);
}

static void a_cell_gives_what_is_seen_in_it(void **state)
{
    (void)state;
    check_cells("<table><td><input value=14><td>$<input type=number value=' 5'>each<td><input "
                "value=1><input value=2><td><input type=hidden value=a><input type=password "
                "value=b><input placeholder=c><input hidden value=d><td><textarea>e</textarea>",
                "14|$ 5 each|1 2||e|");
    check_cells("<table><td><select><option>a<option selected>b<option selected>c</select>"
                "<td><select><optgroup disabled><option>a</optgroup><option disabled>b<option>c"
                "</select>kg<td><select multiple><option selected>a<option>b<option selected "
                "label=c>d</select><td><select size=2><option>a</select><td><select><button>"
                "<selectedcontent></selectedcontent></button><option><b>a</b></select>",
                "c|c kg|a\nc||a|");
    check_cells("<table><td><img alt=Yes><td><img alt=Flag> Peru<td>a<img alt=b><td><a><img alt=a>"
                "</a> <img><img alt=b><td><img hidden alt=a><td><input type=checkbox checked "
                "value=on><td><input type=checkbox><td><input type=radio checked>a",
                "Yes|Peru|a|a b||\u2713||a|");
    check_cells("<table><td><img alt=logo.JPG><td><img alt=png><td><img alt=v1.2>", "|png|v1.2|");
    check_cells("<table><td><img alt=a><table><td><td><img alt=b></table>"
                "<td><img alt=c><table><td></table>",
                "b|c|");
    check_cells("<table><td>120<sup>1</sup><td><span style=white-space:pre-wrap>  1,200&nbsp;\n5 "
                "</span><td style=visibility:hidden>a<td>b",
                "120^1|1,200\n5||b|");
}

static void rows_read_as_they_close_equal_those_of_the_tree(void **state)
{
    (void)state;
    // clang-format off
    static const char *const pieces[] = {
        "<td><table><td>", "</table>", "<tr><td>", "<td>", "<td>", "<td class=k>", "<span class=k>",
        "<span>", "</span>", "<style>.k{display:none}</style>", "<style>.k.on{display:block}</style>",
        "<style>td td span{visibility:hidden}</style>", "<img alt=a>", "<input value=3>", "<sup>",
        "</sup>", "<select><option>b<option selected>c</select>", "<button>", "<ruby><rt>", "1",
        "<span style=visibility:hidden>", "<td style=visibility:hidden>", "2", " d\n e ",
        "<tr style=visibility:collapse><td>", "<td style=white-space:pre>",
        "<x-y><template shadowrootmode=open>f<slot></slot></template>", "<span slot=n>"};
    // clang-format on
    random_source random = {5};
    for (int round = 0; round < 3000; round++) {
        tw_buffer html = {0};
        append_format(&html, "<table><td>");
        for (int i = 0; i < 20; i++)
            append_format(&html, "%s", RANDOM_ITEM(&random, pieces));
        tw_buffer_append(&html, "", 1);
        tw_tables *tables;
        tw_tables_error error;
        assert_int_equal(
            tw_tables_find(NULL, NULL, (tw_string){html.data, html.len - 1}, NULL, &tables, &error),
            TW_OK);
        tw_buffer cells = {0};
        assert_int_equal(put_cells(tables, &cells), TW_OK);
        tw_buffer_append(&cells, "", 1);
        check_cells(html.data, cells.data);
        tw_buffer_free(&cells);
        tw_tables_free(tables);
        tw_buffer_free(&html);
    }
}

/* Tried one against another, these would take billions of steps. */
static void many_rules_and_elements_take_linear_time(void **state)
{
    (void)state;
    enum { COUNT = 30000 };
    static const char *const rules[] = {".a%d i{display:none}", "i.a%d{display:none}",
                                        "i{display:none}.a%d *{display:block}"};
    for (size_t i = 0; i < sizeof rules / sizeof *rules; i++) {
        tw_buffer html = {0};
        append_format(&html, "<style>");
        for (int n = 0; n < COUNT; n++)
            append_format(&html, rules[i], n);
        append_format(&html, "</style>");
        append_repeated(&html, "<i></i>", COUNT / 4);
        append_format(&html, "<i>a%c", 0);
        check_styled(html.data, "a");
        tw_buffer_free(&html);
    }
}

static tw_status read_everything(const tw_allocator *allocator, void *document)
{
    tw_text_options options = {.styles = true};
    tw_node root = tw_document_root(document);
    tw_buffer text = {.allocator = allocator};
    tw_text_cache *cache = tw_text_cache_new(TW_TEXT_READABLE, &options, allocator);
    tw_status status = cache ? tw_node_text(document, root, &options, &text) : TW_NO_MEMORY;
    if (status == TW_OK)
        tw_text_cache_use(cache, document);
    for (int i = 0; i < 8 && status == TW_OK; i++) {
        assert_text(text, "1^2\na  b\nc");
        text.len = 0;
        status = tw_text_cache_read(cache, root, &text);
    }
    tw_text_cache_free(cache);
    tw_buffer_free(&text);

    tw_tables *tables = NULL;
    if (status == TW_OK)
        status = tw_tables_from_document(document, &(tw_tables_options){.allocator = allocator},
                                         &tables);
    if (status == TW_OK) {
        tw_buffer cells = {0};
        status = put_cells(tables, &cells);
        if (status == TW_OK)
            assert_text(cells, "c|d|");
        tw_buffer_free(&cells);
    }
    tw_tables_free(tables);
    return status;
}

static void running_out_of_memory_is_reported(void **state)
{
    (void)state;
    const char *html =
        "<style>.k,a:hover{display:none}.j{display:none}.j.on{display:block}</style>"
        "1<sup>2</sup><x-y><template shadowrootmode=open><pre><slot></slot></pre>"
        "</template>a  b</x-y><table><td><i class=k>0</i><i class=j>c</i><td><img alt=d>";
    tw_document *document;
    assert_int_equal(tw_parse(html, strlen(html), NULL, &document), TW_OK);
    check_each_allocation_failing(read_everything, document);
    tw_document_free(document);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plain_rules_hide),
        cmocka_unit_test(in_doubt_the_text_is_kept),
        cmocka_unit_test(cells_follow_the_rules_wherever_those_stand),
        cmocka_unit_test(a_cell_gives_what_is_seen_in_it),
        cmocka_unit_test(rows_read_as_they_close_equal_those_of_the_tree),
        cmocka_unit_test(many_rules_and_elements_take_linear_time),
        cmocka_unit_test(running_out_of_memory_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

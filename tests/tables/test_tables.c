#include "grids.h"

#include <string.h>

static tw_string string_of(const char *text)
{
    return (tw_string){text, strlen(text)};
}

static void check_grids(const char *html, const char *expected)
{
    tw_tables *tables = extract(string_of(html), NULL);
    tw_buffer grids = describe(tables, false);
    assert_text(grids, expected);
    tw_buffer_free(&grids);
    tw_tables_free(tables);
}

static void spans_fill_the_grid(void **state)
{
    (void)state;
    check_grids("<table><tr><td>a<td rowspan=2 colspan=2>X<td>b<tr><td>c<td>d<tr><td>e",
                "a,X,X,b;c,X,X,d;e,,,;");
    check_grids("<table><tr><td>a<td>b<td rowspan=2>c<tr><td>d", "a,b,c;d,,c;");
    check_grids("<table><tr><td rowspan=0>a<td>b<tr><td>c<tbody><tr><td>d", "a,b;a,c;d,;");
    check_grids("<table><thead><tr><td rowspan=9>a<tbody><tr><td>b", "a;b;");
    check_grids("<table><tr><td rowspan=2>a<tr><tr><td>b", "a;a;b;");
    check_grids("<table><tr><td>a<td rowspan=3 colspan=2>B<tr><td colspan=2>C<td>d<tr><td>e<td>f",
                "a,B,B,;C,C,B,d;e,B,B,f;");
}

static void span_values_are_read_as_browsers_do(void **state)
{
    (void)state;
    check_grids("<table><tr><td colspan=' +2px'>a<td colspan=0>b<td colspan=-2>c<td colspan=x>d",
                "a,a,b,c,d;");
    check_grids("<table><tr><td rowspan=-1>a<td rowspan=-0>b<td rowspan>c<tr><tr>",
                "a,b,c;,b,;,b,;");

    tw_buffer html = {0};
    append_format(&html, "<table><tr><td colspan=99999999999999999999999 rowspan=70000>");
    append_repeated(&html, "<tr>", 70000);
    tw_tables *tables = parse_by_rows((tw_string){html.data, html.len}, NULL);
    tw_table_reader *reader;
    assert_int_equal(tw_table_reader_new(tw_tables_get(tables, 0), &reader), TW_OK);
    assert_true(tw_table_reader_next_row(reader));
    assert_int_equal(tw_table_reader_cell(reader, 999)->colspan, 1000);
    assert_int_equal(tw_table_reader_cell(reader, 0)->rowspan, 65534);
    tw_table_reader_free(reader);
    tw_tables_free(tables);
    tw_buffer_free(&html);
}

static void the_first_head_and_foot_move(void **state)
{
    (void)state;
    check_grids("<table><tfoot><td>f<tbody><td>1<thead><td>h<tfoot><td>2<thead><td>3",
                "h;1;2;3;f;");
}

static void hidden_parts_leave_the_grid(void **state)
{
    (void)state;
    const char *html = "<table><tr><td rowspan=2>a<td hidden>x<td>b<tr hidden><td>y<tr><td>c"
                       "<tbody style=display:none><tr><td>z";
    check_grids(html, "a,b;a,c;");
    tw_tables *tables = extract(string_of(html), &(tw_tables_options){.keep_hidden = true});
    tw_buffer grids = describe(tables, false);
    assert_text(grids, "a,x,b;a,y,;c,,;z,,;");
    tw_buffer_free(&grids);
    tw_tables_free(tables);

    check_grids("<div hidden><table hidden><td>a</table></div>", "a;");
    check_grids("<table><td>a<table hidden><td>b</table><tr hidden><td><table><td>c",
                "a; / b; / c;");
    check_grids("<template><table><td>a</table></template>", "");
}

static void nested_tables_stand_alone_too(void **state)
{
    (void)state;
    check_grids("<table><td>a<td>b<table><td>c<td>d<tr><td>e</table>f<tr><td>g</table><table><td>h",
                "a,b\nc\td\ne\nf;g,; / c,d;e,; / h;");
}

static void check_header(const char *rows, size_t title_rows, size_t header_rows, const char *names)
{
    tw_buffer html = {0};
    append_format(&html, "<table>%s", rows);
    tw_tables *tables = extract((tw_string){html.data, html.len}, NULL);
    const tw_table *table = tw_tables_get(tables, 0);
    tw_table_keys keys;
    assert_int_equal(tw_table_keys_make(table, NULL, &keys), TW_OK);
    tw_buffer joined = {0};
    for (size_t i = 0; i < keys.count; i++)
        append_format(&joined, "%s%.*s", i ? "," : "", (int)keys.names[i].len, keys.names[i].data);
    assert_text(joined, names);
    assert_int_equal(tw_table_describe(table)->title_rows, title_rows);
    assert_int_equal(tw_table_describe(table)->header_rows, header_rows);
    tw_buffer_free(&joined);
    tw_table_keys_free(&keys);
    tw_tables_free(tables);
    tw_buffer_free(&html);
}

static void headers_are_recognised(void **state)
{
    (void)state;
    check_header("", 0, 0, "");
    check_header("<tr><td>a<td>b<tr><td>1<td>2", 0, 1, "a,b");
    check_header("<tr><td>a<tr><td>1", 0, 1, "a");
    check_header("<thead><tr><td>a<td>b<tr><td>c<td>d<tbody><tr><th>1<th>2", 0, 2, "a / c,b / d");
    check_header("<tr><th rowspan=2>a<th colspan=2>b<tr><th>c<th>d<tr><th>1<td>2", 0, 2,
                 "a,b / c,b / d");
    check_header("<tr><td><th>a<tr><td><th>b<tr><th>1<td>2", 0, 2, "column 1,a / b");
    check_header("<tr><th>a<th>b<tr><th>1<td><tr><th>2<td>3", 0, 1, "a,b");
    check_header("<tr><th>a<th>b<tr><th colspan=2>part<tr><td>1<td>2", 0, 1, "a,b");
    check_header("<tr><th>a<th>b<tr><th>1<th>2", 0, 1, "a,b");
    check_header("<thead><tr><th>a<th>b<tr><td>1<td>2", 0, 1, "a,b");
    check_header("<tr><th>a<th><th><tr><td>1<td>2<td>3", 0, 1, "a,column 2,column 3");
    check_header("<thead><tr><th><th><tbody><tr><td>1<td>2", 0, 1, "column 1,column 2");
}

static void titles_are_not_the_header(void **state)
{
    (void)state;
    check_header("<tr><th colspan=2>T<tr><th>a<th>b<tr><td>1<td>2", 1, 2, "a,b");
    check_header("<thead><tr><th colspan=2>T<tbody><tr><td>a<td>b<tr><td>1<td>2", 1, 2, "a,b");
    check_header("<tr><td>T<tr><tr><td>a<td>b<tr><td>1<td>2", 2, 3, "a,b");
    check_header("<tr><td>T<td><td><tr><td><td><td><tr><td>a<td>b<td>c<tr><td>1", 2, 3, "a,b,c");
    check_header("<tr><td>T<td><tr><th>a<th>b<tr><td>1<td>2", 1, 2, "a,b");
    check_header("<tr><td>T<td><tr><td><td><tr><td>a<td>b<tr><td>1<td>2", 2, 3, "a,b");
    check_header("<tr><td>a<td><tr><td>1<td>2", 0, 1, "a,column 2");
    check_header("<tr><td colspan=2>a<tr><td colspan=2>b", 0, 0, "column 1,column 2");
}

static void rows_of_data_are_no_header(void **state)
{
    (void)state;
    const char *none = "column 1,column 2";
    check_header("<tr><td>a<td>1<tr><td>b<td>2<tr><td>c<td>3", 0, 0, none);
    check_header("<tr><td>a<td>b", 0, 0, none);
    check_header("<tr><td>a<td>b<tr><td>c<td>d", 0, 0, none);
    check_header("<tr><td>1998<td>n/a<tr><td>1999<td>2", 0, 0, none);
    check_header("<tr><th>Name<td>Petrel<tr><th>Beam<td>3 m<tr><th>Crew<td>4", 0, 0, none);
    check_header("<tr><td>Name:<td>Petrel<tr><td>Beam:<td>3<tr><td>Crew:<td>4", 0, 0, none);
    check_header("<tr><th colspan=2>Boat<tr><th>Name<td>Petrel<tr><th>Beam<td>3", 1, 1, none);
    check_header("<tr class=x><td>a<td>b<tr><td>c<td>d<tr class=x><td>e<td>f", 0, 0, none);
    check_header("<tr><th>a<th>b<tr><th rowspan=3>1998<tr><td>1<tr><td>2", 0, 1, "a,b");
}

static void a_header_needs_no_th(void **state)
{
    (void)state;
    check_header("<tr><td><b>a</b><td><b>b</b><tr><td>c<td>d", 0, 1, "a,b");
    check_header("<tr class=x><td>a<td>b<tr><td>c<td>d<tr><td>e<td>f", 0, 1, "a,b");
    check_header("<tr><td><td>2023<td>2024<tr><td>a<td>1<td>2", 0, 1, "column 1,2023,2024");
    check_header("<tr><td rowspan=2>a<td colspan=2>b<tr><td>c<td>d<tr><td>e<td>1<td>f", 0, 2,
                 "a,b / c,b / d");
    check_header("<tr><td>a<td>2024-12-31<tr><td>b<td>1", 0, 1, "a,2024-12-31");
    check_header("<tr><td><td colspan=2>Year<tr><td>(in $)<td>2023<td>2024<tr><td>a<td>1<td>2", 0,
                 2, "(in $),Year / 2023,Year / 2024");
}

static void aria_roles_make_tables(void **state)
{
    (void)state;
    check_grids("<div role=grid><p role=row><i role=columnheader aria-colspan=2>a</i></p>"
                "<div role=rowgroup><p role=row><i role=cell>b</i><i role=gridcell hidden>x</i>"
                "<i role='cell none'>c</i></p><p role=row hidden><i role=cell>y</i></div></div>",
                "a,a;b,c;");
    check_grids(
        "<div ROLE = 'TreeGrid'><p role=row aria-rowindex=2><i role=cell aria-colindex=3>c</i>"
        "<p role=row aria-rowindex=1><i role=cell aria-colindex=1>a</i>"
        "<p role=row aria-rowindex=2><i role=cell aria-colindex=1>b</i>",
        "a,,;b,,c;");
    check_grids("<table><td><div role=table><div role=row><div role=cell><table><td>a",
                "a; / a; / a;");
    check_grids("<div role=grid><table role=grid><tr role=row><td role=gridcell>a", "a;");
    assert_false(check_extent(string_of("<div role=table><div role=row><div role=cell>"
                                        "<table></table>a</div></div></div>")));
}

static void check_heading(const char *html, const char *expected)
{
    tw_tables *tables = extract(string_of(html), NULL);
    tw_string heading =
        tw_table_describe(tw_tables_get(tables, tw_tables_count(tables) - 1))->heading;
    assert_int_equal(heading.len, strlen(expected));
    assert_memory_equal(heading.data, expected, heading.len);
    tw_tables_free(tables);
}

static void the_heading_above_names_a_table(void **state)
{
    (void)state;
    check_heading("<h1>a</h1><div><h2><div>b</div></h2></div><p>text</p><table>", "b");
    check_heading("<h2>a <i>[edit]</i></h2><table></table><table>", "a");
    check_heading("<section><h2>a<a>¶</a></h2><div role=table><p role=row><i role=cell>1", "a");
    check_heading("<h1>a</h1><table><td><h2>b</h2> <table><td>1", "b");
    check_heading("<h2>a</h2><table><caption>b", "");
    check_heading("<nav><h2>a</h2></nav><table>", "");
    check_heading("<h2 hidden>a</h2><table>", "");
    check_heading("<h2>a<table>", "");
}

static void keys_are_unique(void **state)
{
    (void)state;
    check_header("<th><pre> </pre><th>a<th><pre>\t</pre>", 0, 1, "column 1,a,column 3");
    check_header("<th>a<th>a 2<th>a<th>a<th>a 3<th><th>column 6<th>b<br>c", 0, 1,
                 "a,a 2,a 3,a 4,a 3 2,column 6,column 6 2,b c");
}

static void search_stays_within_cells(void **state)
{
    (void)state;
    tw_tables *tables = extract(
        string_of("<table><caption>Tides</caption><td>a<td>b</table><table><td>ab<td>TIDE"), NULL);
    bool found[2];
    assert_int_equal(tw_tables_search(tables, string_of("tide"), found), TW_OK);
    assert_true(found[0] && found[1]);
    assert_int_equal(tw_tables_search(tables, string_of("ab"), found), TW_OK);
    assert_true(!found[0] && found[1]);
    assert_int_equal(tw_tables_search(tables, string_of("a\tb"), found), TW_OK);
    assert_true(!found[0] && !found[1]);
    tw_tables_free(tables);
}

static void a_table_tag_is_seen_anywhere(void **state)
{
    (void)state;
    enum { LEN = 400 };
    guarded_memory memory = guarded_memory_new(LEN);
    for (size_t at = 0; at + 6 <= LEN; at++) {
        tw_buffer html = {0};
        append_format(&html, "%*s<TaBle%*s", (int)at, "", (int)(LEN - at - 6), "");
        tw_string text = {html.data, LEN};
        assert_int_equal(tw_tables_extent(place_at_end(memory, text), LEN), LEN);
        html.data[at + 5] = 'x';
        assert_int_equal(tw_tables_extent(place_at_start(memory, text), LEN), 0);
        tw_buffer_free(&html);
    }
    guarded_memory_free(memory);
}

static void parsing_can_end_with_the_last_table(void **state)
{
    (void)state;
    assert_true(check_extent(string_of("<table><td><table></table></TABLE><p>a")));
    assert_false(check_extent(string_of("<table><td>a</table><STYLE>td{display:none}")));
    assert_false(check_extent(string_of("<table><td>a</table><p role=grid>")));
    assert_true(check_extent(
        string_of("<table><td>a<style></style></table><style>a{}</style><p role=note>display")));
    assert_false(check_extent(string_of("<table><td><table></table><td>a")));
    assert_false(check_extent(string_of("<table><td><!--</table>--><td>a")));
    assert_false(check_extent(string_of("<table></table><table title='</table>'><td>a")));
    assert_false(check_extent(string_of("<table><td><template><table></table></template><td>a")));
}

static void any_markup_gives_one_answer(void **state)
{
    (void)state;
    // clang-format off
    static const char *const pieces[] = {
        "<table>", "<table>", "<td><table>", "</table>", "<tr>", "<tr>", "</tr>", "<td>", "<td>",
        "<td>", "</td>", "<th>", "<td rowspan=2>", "<td rowspan=0 colspan=2>", "<thead>", "<tbody>",
        "<tfoot>", "</tbody>", "<caption>", "<tr hidden>", "<td hidden>", "<tbody hidden>",
        "<table hidden>", "<div hidden>", "<b>", "</b>", "<a href=u>", "<a href=v>", "</a>", "<p>",
        "</div>", "<br>", "<pre>", "<form>", "</form>", "<template>", "</template>", "<select>",
        "<option>", "<selectedcontent>", "<td>$", "<td>(1", "<td>)",
        "<div role=grid>", "<p role=row>", "<i role=cell>", "<svg><desc>", "<!--c-->", "x", "y z", "1", " ", "\n"};
    // clang-format on
    random_source random = {7};
    for (int round = 0; round < 4000; round++) {
        tw_buffer html = {0};
        append_format(&html, "<table>");
        for (size_t i = random_below(&random, 70); i > 0; i--)
            append_format(&html, "%s", RANDOM_ITEM(&random, pieces));
        tw_tables_options options = {
            .keep_hidden = round % 4 == 0, .links = true, .compact = round % 5 == 0};
        tw_tables_free(extract((tw_string){html.data, html.len}, &options));
        check_cells_read_alike((tw_string){html.data, html.len});
        append_repeated(&html, "</table>", round % 3);
        append_format(&html, "%s</b></a>x", RANDOM_ITEM(&random, pieces));
        check_extent((tw_string){html.data, html.len});
        tw_buffer_free(&html);
    }
}

static size_t peak_memory(const tw_buffer *html, tw_table_info *first)
{
    counting_allocator counter;
    tw_tables_options options = {.allocator = counting_allocator_init(&counter)};
    tw_tables *tables = parse_by_rows((tw_string){html->data, html->len}, &options);
    *first = *tw_table_describe(tw_tables_get(tables, 0));
    tw_tables_free(tables);
    assert_int_equal(counter.live_blocks, 0);
    return counter.peak_bytes;
}

static void a_long_table_never_becomes_a_tree(void **state)
{
    (void)state;
    tw_buffer html = {0};
    append_format(&html, "<table>\n");
    append_repeated(&html, "<tr><td>1</td><td>2</td><td>3</td><td>4</td></tr>\n", 30000);
    tw_table_info info;
    assert_in_range(peak_memory(&html, &info), 0, 2 * html.len);
    assert_int_equal(info.rows, 30000);
    tw_buffer_free(&html);
}

static void nested_tables_share_their_text(void **state)
{
    (void)state;
    tw_buffer html = {0};
    append_repeated(&html, "<table><tr><td>", 5000);
    append_repeated(&html, "a million bytes, that are in 5000 cells. ", 25000);
    tw_table_info info;
    assert_in_range(peak_memory(&html, &info), 0, 20 * html.len);
    tw_buffer_free(&html);
}

static void a_huge_grid_is_refused_cheaply(void **state)
{
    (void)state;
    for (size_t rows = 10000; rows <= 10001; rows++) {
        tw_buffer html = {0};
        append_format(&html, "<table><tr>");
        append_repeated(&html, "<td colspan=1000 rowspan=0>", 10);
        append_repeated(&html, "<tr>", rows - 1);
        tw_table_info info;
        assert_in_range(peak_memory(&html, &info), 0, 2 << 20);
        assert_int_equal(info.too_large, rows > 10000);
        tw_buffer_free(&html);
    }
}

/* With every tag written, the whole table is opened by the builder's fast path. */
static void blocks_in_cells_are_not_released(void **state)
{
    (void)state;
    check_grids(
        "<!DOCTYPE html><body><p>prose</p><table><tbody><tr><td><p>a</p></td>"
        "<th><span><div>b</div></span></th><td><ul><li>c</li></ul></td></tr></tbody></table>",
        "a,b,c;");
}

static void a_program_may_put_rows_straight_in_a_table(void **state)
{
    (void)state;
    const char *html = "<table><tr><td rowspan=2>a<td>b<tr><td><a href=' c\n'>d</a><tr><td>e";
    tw_document *document;
    assert_int_equal(tw_parse(html, strlen(html), NULL, &document), TW_OK);
    tw_node table = tw_node_first_child(document, tw_document_body(document));
    tw_node body = tw_node_first_child(document, table);
    for (int i = 0; i < 2; i++)
        tw_node_insert(document, table, tw_node_first_child(document, body), body);
    tw_tables *tables;
    assert_int_equal(
        tw_tables_from_document(document, &(tw_tables_options){.links = true}, &tables), TW_OK);
    tw_buffer grid = describe(tables, true);
    assert_text(grid, "0 0 0 '' a(2 1 ),b(1 1 );a(2 1 ),d(1 1 c);e(1 1 ),(1 1 );");
    tw_buffer_free(&grid);
    tw_tables_free(tables);
    tw_document_free(document);
}

static void the_table_parser_names_its_limit(void **state)
{
    (void)state;
    tw_parser_options options = tw_parser_defaults();
    options.max_depth = 4;
    tw_table_parser *parser = tw_table_parser_new(&options, NULL);
    tw_tables *tables;
    assert_int_equal(tw_table_parser_parse(parser, "<table><td>", 11, &tables), TW_LIMIT);
    assert_null(tables);
    assert_int_equal(tw_table_parser_limit(parser), TW_LIMIT_DEPTH);
    assert_non_null(strstr(tw_table_parser_message(parser), "the depth limit"));
    tw_table_parser_free(parser);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spans_fill_the_grid),
        cmocka_unit_test(span_values_are_read_as_browsers_do),
        cmocka_unit_test(the_first_head_and_foot_move),
        cmocka_unit_test(hidden_parts_leave_the_grid),
        cmocka_unit_test(nested_tables_stand_alone_too),
        cmocka_unit_test(headers_are_recognised),
        cmocka_unit_test(titles_are_not_the_header),
        cmocka_unit_test(rows_of_data_are_no_header),
        cmocka_unit_test(a_header_needs_no_th),
        cmocka_unit_test(aria_roles_make_tables),
        cmocka_unit_test(the_heading_above_names_a_table),
        cmocka_unit_test(keys_are_unique),
        cmocka_unit_test(search_stays_within_cells),
        cmocka_unit_test(a_table_tag_is_seen_anywhere),
        cmocka_unit_test(parsing_can_end_with_the_last_table),
        cmocka_unit_test(any_markup_gives_one_answer),
        cmocka_unit_test(a_long_table_never_becomes_a_tree),
        cmocka_unit_test(nested_tables_share_their_text),
        cmocka_unit_test(a_huge_grid_is_refused_cheaply),
        cmocka_unit_test(blocks_in_cells_are_not_released),
        cmocka_unit_test(a_program_may_put_rows_straight_in_a_table),
        cmocka_unit_test(the_table_parser_names_its_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

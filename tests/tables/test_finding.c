/* The public calls that the command and Python are built on: finding, fields and writers. */
#include "base/ascii.h"
#include "base/buffer.h"
#include "grids.h"
#include "tagwise/format.h"

static const char depots[] = "<table id=a><tr><th><a href=?sort>Depot</a><th>Crates\n"
                             "<tr><td><a href=north>North</a><sup>1</sup><td rowspan=2>12\n"
                             "<tr><td>South</table>\n"
                             "<h2>More</h2><p class=ad></p><table><td>Fig  tree</table>";

static tw_selector *compile(const char *text)
{
    tw_selector *selector;
    assert_int_equal(tw_selector_compile(text, strlen(text), NULL, &selector, NULL), TW_OK);
    return selector;
}

static tw_tables *find(const char *html, const tw_tables_request *request)
{
    tw_tables *tables;
    tw_tables_error error;
    assert_int_equal(tw_tables_find(NULL, NULL, tw_string_of(html), request, &tables, &error),
                     TW_OK);
    return tables;
}

/* Frees the tables. */
static void check_csv(tw_tables *tables, tw_table_output output, const char *expected)
{
    tw_buffer out = {0};
    output.out = &out;
    for (size_t i = 0; i < tw_tables_count(tables); i++)
        assert_int_equal(tw_table_write_csv(tw_tables_get(tables, i), &output), TW_OK);
    assert_text(out, expected);
    tw_buffer_free(&out);
    tw_tables_free(tables);
}

static void chosen_tables_keep_their_numbers(void **state)
{
    (void)state;
    tw_tables *tables =
        find(depots, &(tw_tables_request){.match = TW_LITERAL("fig TREE"), .count_lines = true});
    assert_int_equal(tw_tables_count(tables), 1);
    assert_int_equal(tw_tables_total(tables), 2);
    assert_int_equal(tw_table_describe(tw_tables_get(tables, 0))->index, 2);
    assert_int_equal(tw_table_describe(tw_tables_get(tables, 0))->line, 4);
    tw_tables_free(tables);

    check_csv(find("<p>No table", NULL), (tw_table_output){0}, "");
    check_csv(find(" <TR><td>a<td>b", NULL), (tw_table_output){0}, "a,b\n");
}

static void selecting_sees_what_dropping_leaves(void **state)
{
    (void)state;
    tw_selector *drop = compile(".ad"), *select = compile("h2 + table");
    tw_tables_request request = {.drop = drop, .select = select};
    check_csv(find(depots, &request), (tw_table_output){0}, "Fig tree\n");

    tw_document *document;
    tw_tables *tables;
    tw_tables_error error;
    assert_int_equal(tw_parse(depots, strlen(depots), NULL, &document), TW_OK);
    tw_node root = tw_document_root(document);
    assert_int_equal(tw_tables_find_below(document, root, &request, &tables, &error), TW_OK);
    check_csv(tables, (tw_table_output){0}, "Fig tree\n");
    request.drop = NULL; /* the document still has its `p` */
    assert_int_equal(tw_tables_find_below(document, root, &request, &tables, &error), TW_OK);
    check_csv(tables, (tw_table_output){0}, "");
    tw_document_free(document);
    tw_selector_free(drop);
    tw_selector_free(select);
}

static void links_get_absolute_fields(void **state)
{
    (void)state;
    tw_url *address;
    assert_int_equal(
        tw_url_parse_address(TW_LITERAL("https://e.org/2020/https://f.org/"), NULL, &address),
        TW_OK);
    tw_tables_request request = {
        .options.links = true, .match = TW_LITERAL("depot"), .address = address};
    check_csv(find(depots, &request), (tw_table_output){.links = true, .blank_spans = true},
              "Depot,Depot link,Crates\n"
              "North1,https://e.org/2020/https://f.org/north,12\n"
              "South,,\n");

    tw_tables *tables;
    tw_tables_error error;
    request.max_link_bytes = 10;
    assert_int_equal(tw_tables_find(NULL, NULL, tw_string_of(depots), &request, &tables, &error),
                     TW_LIMIT);
    assert_int_equal(error.limit, TW_LIMIT_OUTPUT);
    assert_null(tables);
    tw_url_free(address);
}

static void refusals_have_words(void **state)
{
    (void)state;
    tw_tables *tables;
    tw_tables_error error;
    assert_int_equal(tw_tables_find(NULL, NULL, TW_LITERAL("PK\3\4<table>"), NULL, &tables, &error),
                     TW_INVALID_ARGUMENT);
    assert_non_null(strstr(error.message, "this is not HTML, but a real workbook"));

    tw_parser_options shallow = {.max_depth = 3};
    assert_int_equal(tw_tables_find(NULL, &shallow, tw_string_of(depots), NULL, &tables, &error),
                     TW_LIMIT);
    assert_int_equal(error.limit, TW_LIMIT_DEPTH);

    tw_buffer html = {0}, out = {0};
    tw_put_text(&html, "<table><tr><th>a<th colspan=1000>");
    for (size_t i = 0; i < 300000; i++)
        tw_put_byte(&html, 'k');
    tw_put_byte(&html, '\0');
    tables = find(html.data, NULL);
    const tw_table *table = tw_tables_get(tables, 0);
    assert_int_equal(tw_table_write_json_lines(table, &(tw_table_output){.out = &out}), TW_LIMIT);
    assert_int_equal(out.len, 0);
    error = tw_table_limit_error(table);
    assert_string_equal(error.message, "table 1: its keys would take over 256 MiB (the key limit)");
    tw_tables_free(tables);
    tw_buffer_free(&html);
}

static void only_relative_and_web_links_are_clickable(void **state)
{
    (void)state;
    assert_int_equal(tw_link_kind_of(TW_LITERAL("a/b:c")), TW_LINK_RELATIVE);
    assert_int_equal(tw_link_kind_of(TW_LITERAL("HTTPS://e.org")), TW_LINK_WEB);
    assert_int_equal(tw_link_kind_of(TW_LITERAL("javascript:x")), TW_LINK_OTHER);
    assert_int_equal(tw_link_kind_of(TW_LITERAL("")), TW_LINK_OTHER);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(chosen_tables_keep_their_numbers),
        cmocka_unit_test(selecting_sees_what_dropping_leaves),
        cmocka_unit_test(links_get_absolute_fields),
        cmocka_unit_test(refusals_have_words),
        cmocka_unit_test(only_relative_and_web_links_are_clickable),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

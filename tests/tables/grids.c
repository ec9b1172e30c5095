#include "grids.h"

#include "tables/extract.h"

#include <string.h>

#include "tagwise/text.h"

tw_status describe_table(const tw_table *table, bool details, tw_buffer *out)
{
    const tw_table_info *info = tw_table_describe(table);
    tw_table_reader *reader;
    tw_status status = tw_table_reader_new(table, &reader);
    if (details)
        append_format(out, "%d %zu %zu '%.*s' ", (int)info->offset, info->title_rows,
                      info->header_rows, (int)info->caption.len, info->caption.data);
    while (status == TW_OK && tw_table_reader_next_row(reader)) {
        for (size_t column = 0; column < info->columns; column++) {
            const tw_cell *cell = tw_table_reader_cell(reader, column);
            append_format(out, "%s%.*s", column ? "," : "", (int)cell->text.len, cell->text.data);
            if (details)
                append_format(out, "(%zu %zu %.*s)", cell->rowspan, cell->colspan,
                              (int)cell->link.len, cell->link.data);
        }
        append_format(out, ";");
    }
    tw_table_reader_free(reader);
    return status;
}

tw_buffer describe(const tw_tables *tables, bool details)
{
    tw_buffer out = {0};
    for (size_t i = 0; i < tw_tables_count(tables); i++) {
        append_format(&out, "%s", i ? " / " : "");
        assert_int_equal(describe_table(tw_tables_get(tables, i), details, &out), TW_OK);
    }
    return out;
}

static tw_tables *parse_rows(tw_string html, const tw_tables_options *options, bool drops_prose)
{
    tw_table_parser *parser = tw_table_parser_new(NULL, options);
    if (drops_prose)
        assert_true(tw_table_parser_keep_tables_only(parser, NULL));
    tw_tables *tables;
    assert_int_equal(tw_table_parser_parse(parser, html.data, html.len, &tables), TW_OK);
    tw_table_parser_free(parser);
    return tables;
}

tw_tables *parse_by_rows(tw_string html, const tw_tables_options *options)
{
    return parse_rows(html, options, false);
}

static void assert_same_tables(tw_string html, const tw_tables *found, const tw_tables *expected)
{
    tw_buffer one = describe(found, true);
    tw_buffer other = describe(expected, true);
    if (one.len != other.len || (one.len > 0 && memcmp(one.data, other.data, one.len) != 0))
        print_bytes("input", html);
    assert_same_bytes(one, other);
    tw_buffer_free(&one);
    tw_buffer_free(&other);
}

tw_tables *extract(tw_string html, const tw_tables_options *options)
{
    tw_tables *by_rows = parse_by_rows(html, options);
    tw_tables *without_prose = parse_rows(html, options, true);
    tw_document *document;
    tw_tables *from_tree;
    assert_int_equal(tw_parse(html.data, html.len, NULL, &document), TW_OK);
    assert_int_equal(tw_tables_from_document(document, options, &from_tree), TW_OK);
    tw_document_free(document);

    assert_same_tables(html, by_rows, from_tree);
    assert_same_tables(html, without_prose, from_tree);
    tw_tables_free(without_prose);
    tw_tables_free(from_tree);
    return by_rows;
}

/* Whether it has something that only a table's cell shows, or that a cell reads in its own way. */
static bool has_field_or_style(const tw_document *document, tw_node cell)
{
    for (tw_node node = cell; node; node = tw_node_following(document, node, cell))
        if (tw_node_is(document, node, "select") || tw_node_is(document, node, "input") ||
            tw_node_is(document, node, "img") || tw_element_get(document, node, "style").data)
            return true;
    return false;
}

void check_cells_read_alike(tw_string html)
{
    tw_document *document;
    tw_tables *tables;
    assert_int_equal(tw_parse(html.data, html.len, NULL, &document), TW_OK);
    assert_int_equal(tw_tables_from_document(document, NULL, &tables), TW_OK);
    for (size_t i = 0; i < tw_tables_count(tables); i++) {
        tw_buffer grid = {0};
        const tw_table *table = tw_tables_get(tables, i);
        append_format(&grid, ";");
        describe_table(table, false, &grid);
        for (size_t at = 0; at < grid.len; at++)
            grid.data[at] = (char)(grid.data[at] == ';' ? ',' : grid.data[at]);

        tw_node element = tw_table_describe(table)->element;
        for (tw_node node = tw_node_first_child(document, element); node;) {
            bool is_cell = tw_node_is(document, node, "td");
            bool is_shown = !tw_node_is_hidden(document, node);
            if (is_cell && is_shown && !has_field_or_style(document, node)) {
                tw_buffer text = {0};
                append_format(&text, ",");
                tw_node_text(document, node, NULL, &text);
                append_format(&text, ",");
                assert_non_null(memmem(grid.data, grid.len, text.data, text.len));
                tw_buffer_free(&text);
            }
            bool descend = is_shown && (tw_node_is(document, node, "tr") ||
                                        tw_node_is(document, node, "tbody"));
            node = (descend ? tw_node_following : tw_node_after_subtree)(document, node, element);
        }
        tw_buffer_free(&grid);
    }
    tw_tables_free(tables);
    tw_document_free(document);
}

bool check_extent(tw_string html)
{
    size_t extent = tw_tables_extent(html.data, html.len);
    tw_document *document;
    assert_int_equal(tw_parse(html.data, extent, NULL, &document), TW_OK);
    bool complete = extent < html.len && tw_tables_are_complete(document);
    tw_document_free(document);
    if (!complete)
        return false;
    tw_buffer seen[2];
    for (size_t i = 0; i < 2; i++) {
        tw_tables *tables = parse_by_rows((tw_string){html.data, i ? html.len : extent}, NULL);
        seen[i] = describe(tables, true);
        tw_tables_free(tables);
    }
    assert_same_bytes(seen[0], seen[1]);
    tw_buffer_free(&seen[0]);
    tw_buffer_free(&seen[1]);
    return true;
}

/* Tables read row by row equal those of the tree, and each is a rectangle of sound cells. */
#include "base/ascii.h"
#include "base/buffer.h"
#include "fuzz/fuzz.h"
#include "grids.h"
#include "tagwise/values.h"

#include <stdlib.h>

/* Spans make vast grids from a few bytes. Those are extracted, but not read slot by slot. */
enum { MOST_BYTES_READ = 60000 };

static bool is_quick_to_read(const tw_tables *tables)
{
    size_t work = 0;
    for (size_t i = 0; i < tw_tables_count(tables); i++) {
        const tw_table *table = tw_tables_get(tables, i);
        const tw_table_info *info = tw_table_describe(table);
        work += 20 * info->rows * info->columns;
        if (info->too_large || work > MOST_BYTES_READ)
            return false;
    }
    return true;
}

static void check_grid(const tw_table *table, bool is_found, tw_string sought)
{
    const tw_table_info *info = tw_table_describe(table);
    assert_true(info->title_rows <= info->header_rows && info->header_rows <= info->rows);
    check_utf8(info->caption);
    check_utf8(info->title);
    tw_table_reader *reader;
    assert_int_equal(tw_table_reader_new(table, &reader), TW_OK);
    /* The second time from right to left, which must not matter. */
    uint64_t sums[2] = {0};
    for (size_t pass = 0; pass < 2; pass++) {
        size_t row = 0;
        for (; tw_table_reader_next_row(reader); row++) {
            for (size_t i = 0; i < info->columns; i++) {
                size_t column = pass ? info->columns - 1 - i : i;
                const tw_cell *cell = tw_table_reader_cell(reader, column);
                assert_in_range(row, cell->row, cell->row + cell->rowspan - 1);
                assert_in_range(column, cell->column, cell->column + cell->colspan - 1);
                assert_true(cell->row + cell->rowspan <= info->rows);
                assert_true(cell->column + cell->colspan <= info->columns);
                sums[pass] += (column + 1) * (cell->row + 31 * cell->column + cell->text.len);
                if (pass || cell->row != row || cell->column != column)
                    continue;
                check_utf8(cell->text);
                check_utf8(cell->link);
                assert_true(is_found || !contains(cell->text, sought.data));
            }
        }
        assert_int_equal(row, info->rows);
        tw_table_reader_rewind(reader);
    }
    assert_int_equal(sums[0], sums[1]);
    tw_table_reader_free(reader);
}

static void check_keys(const tw_table *table, random_source *random)
{
    size_t columns = tw_table_describe(table)->columns, links = 0;
    bool *has_link = calloc(columns + 1, sizeof *has_link);
    for (size_t i = 0; i < columns; i++)
        links += has_link[i] = random_below(random, 4) == 0;
    tw_table_keys keys;
    assert_int_equal(tw_table_keys_make(table, has_link, &keys), TW_OK);
    assert_int_equal(keys.count, columns + links);
    for (size_t i = 0; i < keys.count; i++) {
        assert_true(keys.names[i].len > 0);
        check_utf8(keys.names[i]);
        for (size_t j = i - tw_min(i, 30); j < i; j++)
            assert_false(tw_equal(keys.names[i], keys.names[j]));
    }
    tw_table_keys_free(&keys);
    free(has_link);
}

/* A value is finite, and has no more to it than its cell. */
static void check_values(const tw_table *table, char mark)
{
    tw_table_reader *reader;
    assert_int_equal(tw_table_reader_new(table, &reader), TW_OK);
    tw_notation notation = tw_table_notation(table);
    for (size_t i = 0; i < tw_min(tw_table_describe(table)->columns, 4); i++) {
        tw_column column = {0};
        for (tw_table_reader_rewind(reader); tw_table_reader_next_row(reader);)
            tw_column_add(&column, tw_table_reader_cell(reader, i));
        tw_column_settle(&column, notation, mark);
        check_utf8(tw_string_of(column.example));
        for (tw_table_reader_rewind(reader); tw_table_reader_next_row(reader);) {
            const tw_cell *cell = tw_table_reader_cell(reader, i);
            tw_cell_value value = tw_column_value(&column, cell);
            assert_true(value.number - value.number == 0);
            assert_true(value.before.len + value.digits + value.after.len <= cell->text.len);
        }
    }
    tw_table_reader_free(reader);
}

static void check_tables(tw_string html, const tw_tables_options *options, random_source *random)
{
    tw_tables *tables = extract(html, options);
    size_t count = tw_tables_count(tables);
    tw_string sought = TW_LITERAL("a b");
    bool *found = calloc(count + 1, sizeof *found);
    assert_int_equal(tw_tables_search(tables, sought, found), TW_OK);
    for (size_t i = 0; i < count; i++) {
        check_grid(tw_tables_get(tables, i), found[i], sought);
        check_keys(tw_tables_get(tables, i), random);
        check_values(tw_tables_get(tables, i), "\0.,"[random_below(random, 3)]);
    }
    free(found);
    tw_tables_free(tables);
}

void check_case(fuzz_case *fuzz)
{
    tw_string html = fuzz->input;
    if (recoveries_in(html) & TOO_COSTLY)
        return;
    /* With nothing hidden the grids are at their largest. */
    tw_tables *largest = parse_by_rows(html, &(tw_tables_options){.keep_hidden = true});
    size_t count = tw_tables_count(largest);
    bool is_quick = is_quick_to_read(largest);
    tw_tables_free(largest);
    assert_true(count == 0 || tw_tables_extent(html.data, html.len) > 0);
    if (count == 0 || !is_quick)
        return;

    tw_tables_options options = {.keep_hidden = random_below(&fuzz->random, 4) == 0,
                                 .links = random_below(&fuzz->random, 4) != 0,
                                 .compact = random_below(&fuzz->random, 3) == 0};
    check_tables(html, &options, &fuzz->random);
    check_extent(html);
    /* That check takes ";" for the end of a row, and Excel's value can replace a cell of "#". */
    if (!contains(html, ";") && !contains(html, "#"))
        check_cells_read_alike(html);
}

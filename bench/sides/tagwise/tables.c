/* Our side of `c-tables`. */
#include "../side.h"

#include <tagwise/tables.h>

EXPORT job run_tagwise_tables;

static bool read_cells(const tw_table *table, tally *seen)
{
    tw_table_reader *reader;
    if (tw_table_reader_new(table, &reader) != TW_OK)
        return false;
    size_t columns = tw_table_describe(table)->columns;
    while (tw_table_reader_next_row(reader))
        for (size_t column = 0; column < columns; column++)
            seen->bytes += tw_table_reader_cell(reader, column)->text.len;
    tw_table_reader_free(reader);
    return true;
}

bool run_tagwise_tables(const task *work, tally *out)
{
    tw_table_parser *parser = tw_table_parser_new(NULL, NULL);
    bool ok = parser != NULL;
    for (size_t p = 0; ok && p < work->page_count; p++) {
        tw_tables *tables;
        const page *html = &work->pages[p];
        ok = tw_table_parser_parse(parser, html->data, html->len, &tables) == TW_OK;
        for (size_t t = 0; ok && t < tw_tables_count(tables); t++)
            ok = read_cells(tw_tables_get(tables, t), out);
        tw_tables_free(tables);
    }
    tw_table_parser_free(parser);
    return ok;
}

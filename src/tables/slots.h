/* What a slot of the grid shows under the options for spans and links, in every output. */
#ifndef TW_TABLES_SLOTS_H
#define TW_TABLES_SLOTS_H

#include "base/compiler.h"
#include "tagwise/tables.h"

/* The cell in a column of the reader's current row, which is `row`; or an empty one, if spans are
 * left blank there. */
TW_INLINE const tw_cell *tw_slot_cell(tw_table_reader *reader, size_t row, size_t column,
                                      bool blank_spans)
{
    static const tw_cell blank = {.text = {"", 0}, .link = {"", 0}};
    const tw_cell *cell = tw_table_reader_cell(reader, column);
    return blank_spans && (cell->row != row || cell->column != column) ? &blank : cell;
}

/* A link in a column's heading sorts the table or explains the column, and is not its data. */
TW_INLINE bool tw_has_data_link(const tw_table_info *info, const tw_cell *cell)
{
    return cell->link.len > 0 && !(cell->is_header && cell->row < info->header_rows);
}

/* Marks the columns that have such links, and returns their number. `marks` starts all false, and
 * the reader starts and ends before the first row. */
static inline size_t tw_mark_link_columns(tw_table_reader *reader, const tw_table_info *info,
                                          bool blank_spans, bool *marks)
{
    size_t count = 0;
    for (size_t row = 0; tw_table_reader_next_row(reader); row++) {
        for (size_t column = 0; column < info->columns; column++) {
            if (!marks[column] &&
                tw_has_data_link(info, tw_slot_cell(reader, row, column, blank_spans))) {
                marks[column] = true;
                count++;
            }
        }
    }
    tw_table_reader_rewind(reader);
    return count;
}

#endif

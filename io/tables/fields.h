/* A table as rows of plain strings, with the options for spans and links applied. */
#ifndef TW_IO_TABLES_FIELDS_H
#define TW_IO_TABLES_FIELDS_H

#include "base/ascii.h"
#include "base/buffer.h"
#include "tables/slots.h"
#include "tagwise/io/table_writers.h"

typedef struct tw_fields {
    const tw_table *table;
    const tw_table_info *info;
    const tw_table_output *output;
    tw_table_reader *reader;
    tw_status status;
    size_t count; /* fields in each row */
    size_t row;   /* the current one */

    bool *link_columns; /* those followed by a field of addresses; NULL if there are none */
    tw_table_keys keys; /* after tw_fields_make_keys() */
    size_t next_field;
    size_t next_column;
    bool link_is_next;
} tw_fields;

/* These two leave a failure in `status`, and then there are no rows. Always close afterwards. */
void tw_fields_open(tw_fields *fields, const tw_table *table, const tw_table_output *output,
                    bool add_link_columns);
void tw_fields_make_keys(tw_fields *fields);

/* Returns `status`, or that of the output. */
tw_status tw_fields_close(tw_fields *fields);

bool tw_fields_next_row(tw_fields *fields);
void tw_fields_rewind(tw_fields *fields);

/* The cell in a column of the current row, or an empty one if spans are left blank there. */
TW_INLINE const tw_cell *tw_fields_cell(const tw_fields *fields, size_t column)
{
    return tw_slot_cell(fields->reader, fields->row, column, fields->output->blank_spans);
}

tw_string tw_fields_link(tw_fields *fields);

/* The next of the row's `count` fields. */
TW_INLINE tw_string tw_fields_next(tw_fields *fields)
{
    if (TW_UNLIKELY(fields->link_is_next))
        return tw_fields_link(fields);
    fields->link_is_next = fields->link_columns && fields->link_columns[fields->next_column];
    fields->next_field++;
    return tw_fields_cell(fields, fields->next_column++)->text;
}

/* Passes the output on if it has grown large. Returns whether to go on. */
TW_INLINE bool tw_fields_flush(tw_fields *fields)
{
    enum { FLUSH_BYTES = 1 << 16 };
    const tw_table_output *output = fields->output;
    if (TW_UNLIKELY(output->out->len >= FLUSH_BYTES) && output->flush && fields->status == TW_OK &&
        !output->flush(output->context))
        fields->status = TW_STOPPED;
    return fields->status == TW_OK;
}

/* Whether a link may be made clickable: not one that runs a script or opens a file. */
bool tw_is_web_link(tw_string link);

/* Whether it has no scheme. */
bool tw_is_relative_link(tw_string link);

#endif

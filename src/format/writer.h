/* What the writers of tables share: the loop over rows, flushing, and the status. */
#ifndef TW_FORMAT_WRITER_H
#define TW_FORMAT_WRITER_H

#include "base/ascii.h"
#include "base/buffer.h"
#include "tagwise/format.h"

typedef struct tw_table_writer {
    const tw_table_info *info;
    const tw_table_output *output;
    tw_table_reader *reader;
    tw_status status; /* after a failure there are no more rows */
    size_t fields;    /* in each row */
    size_t row;       /* the current one */
} tw_table_writer;

/* Always close it afterwards, which returns the writer's status, or else the output's. */
tw_table_writer tw_writer_open(const tw_table *table, const tw_table_output *output,
                               bool link_columns);
tw_status tw_writer_close(tw_table_writer *writer);

bool tw_writer_next_row(tw_table_writer *writer);

/* Passes the output on if it has grown large. Returns whether to go on. */
TW_INLINE bool tw_writer_flush(tw_table_writer *writer)
{
    enum { FLUSH_BYTES = 1 << 16 };
    const tw_table_output *output = writer->output;
    if (TW_UNLIKELY(output->out->len >= FLUSH_BYTES) && output->flush && writer->status == TW_OK &&
        !output->flush(output->context))
        writer->status = TW_STOPPED;
    return writer->status == TW_OK;
}

#endif

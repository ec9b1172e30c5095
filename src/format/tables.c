/* Tables as CSV, JSON and JSON Lines. */
#include "format/writer.h"

tw_table_writer tw_writer_open(const tw_table *table, const tw_table_output *output,
                               bool link_columns)
{
    tw_table_writer writer = {.info = tw_table_describe(table), .output = output, .row = SIZE_MAX};
    tw_table_reader_options options = {output->blank_spans, link_columns};
    writer.status = tw_table_reader_open(table, &options, &writer.reader);
    if (writer.status == TW_OK)
        writer.fields = tw_table_reader_field_count(writer.reader);
    return writer;
}

tw_status tw_writer_close(tw_table_writer *writer)
{
    tw_table_reader_free(writer->reader);
    return writer->status != TW_OK ? writer->status : writer->output->out->status;
}

bool tw_writer_next_row(tw_table_writer *writer)
{
    writer->row++;
    return writer->output->out->status == TW_OK && tw_writer_flush(writer) &&
           tw_table_reader_next_row(writer->reader);
}

tw_status tw_table_write_csv(const tw_table *table, const tw_table_output *output)
{
    tw_table_writer writer = tw_writer_open(table, output, output->links);
    while (tw_writer_next_row(&writer))
        for (size_t i = 0; i < writer.fields && tw_writer_flush(&writer); i++)
            tw_csv_write_field(tw_table_reader_field(writer.reader, i), i, writer.fields,
                               &output->csv, output->out);
    return tw_writer_close(&writer);
}

tw_status tw_table_write_json_lines(const tw_table *table, const tw_table_output *output)
{
    tw_buffer *out = output->out;
    tw_table_writer writer = tw_writer_open(table, output, output->links);
    const tw_string *keys = NULL;
    if (writer.status == TW_OK)
        writer.status = tw_table_reader_keys(writer.reader, &keys);
    while (keys && writer.fields > 0 && tw_writer_next_row(&writer)) {
        if (writer.row < writer.info->header_rows)
            continue;
        for (size_t i = 0; i < writer.fields && tw_writer_flush(&writer); i++) {
            tw_put_byte(out, i == 0 ? '{' : ',');
            tw_json_string(out, keys[i]);
            tw_put_byte(out, ':');
            tw_json_string(out, tw_table_reader_field(writer.reader, i));
        }
        tw_put_text(out, "}\n");
    }
    return tw_writer_close(&writer);
}

static void put_number_member(tw_buffer *out, const char *name, uint64_t number)
{
    tw_put_text(out, ",\"");
    tw_put_text(out, name);
    tw_put_text(out, "\":");
    tw_put_number(out, number);
}

static void open_table_object(tw_buffer *out, const tw_table_info *info,
                              const tw_table_origin *origin)
{
    tw_put_text(out, "{\"file\":");
    tw_json_string(out, origin->file);
    put_number_member(out, "index", origin->index);
    put_number_member(out, "line", origin->line);
    tw_put_text(out, ",\"caption\":");
    tw_json_string(out, info->caption);
    put_number_member(out, "header_rows", info->header_rows);
    put_number_member(out, "title_rows", info->title_rows);
}

static void put_cells(tw_table_writer *writer, bool links)
{
    tw_buffer *out = writer->output->out;
    for (size_t column = 0; column < writer->fields && tw_writer_flush(writer); column++) {
        if (column > 0)
            tw_put_byte(out, ',');
        tw_json_string(out, links ? tw_table_reader_cell(writer->reader, column)->link
                                  : tw_table_reader_field(writer->reader, column));
    }
}

static void put_grid(tw_table_writer *writer, bool links)
{
    tw_buffer *out = writer->output->out;
    tw_put_text(out, links ? ",\"links\":[" : ",\"rows\":[");
    tw_table_reader_rewind(writer->reader);
    for (writer->row = SIZE_MAX; tw_writer_next_row(writer);) {
        tw_put_text(out, writer->row == 0 ? "\n  [" : ",\n  [");
        put_cells(writer, links);
        tw_put_byte(out, ']');
    }
    tw_put_byte(out, ']');
}

tw_status tw_table_write_json(const tw_table *table, const tw_table_origin *origin,
                              const tw_table_output *output)
{
    tw_table_writer writer = tw_writer_open(table, output, false);
    if (writer.status == TW_OK) {
        open_table_object(output->out, writer.info, origin);
        put_grid(&writer, false);
        if (output->links)
            put_grid(&writer, true);
        tw_put_byte(output->out, '}');
    }
    return tw_writer_close(&writer);
}

tw_status tw_table_write_json_summary(const tw_table *table, const tw_table_origin *origin,
                                      const tw_table_output *output)
{
    tw_buffer *out = output->out;
    tw_table_writer writer = tw_writer_open(table, output, false);
    open_table_object(out, writer.info, origin);
    put_number_member(out, "row_count", writer.info->rows);
    put_number_member(out, "column_count", writer.info->columns);
    tw_put_text(out, ",\"first_row\":[");
    while (tw_writer_next_row(&writer)) {
        if (writer.row == writer.info->title_rows) {
            put_cells(&writer, false);
            break;
        }
    }
    tw_put_text(out, "]}");
    tw_status status = tw_writer_close(&writer);
    return status == TW_LIMIT ? out->status : status;
}

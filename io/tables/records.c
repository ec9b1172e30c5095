/* Tables as CSV, JSON and JSON Lines. */
#include "io/tables/fields.h"
#include "tagwise/io/json.h"

tw_status tw_table_write_csv(const tw_table *table, const tw_table_output *output)
{
    tw_fields fields;
    tw_fields_open(&fields, table, output, output->links);
    while (tw_fields_next_row(&fields))
        for (size_t i = 0; i < fields.count && tw_fields_flush(&fields); i++)
            tw_csv_write_field(tw_fields_next(&fields), i, fields.count, &output->csv, output->out);
    return tw_fields_close(&fields);
}

tw_status tw_table_write_json_lines(const tw_table *table, const tw_table_output *output)
{
    tw_buffer *out = output->out;
    tw_fields fields;
    tw_fields_open(&fields, table, output, output->links);
    tw_fields_make_keys(&fields);
    while (fields.count > 0 && tw_fields_next_row(&fields)) {
        if (fields.row < fields.info->header_rows)
            continue;
        for (size_t i = 0; i < fields.count && tw_fields_flush(&fields); i++) {
            tw_put_byte(out, i == 0 ? '{' : ',');
            tw_json_string(out, fields.keys.names[i]);
            tw_put_byte(out, ':');
            tw_json_string(out, tw_fields_next(&fields));
        }
        tw_put_text(out, "}\n");
    }
    return tw_fields_close(&fields);
}

static void put_number_member(tw_buffer *out, const char *name, uint64_t number)
{
    tw_put_text(out, ",\"");
    tw_put_text(out, name);
    tw_put_text(out, "\":");
    tw_put_number(out, number);
}

static void open_object(tw_buffer *out, const tw_table_info *info, const tw_table_origin *origin)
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

static void put_cells(tw_fields *fields, bool links)
{
    tw_buffer *out = fields->output->out;
    for (size_t column = 0; column < fields->count && tw_fields_flush(fields); column++) {
        const tw_cell *cell = tw_fields_cell(fields, column);
        if (column > 0)
            tw_put_byte(out, ',');
        tw_json_string(out, links ? cell->link : cell->text);
    }
}

static void put_grid(tw_fields *fields, bool links)
{
    tw_buffer *out = fields->output->out;
    tw_put_text(out, links ? ",\"links\":[" : ",\"rows\":[");
    for (tw_fields_rewind(fields); tw_fields_next_row(fields);) {
        tw_put_text(out, fields->row == 0 ? "\n  [" : ",\n  [");
        put_cells(fields, links);
        tw_put_byte(out, ']');
    }
    tw_put_byte(out, ']');
}

tw_status tw_table_write_json(const tw_table *table, const tw_table_origin *origin,
                              const tw_table_output *output)
{
    tw_fields fields;
    tw_fields_open(&fields, table, output, false);
    if (fields.status == TW_OK) {
        open_object(output->out, fields.info, origin);
        put_grid(&fields, false);
        if (output->links)
            put_grid(&fields, true);
        tw_put_byte(output->out, '}');
    }
    return tw_fields_close(&fields);
}

tw_status tw_table_write_json_summary(const tw_table *table, const tw_table_origin *origin,
                                      const tw_table_output *output)
{
    tw_buffer *out = output->out;
    tw_fields fields;
    tw_fields_open(&fields, table, output, false);
    open_object(out, fields.info, origin);
    put_number_member(out, "row_count", fields.info->rows);
    put_number_member(out, "column_count", fields.info->columns);
    tw_put_text(out, ",\"first_row\":[");
    while (tw_fields_next_row(&fields)) {
        if (fields.row == fields.info->title_rows) {
            put_cells(&fields, false);
            break;
        }
    }
    tw_put_text(out, "]}");
    tw_status status = tw_fields_close(&fields);
    return status == TW_LIMIT ? out->status : status;
}

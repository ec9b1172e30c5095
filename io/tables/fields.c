#include "io/tables/fields.h"

#include <stdlib.h>

static void find_link_columns(tw_fields *fields)
{
    size_t columns = fields->info->columns;
    fields->link_columns = calloc(columns + 1, sizeof(bool));
    if (!fields->link_columns) {
        fields->status = TW_NO_MEMORY;
        return;
    }
    fields->count += tw_mark_link_columns(fields->reader, fields->info, fields->output->blank_spans,
                                          fields->link_columns);
    tw_fields_make_keys(fields);
}

void tw_fields_open(tw_fields *fields, const tw_table *table, const tw_table_output *output,
                    bool add_link_columns)
{
    const tw_table_info *info = tw_table_describe(table);
    *fields = (tw_fields){
        .table = table, .info = info, .output = output, .count = info->columns, .row = SIZE_MAX};
    fields->status = tw_table_reader_new(table, &fields->reader);
    if (fields->status == TW_OK && add_link_columns)
        find_link_columns(fields);
}

void tw_fields_make_keys(tw_fields *fields)
{
    if (fields->status == TW_OK && !fields->keys.names)
        fields->status = tw_table_keys_make(fields->table, fields->link_columns, &fields->keys);
}

tw_status tw_fields_close(tw_fields *fields)
{
    tw_table_reader_free(fields->reader);
    tw_table_keys_free(&fields->keys);
    free(fields->link_columns);
    return fields->status != TW_OK ? fields->status : fields->output->out->status;
}

bool tw_fields_next_row(tw_fields *fields)
{
    fields->row++;
    fields->next_field = 0;
    fields->next_column = 0;
    fields->link_is_next = false;
    return fields->output->out->status == TW_OK && tw_fields_flush(fields) &&
           tw_table_reader_next_row(fields->reader);
}

void tw_fields_rewind(tw_fields *fields)
{
    if (fields->reader)
        tw_table_reader_rewind(fields->reader);
    fields->row = SIZE_MAX;
}

tw_string tw_fields_link(tw_fields *fields)
{
    const tw_cell *cell = tw_fields_cell(fields, fields->next_column - 1);
    size_t field = fields->next_field++;
    fields->link_is_next = false;
    if (tw_has_data_link(fields->info, cell))
        return cell->link;
    return fields->row + 1 == fields->info->header_rows ? fields->keys.names[field]
                                                        : TW_LITERAL("");
}

bool tw_is_web_link(tw_string link)
{
    static const char *const starts[] = {"http://", "https://", "ftp://", "mailto:"};
    for (size_t i = 0; i < TW_COUNT_OF(starts); i++) {
        tw_string start = tw_string_of(starts[i]);
        if (link.len > start.len &&
            tw_equal_ignoring_case((tw_string){link.data, start.len}, start))
            return true;
    }
    return false;
}

bool tw_is_relative_link(tw_string link)
{
    for (size_t i = 0; i < link.len; i++) {
        char c = link.data[i];
        if (c == ':' || c == '/' || c == '?' || c == '#')
            return c != ':';
    }
    return link.len > 0;
}

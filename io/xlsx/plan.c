#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "io/libraries.h"
#include "io/tables/fields.h"
#include "io/xlsx/workbook.h"
#include "tables/decimal.h"

enum {
    MAX_ROWS = 1048576,
    MAX_COLUMNS = 16384,
    MAX_LINKS = 65530,
    MAX_SHEETS = 65000, /* libxlsxwriter counts them in 16 bits */
    MAX_REPEATED_ROWS = 100,
    MIN_WIDTH = 3
};

/* What libxlsxwriter allocates for each, rounded up. It copies an address three times. */
enum { LINK_BYTES = 768, LINK_COPIES = 3, MERGE_BYTES = 64, COLUMN_BYTES = 160 };

tw_workbook *tw_workbook_new(const tw_workbook_options *options)
{
    tw_workbook *workbook = calloc(1, sizeof *workbook);
    if (workbook && options)
        workbook->options = *options;
    return workbook;
}

static void free_plan(tw_table_plan *plan)
{
    free(plan->columns);
    free(plan->sheets.items);
}

void tw_workbook_free(tw_workbook *workbook)
{
    if (!workbook)
        return;
    for (size_t i = 0; i < workbook->plans.count; i++)
        free_plan(&workbook->plans.items[i]);
    free(workbook->plans.items);
    tw_sheet_names_free(&workbook->names);
    tw_buffer_free(&workbook->text);
    tw_buffer_free(&workbook->link);
    free(workbook);
}

tw_status tw_workbook_fail(tw_workbook *workbook, tw_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(workbook->message, sizeof workbook->message, format, arguments);
    va_end(arguments);
    return status;
}

const char *tw_workbook_message(const tw_workbook *workbook)
{
    return workbook->message;
}

tw_skipped_links tw_workbook_skipped_links(const tw_workbook *workbook)
{
    return workbook->skipped_links;
}

const char *tw_hyperlink_of(tw_workbook *workbook, const tw_cell *cell, tw_skipped_links *skipped)
{
    if (!workbook->options.links || cell->link.len == 0)
        return NULL;
    tw_skipped_links uncounted = {0};
    skipped = skipped ? skipped : &uncounted;
    if (!tw_is_web_link(cell->link)) {
        ++*(tw_is_relative_link(cell->link) ? &skipped->relative : &skipped->other);
        return NULL;
    }
    tw_string start = {cell->link.data, tw_min(cell->link.len, TW_XLSX_MAX_LINK + 1)};
    const char *address = tw_xlsx_link(&workbook->link, start);
    skipped->too_long += workbook->link.len > TW_XLSX_MAX_LINK;
    return workbook->link.len > TW_XLSX_MAX_LINK ? NULL : address;
}

/* ---- Reading a table ---- */

typedef struct survey {
    tw_workbook *workbook;
    tw_table_plan plan;
    const tw_table_info *info;
    tw_table_reader *reader;
    size_t row;
    uint64_t cell_count;
    uint64_t text_bytes;
    uint64_t held_bytes;
    tw_skipped_links skipped_links;
} survey;

static bool is_too_long(tw_workbook *workbook, tw_string text)
{
    if (text.len <= TW_XLSX_MAX_TEXT / 2) /* escaping less than doubles it */
        return false;
    if (text.len > 3 * (size_t)TW_XLSX_MAX_TEXT)
        return true;
    tw_xlsx_text(&workbook->text, text);
    return tw_utf16_length(tw_buffer_string(&workbook->text)) > TW_XLSX_MAX_TEXT;
}

/* A title runs over the columns instead of widening them. */
static void widen_columns(survey *s, const tw_cell *cell, size_t column)
{
    if (s->row < s->info->title_rows)
        return;
    size_t span = s->workbook->options.repeat_spans ? 1 : cell->colspan;
    size_t most = tw_max(TW_XLSX_MAX_WIDTH / span, 1);
    size_t width = (tw_xlsx_width(cell->text, most * span) + span - 1) / span;
    if (s->row < s->info->header_rows) /* bold is wider */
        width = tw_min(width + width / 8, most);
    for (size_t i = column; i < column + span; i++)
        s->plan.columns[i].width = (uint8_t)tw_max(s->plan.columns[i].width, width);
}

static tw_status survey_value(survey *s, const tw_cell *cell, size_t column)
{
    if (is_too_long(s->workbook, cell->text))
        return tw_workbook_fail(s->workbook, TW_LIMIT,
                                "the cell in row %zu, column %zu has more than Excel's 32,767 "
                                "characters",
                                s->row + 1, column + 1);
    tw_column_plan *plan = &s->plan.columns[column];
    tw_decimal number;
    if (!plan->has_text && s->row >= s->info->header_rows) {
        plan->has_number = tw_parse_decimal(cell->text, s->workbook->options.decimal_mark, &number);
        plan->has_text = !plan->has_number;
    }
    widen_columns(s, cell, column);
    s->cell_count++;
    s->text_bytes += cell->text.len;
    return TW_OK;
}

/* Counts the links that the row adds to a sheet, and those it would have as the first of one. */
static tw_status survey_row(survey *s, size_t *links, size_t *links_if_first)
{
    for (size_t column = 0; column < s->info->columns; column++) {
        const tw_cell *cell = tw_table_reader_cell(s->reader, column);
        if (!tw_slot_has_value(s->workbook, cell, s->row, column, s->row))
            continue;
        bool is_new = tw_slot_has_value(s->workbook, cell, s->row, column, 0);
        bool linked = tw_hyperlink_of(s->workbook, cell, is_new ? &s->skipped_links : NULL);
        if (linked && is_new)
            s->held_bytes += LINK_BYTES + LINK_COPIES * s->workbook->link.len;
        if (is_new && !s->workbook->options.repeat_spans && cell->rowspan * cell->colspan > 1)
            s->held_bytes += MERGE_BYTES;
        *links += linked && is_new;
        *links_if_first += linked;
        tw_status status = is_new && cell->text.len > 0 ? survey_value(s, cell, column) : TW_OK;
        if (status != TW_OK)
            return status;
    }
    return TW_OK;
}

static tw_status end_sheet(survey *s)
{
    if (s->workbook->sheet_count + s->plan.sheets.count == MAX_SHEETS)
        return tw_workbook_fail(s->workbook, TW_LIMIT, "a workbook holds at most 65,000 sheets");
    tw_sheet_plan sheet = {.end_row = s->row};
    return TW_ARRAY_PUSH(NULL, &s->plan.sheets, sheet) ? TW_OK : TW_NO_MEMORY;
}

static tw_status survey_rows(survey *s)
{
    size_t sheet_rows = 0;
    size_t sheet_links = 0;
    for (; tw_table_reader_next_row(s->reader); s->row++) {
        size_t links = 0;
        size_t links_if_first = 0;
        tw_status status = survey_row(s, &links, &links_if_first);
        sheet_rows++;
        sheet_links += links;
        if (status == TW_OK && (sheet_rows > MAX_ROWS || sheet_links > MAX_LINKS)) {
            status = end_sheet(s);
            if (s->row < s->plan.repeated_rows)
                s->plan.repeated_rows = 0;
            sheet_rows = s->plan.repeated_rows + 1;
            sheet_links = links_if_first;
        }
        s->workbook->most_links = tw_max(s->workbook->most_links, sheet_links);
        if (status != TW_OK)
            return status;
    }
    return end_sheet(s);
}

static tw_status survey_table(survey *s)
{
    const tw_workbook_options *options = &s->workbook->options;
    if (s->info->too_large)
        return tw_workbook_fail(s->workbook, TW_LIMIT, "its grid has over 100 million slots");
    if (s->info->columns > MAX_COLUMNS)
        return tw_workbook_fail(s->workbook, TW_LIMIT,
                                "its %zu columns are more than Excel's 16,384", s->info->columns);
    s->plan.columns = calloc(s->info->columns + 1, sizeof *s->plan.columns);
    if (!s->plan.columns || tw_table_reader_new(s->plan.table, &s->reader) != TW_OK)
        return TW_NO_MEMORY;
    for (size_t i = 0; i < s->info->columns; i++)
        s->plan.columns[i] = (tw_column_plan){MIN_WIDTH, options->all_text};
    if (s->info->header_rows <= MAX_REPEATED_ROWS)
        s->plan.repeated_rows = s->info->header_rows;
    return survey_rows(s);
}

static bool name_sheets(survey *s, const char *name)
{
    tw_string wanted[] = {s->info->caption, s->info->title, tw_string_of(name)};
    for (size_t i = 0; i < s->plan.sheets.count; i++)
        if (!tw_sheet_names_add(&s->workbook->names, wanted, TW_COUNT_OF(wanted),
                                &s->plan.sheets.items[i].name))
            return false;
    return true;
}

tw_status tw_workbook_add(tw_workbook *workbook, const tw_table *table, const char *name)
{
    if (!tw_icu() || !tw_xlsx())
        return tw_workbook_fail(workbook, TW_IO_ERROR, "the library %s cannot be loaded",
                                tw_icu() ? "libxlsxwriter" : "ICU (libicuuc)");
    survey s = {.workbook = workbook,
                .plan.table = table,
                .info = tw_table_describe(table),
                .skipped_links = workbook->skipped_links};
    tw_workbook_clear_scratch(workbook);
    tw_status status = survey_table(&s);
    tw_table_reader_free(s.reader);
    if (status == TW_OK && (workbook->text.status != TW_OK || workbook->link.status != TW_OK ||
                            !TW_ARRAY_RESERVE(NULL, &workbook->plans, 1) || !name_sheets(&s, name)))
        status = TW_NO_MEMORY;
    if (status != TW_OK) {
        free_plan(&s.plan);
        return status == TW_LIMIT
                   ? status
                   : tw_workbook_fail(workbook, status, "%s", tw_status_message(status));
    }
    workbook->plans.items[workbook->plans.count++] = s.plan;
    workbook->sheet_count += s.plan.sheets.count;
    workbook->cell_count += s.cell_count;
    workbook->text_bytes += s.text_bytes;
    workbook->held_bytes += s.held_bytes + s.plan.sheets.count * s.info->columns * COLUMN_BYTES;
    workbook->skipped_links = s.skipped_links;
    return TW_OK;
}

#include "tables/page.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/ascii.h"
#include "parse.h"
#include "tables/doubts.h"

void tables_free_page(tables_page *page)
{
    tw_tables_free(page->tables);
    free(page->chosen);
}

static bool has_index(const tables_settings *settings, size_t index)
{
    for (size_t i = 0; i < settings->index_count; i++)
        if (settings->indexes[i] == index)
            return true;
    return settings->index_count == 0;
}

/* A lower bound on the table's output, so that a table which cannot fit is refused before it
 * starts. */
static uint64_t bytes_to_write(const tables_settings *settings, const tw_table *table)
{
    enum { XML_PER_CELL = 50, LEAST_PER_KEY = sizeof "\"k\":\"\"" - 1 };
    if (settings->format == FORMAT_XLSX) {
        tw_table_size size = tw_table_measure(table);
        bool repeats = settings->workbook.repeat_spans;
        return tw_table_least_output(table, repeats, 0) +
               (size.cells + (repeats ? size.repeated_cells : 0)) * XML_PER_CELL;
    }
    /* Keys repeat a spanning header even if the grid does not. */
    bool has_records = settings->format == FORMAT_JSONL;
    return tw_table_least_output(
        table, has_records || settings->output.links || !settings->output.blank_spans,
        has_records ? LEAST_PER_KEY * tw_table_describe(table)->columns : 0);
}

static void report_left_out(cli_job *job, size_t first, size_t count)
{
    char what[80];
    if (count == 1)
        (void)snprintf(what, sizeof what, "table %zu", first);
    else
        (void)snprintf(what, sizeof what, "table %zu and %zu more", first, count - 1);
    cli_fail_at_output_limit(job, what);
}

/* Applies --index, and refuses the tables that are past a limit. */
static bool choose(cli_job *job, const tables_settings *settings, tables_page *page)
{
    size_t count = tw_tables_count(page->tables);
    page->chosen = calloc(count + 1, sizeof(const tw_table *));
    if (!page->chosen)
        return cli_check(job, TW_NO_MEMORY);
    uint64_t room = cli_output_room(job);
    size_t left_out = 0, first_left_out = 0;
    for (size_t i = 0; i < count; i++) {
        const tw_table *table = tw_tables_get(page->tables, i);
        const tw_table_info *info = tw_table_describe(table);
        if (!has_index(settings, info->index))
            continue;
        job->found++;
        uint64_t bytes = settings->list ? 0 : bytes_to_write(settings, table);
        if (info->too_large && !settings->list) {
            cli_fail(job, "%s", tw_table_limit_error(table).message);
        } else if (bytes > room) {
            first_left_out = left_out++ == 0 ? info->index : first_left_out;
        } else {
            room -= bytes;
            page->chosen[page->chosen_count++] = table;
        }
    }
    if (left_out > 0)
        report_left_out(job, first_left_out, left_out);
    tables_report_layout(job, settings, page);
    return true;
}

bool tables_read_page(cli_job *job, const tables_settings *settings, tables_page *page)
{
    *page = (tables_page){0};
    tw_chunk input;
    if (!cli_read_all(job, &input))
        return false;
    tw_parser_options options = cli_parser_options(job->run);
    if (!job->parser)
        job->parser = tw_parser_new(&options);
    if (!job->parser)
        return cli_check(job, TW_NO_MEMORY);

    tw_tables_request request = settings->request;
    request.url = tw_io_url_options(tw_input_describe(job->input)->encoding);
    request.address = request.address ? request.address : job->address;
    request.max_link_bytes = cli_output_room(job);
    request.original = input.original;
    tw_tables_error error;
    if (tw_tables_find(job->parser, &options, input.text, &request, &page->tables, &error) == TW_OK)
        return choose(job, settings, page);
    if (error.limit == TW_LIMIT_OUTPUT)
        cli_fail_at_output_limit(job, "the links");
    else
        cli_fail_at_limit(job, error.limit, error.message);
    return false;
}

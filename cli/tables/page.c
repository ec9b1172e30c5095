#include "tables/page.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/ascii.h"
#include "base/buffer.h"
#include "parse.h"
#include "tables/finder.h"

void tables_free_page(tables_page *page)
{
    tw_tables_free(page->tables);
    free(page->chosen);
}

typedef struct resolver {
    tw_url *base;
    uint64_t room; /* a long base is repeated in every link */
} resolver;

static tw_status resolve(void *context, tw_string link, tw_buffer *out)
{
    const resolver *links = context;
    return out->len > links->room ? TW_STOPPED : tw_url_resolve(links->base, link, out);
}

static bool resolve_links(cli_job *job, const tables_settings *settings,
                          const tw_found_tables *found)
{
    if (!settings->extraction.links || !found->all)
        return true;
    resolver links = {.room = cli_output_room(job)};
    tw_string href = tw_buffer_string(&found->base_href);
    if (!cli_check_base(job, tw_url_of_base(settings->base, href, &links.base)))
        return false;
    tw_status status = links.base ? tw_tables_change_links(found->all, resolve, &links) : TW_OK;
    tw_url_free(links.base);
    if (status == TW_STOPPED)
        cli_fail_at_output_limit(job, "the links");
    return status != TW_STOPPED && cli_check(job, status);
}

static bool has_index(const tables_settings *settings, size_t index)
{
    for (size_t i = 0; i < settings->index_count; i++)
        if (settings->indexes[i] == index)
            return true;
    return settings->index_count == 0;
}

/* CSV and the like do not say where a table was, so the lines need not be counted. */
static bool shows_lines(const tables_settings *settings)
{
    return settings->list || settings->format == FORMAT_TEXT || settings->format == FORMAT_JSON;
}

/* The least that writing the table takes, so that one which cannot fit is never begun. */
static uint64_t bytes_to_write(const tables_settings *settings, const tw_table *table)
{
    enum { XML_PER_CELL = 50 };
    const tw_table_info *info = tw_table_describe(table);
    tw_table_size size = tw_table_measure(table);
    uint64_t bytes = (uint64_t)info->rows * info->columns + size.bytes;
    if (settings->format == FORMAT_XLSX)
        return bytes + size.cells * XML_PER_CELL +
               (settings->workbook.repeat_spans
                    ? size.repeated_bytes + size.repeated_cells * XML_PER_CELL
                    : 0);
    /* Keys repeat a spanning header even if the grid does not. */
    bool has_keys = settings->format == FORMAT_JSONL || settings->output.links;
    return bytes + (has_keys || !settings->output.blank_spans ? size.repeated_bytes : 0);
}

/* The tables that the output limit leaves out. */
typedef struct excess {
    size_t count;
    size_t first;
} excess;

static void report_excess(cli_job *job, excess tables)
{
    char what[80];
    if (tables.count == 1)
        (void)snprintf(what, sizeof what, "table %zu", tables.first);
    else
        (void)snprintf(what, sizeof what, "table %zu and %zu more", tables.first, tables.count - 1);
    cli_fail_at_output_limit(job, what);
}

static bool choose(cli_job *job, const tables_settings *settings, const tw_found_tables *found,
                   tables_page *page)
{
    page->chosen = calloc(found->count + 1, sizeof *page->chosen);
    if (!page->chosen)
        return cli_check(job, TW_NO_MEMORY);
    uint64_t room = cli_output_room(job);
    excess left_out = {0};
    for (size_t i = 0; i < found->count; i++) {
        const tw_found_table *item = &found->items[i];
        if (!has_index(settings, item->index))
            continue;
        const tw_table_info *info = tw_table_describe(item->table);
        job->found++;
        if (info->too_large && !settings->list) {
            cli_fail(job, "%s", tw_table_limit_error(item->table).message);
            continue;
        }
        uint64_t bytes = settings->list ? 0 : bytes_to_write(settings, item->table);
        if (bytes > room) {
            left_out.first = left_out.count++ == 0 ? item->index : left_out.first;
            continue;
        }
        room -= bytes;
        page->chosen[page->chosen_count++] =
            (tables_choice){item->table, {tw_string_of(job->path), item->index, item->line}};
    }
    if (left_out.count > 0)
        report_excess(job, left_out);
    return true;
}

bool tables_read_page(cli_job *job, const tables_settings *settings, tables_page *page)
{
    *page = (tables_page){0};
    tw_chunk input;
    if (!cli_read_all(job, &input))
        return false;
    const char *other_format = tw_other_table_format(input.original, input.text);
    if (other_format) {
        cli_fail(job, "this is not HTML, but %s", other_format);
        return false;
    }
    tw_parser_options options = cli_parser_options(job->run);
    if (!job->parser)
        job->parser = tw_parser_new(&options);
    if (!job->parser)
        return cli_check(job, TW_NO_MEMORY);

    tw_table_request request = {settings->extraction, settings->select, settings->drop,
                                tw_string_of(settings->match ? settings->match : ""),
                                shows_lines(settings)};
    tw_found_tables found;
    tw_status status = tw_find_tables(job->parser, &options, input.text, &request, &found);
    if (status == TW_LIMIT)
        cli_fail_at_limit(job, found.limit, found.message);
    bool ok = status != TW_LIMIT && cli_check(job, status) &&
              resolve_links(job, settings, &found) && choose(job, settings, &found, page);
    page->tables = found.all;
    found.all = NULL;
    tw_found_tables_free(&found);
    return ok;
}

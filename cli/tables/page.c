#include "tables/page.h"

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

static tw_status resolve(void *base, tw_string link, tw_buffer *out)
{
    return tw_url_resolve(base, link, out);
}

static tw_status resolve_links(const tables_settings *settings, const tw_found_tables *found)
{
    if (!settings->extraction.links || !found->all)
        return TW_OK;
    tw_url *base;
    tw_status status = tw_url_of_base(settings->base, tw_buffer_string(&found->base_href), &base);
    if (base)
        status = tw_tables_change_links(found->all, resolve, base);
    tw_url_free(base);
    return status;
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

static bool choose(cli_job *job, const tables_settings *settings, const tw_found_tables *found,
                   tables_page *page)
{
    page->chosen = calloc(found->count + 1, sizeof *page->chosen);
    if (!page->chosen)
        return cli_check(job, TW_NO_MEMORY);
    for (size_t i = 0; i < found->count; i++) {
        const tw_found_table *item = &found->items[i];
        if (!has_index(settings, item->index))
            continue;
        const tw_table_info *info = tw_table_describe(item->table);
        job->found++;
        if (info->too_large && !settings->list) {
            cli_fail(job,
                     "table %zu: its grid of %zu rows and at least %zu columns is over the "
                     "limit of 100 million slots",
                     item->index, info->rows, info->columns);
            continue;
        }
        page->chosen[page->chosen_count++] =
            (tables_choice){item->table, {tw_string_of(job->path), item->index, item->line}};
    }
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
              cli_check(job, resolve_links(settings, &found)) &&
              choose(job, settings, &found, page);
    page->tables = found.all;
    found.all = NULL;
    tw_found_tables_free(&found);
    return ok;
}

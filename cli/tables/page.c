#include "tables/page.h"

#include <stdlib.h>

#include "base/buffer.h"
#include "parse.h"
#include "tree/document.h"

void tables_free_state(void *state)
{
    tables_state *own = state;
    tw_table_parser_free(own->parser);
    tw_query_free(own->select);
    tw_query_free(own->drop);
}

void tables_free_page(tables_page *page)
{
    tw_tables_free(page->tables);
    free(page->chosen);
}

static tw_status resolve(void *base, tw_string link, tw_buffer *out)
{
    return tw_url_resolve(base, link, out);
}

static bool find_base(cli_job *job, const tables_settings *settings, const tw_document *document,
                      tw_url **base)
{
    return !settings->extraction.links ||
           cli_check(job, tw_url_of_document(settings->base, document, base));
}

/* A selector can depend on what follows the last table, and a `base` can stand there. */
static tw_document *parse_enough(cli_job *job, const tables_settings *settings, tw_string text,
                                 size_t extent)
{
    if (extent < text.len && !settings->select && !settings->drop && !settings->extraction.links) {
        tw_document *document = cli_parse_text(job, (tw_string){text.data, extent}, NULL);
        if (!document || tw_tables_are_complete(document))
            return document;
    }
    return cli_parse_text(job, text, NULL);
}

static const tw_document *extract_from_tree(cli_job *job, const tables_settings *settings,
                                            tw_document *document, tables_page *page, tw_url **base)
{
    tables_state *state = job->state;
    bool ok =
        document && find_base(job, settings, document, base) &&
        cli_drop(job, settings->drop, &state->drop, document) &&
        cli_check(job, tw_tables_from_document(document, &settings->extraction, &page->tables));
    return ok ? document : NULL;
}

static const tw_document *extract_by_rows(cli_job *job, const tables_settings *settings,
                                          tw_string text, tables_page *page, tw_url **base)
{
    tables_state *state = job->state;
    if (!state->parser) {
        tw_parser_options options = cli_parser_options(job->run);
        state->parser = tw_table_parser_new(&options, &settings->extraction);
    }
    tw_table_parser *parser = state->parser;
    tw_status status =
        parser ? tw_table_parser_parse(parser, text.data, text.len, &page->tables) : TW_NO_MEMORY;
    if (status == TW_LIMIT) {
        cli_fail_at_limit(job, tw_table_parser_limit(parser), tw_table_parser_message(parser));
        return NULL;
    }
    const tw_document *document = cli_check(job, status) ? tw_table_parser_document(parser) : NULL;
    return document && find_base(job, settings, document, base) ? document : NULL;
}

/* A table that matches stands for itself. Any other match stands for the tables inside it. */
static bool keep_selected(cli_job *job, const tw_selector *selector, const tw_document *document,
                          const tw_tables *tables, bool *kept)
{
    enum { MATCHES = 1, INSIDE = 2 };
    tables_state *state = job->state;
    tw_nodes matches;
    if (!cli_select(job, selector, &state->select, document, &matches))
        return false;
    uint8_t *marks = calloc(document->nodes.count, 1);
    if (!marks)
        return cli_check(job, TW_NO_MEMORY);
    for (size_t i = 0; i < matches.count; i++) {
        tw_node match = matches.items[i];
        if (!marks[match] && !tw_node_is(document, match, "table"))
            for (tw_node node = match; node; node = tw_following(document, node, match))
                marks[node] = INSIDE;
        marks[match] |= MATCHES;
    }
    for (size_t i = 0; i < tw_tables_count(tables); i++)
        kept[i] &= marks[tw_table_describe(tw_tables_get(tables, i))->element] != 0;
    free(marks);
    return true;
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

static bool choose(cli_job *job, const tables_settings *settings, const tw_document *document,
                   tw_string text, tables_page *page)
{
    size_t count = tw_tables_count(page->tables);
    bool *kept = calloc(count + 1, sizeof *kept);
    page->chosen = calloc(count + 1, sizeof *page->chosen);
    if (!kept || !page->chosen) {
        free(kept);
        return cli_check(job, TW_NO_MEMORY);
    }
    tw_string match = tw_string_of(settings->match ? settings->match : "");
    bool ok =
        cli_check(job, tw_tables_search(page->tables, match, kept)) &&
        (!settings->select || keep_selected(job, settings->select, document, page->tables, kept));

    tw_position position = {0};
    for (size_t i = 0; ok && i < count; i++) {
        if (!kept[i] || !has_index(settings, i + 1))
            continue;
        const tw_table *table = tw_tables_get(page->tables, i);
        const tw_table_info *info = tw_table_describe(table);
        job->found++;
        if (info->too_large && !settings->list) {
            cli_fail(job,
                     "table %zu: its grid of %zu rows and at least %zu columns is over the "
                     "limit of 100 million slots",
                     i + 1, info->rows, info->columns);
            continue;
        }
        if (shows_lines(settings))
            position = tw_locate(text, info->offset, &position);
        page->chosen[page->chosen_count++] =
            (tables_choice){table, {tw_string_of(job->path), i + 1, position.line}};
    }
    free(kept);
    return ok;
}

static bool mentions(tw_string text, const char *words)
{
    tw_string wanted = tw_string_of(words);
    for (size_t at = 0; at + wanted.len <= text.len; at++)
        if (tw_equal_ignoring_case((tw_string){text.data + at, wanted.len}, wanted))
            return true;
    return false;
}

/* An ".xls" download may be HTML or one of these, whose tables would come out empty or damaged. */
static const char *find_other_format(const tw_chunk *input)
{
    enum { HEADER_BYTES = 4096 };
    static const char *const signatures[] = {"PK\3\4", "\xD0\xCF\x11\xE0"};
    for (size_t i = 0; input->original.len >= 4 && i < TW_COUNT_OF(signatures); i++)
        if (memcmp(input->original.data, signatures[i], 4) == 0)
            return "a real workbook or another binary document";

    tw_string header = {input->text.data, tw_min(input->text.len, HEADER_BYTES)};
    size_t prolog = 0; /* what stands before the first start tag */
    while (prolog + 1 < header.len &&
           !(header.data[prolog] == '<' && tw_is_alpha(header.data[prolog + 1])))
        prolog++;
    tw_string first_tag = {header.data + prolog,
                           tw_min(header.len - prolog, strlen("<ss:Workbook"))};
    if (mentions(first_tag, "<Workbook") || mentions(first_tag, "<ss:Workbook"))
        return "an XML spreadsheet, which Excel opens as it is";
    bool starts_with_field = header.len > 0 && tw_is_alpha(header.data[0]);
    if (starts_with_field && mentions(header, "MIME-Version:") &&
        (mentions(header, "\nContent-Transfer-Encoding: quoted-printable") ||
         mentions(header, "\nContent-Transfer-Encoding: base64")))
        return "a web archive (MHTML) or an email; open it and save it as HTML";
    return NULL;
}

static bool read_tables(cli_job *job, const tables_settings *settings, tw_string text,
                        tables_page *page)
{
    size_t extent = tw_tables_extent(text.data, text.len);
    if (extent == 0)
        return true;

    /* Selectors need the whole tree, and for a small page it is the faster way. */
    enum { SMALL_PAGE = 1 << 20 };
    bool whole = settings->select || settings->drop || extent <= SMALL_PAGE;
    tw_url *base = NULL;
    const tw_document *document =
        whole ? extract_from_tree(job, settings, parse_enough(job, settings, text, extent), page,
                                  &base)
              : extract_by_rows(job, settings, text, page, &base);
    bool ok = document &&
              (!base || cli_check(job, tw_tables_change_links(page->tables, resolve, base))) &&
              choose(job, settings, document, text, page);
    tw_url_free(base);
    return ok;
}

bool tables_read_page(cli_job *job, const tables_settings *settings, tables_page *page)
{
    *page = (tables_page){0};
    tw_chunk input;
    if (!cli_read_all(job, &input))
        return false;
    const char *other_format = find_other_format(&input);
    if (other_format) {
        cli_fail(job, "this is not HTML, but %s", other_format);
        return false;
    }
    if (!cli_begins_with_table_part(input.text))
        return read_tables(job, settings, input.text, page);

    /* Rows from `select tr`, or from a server's answer to a script, make one table. */
    tw_buffer table = {0};
    tw_put_text(&table, "<table>");
    tw_put(&table, input.text);
    bool ok =
        cli_check(job, table.status) && read_tables(job, settings, tw_buffer_string(&table), page);
    tw_buffer_free(&table);
    return ok;
}

#include "tables/settings.h"

#include <stdlib.h>
#include <strings.h>

#include "base/ascii.h"

const cli_option tables_options[TABLES_OPTION_COUNT] = {
    [TABLES_LIST] = {"list", NULL, "show each table's index, line, size, caption and first row"},
    [TABLES_INDEX] = {"index", "N", "the table that --list numbers N; may be repeated", .least = 1,
                      .most = UINT32_MAX},
    [TABLES_SELECT] = {"select", "SELECTOR",
                       "the tables that match, or lie in an element that does"},
    [TABLES_MATCH] = {"match", "TEXT",
                      "the tables with this in a cell, the caption or the heading above"},
    [TABLES_DROP] = {"drop", "SELECTOR", "remove these elements first, such as footnote marks"},
    [TABLES_KEEP_HIDDEN] = {"keep-hidden", NULL, "keep hidden rows, cells and text"},
    [TABLES_HEADER] = {"header", "N",
                       "how many rows name the columns, after any titles; 0 for none",
                       .most = UINT32_MAX},
    [TABLES_COMPACT] = {"compact", NULL,
                        "for financial statements: join $, ) and % to their figures, and drop "
                        "spacer rows and columns"},
    [TABLES_FORMAT] = {"format", "text|csv|tsv|json|jsonl|markdown|xlsx",
                       "default: by the extension of -o, csv for a folder, otherwise text"},
    [TABLES_SPANS] = {"spans", "repeat|blank",
                      "repeat a spanning cell in each slot (the default), or write it once (in "
                      "xlsx the default, as merged cells)"},
    [TABLES_LINKS] = {"links", NULL, "keep each cell's first link"},
    [TABLES_BASE] = {"base", "URL", "the page's address, to make --links absolute"},
    [TABLES_DECIMAL] =
        {"decimal", ".|,",
         "xlsx: the page's decimal mark, where it leaves figures such as 12.500 in doubt"},
    [TABLES_ALL_TEXT] = {"all-text", NULL, "xlsx: make no numbers or dates"},
    [TABLES_VERBATIM] = {"verbatim", NULL,
                         "csv, tsv: put no apostrophe before a cell that looks like a formula"},
    [TABLES_DELIMITER] = {"delimiter", "C", "csv: the character between cells, such as ';'"},
};

static const struct {
    const char *extension;
    tables_format format;
} extensions[] = {
    {".txt", FORMAT_TEXT},  {".csv", FORMAT_CSV},           {".tsv", FORMAT_TSV},
    {".json", FORMAT_JSON}, {".jsonl", FORMAT_JSONL},       {".md", FORMAT_MARKDOWN},
    {".xlsx", FORMAT_XLSX}, {".markdown", FORMAT_MARKDOWN}, {".ndjson", FORMAT_JSONL},
    {".tab", FORMAT_TSV},
};

const char *tables_extension(tables_format format)
{
    return extensions[format].extension; /* the first seven are in the order of the formats */
}

static bool choose_format(const cli_run *run, tables_settings *settings)
{
    static const char *const not_written[] = {".xls", ".xlsm", ".xlsb", ".ods", ".gz"};
    if (run->output_folder || (!run->output_path && settings->output.csv.delimiter))
        settings->format = FORMAT_CSV;
    const char *extension = run->output_path ? strrchr(run->output_path, '.') : NULL;
    for (size_t i = 0; extension && i < TW_COUNT_OF(extensions); i++)
        if (strcasecmp(extension, extensions[i].extension) == 0)
            settings->format = extensions[i].format;
    for (size_t i = 0; extension && i < TW_COUNT_OF(not_written); i++) {
        if (strcasecmp(extension, not_written[i]) == 0) {
            cli_usage_error(run, "cannot write %s files: use .xlsx or .csv, or give --format",
                            extension);
            return false;
        }
    }
    return true;
}

static bool read_delimiter(const cli_run *run, const char *value, char *delimiter)
{
    if (strcmp(value, "\\t") == 0 || strcmp(value, "tab") == 0)
        value = "\t";
    unsigned char c = (unsigned char)value[0];
    *delimiter = (char)c;
    if (c != 0 && c < 0x80 && value[1] == '\0' && !strchr("\"\r\n", c))
        return true;
    cli_usage_error(run, "--delimiter takes one ASCII character, not a quote or line break: '%s'",
                    value);
    return false;
}

static bool read_argument(const cli_run *run, const cli_argument *argument,
                          tables_settings *settings)
{
    uint64_t number = argument->number;
    switch ((tables_option)argument->id) {
    case TABLES_INDEX:
        settings->indexes[settings->index_count++] = number;
        break;
    case TABLES_HEADER:
        settings->request.options.header = (size_t)number;
        settings->request.options.sets_header = true;
        break;
    case TABLES_MATCH:
        if (settings->request.match.data) {
            cli_usage_error(run, "--match can be given once; for more, try "
                                 "--select 'table:contains(\"a\"), table:contains(\"b\")'");
            return false;
        }
        settings->request.match = tw_string_of(argument->values[0]);
        break;
    case TABLES_FORMAT:
        settings->format = (tables_format)number;
        break;
    case TABLES_SPANS:
        settings->workbook.repeat_spans = number == 0;
        settings->output.blank_spans = number == 1;
        break;
    case TABLES_BASE:
        return cli_url_option(run, argument, &settings->base);
    case TABLES_DECIMAL:
        settings->workbook.decimal_mark = number == 0 ? '.' : ',';
        break;
    case TABLES_DELIMITER:
        return read_delimiter(run, argument->values[0], &settings->output.csv.delimiter);
    default:
        break;
    }
    return true;
}

static const char *find_conflict(const cli_run *run, const tables_settings *settings)
{
    tables_format format = settings->format;
    if (settings->list && (run->output_folder || (format != FORMAT_TEXT && format != FORMAT_JSON &&
                                                  format != FORMAT_JSONL)))
        return "--list is written as text, json or jsonl, to standard output or one file";
    if (format == FORMAT_XLSX && run->terminal && !run->output_folder)
        return "a workbook cannot be shown on a terminal: give -o FILE.xlsx";
    return NULL;
}

bool tables_read_settings(const cli_run *run, tables_settings *settings)
{
    *settings = (tables_settings){.indexes = calloc(run->argument_count + 1, sizeof(uint64_t))};
    if (!settings->indexes) {
        cli_error("%s", tw_status_message(TW_NO_MEMORY));
        return false;
    }
    bool given[TABLES_OPTION_COUNT] = {0};
    for (size_t i = 0; i < run->argument_count; i++) {
        given[run->arguments[i].id] = true;
        if (!read_argument(run, &run->arguments[i], settings))
            return false;
    }
    settings->list = given[TABLES_LIST];
    settings->request.options.keep_hidden = given[TABLES_KEEP_HIDDEN];
    settings->request.options.links = settings->output.links = settings->workbook.links =
        given[TABLES_LINKS];
    settings->request.options.compact = given[TABLES_COMPACT];
    settings->workbook.all_text = given[TABLES_ALL_TEXT];
    settings->output.csv.verbatim = given[TABLES_VERBATIM];

    if (!given[TABLES_FORMAT] && !choose_format(run, settings))
        return false;
    if (settings->format == FORMAT_TSV && !given[TABLES_DELIMITER])
        settings->output.csv.delimiter = '\t';
    const char *conflict = find_conflict(run, settings);
    if (conflict) {
        cli_usage_error(run, "%s", conflict);
        return false;
    }
    bool ok = cli_selector_option(run, TABLES_SELECT, &settings->select) &&
              cli_selector_option(run, TABLES_DROP, &settings->drop);
    settings->request.select = settings->select;
    settings->request.drop = settings->drop;
    settings->request.address = settings->base;
    /* The other formats do not say where a table was. */
    settings->request.count_lines =
        settings->list || settings->format == FORMAT_TEXT || settings->format == FORMAT_JSON;
    return ok;
}

void tables_free_settings(tables_settings *settings)
{
    free(settings->indexes);
    tw_selector_free(settings->select);
    tw_selector_free(settings->drop);
    tw_url_free(settings->base);
}

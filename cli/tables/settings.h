/* What the user asked of `tagwise tables`. */
#ifndef TW_CLI_TABLES_SETTINGS_H
#define TW_CLI_TABLES_SETTINGS_H

#include "selection.h"
#include "tagwise/format.h"
#include "tagwise/io/workbook.h"

typedef enum tables_option {
    TABLES_LIST,
    TABLES_INDEX,
    TABLES_SELECT,
    TABLES_MATCH,
    TABLES_DROP,
    TABLES_KEEP_HIDDEN,
    TABLES_HEADER,
    TABLES_COMPACT,
    TABLES_FORMAT,
    TABLES_SPANS,
    TABLES_LINKS,
    TABLES_BASE,
    TABLES_DECIMAL,
    TABLES_ALL_TEXT,
    TABLES_VERBATIM,
    TABLES_DELIMITER,
    TABLES_OPTION_COUNT
} tables_option;

extern const cli_option tables_options[TABLES_OPTION_COUNT];

/* In the order of --format's words. */
typedef enum tables_format {
    FORMAT_TEXT,
    FORMAT_CSV,
    FORMAT_TSV,
    FORMAT_JSON,
    FORMAT_JSONL,
    FORMAT_MARKDOWN,
    FORMAT_XLSX
} tables_format;

typedef struct tables_settings {
    bool list;
    uint64_t *indexes;
    size_t index_count;
    tw_selector *select;
    tw_selector *drop;
    tw_url *base;
    tables_format format;
    tw_tables_request request; /* all that is the same for each input */
    tw_table_output output;    /* the options alone */
    tw_workbook_options workbook;
} tables_settings;

/* On a bad option it reports that and returns false. Free the settings either way. */
bool tables_read_settings(const cli_run *run, tables_settings *settings);
void tables_free_settings(tables_settings *settings);

/* With its dot. */
const char *tables_extension(tables_format format);

#endif

/* From one input to the tables that the user chose. */
#ifndef TW_CLI_TABLES_PAGE_H
#define TW_CLI_TABLES_PAGE_H

#include "tables/settings.h"

typedef struct tables_page {
    tw_tables *tables; /* NULL after a failure */
    const tw_table **chosen;
    size_t chosen_count;
} tables_page;

/* On failure it fails the job and returns false. Free the page either way. */
bool tables_read_page(cli_job *job, const tables_settings *settings, tables_page *page);
void tables_free_page(tables_page *page);

#endif

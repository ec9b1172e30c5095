/* Writes tables to files: one for each table in a folder, or a single CSV file or workbook. */
#ifndef TW_CLI_TABLES_FILES_H
#define TW_CLI_TABLES_FILES_H

#include "batch.h"
#include "tagwise/io/output.h"
#include "tagwise/io/workbook.h"

/* A file in the output folder, from tables_file_open(); or the run's own output, from {.run = ...}.
 */
typedef struct tables_file {
    cli_run *run;
    cli_job *job; /* whose output limit a file in the folder counts against */
    tw_buffer out;
    int error; /* an errno value */
    char *path;
    int descriptor;
    tw_output *replacement; /* if the file was there already */
} tables_file;

/* Makes the folder, with any above it. On failure it reports that and returns false. */
bool tables_make_folder(const char *path);

/* Opens the file for table `index` of the job's input, or for all of them if that is 0. A failure
 * is reported on closing. */
void tables_file_open(tables_file *file, cli_job *job, size_t index, const char *extension);

/* Writes `out` and empties it. It serves as the `flush` of a tw_table_output. */
bool tables_file_flush(void *file);

/* Keeps the file, and adds its name to the job's results, if `complete` and all went well. */
void tables_file_close(tables_file *file, cli_job *job, bool complete);

/* Returns NULL, or why the workbook could not be made. */
const char *tables_file_write_workbook(tables_file *file, tw_workbook *workbook);

#endif

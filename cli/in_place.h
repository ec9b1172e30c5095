/* Replacing a job's file with an edited copy, without losing what others save meanwhile.
 *
 * Call cli_will_write_files() before cli_process(). Each of these fails the job if it fails. */
#ifndef TW_CLI_IN_PLACE_H
#define TW_CLI_IN_PLACE_H

#include "batch.h"
#include "tagwise/io/output.h"

typedef struct cli_in_place {
    tw_revision revision;
    tw_output *file;
} cli_in_place;

/* Call it before the input is read. Returns false if the job should go no further: it has failed,
 * or another job has had the same file under another name. */
bool cli_in_place_begin(cli_job *job, cli_in_place *edit);

/* Appends to the copy, with gzip if the file had it. */
bool cli_in_place_write(cli_job *job, cli_in_place *edit, tw_string bytes);

/* Puts the copy in the file's place if `keeps`, and otherwise drops it. It must follow any write.
 * Returns whether the file was replaced. */
bool cli_in_place_end(cli_job *job, cli_in_place *edit, bool keeps);

#endif

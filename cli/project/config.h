/* A .tagwiserc: options of lint, one to a line, for the files of its folder and those below. */
#ifndef TW_CLI_PROJECT_CONFIG_H
#define TW_CLI_PROJECT_CONFIG_H

#include "base/memory.h"
#include "command.h"

#define CLI_CONFIG_NAME ".tagwiserc"

typedef struct cli_setting {
    cli_argument argument;
    const char *glob; /* of the section that it is in, or NULL */
    size_t line;
} cli_setting;

typedef struct cli_config {
    char *path;
    char *folder; /* absolute, as in glob.h */
    TW_ARRAY(cli_setting) settings;
    tw_buffer text; /* which the values and globs point into */
} cli_config;

/* Reads the one in an absolute folder. On failure it reports that, and returns NULL. */
cli_config *cli_config_read(const char *folder);

/* Accepts NULL. */
void cli_config_free(cli_config *config);

/* A run of lint whose usage errors name this line. */
cli_run cli_config_run(const cli_config *config, size_t line);

/* The text of a regular file, however an editor saved it, up to `max_bytes`. Returns NULL, or the
 * cause of a failure, which lasts until `text` is freed. */
const char *cli_read_text_file(const char *path, uint64_t max_bytes, tw_buffer *text);

#endif

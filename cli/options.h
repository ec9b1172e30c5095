/* Reading a command's arguments, and describing them. */
#ifndef TW_CLI_OPTIONS_H
#define TW_CLI_OPTIONS_H

#include "command.h"

typedef enum cli_request { CLI_REFUSED, CLI_RUN, CLI_SHOW_HELP, CLI_SHOW_VERSION } cli_request;

typedef enum cli_color { CLI_COLOR_AUTO, CLI_COLOR_ALWAYS, CLI_COLOR_NEVER } cli_color;

/* What the run points into. Start from {0}. */
typedef struct cli_command_line {
    cli_argument *arguments;
    const char **words; /* those that belong to no option */
    size_t word_count;
    cli_color color;
} cli_command_line;

/* Fills in `run`, whose command is set, from the arguments after `argv[0]`. A refusal has been
 * reported. */
cli_request cli_read_command_line(cli_run *run, int argc, char **argv, cli_command_line *line);

void cli_command_line_free(cli_command_line *line);

/* The options that the framework reads for this command. */
const cli_option *cli_common_options(const cli_command *command, size_t *count);

/* help.c */
void cli_put_command_help(tw_buffer *out, const cli_command *command);
void cli_put_overview(tw_buffer *out, const cli_command *const *commands, size_t count);

#endif

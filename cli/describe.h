/* The list of commands, and what is made from it: help, the manual and completions. */
#ifndef TW_CLI_DESCRIBE_H
#define TW_CLI_DESCRIBE_H

#include "command.h"

#define CLI_PURPOSE "Reads HTML exactly as a browser does, and shows the markup as written"
#define CLI_ABOUT_INPUTS                                                                           \
    "An input is a file, plain or gzipped; a folder, which is searched for HTML\n"                 \
    "files; or - or nothing for standard input.\n"
#define CLI_ABOUT_STATUSES                                                                         \
    "The exit status is 0 on success; 1 if nothing matched or lint found something;\n"             \
    "2 on an error.\n"

/* registry.c: the commands in order of name, and the one of a given name or NULL. */
extern const cli_command *const cli_commands[];
extern const size_t cli_command_count;
const cli_command *cli_find_command(const char *name);

/* help.c */
void cli_put_command_help(tw_buffer *out, const cli_command *command);
void cli_put_overview(tw_buffer *out);

/* manual.c: the page tagwise(1), in roff. */
void cli_put_manual(tw_buffer *out);

/* complete.c: answers a script in completions/. `argv` is what has been typed after the program's
 * name. Its last word, which may be empty, is the one to complete, and may be changed here.
 *
 * The first line is "words" or "files". The second is the start of that word that stays as typed,
 * such as "--format=". Each further line is a word that could follow, then perhaps a tab and its
 * meaning. It is for the shell to pick those that match. */
void cli_put_completions(tw_buffer *out, int argc, char **argv);

#endif

/* The commands. */
#ifndef TW_CLI_REGISTRY_H
#define TW_CLI_REGISTRY_H

#include "command.h"

/* In order of name. */
extern const cli_command *const cli_commands[];
extern const size_t cli_command_count;

/* NULL if there is none of that name. */
const cli_command *cli_find_command(const char *name);

#endif

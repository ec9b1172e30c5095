/* The list of commands. */
#include "base/compiler.h"
#include "describe.h"

/* The build lists the files of commands/. */
#define COMMAND(name) extern const cli_command name##_command;
#include "command_list.h"
#undef COMMAND

const cli_command *const cli_commands[] = {
#define COMMAND(name) &name##_command,
#include "command_list.h"
#undef COMMAND
};

const size_t cli_command_count = TW_COUNT_OF(cli_commands);

const cli_command *cli_find_command(const char *name)
{
    for (size_t i = 0; i < cli_command_count; i++)
        if (strcmp(cli_commands[i]->name, name) == 0)
            return cli_commands[i];
    return NULL;
}

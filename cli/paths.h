/* From the inputs as given to the files to read. */
#ifndef TW_CLI_PATHS_H
#define TW_CLI_PATHS_H

#include "base/arena.h"
#include "base/memory.h"
#include "command.h"

/* In place of an errno value. */
enum { CLI_NO_PAGES = -1 };

typedef struct cli_path {
    const char *name;
    int error; /* 0, or why a folder gave no files; it is reported when its turn comes */
} cli_path;

/* Start from {0}. */
typedef struct cli_paths {
    TW_ARRAY(cli_path) list;
    tw_arena names;
} cli_paths;

/* Lists the files in order. False if memory runs out. */
bool cli_paths_find(const cli_run *run, cli_paths *paths);

void cli_paths_free(cli_paths *paths);

bool cli_is_folder(const char *path);

#endif

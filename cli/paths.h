/* From the inputs as given to the files to read. */
#ifndef TW_CLI_PATHS_H
#define TW_CLI_PATHS_H

#include "base/arena.h"
#include "base/memory.h"
#include "command.h"

#include <sys/stat.h>

/* In place of an errno value. */
enum { CLI_NO_PAGES = -1 };

typedef struct cli_path {
    const char *name;
    int error; /* 0, or why a folder gave no files; it is reported in input order */
} cli_path;

typedef struct cli_identity {
    dev_t device;
    ino_t inode;
} cli_identity;

/* Start from {0}. */
typedef struct cli_paths {
    TW_ARRAY(cli_path) list;
    tw_arena names;
    TW_ARRAY(cli_identity) identities; /* sorted */
} cli_paths;

/* Lists the files in order. False if memory runs out. */
bool cli_paths_find(const cli_run *run, cli_paths *paths);

/* Notes which files the paths lead to, for cli_paths_hold(). False if memory runs out. */
bool cli_paths_identify(cli_paths *paths);

/* Whether `path` leads to the same regular file as one of them, by any links. */
bool cli_paths_hold(const cli_paths *paths, const char *path);

void cli_paths_free(cli_paths *paths);

bool cli_is_folder(const char *path);

#endif

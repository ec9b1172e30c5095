/* How lint and rewrite treat a project: which of its files they pass over, and which .tagwiserc
 * each of the others has. paths.c asks while it lists them. */
#ifndef TW_CLI_PROJECT_H
#define TW_CLI_PROJECT_H

#include "project/config.h"

/* A command that has a project has these three among its options. */
#define CLI_EXCLUDE_OPTION                                                                         \
    {                                                                                              \
        "exclude", "GLOB", "pass over the files and folders of this name or path; repeatable",     \
            .scope = CLI_EACH_FOLDER                                                               \
    }
#define CLI_NO_IGNORE_OPTION                                                                       \
    {                                                                                              \
        "no-ignore", NULL, "in a folder, also read node_modules and what git ignores"              \
    }
#define CLI_NO_CONFIG_OPTION                                                                       \
    {                                                                                              \
        "no-config", NULL, "read no " CLI_CONFIG_NAME                                              \
    }

typedef struct cli_project {
    const cli_run *run;
    /* The command may set these after cli_project_start(). */
    bool excludes_named_files; /* a config's --exclude holds even for a file that the user names */
    bool needs_paths;          /* every job needs its absolute path */
    bool has_summary;          /* the command itself says how many files it read */
    /* Called once for each config. On failure it reports that and returns false. Or NULL. */
    bool (*accept)(void *context, const cli_config *config);
    void *context;

    bool no_ignore, no_config, has_excludes;
    tw_buffer working_folder; /* absolute, if `has_excludes` */
    TW_ARRAY(cli_config *) configs;
} cli_project;

/* Reads the three options. On a bad one it reports that and returns false. Free it either way. */
bool cli_project_start(cli_project *project, const cli_run *run);

void cli_project_free(cli_project *project);

/* The config in an absolute folder. On failure it reports that and returns NULL. */
const cli_config *cli_project_read_config(cli_project *project, const char *folder);

/* Sets `*config` to the nearest one in an absolute folder or above it, or to NULL. On failure it
 * reports that and returns false. */
bool cli_project_find_config(cli_project *project, const char *folder, const cli_config **config);

/* Finds the config of the first input, so that `accept` sees it before any other. */
bool cli_project_find_first_config(cli_project *project);

/* Whether an --exclude on the command line, or in `config`, names this absolute path. */
bool cli_project_excludes(const cli_project *project, const cli_config *config, const char *path,
                          bool is_folder);

#endif

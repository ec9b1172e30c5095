/* Lint's options, and what they come to for one file: its .tagwiserc, then the command line. */
#ifndef TW_CLI_LINT_SETTINGS_H
#define TW_CLI_LINT_SETTINGS_H

#include "batch.h"
#include "tagwise/lint.h"

enum {
    LINT_FORMAT,
    LINT_TEMPLATE,
    LINT_IGNORE,
    LINT_ENABLE,
    LINT_EXPLAIN,
    LINT_MAX_ERRORS,
    LINT_FIX,
    LINT_DRY_RUN,
    LINT_FAIL_ON,
    LINT_BASELINE,
    LINT_WRITE_BASELINE,
    LINT_NO_BASELINE,
    LINT_EXCLUDE,
    LINT_NO_IGNORE,
    LINT_NO_CONFIG,
    LINT_OPTION_COUNT
};

extern const cli_option lint_options[LINT_OPTION_COUNT];

typedef struct lint_settings {
    tw_lint_options lint;
    const char *template; /* a language's name, or NULL */
    tw_severity fail_on;  /* the mildest that makes the exit status 1 */
    const char *baseline; /* the very pointer of the option's value, or NULL */
} lint_settings;

/* Sets the rules that an argument names, if it is one that does. On an unknown name it reports a
 * usage error and returns false. */
bool lint_set_rules(const cli_run *run, const cli_argument *argument, bool *rules_on);

/* A thread's settings. Most files have those of the one before. Start from {0}, and free
 * `sections`. */
typedef struct lint_current_settings {
    lint_settings values;
    bool is_set;
    const struct cli_config *config;
    tw_buffer sections; /* for each of the config's settings, whether it applies */
} lint_current_settings;

/* Makes them those of the job's file, and returns whether they may have changed. A lack of memory
 * stays in `sections`. */
bool lint_update_settings(const cli_job *job, lint_current_settings *current);

#endif

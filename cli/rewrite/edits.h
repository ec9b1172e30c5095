/* From the options of `tagwise rewrite` to the rewriter's rules. */
#ifndef TW_CLI_REWRITE_EDITS_H
#define TW_CLI_REWRITE_EDITS_H

#include "command.h"
#include "tagwise/rewrite.h"

/* The indices of the command's options. The edits lie between the first and REWRITE_IN_PLACE. */
enum {
    REWRITE_SELECT,
    REWRITE_SET,
    REWRITE_REMOVE_ATTR,
    REWRITE_REPLACE_PREFIX,
    REWRITE_MOVE_URLS,
    REWRITE_ADD_CLASS,
    REWRITE_REMOVE_CLASS,
    REWRITE_REPLACE_CLASS,
    REWRITE_ADD_TOKEN,
    REWRITE_REMOVE_TOKEN,
    REWRITE_RENAME,
    REWRITE_SET_TEXT,
    REWRITE_BEFORE,
    REWRITE_PREPEND,
    REWRITE_APPEND,
    REWRITE_AFTER,
    REWRITE_UNWRAP,
    REWRITE_REMOVE,
    REWRITE_IN_PLACE,
    REWRITE_DRY_RUN,
    REWRITE_STREAM,
    REWRITE_ALLOW_CODE,
    REWRITE_TEMPLATE,
    REWRITE_EXCLUDE,
    REWRITE_NO_IGNORE,
    REWRITE_NO_CONFIG
};

typedef struct rewrite_rules {
    tw_rule *rules; /* one for each -s */
    size_t count;
    struct rewrite_edit *edits;
    size_t edit_count;
} rewrite_rules;

/* Reports a usage error and returns false if the options make no rules, or none that a stream can
 * follow. Free the rules either way. */
bool rewrite_read_rules(const cli_run *run, bool streams, rewrite_rules *rules);

void rewrite_free_rules(rewrite_rules *rules);

#endif

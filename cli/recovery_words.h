/* What the parser did unasked, in plain words. */
#ifndef TW_CLI_RECOVERY_WORDS_H
#define TW_CLI_RECOVERY_WORDS_H

#include "tagwise/parser.h"

/* Appends a line, or nothing for what every page needs, such as closing `body`. Call it from the
 * observer, since it reads the parser's state at that moment. */
void cli_put_recovery(tw_buffer *out, tw_parser *parser, const tw_recovery *recovery,
                      const tw_token *token);

/* The same for the errors that the parser mends with no recovery of their own. */
void cli_put_tree_error(tw_buffer *out, tw_parser *parser, const tw_tree_error *error,
                        const tw_token *token);

#endif

/* Watching for faulty markup alone, at nearly the speed of a plain parse. */
#ifndef TW_TREE_FAULTS_H
#define TW_TREE_FAULTS_H

#include "tagwise/parser.h"

/* The tokenizer's errors from `from`, where the last token ended, through `token`, which the
 * builder has yet to process. Only their offsets are to be relied on. */
typedef void tw_syntax_watcher(void *context, const tw_token *token, uint64_t from,
                               const tw_error *errors, size_t count);

/* For a parser that was made with collect_errors and an observer, whose context is passed on.
 * Errors then go to `watcher` and the observer alone, and are not kept. */
void tw_parser_divert_errors(tw_parser *parser, tw_syntax_watcher *watcher);

/* Whether the observer hears of the tokens that the fast path takes: text, and start and end tags
 * that raise no tree error and open or close their own element alone. It does by default. */
void tw_parser_observe_fast_path(tw_parser *parser, bool observed);

#endif

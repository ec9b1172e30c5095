/* The sentences of a trace. */
#ifndef TW_TRACE_NOTES_H
#define TW_TRACE_NOTES_H

#include "tagwise/parser.h"

/* Each appends a sentence, or nothing if there is nothing to explain. They read the parser's state,
 * so they must be called from the observer. */
void tw_explain_recovery(tw_buffer *out, tw_parser *parser, const tw_recovery *recovery,
                         const tw_token *token);
void tw_explain_tree_error(tw_buffer *out, tw_parser *parser, const tw_tree_error *error,
                           const tw_token *token);

#endif

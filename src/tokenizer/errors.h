/* Merges a token's parse errors into source order. They are logged in three places: by the check of
 * the input stream, by the decoding of strings, and by the states. */
#ifndef TW_TOKENIZER_ERRORS_H
#define TW_TOKENIZER_ERRORS_H

#include "base/error_log.h"
#include "scan/scan.h"

/* Each log is in source order. Of two errors at one offset, the standard reports first the one
 * from the earlier log here, except that a NUL is reported last. */
enum { TW_LOG_OF_INPUT, TW_LOG_OF_STRINGS, TW_LOG_OF_STATES, TW_LOG_COUNT };

typedef struct tw_error_logs {
    tw_error_log log[TW_LOG_COUNT];
    TW_ARRAY(tw_error) merged;
} tw_error_logs;

/* "Preprocessing the input stream": logs the controls and noncharacters of `text`, at `offset`. */
void tw_log_input_errors(tw_error_logs *logs, const tw_scanner *scanner, tw_string text,
                         uint64_t offset);

/* Moves the errors before `end` to `merged`, without lines. Fails if memory has run out, or
 * if a log is full. */
tw_status tw_merge_errors(tw_error_logs *logs, uint64_t end);

void tw_clear_error_logs(tw_error_logs *logs);

void tw_free_error_logs(tw_error_logs *logs);

#endif

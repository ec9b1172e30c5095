/* A list of parse errors with byte offsets. Their lines and columns are computed later. */
#ifndef TW_BASE_ERROR_LOG_H
#define TW_BASE_ERROR_LOG_H

#include "base/memory.h"
#include "tagwise/errors.h"

typedef struct tw_logged_error {
    tw_error_code code;
    uint64_t offset;
} tw_logged_error;

/* A token's errors are held until it ends, at 48 bytes each. */
enum { TW_MAX_LOGGED_ERRORS = 2000000 };

typedef struct tw_error_log {
    TW_ARRAY(tw_logged_error) entries;
    const tw_allocator *allocator;
    bool out_of_memory;
} tw_error_log;

/* `log` is NULL if errors are not collected. One entry past the limit marks a log as overflowed. */
TW_INLINE void tw_log_error(tw_error_log *log, tw_error_code code, uint64_t offset)
{
    if (TW_UNLIKELY(log) && !log->out_of_memory && log->entries.count <= TW_MAX_LOGGED_ERRORS &&
        !TW_ARRAY_PUSH(log->allocator, &log->entries, (tw_logged_error){code, offset}))
        log->out_of_memory = true;
}

#endif

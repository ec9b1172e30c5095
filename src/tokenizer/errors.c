#include "tokenizer/errors.h"

#include "base/utf8.h"

void tw_log_input_errors(tw_error_logs *logs, const tw_scanner *scanner, tw_string text,
                         uint64_t offset)
{
    for (size_t at = 0;
         (at += scanner->find_forbidden(text.data + at, text.len - at)) < text.len;) {
        tw_utf8_char c = tw_utf8_decode(text.data + at, text.len - at);
        tw_log_error(&logs->log[TW_LOG_OF_INPUT],
                     tw_is_control(c.code_point) ? TW_ERR_CONTROL_CHARACTER_IN_INPUT_STREAM
                                                 : TW_ERR_NONCHARACTER_IN_INPUT_STREAM,
                     offset + at);
        at += c.len;
    }
}

static bool error_goes_before(const tw_logged_error *later_log, const tw_logged_error *earlier_log)
{
    if (later_log->offset != earlier_log->offset)
        return later_log->offset < earlier_log->offset;
    return earlier_log->code == TW_ERR_UNEXPECTED_NULL_CHARACTER;
}

tw_status tw_merge_errors(tw_error_logs *logs, uint64_t end)
{
    size_t taken[TW_LOG_COUNT] = {0};
    for (;;) {
        const tw_logged_error *next = NULL;
        size_t source = 0;
        for (size_t i = 0; i < TW_LOG_COUNT; i++) {
            const tw_error_log *log = &logs->log[i];
            if (log->out_of_memory)
                return TW_NO_MEMORY;
            if (log->entries.count > TW_MAX_LOGGED_ERRORS)
                return TW_LIMIT;
            if (taken[i] < log->entries.count &&
                (!next || error_goes_before(&log->entries.items[taken[i]], next))) {
                next = &log->entries.items[taken[i]];
                source = i;
            }
        }
        if (!next || next->offset >= end)
            break;
        if (!TW_ARRAY_PUSH(logs->log[source].allocator, &logs->merged,
                           (tw_error){.code = next->code, .position.offset = next->offset}))
            return TW_NO_MEMORY;
        taken[source]++;
    }
    for (size_t i = 0; i < TW_LOG_COUNT; i++) {
        tw_error_log *log = &logs->log[i];
        log->entries.count -= taken[i];
        if (taken[i] > 0)
            memmove(log->entries.items, log->entries.items + taken[i],
                    log->entries.count * sizeof *log->entries.items);
    }
    return TW_OK;
}

void tw_clear_error_logs(tw_error_logs *logs)
{
    for (size_t i = 0; i < TW_LOG_COUNT; i++) {
        logs->log[i].entries.count = 0;
        logs->log[i].out_of_memory = false;
    }
}

void tw_free_error_logs(tw_error_logs *logs)
{
    for (size_t i = 0; i < TW_LOG_COUNT; i++)
        tw_release(logs->log[i].allocator, logs->log[i].entries.items);
    tw_release(logs->log[0].allocator, logs->merged.items);
}

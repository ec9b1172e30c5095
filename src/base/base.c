/* The small calls of tagwise/base.h. Its buffers are in buffer.c, and tw_locate() is in scan/. */
#include "base/ascii.h"

bool tw_string_is(tw_string string, const char *text)
{
    return tw_equal(string, tw_string_of(text));
}

const char *tw_version(void)
{
    return TW_VERSION;
}

const char *tw_status_message(tw_status status)
{
    static const char *const messages[] = {[TW_OK] = "success",
                                           [TW_NO_MEMORY] = "out of memory",
                                           [TW_LIMIT] = "past a limit",
                                           [TW_INVALID_ARGUMENT] = "invalid argument",
                                           [TW_STOPPED] = "stopped by a callback",
                                           [TW_IO_ERROR] = "input or output failed",
                                           [TW_REFUSED] = "the edit was refused"};
    return (size_t)status < TW_COUNT_OF(messages) ? messages[status] : "unknown status";
}

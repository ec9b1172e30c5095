#include "tagwise/base.h"

const char *tw_version(void)
{
    return TW_VERSION;
}

const char *tw_status_message(tw_status status)
{
    switch (status) {
    case TW_OK:
        return "success";
    case TW_NO_MEMORY:
        return "out of memory";
    case TW_LIMIT:
        return "past a limit";
    case TW_INVALID_ARGUMENT:
        return "invalid argument";
    case TW_STOPPED:
        return "stopped by a callback";
    case TW_IO_ERROR:
        return "input or output failed";
    case TW_REFUSED:
        return "the edit was refused";
    }
    return "unknown status";
}

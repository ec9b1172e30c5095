/* The names of parse errors. */
#include "tagwise/errors.h"

#include "base/buffer.h"

const char *tw_error_name(tw_error_code code)
{
#define ERROR_NAME(id, name) name,
    static const char *const names[] = {TW_ERRORS(ERROR_NAME)};
#undef ERROR_NAME
    return (size_t)code < TW_COUNT_OF(names) ? names[code] : "unknown-error";
}

tw_status tw_error_to_string(const tw_error *error, tw_buffer *out)
{
    tw_put_number(out, error->position.line);
    tw_put_byte(out, ':');
    tw_put_number(out, error->position.column);
    tw_put_text(out, ": ");
    tw_put_text(out, tw_error_name(error->code));
    return out->status;
}

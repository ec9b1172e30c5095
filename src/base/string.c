#include "base/ascii.h"

bool tw_string_is(tw_string string, const char *text)
{
    return tw_equal(string, tw_string_of(text));
}

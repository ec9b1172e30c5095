/* The names of the content states. */
#include "base/ascii.h"
#include "tagwise/tokenizer.h"

static const char *const state_names[] = {"data",        "rcdata",    "rawtext",
                                          "script-data", "plaintext", "cdata-section"};

const char *tw_state_name(tw_state state)
{
    return (size_t)state < TW_COUNT_OF(state_names) ? state_names[state] : "unknown";
}

/* What follows `prefix` in `name`, however that is spelled, or NULL. */
static const char *after_prefix(const char *name, const char *prefix)
{
    for (; *prefix; name++, prefix++)
        if ((*name == '_' || *name == ' ' ? '-' : tw_to_lower(*name)) != *prefix)
            return NULL;
    return name;
}

bool tw_state_from_name(const char *name, tw_state *state)
{
    for (size_t i = 0; i < TW_COUNT_OF(state_names); i++) {
        const char *rest = after_prefix(name, state_names[i]);
        if (rest && *rest)
            rest = after_prefix(rest, "-state");
        if (rest && !*rest) {
            *state = (tw_state)i;
            return true;
        }
    }
    return false;
}

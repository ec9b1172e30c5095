/* The names of node kinds, namespaces and quirks modes. */
#include "base/compiler.h"
#include "tagwise/document.h"

const char *tw_node_kind_name(tw_node_kind kind)
{
    static const char *const names[] = {
        "",        "element",  "text",    "comment", "processing-instruction",
        "doctype", "document", "fragment"};
    return (size_t)kind < TW_COUNT_OF(names) ? names[kind] : "";
}

const char *tw_namespace_name(tw_namespace ns)
{
    static const char *const names[] = {"html", "svg", "math"};
    return (size_t)ns < TW_COUNT_OF(names) ? names[ns] : "";
}

const char *tw_quirks_name(tw_quirks quirks)
{
    static const char *const names[] = {"no-quirks", "limited-quirks", "quirks"};
    return (size_t)quirks < TW_COUNT_OF(names) ? names[quirks] : "";
}

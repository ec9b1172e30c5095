/* A parser is a builder, with what it takes to feed it and to report on it. */
#ifndef TW_TREE_PARSER_H
#define TW_TREE_PARSER_H

#include "tree/builder.h"
#include "tree/compact.h"

struct tw_parser {
    tw_builder builder;
    tw_compactor compactor;
    tw_status status;
    bool finished;
    uint64_t offset;
    char message[192];
};

/* ---- What the library's own observers may ask about the open elements ----
 *
 * The chains of the stack lack the elements that the fast path has opened, so code outside this
 * folder must not read them itself. */

/* Whether a template other than `element` is open. The fast path opens none. */
TW_INLINE bool tw_parser_is_in_template(const tw_parser *parser, tw_node element)
{
    const tw_builder *b = &parser->builder;
    tw_slot template = tw_topmost(b, TW_TAG_TEMPLATE);
    return template && (tw_at(b, template)->node != element || tw_at(b, template)->same_below);
}

/* Never false while no body is open. */
TW_INLINE bool tw_parser_may_lack_body(const tw_parser *parser)
{
    return !tw_topmost(&parser->builder, TW_TAG_BODY);
}

#endif

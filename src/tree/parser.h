/* The layout of tw_parser: a builder, plus the state of its input. Only tests need to see it. */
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

#endif

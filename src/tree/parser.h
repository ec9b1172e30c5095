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

#endif

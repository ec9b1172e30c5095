/* A contiguous part of the input, addressed by offsets from the start of the whole input. */
#ifndef TW_TOKENIZER_REGION_H
#define TW_TOKENIZER_REGION_H

#include "base/compiler.h"
#include "tagwise/base.h"

typedef struct tw_region {
    const char *bytes; /* never NULL */
    uint64_t start;    /* offsets in the source */
    uint64_t end;
    bool is_last; /* it ends where the input does */
} tw_region;

TW_INLINE const char *tw_region_at(const tw_region *view, uint64_t offset)
{
    return view->bytes + (size_t)(offset - view->start);
}

TW_INLINE tw_string tw_region_span(const tw_region *view, uint64_t start, uint64_t end)
{
    return (tw_string){tw_region_at(view, start), (size_t)(end - start)};
}

#endif

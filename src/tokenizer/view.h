/* The bytes that the tokenizer can see: always the whole of the token that it is reading. */
#ifndef TW_TOKENIZER_VIEW_H
#define TW_TOKENIZER_VIEW_H

#include "base/compiler.h"
#include "tagwise/base.h"

typedef struct tw_view {
    const char *bytes; /* never NULL */
    uint64_t start;    /* offsets in the source */
    uint64_t end;
    bool is_last; /* it ends where the input does */
} tw_view;

TW_INLINE const char *tw_view_at(const tw_view *view, uint64_t offset)
{
    return view->bytes + (size_t)(offset - view->start);
}

TW_INLINE tw_string tw_view_span(const tw_view *view, uint64_t start, uint64_t end)
{
    return (tw_string){tw_view_at(view, start), (size_t)(end - start)};
}

#endif

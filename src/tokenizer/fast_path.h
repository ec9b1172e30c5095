/* The fast path: reads the common shapes of the data state in batches, from an index of the input.
 *
 * It takes text, comments and tags that have no parse error in their structure, and changes no
 * state, so tokens that it has read ahead can be dropped. At anything else it stops, and the
 * machine reads that token from its first byte. */
#ifndef TW_TOKENIZER_FAST_PATH_H
#define TW_TOKENIZER_FAST_PATH_H

#include "entities/decode.h"
#include "tokenizer/tags.h"
#include "tokenizer/view.h"

/* A batch and its window stay in the first-level cache until the caller has read them. */
enum { TW_BATCH_TOKENS = 128, TW_BATCH_ATTRIBUTES = 192 };

typedef struct tw_fast_path {
    tw_window window;

    /* Set by the tokenizer. */
    tw_decoder decoder;
    size_t window_bytes;
    bool omits_decoding;   /* see unread.h */
    tw_string nothing;     /* empty; copying it takes one store where a literal takes two */
    unsigned final_traits; /* a start tag with one of these ends its batch */

    uint64_t start; /* the window's place in the source; it is empty if there is none */
    uint64_t end;
    bool is_full;         /* its size ended it, and neither the input nor a bad character */
    const char *source;   /* its bytes in the view, which is what tokens borrow */
    const uint16_t *stop; /* where in the index the last batch ended */
    uint64_t declined_at; /* where a token is known to need the machine */
    uint64_t indexed;     /* bytes, for tw_tokenizer_work() */
    char *unused_text;
    tw_string found;     /* by a step out of line */
    tw_string rare_name; /* the last tag name that was not short, known and lower case */
    size_t found_end;
    uint32_t found_count;
    bool found_slash;
    const tw_token *enough; /* the batch ends at the first tag or comment to reach here */

    tw_attribute attributes[TW_BATCH_ATTRIBUTES];
    char text[TW_DECODED_ROOM(TW_WINDOW_BYTES)];
} tw_fast_path;

/* To be called when the view changes. */
TW_INLINE void tw_fast_path_forget(tw_fast_path *fast_path)
{
    fast_path->start = fast_path->end = 0;
    fast_path->declined_at = UINT64_MAX;
}

TW_INLINE bool tw_fast_path_covers(const tw_fast_path *fast_path, uint64_t offset)
{
    return offset >= fast_path->start && offset < fast_path->end;
}

/* Near the window's end, the likely trouble with a token is that it is cut off. */
TW_INLINE bool tw_fast_path_may_have_cut(const tw_fast_path *fast_path, uint64_t offset)
{
    return fast_path->is_full && fast_path->end - offset <= fast_path->window_bytes / 4;
}

/* Moves the window. It ends before any character that needs repair or, if errors are wanted, is
 * one. */
void tw_fast_path_index_from(tw_fast_path *fast_path, const tw_view *view, uint64_t offset);

/* Reads tokens from `offset` on, and returns how many. It stops at the first tag or comment that
 * brings their number to `wanted`, so `tokens` needs room for one more than that. */
size_t tw_fast_path_read(tw_fast_path *fast_path, const tw_view *view, uint64_t offset,
                         tw_token *tokens, size_t wanted);

#endif

/* For a caller that reads the source with the fast path's steps, and so needs no tokens. */
#ifndef TW_TOKENIZER_LENDING_H
#define TW_TOKENIZER_LENDING_H

#include "tagwise/tokenizer.h"
#include "tokenizer/fast_path.h"

/* The fast path, with its window over `offset`, or NULL if it cannot read there. The caller vouches
 * that it has itself read from the last token taken up to `offset`, and that the state there is
 * data. All tokens must have been taken. */
tw_fast_path *tw_tokenizer_lend_fast_path(tw_tokenizer *tokenizer, uint64_t offset);

/* Reads the content of a raw text element from `offset`, if it has no parse error to report and
 * ends in view with `</name>` in lower case; else returns NULL. Only the token's data and span are
 * set. They are valid until the tokenizer reads again. */
const tw_token *tw_tokenizer_read_content(tw_tokenizer *tokenizer, uint64_t offset, tw_tag tag);

/* As tw_tokenizer_next_batch(), from `offset` on, and with only about `wanted` tokens. */
size_t tw_tokenizer_resume(tw_tokenizer *tokenizer, uint64_t offset, size_t wanted,
                           const tw_token **tokens);

#endif

/* What the library's own callers will not read, and what they read that others do not. */
#ifndef TW_TOKENIZER_UNREAD_H
#define TW_TOKENIZER_UNREAD_H

#include "tagwise/tokenizer.h"

/* While this is on, the tokens of scripts and raw text have their spans, but no data. If text comes
 * in pieces, theirs also end where a chunk does. */
void tw_tokenizer_omit_raw_text(tw_tokenizer *tokenizer, bool omits);

/* While this is on, other text may come as written, if that changes nothing about the whitespace
 * that it starts with, which is all that decides a tree. Collecting errors overrides it. */
void tw_tokenizer_omit_decoding(tw_tokenizer *tokenizer, bool omits);

/* From now on errors have their offsets, but no lines and columns. */
void tw_tokenizer_omit_lines(tw_tokenizer *tokenizer);

#endif

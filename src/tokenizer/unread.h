/* Saving the work on text that the library's own callers will not read. */
#ifndef TW_TOKENIZER_UNREAD_H
#define TW_TOKENIZER_UNREAD_H

#include "tagwise/tokenizer.h"

/* While this is on, the tokens of scripts and raw text have their spans, but no data. */
void tw_tokenizer_omit_raw_text(tw_tokenizer *tokenizer, bool omits);

#endif

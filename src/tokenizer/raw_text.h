/* Whether text can stand in an element whose content is not escaped, such as `script`. */
#ifndef TW_TOKENIZER_RAW_TEXT_H
#define TW_TOKENIZER_RAW_TEXT_H

#include "tokenizer/tags.h"

/* Returns TW_INVALID_ARGUMENT if `content` would end the element early or keep it from ending, and
 * otherwise TW_OK or TW_NO_MEMORY. It may append to `content`. `*checker` is made with the buffer's
 * allocator if it is NULL and needed, and is the caller's to free. */
tw_status tw_try_raw_text(tw_tokenizer **checker, tw_tag element, tw_buffer *content);

#endif

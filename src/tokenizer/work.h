/* Lets tests check that time is linear without a clock. */
#ifndef TW_TOKENIZER_WORK_H
#define TW_TOKENIZER_WORK_H

#include "tagwise/tokenizer.h"

/* The bytes indexed, copied between chunks and passed by the machine, and the tracker's steps,
 * since the last reset. */
uint64_t tw_tokenizer_work(const tw_tokenizer *tokenizer);

#endif

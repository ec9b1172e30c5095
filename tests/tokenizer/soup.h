/* Random input for comparing the tokenizer with itself. */
#ifndef TESTS_TOKENIZER_SOUP_H
#define TESTS_TOKENIZER_SOUP_H

#include "tokenizer/transcript.h"

/* Appends fragments of syntax in no order, which reach every state. */
void append_soup(tw_buffer *out, random_source *random, size_t fragments);

/* Appends at least `len` bytes of mostly well-formed markup, which the fast path takes, with
 * parts of every length and an occasional mistake. */
void append_page(tw_buffer *out, random_source *random, size_t len);

/* Picks the options that change the tokens, and has the state machine alone read `input` whole.
 * Then fails unless `tries` random ways of reading it give the same. */
void check_random_variations(tw_string input, random_source *random, size_t tries);

#endif

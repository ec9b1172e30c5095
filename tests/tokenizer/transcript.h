/* Runs the tokenizer in any of the ways that must not matter, and writes down what it gave.
 *
 * Every run also checks what holds for any input: spans, sources and positions are right, strings
 * are well-formed, eof comes once, and no byte outside the current chunk is read. */
#ifndef TESTS_TOKENIZER_TRANSCRIPT_H
#define TESTS_TOKENIZER_TRANSCRIPT_H

#include "base/ascii.h"
#include "support/support.h"
#include "tagwise/tokenizer.h"

#define WHOLE ((size_t)0)
#define RANDOM_CHUNKS SIZE_MAX

typedef struct setup {
    tw_tokenizer_options options;
    tw_state state;
    const char *last_start_tag;
    tw_cdata cdata;
    /* If not 0, about one in this many tokens other than text is followed by a change of state.
     * Where the token ends decides which, and to what. */
    size_t switch_one_in;
    size_t chunk_bytes; /* or WHOLE, or RANDOM_CHUNKS */
    /* Picks the random chunks, which guard page the input touches, whether tokens are taken singly
     * or in batches, and how soon the end is announced. */
    uint64_t seed;
} setup;

/* Start from {0}. It can be used for run after run. */
typedef struct transcript {
    /* With a space between, pieces joined, and no eof:
     *     <a href={x} b={}/> {text} </a> comment{x} pi{target}{data} doctype{html}{public}-quirks
     * where `-` is a missing identifier. In braces, NUL is \0. */
    tw_buffer tokens;
    /* Each token's span, then each attribute's: 0-10 3-4="6-7" 10-12. */
    tw_buffer layout;
    tw_buffer errors; /* 1:4: eof-in-tag, with a semicolon and a space between */
    tw_status status;
    size_t longest_piece; /* of text, in source bytes */
    uint64_t work;
} transcript;

setup default_setup(void);

/* Uses a new tokenizer. */
void transcribe(tw_string input, const setup *how, transcript *out);

/* Resets and uses one that was made with `how->options`. */
void transcribe_with(tw_tokenizer *tokenizer, tw_string input, const setup *how, transcript *out);

void transcript_free(transcript *result);

/* Writes `base` on each kernel, with the fast path and errors on and off, whole and in chunks of 1
 * to 5 bytes and of random sizes. Returns how many that is. */
enum { MAX_VARIATIONS = TW_KERNEL_COUNT * 2 * 2 * 7 };
size_t list_variations(const setup *base, setup variations[MAX_VARIATIONS]);

void print_setup(tw_string input, const setup *how);

/* Fails unless `how` gives what `expected` holds. Errors count only if it collects them. */
void check_agrees(tw_string input, const setup *how, const transcript *expected);

/* What every variation must give. A NULL member is only checked to be the same in all. */
typedef struct expectation {
    tw_string input;
    const char *tokens;
    const char *errors;
    const char *layout;
} expectation;

/* The first members of an expectation, from a literal that may hold NUL. */
#define GIVES(input, ...)                                                                          \
    {                                                                                              \
        {"" input, sizeof(input) - 1}, __VA_ARGS__                                                 \
    }

/* Checks each of an array of expectations under a setup. */
#define CHECK_ALL(base, cases) check_expectations(base, cases, TW_COUNT_OF(cases))
void check_expectations(setup base, const expectation *cases, size_t count);

/* For writing what a transcript should hold. */
void put_separator(tw_buffer *out, const char *separator);
void put_braced(tw_buffer *out, tw_string text); /* `-` if text.data is NULL */

#endif

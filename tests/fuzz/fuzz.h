/* What the libFuzzer targets share. docs/development.md says how to run them. */
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include "support/support.h"
#include "tagwise/parser.h"

typedef struct fuzz_case {
    tw_string input;      /* a block of exactly this size, so that ASan sees a read past its end */
    random_source random; /* for options and cuts; the input decides its seed */
} fuzz_case;

/* Each target defines this, and fails through cmocka's assertions.
 *
 * A fuzzer works best on short inputs, while windows, batches and limits need long ones. So in what
 * it supplies, "^^", a byte N, a piece and "$$" stand for that piece N times. */
void check_case(fuzz_case *fuzz);

/* Removes the first line from `*input` and returns it, without its LF. */
tw_string take_line(tw_string *input);

/* A length for chunks of `input`: mostly small, but not so small that a long input gets slow. */
size_t random_chunk_len(random_source *random, tw_string input);

void check_utf8(tw_string text);

#define RECOVERY(type) (1U << (type))

enum {
    TOO_COSTLY = 1 << 30,
    /* These change what has been built, so a stream is documented to differ from a tree. */
    LATE_CHANGES = RECOVERY(TW_RECOVERY_FOSTERED) | RECOVERY(TW_RECOVERY_ADOPTED) |
                   RECOVERY(TW_RECOVERY_MERGED) | RECOVERY(TW_RECOVERY_BODY_REMOVED) |
                   RECOVERY(TW_RECOVERY_FILLED)
};

/* The set of recoveries that parsing makes, or TOO_COSTLY if the tree is so deep or so full of
 * copies that checking it would take the time of thousands of other inputs. */
unsigned recoveries_in(tw_string html);

#endif

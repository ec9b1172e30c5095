/* Runs a job with each of its allocations failing in turn, and compares what it makes.
 *
 *     static void job(trial *t)
 *     {
 *         tw_parser *parser = tw_parser_new(...t->allocator...);
 *         made(t, parser);
 *         while (attempt(t))
 *             if (succeeds(t, tw_parser_parse(parser, t->input.data, t->input.len)))
 *                 succeeds(t, tw_node_dump(..., &t->out));
 *         tw_parser_free(parser);
 *     }
 *
 * A job must either end in TW_NO_MEMORY or make what it makes with ample memory, and leak nothing.
 * After a failure, its objects are freed in one run, and in another used for a second attempt with
 * ample memory, which must succeed. */
#ifndef TESTS_FAULTS_TRIAL_H
#define TESTS_FAULTS_TRIAL_H

#include "support/support.h"

typedef struct trial {
    const tw_allocator *allocator; /* the one that fails */
    tw_string input;
    const void *context;
    tw_buffer out; /* for a call to append to; it uses `allocator` */

    /* The driver's own. */
    tw_buffer result;
    tw_status status;
    int attempts;
    bool reuses;
    size_t room;
    tw_allocator fixed; /* keeps `out` to that room */
} trial;

typedef void trial_job(trial *t);

/* For the core, which must take nothing from the C library's allocator. */
void try_each_allocation(trial_job *job, tw_string input, const void *context);

/* For libtagwise-io: malloc(), calloc() and realloc() fail too. */
void try_each_system_allocation(trial_job *job, tw_string input, const void *context);

/* A buffer grows in few places, so this gives `out` room for 1 byte, then 2 and so on, and lets it
 * grow no further. */
void try_each_room(trial_job *job, tw_string input, const void *context);

/* Lists a test. It cleans up after an assertion that fails inside a job. */
#define TRIAL_TEST(function) cmocka_unit_test_teardown(function, end_trial)
int end_trial(void **state);

/* These note a constructor's result or a call's status, and say whether all is well so far.
 * succeeds() also moves `out` to the result. */
bool made(trial *t, const void *object);
bool succeeds(trial *t, tw_status status);

/* Whether to use the job's objects, for the first time or again. */
bool attempt(trial *t);

/* Adds to the result. */
#define NOTE(t, ...) append_format(&(t)->result, __VA_ARGS__)
#define SHOW(string) (int)(string).len, (string).len ? (string).data : ""

/* Never fails, for a job's own needs. */
extern const tw_allocator ample_memory;

#endif

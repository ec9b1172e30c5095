#include "trial.h"

#include <errno.h>
#include <stdio.h>

#include "base/ascii.h"
#include "base/buffer.h"
#include "base/memory.h"

/* ---- The C library's allocator, which the linker's --wrap sends here ---- */

static const tw_allocator *in_place_of_system; /* NULL outside a job */
static size_t system_requests;

/* NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp): the linker's names */
void *__real_realloc(void *block, size_t size);
void __real_free(void *block);
/* With musl the linker also holds cmocka's own calls against these, and refuses hidden ones. */
#pragma GCC visibility push(default)
void *__wrap_realloc(void *block, size_t size);
void *__wrap_malloc(size_t size);
void *__wrap_calloc(size_t count, size_t size);
void __wrap_free(void *block);
#pragma GCC visibility pop

void *__wrap_realloc(void *block, size_t size)
{
    const tw_allocator *allocator = in_place_of_system;
    if (!allocator)
        return __real_realloc(block, size);
    system_requests++;
    block = tw_reallocate(allocator, block, size);
    if (!block)
        errno = ENOMEM;
    return block;
}

void *__wrap_malloc(size_t size)
{
    return __wrap_realloc(NULL, size);
}

void *__wrap_calloc(size_t count, size_t size)
{
    void *block = __wrap_malloc(count * size);
    return block ? memset(block, 0, count * size) : NULL;
}

void __wrap_free(void *block)
{
    if (in_place_of_system)
        tw_release(in_place_of_system, block);
    else
        __real_free(block);
}

static void *reallocate_amply(void *context, void *block, size_t size)
{
    (void)context;
    return __real_realloc(block, size);
}

static void release_amply(void *context, void *block)
{
    (void)context;
    __real_free(block);
}
/* NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp) */

const tw_allocator ample_memory = {reallocate_amply, release_amply, NULL};

/* The counting allocator, whose own use of the C library must not come back to it. */
static void *reallocate_counted(void *context, void *block, size_t size)
{
    const tw_allocator *saved = in_place_of_system;
    in_place_of_system = NULL;
    block = tw_reallocate(&((counting_allocator *)context)->allocator, block, size);
    in_place_of_system = saved;
    return block;
}

static void release_counted(void *context, void *block)
{
    const tw_allocator *saved = in_place_of_system;
    in_place_of_system = NULL;
    tw_release(&((counting_allocator *)context)->allocator, block);
    in_place_of_system = saved;
}

/* ---- What a job calls ---- */

/* A call may take other memory from its output's allocator. */
static void *refuse_to_grow(void *out, void *block, size_t size)
{
    return block == ((tw_buffer *)out)->data ? NULL : reallocate_amply(NULL, block, size);
}

static void renew_out(trial *t)
{
    tw_buffer_free(&t->out);
    t->out = (tw_buffer){.allocator = t->allocator};
    t->fixed = (tw_allocator){refuse_to_grow, release_amply, &t->out};
    if (t->room > 0)
        t->out = (tw_buffer){tw_allocate(&ample_memory, t->room), 0, t->room, &t->fixed, TW_OK};
}

bool succeeds(trial *t, tw_status status)
{
    if (status == TW_OK && t->out.status != TW_OK)
        NOTE(t, "(TW_OK with a failed buffer)");
    if (t->status == TW_OK)
        t->status = status;
    tw_put(&t->result, tw_buffer_string(&t->out));
    renew_out(t);
    return t->status == TW_OK;
}

bool made(trial *t, const void *object)
{
    return succeeds(t, object ? TW_OK : TW_NO_MEMORY);
}

bool attempt(trial *t)
{
    if (t->attempts == 0) {
        t->attempts = 1;
        return t->status == TW_OK;
    }
    if (t->attempts > 1 || t->status != TW_NO_MEMORY || !t->reuses)
        return false;
    counting_allocator *counter = t->allocator->context;
    counter->fail_at = 0;
    counter->keep_failing = false;
    t->attempts = 2;
    t->status = TW_OK;
    t->result.len = t->room = 0;
    renew_out(t);
    return true;
}

/* ---- The driver ---- */

typedef struct plan {
    trial_job *job;
    trial start;
    tw_buffer expected;
} plan;

static trial run(const plan *p, counting_allocator *counter)
{
    tw_allocator allocator = {reallocate_counted, release_counted, counter};
    trial t = p->start;
    t.allocator = &allocator;
    t.result.allocator = &ample_memory;
    renew_out(&t);
    in_place_of_system = &allocator;
    p->job(&t);
    tw_buffer_free(&t.out);
    in_place_of_system = NULL;
    t.allocator = NULL;
    return t;
}

/* Returns whether the job had all the memory that it asked for. */
static bool run_and_compare(const plan *p, counting_allocator *counter)
{
    size_t request = counter->fail_at;
    trial t = run(p, counter);
    bool gave_up = t.status == TW_NO_MEMORY && t.attempts < 2;
    bool same = tw_equal(tw_buffer_string(&t.result), tw_buffer_string(&p->expected));
    if (!gave_up && (t.status != TW_OK || !same)) {
        fprintf(stderr, "With request %zu failing, or room for %zu bytes, attempt %d gave \"%s\"\n",
                request, p->start.room, t.attempts, tw_status_message(t.status));
        print_bytes("  input", t.input);
        assert_same_bytes(t.result, p->expected);
        fail();
    }
    tw_buffer_free(&t.result);
    return t.status == TW_OK && t.attempts < 2 && !counter->failed;
}

int end_trial(void **state)
{
    (void)state;
    in_place_of_system = NULL;
    return 0;
}

static plan make_plan(trial_job *job, tw_string input, const void *context)
{
    plan p = {job, {.input = input, .context = context}};
    counting_allocator counter;
    counting_allocator_init(&counter);
    trial t = run(&p, &counter);
    assert_int_equal(t.status, TW_OK);
    assert_true(t.result.len > 0); /* or there is nothing to compare */
    p.expected = t.result;
    return p;
}

static tw_status run_failing(const tw_allocator *allocator, void *context)
{
    return run_and_compare(context, allocator->context) ? TW_OK : TW_NO_MEMORY;
}

void try_each_system_allocation(trial_job *job, tw_string input, const void *context)
{
    plan p = make_plan(job, input, context);
    check_each_allocation_failing(run_failing, &p);
    p.start.reuses = true;
    check_each_allocation_failing(run_failing, &p);
    tw_buffer_free(&p.expected);
}

void try_each_allocation(trial_job *job, tw_string input, const void *context)
{
    system_requests = 0;
    try_each_system_allocation(job, input, context);
    assert_int_equal(system_requests, 0);
}

void try_each_room(trial_job *job, tw_string input, const void *context)
{
    enum { MOST_ROOM = 1 << 24 };
    plan p = make_plan(job, input, context);
    p.start.reuses = true;
    for (bool enough = false; !enough;) {
        counting_allocator counter;
        counting_allocator_init(&counter);
        /* Past the length of the output, only a call that reserves ahead can still fail. */
        p.start.room += p.start.room > p.expected.len ? p.start.room : 1;
        assert_true(p.start.room < MOST_ROOM);
        enough = run_and_compare(&p, &counter);
        assert_int_equal(counter.live_blocks, 0);
    }
    assert_true(p.start.room > 1); /* or the job never used `out` */
    tw_buffer_free(&p.expected);
}

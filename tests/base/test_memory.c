/* Buffers, arrays and arenas. */
#include "base/arena.h"
#include "base/buffer.h"
#include "base/memory.h"
#include "support/support.h"

static void a_buffer_appends_and_grows_geometrically(void **state)
{
    (void)state;
    counting_allocator counter;
    tw_buffer buffer = {.allocator = counting_allocator_init(&counter)};
    assert_non_null(tw_buffer_string(&buffer).data);
    assert_int_equal(tw_buffer_append(&buffer, NULL, 0), TW_OK);
    tw_put_number(&buffer, 0);
    tw_put_code_point(&buffer, 0x1F600);
    tw_put_number(&buffer, UINT64_MAX);
    assert_text(buffer, "0😀18446744073709551615");

    for (int i = 0; i < 100000; i++)
        tw_put_byte(&buffer, 'a');
    assert_int_equal(buffer.len, 100025);
    assert_in_range(counter.requests, 1, 16);

    tw_buffer_free(&buffer);
    assert_int_equal(counter.live_blocks, 0);
    assert_ptr_equal(buffer.allocator, &counter.allocator);
    assert_int_equal(buffer.len, 0);
}

static void a_buffers_failure_stays(void **state)
{
    (void)state;
    counting_allocator counter;
    tw_buffer buffer = {.allocator = counting_allocator_init(&counter)};
    counter.fail_at = 2;
    assert_int_equal(tw_buffer_append(&buffer, "kept", 4), TW_OK);
    assert_int_equal(tw_buffer_reserve(&buffer, 100000), TW_NO_MEMORY);
    assert_text(buffer, "kept");
    assert_int_equal(tw_buffer_append(&buffer, "a", 1), TW_NO_MEMORY);
    assert_int_equal(tw_buffer_reserve(&buffer, 1), TW_NO_MEMORY);
    tw_buffer_free(&buffer);
    assert_int_equal(buffer.status, TW_OK);
}

static void sizes_that_overflow_are_refused(void **state)
{
    (void)state;
    tw_buffer buffer = {0};
    tw_put_text(&buffer, "ab");
    assert_int_equal(tw_buffer_reserve(&buffer, SIZE_MAX - 1), TW_NO_MEMORY);
    tw_buffer_free(&buffer);

    assert_null(tw_allocate_zeroed(NULL, SIZE_MAX / 4 + 2, 4));
    TW_ARRAY(uint64_t) array = {0};
    assert_false(TW_ARRAY_RESERVE(NULL, &array, SIZE_MAX / 8 + 2));
    tw_arena arena = {0};
    assert_null(tw_arena_allocate(&arena, SIZE_MAX - 3));
}

static tw_status fill_an_array(const tw_allocator *allocator, void *context)
{
    (void)context;
    enum { COUNT = 5000 };
    TW_ARRAY(size_t) array = {0};
    for (size_t i = 0; i < COUNT && TW_ARRAY_PUSH(allocator, &array, i * 3); i++)
        continue;
    for (size_t i = 0; i < array.count; i++)
        assert_int_equal(array.items[i], i * 3);
    tw_release(allocator, array.items);
    return array.count == COUNT ? TW_OK : TW_NO_MEMORY;
}

static void an_array_keeps_its_items_when_memory_runs_out(void **state)
{
    (void)state;
    check_each_allocation_failing(fill_an_array, NULL);
}

static tw_status fill_an_arena(const tw_allocator *allocator, void *context)
{
    (void)context;
    enum { COUNT = 200, LARGE = 20000 };
    static char pattern[LARGE + COUNT];
    for (size_t i = 0; i < sizeof pattern; i++)
        pattern[i] = (char)(i * 7);

    tw_arena arena = {.allocator = allocator};
    tw_string copies[COUNT];
    size_t made = 0;
    for (; made < COUNT; made++) {
        size_t len = made % 50 == 49 ? LARGE : made;
        copies[made] = (tw_string){tw_arena_copy(&arena, pattern + made, len), len};
        if (!copies[made].data)
            break;
    }
    for (size_t i = 0; i < made; i++) {
        assert_int_equal((uintptr_t)copies[i].data % 8, 0);
        assert_same_bytes(copies[i], ((tw_string){pattern + i, copies[i].len}));
    }
    tw_arena_free(&arena);
    return made == COUNT ? TW_OK : TW_NO_MEMORY;
}

static void an_arena_aligns_and_never_moves(void **state)
{
    (void)state;
    check_each_allocation_failing(fill_an_arena, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_buffer_appends_and_grows_geometrically),
        cmocka_unit_test(a_buffers_failure_stays),
        cmocka_unit_test(sizes_that_overflow_are_refused),
        cmocka_unit_test(an_array_keeps_its_items_when_memory_runs_out),
        cmocka_unit_test(an_arena_aligns_and_never_moves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

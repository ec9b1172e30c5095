/* What libFuzzer calls, in every target. */
#include "fuzz/fuzz.h"

#include <stdlib.h>

#include "base/buffer.h"
#include "base/hash.h"

/* Three of the tokenizer's windows. */
enum { MOST_REPEATED_BYTES = 3 * 4096 };

int LLVMFuzzerInitialize(const int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerInitialize(const int *argc, char ***argv)
{
    (void)argc, (void)argv;
    /* Otherwise, outside a test, cmocka exits without saying which assertion failed. */
    return setenv("CMOCKA_TEST_ABORT", "1", 1);
}

/* Repetitions nest, which lets a few bytes pad a page to any length. */
static void expand(tw_string packed, tw_buffer *out)
{
    struct {
        size_t start;
        unsigned char times;
    } open[4];
    size_t depth = 0;
    for (size_t at = 0; at < packed.len; at++) {
        const char *next = packed.data + at;
        size_t left = packed.len - at;
        if (left > 2 && depth < TW_COUNT_OF(open) && memcmp(next, "^^", 2) == 0) {
            open[depth].start = out->len;
            open[depth++].times = (unsigned char)next[2];
            at += 2;
        } else if (left > 1 && depth > 0 && memcmp(next, "$$", 2) == 0) {
            size_t start = open[--depth].start, len = out->len - start;
            for (size_t i = 1;
                 i < open[depth].times && len && out->len + len <= MOST_REPEATED_BYTES; i++) {
                assert_int_equal(tw_buffer_reserve(out, len), TW_OK);
                memcpy(out->data + out->len, out->data + start, len);
                out->len += len;
            }
            at++;
        } else {
            tw_put_byte(out, *next);
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    tw_buffer expanded = {0};
    expand((tw_string){(const char *)data, size}, &expanded);
    char *exact = malloc(tw_max(expanded.len, 1));
    assert_non_null(exact);
    if (expanded.len > 0)
        memcpy(exact, expanded.data, expanded.len);
    fuzz_case fuzz = {{exact, expanded.len}};
    fuzz.random.state = tw_hash(0, fuzz.input);
    tw_buffer_free(&expanded);
    check_case(&fuzz);
    free(exact);
    return 0;
}

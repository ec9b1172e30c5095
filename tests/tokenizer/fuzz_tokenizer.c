/* A libFuzzer target: every way of reading an input must agree. See docs/development.md. */
#include "base/hash.h"
#include "tokenizer/soup.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    tw_string input = {(const char *)data, size};
    random_source random = {tw_hash(0, input)};
    check_random_variations(input, &random, 3);
    return 0;
}

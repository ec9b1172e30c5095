/* The first byte picks an encoding, or none. Wherever the rest is cut, it must read the same. */
#include "base/buffer.h"
#include "fuzz/fuzz.h"
#include "tagwise/io/convert.h"
#include "tagwise/reader.h"

static tw_input_info read_in_chunks(tw_reader *reader, tw_string bytes, size_t chunk_len,
                                    tw_buffer *text)
{
    tw_reader_reset(reader);
    tw_buffer converted = {0};
    tw_chunk chunk = {0};
    size_t start = 0;
    for (size_t end = 0, used; !chunk.is_last; start += used) {
        end += tw_min(chunk_len, bytes.len - end);
        tw_string offered = {bytes.data + start, end - start};
        assert_int_equal(
            tw_reader_read(reader, offered, end == bytes.len, &converted, &chunk, &used), TW_OK);
        tw_put(text, chunk.text);
    }
    assert_int_equal(start, bytes.len);
    tw_buffer_free(&converted);
    return *tw_reader_describe(reader);
}

void check_case(fuzz_case *fuzz)
{
    if (fuzz->input.len == 0)
        return;
    unsigned choice = (unsigned char)fuzz->input.data[0] % 64;
    tw_reader_options options = {choice < TW_ENCODING_COUNT ? choice : TW_ENCODING_NONE};
    tw_string bytes = {fuzz->input.data + 1, fuzz->input.len - 1};
    tw_converter *converter = tw_icu_converter_new();
    tw_reader *reader = tw_reader_new(converter, &options);
    tw_buffer whole = {0}, streamed = {0};
    tw_input_info expected = read_in_chunks(reader, bytes, SIZE_MAX, &whole);
    tw_input_info actual =
        read_in_chunks(reader, bytes, random_chunk_len(&fuzz->random, bytes), &streamed);
    assert_int_equal(actual.encoding, expected.encoding);
    assert_int_equal(actual.evidence, expected.evidence);
    assert_int_equal(actual.doubt, expected.doubt);
    assert_int_equal(actual.doubt_offset, expected.doubt_offset);
    /* A stream has passed on its ASCII by the time that it declares "replacement". */
    if (expected.encoding != TW_ENCODING_REPLACEMENT)
        assert_same_bytes(streamed, whole);
    tw_buffer_free(&whole);
    tw_buffer_free(&streamed);
    tw_reader_free(reader);
    tw_converter_free(converter);
}

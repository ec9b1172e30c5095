/* A libFuzzer target: every way of parsing an input must give one tree, which must then stand
 * editing and serializing. See docs/development.md. */
#include "base/hash.h"
#include "edits.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static tw_parser *new_parser(const char *context, bool fast_lane, tw_keep keep)
{
    tw_parser_options options = tw_parser_defaults();
    options.fast_lane = fast_lane;
    options.collect_errors = !fast_lane;
    options.keep = keep;
    options.text_piece_bytes = keep == TW_KEEP_ALL ? 0 : 5;
    options.max_copied_nodes = 1000;
    tw_parser *parser = tw_parser_new(&options);
    assert_int_equal(tw_parser_set_context(parser, context), TW_OK);
    return parser;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    enum { PLAIN, LANE, CHUNKS, STREAM, WAYS, EDITS = 30 };
    tw_string html = {(const char *)data, size};
    random_source random = {tw_hash(0, html)};
    const char *context = random_context(&random);
    tw_buffer expected = {0}, actual = {0};
    for (int way = PLAIN; way < WAYS; way++) {
        tw_parser *parser =
            new_parser(context, way != PLAIN, way == STREAM ? TW_KEEP_TREE : TW_KEEP_ALL);
        tw_status status = way < CHUNKS
                               ? tw_parser_parse(parser, html.data, html.len)
                               : parse_in_chunks(parser, html, 1 + random_below(&random, 40));
        assert_true(status == TW_OK || tw_parser_limit(parser) == TW_LIMIT_COPIES);
        tw_document *document = tw_parser_document(parser);
        if (status == TW_OK)
            dump_document(document, way == PLAIN ? &expected : &actual);
        if (status == TW_OK && way != PLAIN && expected.data)
            assert_same_bytes(actual, expected);
        check_random_edits(document, &random, EDITS);
        tw_parser_free(parser);
    }
    tw_buffer_free(&expected);
    tw_buffer_free(&actual);
    return 0;
}

/* Kernels, the fast path, chunks and text pieces must all agree with the plain state machine, and
 * both decoding and tokenizing must undo escaping. */
#include "base/buffer.h"
#include "base/utf8.h"
#include "fuzz/fuzz.h"
#include "tagwise/entities.h"
#include "tokenizer/soup.h"

/* The text with U+FFFD for what HTML cannot hold. */
static tw_buffer cleaned(tw_string text)
{
    tw_buffer clean = {0};
    for (size_t at = 0; at < text.len;) {
        tw_utf8_char next = tw_utf8_decode(text.data + at, text.len - at);
        tw_put_code_point(&clean, next.code_point ? next.code_point : TW_REPLACEMENT_CHARACTER);
        at += next.len;
    }
    return clean;
}

static void check_reads_back(tw_string escaped, tw_context context, tw_string expected)
{
    tw_buffer markup = {0};
    tw_put_text(&markup, context == TW_IN_TEXT ? "<p>" : "<p a='");
    tw_put(&markup, escaped);
    tw_put_text(&markup, context == TW_IN_TEXT ? "" : "'>");
    tw_document *document;
    assert_int_equal(tw_parse_fragment(markup.data, markup.len, "div", NULL, &document), TW_OK);
    tw_node p = tw_node_first_child(document, tw_document_root(document));
    tw_string read = context == TW_IN_TEXT
                         ? tw_node_data(document, tw_node_first_child(document, p))
                         : tw_element_get(document, p, "a");
    assert_same_bytes(read, expected);
    tw_document_free(document);
    tw_buffer_free(&markup);
}

static void check_escaping(tw_string text, tw_context context)
{
    tw_buffer expected = cleaned(text), escaped = {0}, decoded = {0};
    assert_int_equal(tw_escape(text.data, text.len, context, &escaped), TW_OK);
    assert_int_equal(tw_decode(escaped.data, escaped.len, context, &decoded), TW_OK);
    assert_same_bytes(decoded, expected);
    check_reads_back(tw_buffer_string(&escaped), context, tw_buffer_string(&expected));

    assert_int_equal(tw_decode(text.data, text.len, context, &decoded), TW_OK);
    check_utf8(tw_buffer_string(&decoded));
    tw_buffer_free(&expected);
    tw_buffer_free(&escaped);
    tw_buffer_free(&decoded);
}

void check_case(fuzz_case *fuzz)
{
    check_random_variations(fuzz->input, &fuzz->random, 3);
    check_escaping(fuzz->input, random_below(&fuzz->random, 2) ? TW_IN_TEXT : TW_IN_ATTRIBUTE);
}

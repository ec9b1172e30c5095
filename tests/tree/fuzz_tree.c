/* The first byte picks a document or a fragment's context. Every way of parsing the rest must give
 * one tree, on any kernel, which must then stand reading, editing and serializing. */
#include "edits.h"
#include "fuzz/fuzz.h"
#include "tagwise/serialize.h"
#include "tagwise/text.h"
#include "ways.h"

static tw_document *parse_on(tw_kernel kernel, bool scripting, const char *context, tw_string html)
{
    tw_parser_options options = tw_parser_defaults();
    options.kernel = kernel;
    options.fast_lane = kernel != TW_KERNEL_PORTABLE;
    options.scripting = scripting;
    tw_document *document;
    assert_int_equal(tw_parse_fragment(html.data, html.len, context, &options, &document), TW_OK);
    return document;
}

static void check_outputs(const tw_document *document)
{
    tw_buffer out = {0};
    assert_int_equal(tw_node_outer_html(document, tw_document_root(document), &out), TW_OK);
    assert_int_equal(tw_node_text(document, tw_document_root(document), NULL, &out), TW_OK);
    check_utf8(bytes_of_buffer(out));
    tw_buffer_free(&out);
}

static void check_kernels_agree(const char *context, tw_string html, random_source *random)
{
    enum { EDITS = 20 };
    bool scripting = random_below(random, 2);
    tw_kernel kernel;
    do
        kernel = (tw_kernel)random_below(random, TW_KERNEL_COUNT);
    while (kernel == TW_KERNEL_PORTABLE || !tw_kernel_available(kernel));
    tw_document *plain = parse_on(TW_KERNEL_PORTABLE, scripting, context, html);
    tw_document *quick = parse_on(kernel, scripting, context, html);
    tw_buffer expected = {0}, actual = {0};
    dump_document(plain, &expected);
    dump_document(quick, &actual);
    assert_same_bytes(actual, expected);
    check_outputs(quick);
    if (!scripting) /* its copy would serialize `noscript` differently */
        check_random_edits(quick, random, EDITS);
    tw_buffer_free(&expected);
    tw_buffer_free(&actual);
    tw_document_free(plain);
    tw_document_free(quick);
}

void check_case(fuzz_case *fuzz)
{
    if (fuzz->input.len == 0)
        return;
    const char *context = random_context(&(random_source){(unsigned char)fuzz->input.data[0]});
    tw_string html = {fuzz->input.data + 1, fuzz->input.len - 1};
    if (recoveries_in(html) & TOO_COSTLY)
        return;
    ways *w = ways_new(random_below(&fuzz->random, 4) == 0);
    check_ways_agree(w, context, html, &fuzz->random);
    ways_free(w);
    check_kernels_agree(context, html, &fuzz->random);
}

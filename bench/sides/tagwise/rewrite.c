/* Our side of `rewrite` and `rewrite-stream`. */
#include "../side.h"

#include <tagwise/rewrite.h>

EXPORT job run_tagwise_rewrite;

static tw_status on_link(void *context, tw_edit *link)
{
    tally *seen = context;
    /* lol-html counts tags, and knows nothing of the clones that an unclosed link gets. */
    seen->elements += !tw_edit_is_clone(link);
    return tw_edit_set_attribute(link, "rel", (tw_string){"nofollow", 8});
}

static tw_status stream(tw_rewriter *rewriter, page input, size_t chunk_bytes, tw_buffer *output)
{
    tw_rewriter_reset(rewriter);
    for (size_t at = 0; at < input.len; at += chunk_bytes) {
        size_t len = input.len - at < chunk_bytes ? input.len - at : chunk_bytes;
        tw_rewriter_feed(rewriter, input.data + at, len, output);
    }
    return tw_rewriter_finish(rewriter, output);
}

bool run_tagwise_rewrite(const task *work, tally *out)
{
    tw_selector *links = NULL;
    tw_rewriter *rewriter = NULL;
    tw_buffer output = {0};
    tw_status status = tw_selector_compile("a[href]", 7, NULL, &links, NULL);
    tw_parser_options options = tw_parser_defaults();
    options.scripting = true; /* lol-html always reads noscript as raw text */
    tw_rule rule = {.selector = links, .element = on_link, .context = out};
    if (status == TW_OK)
        status = tw_rewriter_new(&rule, 1, &options, &rewriter);
    for (size_t p = 0; status == TW_OK && p < work->page_count; p++) {
        page input = work->pages[p];
        status = work->chunk_bytes > 0
                     ? stream(rewriter, input, work->chunk_bytes, &output)
                     : tw_rewriter_rewrite(rewriter, input.data, input.len, &output);
        out->bytes += output.len;
        output.len = 0;
    }
    tw_buffer_free(&output);
    tw_rewriter_free(rewriter);
    tw_selector_free(links);
    return status == TW_OK;
}

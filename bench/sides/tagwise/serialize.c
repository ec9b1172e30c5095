/* Our side of `serialize`. */
#include "../side.h"

#include <tagwise/parser.h>
#include <tagwise/serialize.h>

EXPORT job run_tagwise_serialize;

bool run_tagwise_serialize(const task *work, tally *out)
{
    tw_buffer html = {0};
    tw_parser *parser = tw_parser_new(NULL);
    bool ok = parser != NULL;
    for (size_t p = 0; ok && p < work->page_count; p++) {
        html.len = 0;
        ok = tw_parser_parse(parser, work->pages[p].data, work->pages[p].len) == TW_OK;
        const tw_document *document = tw_parser_document(parser);
        uint64_t start = now_nanoseconds();
        ok = ok && tw_node_outer_html(document, tw_document_root(document), &html) == TW_OK;
        out->nanoseconds += now_nanoseconds() - start;
        out->bytes += html.len;
    }
    tw_parser_free(parser);
    tw_buffer_free(&html);
    return ok;
}

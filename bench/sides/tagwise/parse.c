/* Our side of `parse`. */
#include "../side.h"

#include <tagwise/parser.h>

EXPORT job run_tagwise_parse;

static void count_nodes(const tw_document *document, tally *seen)
{
    tw_node root = tw_document_root(document);
    for (tw_node node = root; node; node = tw_node_following(document, node, root)) {
        tw_node_kind type = tw_node_type(document, node);
        seen->text_nodes += type == TW_NODE_TEXT;
        if (type == TW_NODE_ELEMENT) {
            seen->elements++;
            seen->attributes += tw_element_attribute_count(document, node);
        }
    }
}

bool run_tagwise_parse(const task *work, tally *out)
{
    tw_parser *parser = tw_parser_new(NULL);
    bool ok = parser != NULL;
    for (size_t p = 0; ok && p < work->page_count; p++) {
        ok = tw_parser_parse(parser, work->pages[p].data, work->pages[p].len) == TW_OK;
        if (ok && work->count_nodes)
            count_nodes(tw_parser_document(parser), out);
    }
    tw_parser_free(parser);
    return ok;
}

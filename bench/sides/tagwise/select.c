/* Our side of `select`. */
#include "../side.h"

#include <string.h>
#include <tagwise/parser.h>
#include <tagwise/select.h>

EXPORT job run_tagwise_select;

static bool count_matches(tw_query *query, const tw_document *document, tally *seen)
{
    tw_nodes matches;
    tw_query_use(query, document);
    tw_status status = tw_query_all(query, tw_document_root(document), &matches);
    seen->elements += matches.count;
    return status == TW_OK;
}

bool run_tagwise_select(const task *work, tally *out)
{
    tw_selector *selectors[MAX_SELECTORS] = {0};
    tw_query *queries[MAX_SELECTORS] = {0};
    tw_parser *parser = tw_parser_new(NULL);
    bool ok = parser != NULL;
    for (size_t s = 0; ok && s < work->selector_count; s++) {
        const char *text = work->selectors[s];
        if (tw_selector_compile(text, strlen(text), NULL, &selectors[s], NULL) == TW_OK)
            queries[s] = tw_query_new(selectors[s], NULL);
        ok = queries[s] != NULL;
    }
    for (size_t p = 0; ok && p < work->page_count; p++) {
        ok = tw_parser_parse(parser, work->pages[p].data, work->pages[p].len) == TW_OK;
        for (size_t s = 0; ok && s < work->selector_count; s++)
            ok = count_matches(queries[s], tw_parser_document(parser), out);
    }
    for (size_t s = 0; s < work->selector_count; s++) {
        tw_query_free(queries[s]);
        tw_selector_free(selectors[s]);
    }
    tw_parser_free(parser);
    return ok;
}

/* Our side of `xpath`. Only the queries are timed. */
#include "../side.h"

#include <string.h>
#include <tagwise/parser.h>
#include <tagwise/xpath.h>

EXPORT job run_tagwise_xpath;

bool run_tagwise_xpath(const task *work, tally *out)
{
    tw_xpath *expressions[MAX_SELECTORS] = {0};
    tw_parser *parser = tw_parser_new(NULL);
    tw_xpath_evaluator *evaluator = tw_xpath_evaluator_new(NULL);
    bool ok = parser && evaluator;
    for (size_t s = 0; ok && s < work->selector_count; s++) {
        const char *text = work->selectors[s];
        ok = tw_xpath_compile(text, strlen(text), NULL, &expressions[s], NULL) == TW_OK;
    }
    for (size_t p = 0; ok && p < work->page_count; p++) {
        ok = tw_parser_parse(parser, work->pages[p].data, work->pages[p].len) == TW_OK;
        const tw_document *document = tw_parser_document(parser);
        tw_xpath_input input = {document, {tw_document_root(document)}};
        uint64_t start = now_nanoseconds();
        for (size_t s = 0; ok && s < work->selector_count; s++) {
            tw_xpath_value value;
            ok = tw_xpath_evaluate(evaluator, expressions[s], &input, &value) == TW_OK;
            out->elements += value.count;
            input.is_unchanged = true;
        }
        out->nanoseconds += now_nanoseconds() - start;
    }
    for (size_t s = 0; s < work->selector_count; s++)
        tw_xpath_free(expressions[s]);
    tw_xpath_evaluator_free(evaluator);
    tw_parser_free(parser);
    return ok;
}

/* libxml2's HTML5 tokenizer, through SAX, with one context for a whole corpus; and its XPath. */
#include "side.h"

#include <libxml/HTMLparser.h>
#include <libxml/xpath.h>
#include <limits.h>
#include <string.h>

EXPORT job run_libxml2_tokenize, run_libxml2_xpath;

enum {
    OPTIONS = HTML_PARSE_HUGE | HTML_PARSE_IGNORE_ENC | HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING
};

static size_t length(const xmlChar *text)
{
    return text ? strlen((const char *)text) : 0;
}

static void read_start_tag(void *context, const xmlChar *name, const xmlChar **attributes)
{
    tally *seen = context;
    seen->elements++;
    seen->bytes += length(name);
    for (; attributes && *attributes; attributes += 2) {
        seen->attributes++;
        seen->bytes += length(attributes[0]) + length(attributes[1]);
    }
}

static void read_end_tag(void *context, const xmlChar *name)
{
    tally *seen = context;
    seen->end_tags++;
    seen->bytes += length(name);
}

static void read_text(void *context, const xmlChar *text, int len)
{
    (void)text;
    ((tally *)context)->bytes += (size_t)len;
}

static void read_comment(void *context, const xmlChar *text)
{
    ((tally *)context)->bytes += length(text);
}

bool run_libxml2_tokenize(const task *work, tally *out)
{
    const htmlSAXHandler handler = {.startElement = read_start_tag,
                                    .endElement = read_end_tag,
                                    .characters = read_text,
                                    .cdataBlock = read_text,
                                    .comment = read_comment};
    htmlParserCtxt *parser = htmlNewSAXParserCtxt(&handler, out);
    bool ok = parser != NULL;
    for (size_t p = 0; ok && p < work->page_count; p++) {
        ok = work->pages[p].len <= INT_MAX;
        if (ok)
            htmlCtxtReadMemory(parser, work->pages[p].data, (int)work->pages[p].len, NULL, "UTF-8",
                               OPTIONS | HTML_PARSE_HTML5);
    }
    htmlFreeParserCtxt(parser);
    return ok;
}

/* Only the queries are timed. Numbering the elements first makes its sorting faster. */
bool run_libxml2_xpath(const task *work, tally *out)
{
    xmlXPathCompExpr *expressions[MAX_SELECTORS] = {0};
    bool ok = true;
    for (size_t s = 0; ok && s < work->selector_count; s++)
        ok = (expressions[s] = xmlXPathCompile((const xmlChar *)work->selectors[s])) != NULL;
    for (size_t p = 0; ok && p < work->page_count; p++) {
        xmlDoc *document =
            htmlReadMemory(work->pages[p].data, (int)work->pages[p].len, NULL, "UTF-8", OPTIONS);
        xmlXPathContext *context = document ? xmlXPathNewContext(document) : NULL;
        xmlXPathOrderDocElems(document);
        uint64_t start = now_nanoseconds();
        for (size_t s = 0; context && ok && s < work->selector_count; s++) {
            xmlXPathObject *value = xmlXPathCompiledEval(expressions[s], context);
            ok = value != NULL;
            out->elements += ok && value->nodesetval ? (size_t)value->nodesetval->nodeNr : 0;
            xmlXPathFreeObject(value);
        }
        out->nanoseconds += now_nanoseconds() - start;
        xmlXPathFreeContext(context);
        xmlFreeDoc(document);
    }
    for (size_t s = 0; s < work->selector_count; s++)
        xmlXPathFreeCompExpr(expressions[s]);
    return ok;
}

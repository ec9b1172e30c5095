/* libxml2's HTML5 tokenizer, through SAX, with one context for a whole corpus. */
#include "side.h"

#include <libxml/HTMLparser.h>
#include <limits.h>
#include <string.h>

EXPORT job run_libxml2_tokenize;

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
    const int options = HTML_PARSE_HTML5 | HTML_PARSE_HUGE | HTML_PARSE_IGNORE_ENC |
                        HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING;
    htmlParserCtxt *parser = htmlNewSAXParserCtxt(&handler, out);
    bool ok = parser != NULL;
    for (size_t p = 0; ok && p < work->page_count; p++) {
        ok = work->pages[p].len <= INT_MAX;
        if (ok)
            htmlCtxtReadMemory(parser, work->pages[p].data, (int)work->pages[p].len, NULL, "UTF-8",
                               options);
    }
    htmlFreeParserCtxt(parser);
    return ok;
}

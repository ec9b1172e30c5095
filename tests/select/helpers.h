/* What the tests of selectors share. */
#ifndef TESTS_SELECT_HELPERS_H
#define TESTS_SELECT_HELPERS_H

#include "base/ascii.h"
#include "support/support.h"
#include "tagwise/parser.h"
#include "tagwise/select.h"

/* A document and a selector, with a query ready to use. */
typedef struct search {
    tw_document *document;
    tw_selector *selector;
    tw_query *query;
} search;

search search_begin(tw_string html, const char *selector, bool relative);
void search_end(search s);

/* Every match in the document. */
tw_nodes search_all(search s);

/* Terminated text. With `nested`, end tags close what was opened, so nothing is moved later. */
void append_random_page(tw_buffer *out, random_source *random, size_t tags, bool nested);

/* Terminated text. With `look_ahead` it may use :has(), :last-child and the like. */
void append_random_selector(tw_buffer *out, random_source *random, bool look_ahead);

#endif

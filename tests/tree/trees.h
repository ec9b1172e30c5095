/* What the tests of the tree share. */
#ifndef TESTS_TREES_H
#define TESTS_TREES_H

#include "support/support.h"
#include "tagwise/parser.h"

/* Parses with the default options, and fails the test unless that succeeds. */
tw_document *parse_text(const char *html);

/* Resets the parser, feeds `html` in chunks of `size` bytes, and finishes. */
tw_status parse_in_chunks(tw_parser *parser, tw_string html, size_t size);

/* Replaces the contents of `out` with the dump of the whole document. */
void dump_document(const tw_document *document, tw_buffer *out);

/* The same for a one-line sketch of a node's children: p("a" b[x=1]("c")) */
void sketch_children(const tw_document *document, tw_node parent, tw_buffer *out);

/* The first element of that name, template contents included. Fails the test if there is none. */
tw_node find_element(const tw_document *document, const char *name);

/* Fails the test unless all the links under the root agree with each other. */
void assert_well_linked(const tw_document *document);

/* Replaces the contents of `out` with up to `most_pieces` random tags and texts. */
void make_tag_soup(random_source *random, size_t most_pieces, tw_buffer *out);

/* The same, but in a body and mostly well nested, so that the fast paths take long stretches of it.
 */
void make_nested_soup(random_source *random, size_t most_pieces, tw_buffer *out);

/* A fragment context for it, or NULL for a document. */
const char *random_context(random_source *random);

#endif

/* The ways of matching a selector, which must agree. `selector` is its text, for messages. */
#ifndef TESTS_SELECT_AGREEMENT_H
#define TESTS_SELECT_AGREEMENT_H

#include "helpers.h"
#include "select/stream.h"

tw_stream_matcher *matcher_for(const tw_selector *selector, const tw_allocator *allocator);

/* Appends "selector@offset " to `log`, which may be NULL, for each match with a start tag. */
tw_status stream(tw_stream_matcher *matcher, tw_string html, tw_buffer *log);

/* The matches must be in the same order in the source and in the tree. Returns their number. */
size_t check_stream_agrees(search s, const char *selector);

/* With every `step`th node as the scope, a used query's first match is that of a fresh one.
 * Returns how many scopes have one. */
size_t check_first_from_each_scope(search s, const char *selector, size_t step);

/* Asking node by node finds what a search does. The selector must not depend on the scope. */
void check_matches_agree(search s);

#endif

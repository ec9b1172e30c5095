/* Tables made of other elements, which have the ARIA roles `table`, `grid` or `treegrid`. */
#ifndef TW_TABLES_ARIA_H
#define TW_TABLES_ARIA_H

#include "tables/extract.h"

/* A quick test of the source. It is wrong only about a role that is spelled with references. */
bool tw_may_have_aria_table(tw_string html);

/* The same for one word "role", which starts at `name`. */
bool tw_is_table_role_at(tw_string html, size_t name);

bool tw_is_aria_table(const tw_document *document, tw_node node);

/* Adds those at or below `root` to the extractor's store. */
void tw_extract_aria_tables(tw_extractor *extractor, tw_node root);

#endif

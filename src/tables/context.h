/* What the page around a table says about it, and how its first rows look. */
#ifndef TW_TABLES_CONTEXT_H
#define TW_TABLES_CONTEXT_H

#include "tables/store.h"
#include "text/reader.h"

TW_INLINE bool tw_is_heading_tag(tw_tag tag)
{
    return tag >= TW_TAG_H1 && tag <= TW_TAG_H6;
}

/* The heading that names `table`, or TW_NO_NODE. `latest` is the last one before it that lies in no
 * other table, or TW_NO_NODE if that is not known. */
tw_node tw_heading_above(const tw_document *document, tw_node table, tw_node latest);

/* A heading's text without the marks that link to it or edit it, such as ¶ and [edit]. */
size_t tw_heading_length(tw_string text);

/* The decimal mark of the element's language, or 0. */
char tw_mark_of_element(const tw_document *document, tw_node element);
char tw_mark_of_language(tw_string tag);

bool tw_follows_thead(const tw_text_reader *reader, tw_node row);

/* Equal for rows that are styled alike, so far as their attributes tell. It is odd if the row is
 * bold. */
uint32_t tw_row_look(const tw_text_reader *reader, tw_node row);

#endif

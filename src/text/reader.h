/* The one walk that turns a subtree into readable text. It pauses at the parts of tables, so that
 * src/tables can note where each cell's text lies. */
#ifndef TW_TEXT_READER_H
#define TW_TEXT_READER_H

#include "tagwise/select.h"
#include "text/flow.h"
#include "tree/view.h"

/* What an element does to the text. */
typedef enum tw_role {
    TW_ROLE_INLINE,
    TW_ROLE_BLOCK,
    TW_ROLE_PREFORMATTED,
    TW_ROLE_BREAK,
    /* The reader pauses at the rest. */
    TW_ROLE_OMITTED, /* hidden, or never drawn: one pause, as if leaving it */
    TW_ROLE_LINK,    /* a pause on entering alone */
    TW_ROLE_TABLE,
    TW_ROLE_CAPTION,
    TW_ROLE_SECTION,
    TW_ROLE_ROW,
    TW_ROLE_CELL
} tw_role;

/* A table collapses its whitespace even inside `pre`. This is the state to restore after it. */
typedef struct tw_suspended_pre {
    tw_node table;
    uint32_t depth;
} tw_suspended_pre;

/* Set `document`, `keep_hidden` and `flow.out`, and leave the rest zero. Free with
 * tw_text_reader_free(). Running out of memory shows in the status of `flow.out`. */
typedef struct tw_text_reader {
    const tw_document *document;
    bool keep_hidden;
    bool pauses_everywhere; /* on entering and leaving every element */
    tw_query *drop;         /* elements that match are passed over, with no pause; may be NULL */
    tw_flow flow;

    /* Where it has paused: just after entering, or leaving, this element. */
    tw_node node;
    tw_role role;
    bool leaving;
    bool skip_children; /* may be set after entering */

    tw_node root;
    uint32_t pre_depth;
    uint32_t styled_blocks; /* open inline elements whose style makes them blocks */
    TW_ARRAY(tw_suspended_pre) suspended;
} tw_text_reader;

/* Whether `drop` matches the node. Its selector must test only an element's own name and
 * attributes, which needs no memory and so cannot fail. */
TW_INLINE bool tw_text_reader_drops(const tw_text_reader *reader, tw_node node)
{
    bool matches;
    return TW_UNLIKELY(reader->drop != NULL) &&
           tw_query_matches(reader->drop, node, &matches) == TW_OK && matches;
}

/* Whether the node's whitespace is kept. */
bool tw_is_in_pre(const tw_document *document, tw_node node);

/* Starts on an element, document or fragment, and pauses after entering it. */
void tw_text_reader_start(tw_text_reader *reader, tw_node root, bool in_pre);

/* Reads on to the next pause. Returns false once the root has been left. */
bool tw_text_reader_next(tw_text_reader *reader);

/* The fast path for a cell just entered: if it holds one text node, reads that and leaves the cell.
 * Otherwise it does nothing, and returns false. */
bool tw_text_reader_finish_plain_cell(tw_text_reader *reader);

void tw_text_reader_free(tw_text_reader *reader);

#endif

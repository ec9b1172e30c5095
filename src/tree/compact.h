/* A copying garbage collector for strings and attributes, which keeps a stream's document small. */
#ifndef TW_TREE_COMPACT_H
#define TW_TREE_COMPACT_H

#include "tree/storage.h"

/* Buffers that are reused from one compaction to the next. Start from {0}. */
typedef struct tw_compactor {
    tw_buffer pool;
    tw_attribute_array attributes;
    TW_ARRAY(bool) name_is_used;
    size_t live_bytes;    /* after the last compaction */
    uint64_t moved_bytes; /* in all, so that tests can check that time is linear */
} tw_compactor;

/* Whether there is enough garbage for a compaction to be worth its cost. */
bool tw_compaction_is_due(const tw_compactor *compactor, const tw_document *document);

/* Copies to the pool what the elements borrow from the source, which is then empty. The document
 * must have no other nodes with strings. */
void tw_copy_borrowed_strings(tw_document *document);

/* Whether tw_copy_borrowed_strings() would cost less than copying `len` bytes of input. */
bool tw_borrowing_is_cheaper(const tw_compactor *compactor, const tw_document *document,
                             size_t len);

/* Moves the strings of live nodes into a new pool, and drops the source and whatever belonged to
 * recycled nodes. Node numbers do not change. A failure sets the document's status. */
void tw_compact(tw_compactor *compactor, tw_document *document);

void tw_compactor_release(tw_compactor *compactor, const tw_allocator *allocator);

#endif

/* A number for each key, a key being a group and a name: how many siblings of a type have been
 * seen, or which radio button of a form's group is checked. */
#ifndef TW_SELECT_TALLY_H
#define TW_SELECT_TALLY_H

#include "tree/document.h"

typedef struct tw_tally_entry {
    size_t name_offset;
    size_t name_len;
    uint32_t group;
    uint32_t value;
} tw_tally_entry;

/* Start from {0}, and give every call the same allocator. */
typedef struct tw_tally {
    tw_hash_index index;
    TW_ARRAY(tw_tally_entry) entries;
    TW_ARRAY(char) names; /* copies, since a stream's nodes do not last */
} tw_tally;

/* The key's number, 0 at first, valid until the next call. NULL if memory runs out. */
uint32_t *tw_tally_at(tw_tally *tally, const tw_allocator *allocator, uint32_t group,
                      tw_string name);

/* The same, the key being the element's namespace and name. */
uint32_t *tw_tally_of_type(tw_tally *tally, const tw_allocator *allocator,
                           const tw_document *document, const tw_node_record *element);

void tw_tally_clear(tw_tally *tally, const tw_allocator *allocator);
void tw_tally_free(tw_tally *tally, const tw_allocator *allocator);

#endif

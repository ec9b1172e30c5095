/* A map from a group and a name to a number. It holds how many siblings of each type have been
 * seen, or which radio button of a form's group is checked. */
#ifndef TW_SELECT_COUNTERS_H
#define TW_SELECT_COUNTERS_H

#include "tree/view.h"

typedef struct tw_counter {
    size_t name_offset;
    size_t name_len;
    uint32_t group;
    uint32_t value;
} tw_counter;

/* Start from {0}, and give every call the same allocator. */
typedef struct tw_counters {
    tw_hash_index index;
    TW_ARRAY(tw_counter) entries;
    TW_ARRAY(char) names; /* copies, since a stream's nodes do not last */
} tw_counters;

/* The key's number, 0 at first, valid until the next call. NULL if memory runs out. */
uint32_t *tw_counter_for(tw_counters *counters, const tw_allocator *allocator, uint32_t group,
                         tw_string name);

/* The same, with the element's namespace and name as the key. */
uint32_t *tw_counter_for_type(tw_counters *counters, const tw_allocator *allocator,
                              const tw_document *document, tw_node element);

void tw_counters_clear(tw_counters *counters, const tw_allocator *allocator);
void tw_counters_free(tw_counters *counters, const tw_allocator *allocator);

#endif

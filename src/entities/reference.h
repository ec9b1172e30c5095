/* The standard's "character reference state" and the states that follow from it. */
#ifndef TW_ENTITIES_REFERENCE_H
#define TW_ENTITIES_REFERENCE_H

#include "base/error_log.h"
#include "tagwise/entities.h"

typedef struct tw_reference {
    size_t consumed; /* bytes of input */
    size_t written;  /* bytes of output */
} tw_reference;

/* Reads the reference that starts with the `&` at `text`, which lies at `offset` in the source,
 * and writes what it stands for, using up to 8 bytes of `out`. If there is none, the `&` stands
 * for itself. `text` must run to the end of the text or value. */
tw_reference tw_consume_reference(tw_string text, tw_context context, char *out, tw_error_log *log,
                                  uint64_t offset);

#endif

/* The table of named character references, which tools/generate_entities.py fills. */
#ifndef TW_ENTITIES_NAMES_H
#define TW_ENTITIES_NAMES_H

#include "tagwise/base.h"

enum { TW_ENTITY_SLOT_BITS = 13, TW_ENTITY_HEAD_BYTES = 8, TW_LONGEST_LEGACY_NAME = 6 };
#define TW_ENTITY_MULTIPLIER 0x9E3779B97F4A7C15ULL

typedef struct tw_entity {
    char head[TW_ENTITY_HEAD_BYTES + 1]; /* the start of the name, padded with NUL */
    char value[8];                       /* UTF-8 */
    uint8_t value_len;
    uint8_t name_len; /* without the semicolon */
    uint16_t tail;    /* where the rest of the name is in tw_entity_tails */
    bool is_legacy;   /* it also works without the semicolon */
} tw_entity;

extern const tw_entity tw_entities[];
extern const char tw_entity_tails[];
/* Open addressing on (head + length) * multiplier; each slot is an index plus one, or 0. */
extern const uint16_t tw_entity_slots[1 << TW_ENTITY_SLOT_BITS];

#endif

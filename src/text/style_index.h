/* The selectors of style rules, reduced to the names in them and filed under those of their
 * subject, so that an element is tried against few. */
#ifndef TW_TEXT_STYLE_INDEX_H
#define TW_TEXT_STYLE_INDEX_H

#include "base/buffer.h"
#include "base/hash_index.h"
#include "text/appearance.h"

/* What one block declares about `display` or `visibility`. */
typedef struct tw_style_rule {
    size_t start; /* of its selectors, in a buffer that the rule's owner keeps */
    size_t len;
    uint32_t order;
    uint8_t property; /* a tw_property */
    bool important;
    bool overrides_all; /* its place in the cascade is unknown */
} tw_style_rule;

typedef enum tw_style_part_kind {
    TW_PART_ANY, /* the key of a subject without names */
    TW_PART_TYPE,
    TW_PART_ID,
    TW_PART_CLASS,
    TW_PART_ATTRIBUTE,
    TW_PART_DESCENDANT, /* the combinators, which stand between compounds */
    TW_PART_CHILD
} tw_style_part_kind;

typedef struct tw_style_part {
    tw_style_part_kind kind;
    uint32_t len;
    size_t start; /* of its decoded name, in `names` */
} tw_style_part;

typedef struct tw_style_selector {
    uint32_t first; /* in `parts` */
    uint32_t subject;
    uint32_t end;
    uint8_t property;
    bool is_named;     /* its subject has an id, a class or an attribute */
    bool has_siblings; /* it has the combinator + or ~ */
    uint64_t priority; /* the higher wins */
} tw_style_selector;

/* A selector under one key. */
typedef struct tw_style_entry {
    uint32_t selector;
    uint32_t next; /* 1 + the entry before it under that key, or 0 */
} tw_style_entry;

typedef struct tw_style_key {
    tw_style_part part;
    uint32_t newest; /* 1 + an entry */
} tw_style_key;

/* Start from {0}. */
typedef struct tw_style_index {
    TW_ARRAY(tw_style_selector) selectors;
    TW_ARRAY(tw_style_part) parts;
    TW_ARRAY(tw_style_entry) entries;
    TW_ARRAY(tw_style_key) keys;
    tw_hash_index by_name;
    tw_buffer names;
    uint64_t key_lengths[TW_PART_ATTRIBUTE + 1]; /* a filter: a bit for each length, modulo 64 */
} tw_style_index;

/* Files a rule's selectors. With `plain_only` it leaves out those that have anything but types,
 * ids, classes, and descendant and child combinators. Returns false if memory runs out. */
bool tw_style_index_add(tw_style_index *index, const tw_allocator *allocator, tw_string selectors,
                        const tw_style_rule *rule, bool plain_only);

/* 1 + the newest entry under a key, or 0. */
uint32_t tw_style_index_find(const tw_style_index *index, tw_style_part_kind kind, tw_string name);

TW_INLINE tw_string tw_style_part_name(const tw_style_index *index, tw_style_part part)
{
    return (tw_string){tw_buffer_string(&index->names).data + part.start, part.len};
}

void tw_style_index_free(tw_style_index *index, const tw_allocator *allocator);

#endif

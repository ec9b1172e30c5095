/* A hash for tables whose keys come from the input. */
#ifndef TW_BASE_HASH_H
#define TW_BASE_HASH_H

#include "base/compiler.h"
#include "tagwise/base.h"

/* Seed a table with its own address: address randomization then keeps a page from being written
 * so that its names collide. */
static inline uint64_t tw_hash(uint64_t seed, tw_string key)
{
    const uint64_t odd = 0x9E3779B97F4A7C15;
    uint64_t hash = (seed ^ key.len) * odd;
    for (size_t i = 0; i < key.len; i++) {
        hash = (hash ^ (unsigned char)key.data[i]) * odd;
        hash ^= hash >> 32;
    }
    return hash;
}

#endif

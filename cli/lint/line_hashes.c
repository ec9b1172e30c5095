/* GitHub's upload action adds these hashes to a log that has none, and warns of each one that
 * differs from its own. So we compute the same numbers, and alerts keep their history.
 *
 * A line's hash is a polynomial in 37, modulo 2^64, of the 100 UTF-16 code units from its start.
 * Spaces and tabs do not count, and any line break is LF. U+FFFF and then zeros follow the text. */
#include "lint/line_hashes.h"

#include "base/hash.h"
#include "base/hash_index.h"
#include "base/search.h"
#include "base/utf8.h"

enum { HASHED_UNITS = 100, MULTIPLIER = 37, END_MARK = 0xFFFF, BYTE_ORDER_MARK = 0xFEFF };

typedef struct polynomial {
    uint64_t value;
    size_t units;
} polynomial;

static void add_unit(polynomial *p, uint32_t unit)
{
    if (p->units++ < HASHED_UNITS)
        p->value = p->value * MULTIPLIER + unit;
}

static uint64_t hash_from(tw_string text, size_t at, bool has_bom)
{
    polynomial p = {0};
    if (has_bom)
        add_unit(&p, BYTE_ORDER_MARK);
    while (at < text.len && p.units < HASHED_UNITS) {
        tw_utf8_char c = tw_utf8_decode(text.data + at, text.len - at);
        at += c.len + (c.code_point == '\r' && tw_byte_at(text, at + 1) == '\n');
        if (c.code_point > 0xFFFF) {
            add_unit(&p, 0xD800 + ((c.code_point - 0x10000) >> 10));
            add_unit(&p, 0xDC00 + (c.code_point & 0x3FF));
        } else if (c.code_point != ' ' && c.code_point != '\t') {
            add_unit(&p, c.code_point == '\r' ? '\n' : c.code_point);
        }
    }
    for (add_unit(&p, END_MARK); p.units < HASHED_UNITS;)
        add_unit(&p, 0);
    return p.value;
}

/* `latest` leads from a hash to the last line that has it, counted from 1. */
static bool add_line(lint_line_hashes *lines, tw_hash_index *latest, uint64_t hash)
{
    lint_line_hash line = {hash, 1};
    uint32_t key = (uint32_t)tw_hash((uintptr_t)latest, (tw_string){(char *)&hash, sizeof hash});
    for (uint32_t probes = 0, number; (number = tw_hash_index_next(latest, key, &probes));) {
        if (lines->items[number - 1].hash == hash) {
            line.occurrence += lines->items[number - 1].occurrence;
            tw_hash_index_remove(latest, key, number);
            break;
        }
    }
    return TW_ARRAY_PUSH(NULL, lines, line) &&
           tw_hash_index_add(latest, NULL, key, (uint32_t)lines->count);
}

bool lint_hash_lines(lint_line_hashes *lines, tw_string text, bool has_bom)
{
    tw_hash_index latest = {0};
    lines->count = 0;
    bool ok = add_line(lines, &latest, hash_from(text, 0, has_bom));
    for (size_t at = 0; ok && at < text.len; at++)
        if (text.data[at] == '\n' || (text.data[at] == '\r' && tw_byte_at(text, at + 1) != '\n'))
            ok = add_line(lines, &latest, hash_from(text, at + 1, false));
    tw_release(NULL, latest.slots);
    return ok;
}

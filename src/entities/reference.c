#include "entities/reference.h"

#include "base/ascii.h"
#include "base/utf8.h"
#include "entities/names.h"

enum { LAST_CODE_POINT = 0x10FFFF };

static tw_reference plain_ampersand(char *out)
{
    *out = '&';
    return (tw_reference){1, 1};
}

/* `head` is the first eight bytes of the name. */
TW_INLINE const tw_entity *find_entity(const char *name, size_t len, uint64_t head)
{
    size_t slot = (head + len) * TW_ENTITY_MULTIPLIER >> (64 - TW_ENTITY_SLOT_BITS);
    for (; tw_entity_slots[slot] != 0; slot = (slot + 1) % TW_COUNT_OF(tw_entity_slots)) {
        const tw_entity *entity = &tw_entities[tw_entity_slots[slot] - 1];
        if (tw_load64(entity->head) == head && entity->name_len == len &&
            (len <= TW_ENTITY_HEAD_BYTES ||
             memcmp(name + TW_ENTITY_HEAD_BYTES, tw_entity_tails + entity->tail,
                    len - TW_ENTITY_HEAD_BYTES) == 0))
            return entity;
    }
    return NULL;
}

/* The longest prefix of the name that needs no semicolon. */
static const tw_entity *find_legacy_prefix(const char *name, size_t len, uint64_t head)
{
    for (len = tw_min(len, TW_LONGEST_LEGACY_NAME); len >= 2; len--) {
        const tw_entity *entity = find_entity(name, len, head & ((1ULL << 8 * len) - 1));
        if (entity && entity->is_legacy)
            return entity;
    }
    return NULL;
}

static tw_reference write_entity(const tw_entity *entity, size_t consumed, char *out)
{
    memcpy(out, entity->value, sizeof entity->value);
    return (tw_reference){consumed, entity->value_len};
}

/* "Named character reference state" and "ambiguous ampersand state". */
TW_NOINLINE static tw_reference consume_named(tw_string text, tw_context context, char *out,
                                              tw_error_log *log, uint64_t offset)
{
    const char *name = text.data + 1;
    size_t available = text.len - 1;
    size_t len = 0;
    uint64_t head = 0;
    for (; len < available && tw_is_alnum(name[len]); len++)
        if (len < TW_ENTITY_HEAD_BYTES)
            head |= (uint64_t)name[len] << 8 * len;
    int next = len < available ? (unsigned char)name[len] : 0;

    const tw_entity *entity = next == ';' ? find_entity(name, len, head) : NULL;
    if (entity)
        return write_entity(entity, len + 2, out);
    if (len == 0 || (context == TW_IN_ATTRIBUTE && next == '='))
        return plain_ampersand(out);

    entity = find_legacy_prefix(name, len, head);
    if (!entity && next == ';')
        tw_log_error(log, TW_ERR_UNKNOWN_NAMED_CHARACTER_REFERENCE, offset + 1 + len);
    if (!entity || (context == TW_IN_ATTRIBUTE && entity->name_len < len))
        return plain_ampersand(out);
    size_t consumed = 1 + (size_t)entity->name_len;
    tw_log_error(log, TW_ERR_MISSING_SEMICOLON_AFTER_CHARACTER_REFERENCE, offset + consumed);
    return write_entity(entity, consumed, out);
}

/* "Numeric character reference end state". */
static uint32_t character_for(uint32_t number, tw_error_log *log, uint64_t offset)
{
    /* Pages that write 128 to 159 mean windows-1252. */
    static const uint16_t windows_1252[32] = {
        0x20AC, 0x0081, 0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021, 0x02C6, 0x2030, 0x0160,
        0x2039, 0x0152, 0x008D, 0x017D, 0x008F, 0x0090, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
        0x2013, 0x2014, 0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0x009D, 0x017E, 0x0178};

    bool is_surrogate = number >= 0xD800 && number <= 0xDFFF;
    if (number == 0 || number > LAST_CODE_POINT || is_surrogate) {
        tw_log_error(log,
                     number == 0    ? TW_ERR_NULL_CHARACTER_REFERENCE
                     : is_surrogate ? TW_ERR_SURROGATE_CHARACTER_REFERENCE
                                    : TW_ERR_CHARACTER_REFERENCE_OUTSIDE_UNICODE_RANGE,
                     offset);
        return TW_REPLACEMENT_CHARACTER;
    }
    if (tw_is_noncharacter(number))
        tw_log_error(log, TW_ERR_NONCHARACTER_CHARACTER_REFERENCE, offset);
    if (tw_is_control(number) && number != '\t' && number != '\n' && number != '\f')
        tw_log_error(log, TW_ERR_CONTROL_CHARACTER_REFERENCE, offset);
    return number >= 0x80 && number <= 0x9F ? windows_1252[number - 0x80] : number;
}

/* "Numeric character reference state", and the hexadecimal and decimal states. */
TW_NOINLINE static tw_reference consume_numeric(tw_string text, char *out, tw_error_log *log,
                                                uint64_t offset)
{
    bool is_hex = text.len > 2 && tw_to_lower(text.data[2]) == 'x';
    uint32_t radix = is_hex ? 16 : 10;
    size_t first_digit = is_hex ? 3 : 2;
    size_t at = first_digit;
    uint32_t number = 0;
    for (; at < text.len; at++) {
        uint32_t digit = (uint32_t)tw_hex_value(text.data[at]);
        if (digit >= radix)
            break;
        if (number <= LAST_CODE_POINT)
            number = number * radix + digit;
    }
    if (at == first_digit) {
        tw_log_error(log, TW_ERR_ABSENCE_OF_DIGITS_IN_NUMERIC_CHARACTER_REFERENCE, offset + at);
        return plain_ampersand(out);
    }
    if (at < text.len && text.data[at] == ';')
        at++;
    else
        tw_log_error(log, TW_ERR_MISSING_SEMICOLON_AFTER_CHARACTER_REFERENCE, offset + at);
    return (tw_reference){at, tw_utf8_encode(character_for(number, log, offset + at), out)};
}

tw_reference tw_consume_reference(tw_string text, tw_context context, char *out, tw_error_log *log,
                                  uint64_t offset)
{
    /* Most references are a short name and its semicolon. Finding that in one word avoids a loop
     * whose end is hard to predict, and the search itself checks the letters. */
    if (TW_LIKELY(text.len > TW_ENTITY_HEAD_BYTES) && text.data[1] != '#') {
        const uint64_t ones = 0x0101010101010101;
        uint64_t word = tw_load64(text.data + 1);
        uint64_t others = word ^ ones * ';';
        uint64_t semicolons = (others - ones) & ~others & ones * 0x80;
        if (TW_LIKELY(semicolons != 0)) {
            size_t len = (unsigned)__builtin_ctzll(semicolons) / 8;
            const tw_entity *entity =
                find_entity(text.data + 1, len, word & ((1ULL << 8 * len) - 1));
            if (TW_LIKELY(entity))
                return write_entity(entity, len + 2, out);
        }
    }
    if (text.len > 1 && text.data[1] == '#')
        return consume_numeric(text, out, log, offset);
    return consume_named(text, context, out, log, offset);
}

tw_decoded_reference tw_decode_reference(const char *text, size_t len, tw_context context)
{
    if (len == 0 || text[0] != '&')
        return (tw_decoded_reference){0};
    char utf8[8];
    tw_reference found = tw_consume_reference((tw_string){text, len}, context, utf8, NULL, 0);
    if (found.consumed == 1)
        return (tw_decoded_reference){0};
    tw_utf8_char first = tw_utf8_decode(utf8, found.written);
    size_t rest = found.written - first.len;
    uint32_t second = rest > 0 ? tw_utf8_decode(utf8 + first.len, rest).code_point : 0;
    return (tw_decoded_reference){found.consumed, {first.code_point, second}};
}

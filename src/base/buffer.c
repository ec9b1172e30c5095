#include "base/buffer.h"

#include "base/bytes.h"
#include "base/memory.h"
#include "base/utf8.h"

tw_status tw_buffer_reserve(tw_buffer *buffer, size_t extra)
{
    if (buffer->status != TW_OK || (buffer->data && buffer->capacity - buffer->len >= extra))
        return buffer->status;
    if (extra > SIZE_MAX - buffer->len ||
        !tw_array_grow(buffer->allocator, &buffer->data, &buffer->capacity, buffer->len + extra, 1))
        buffer->status = TW_NO_MEMORY;
    return buffer->status;
}

tw_status tw_buffer_append(tw_buffer *buffer, const void *bytes, size_t len)
{
    tw_put(buffer, (tw_string){bytes, len});
    return buffer->status;
}

void tw_buffer_free(tw_buffer *buffer)
{
    tw_release(buffer->allocator, buffer->data);
    *buffer = (tw_buffer){.allocator = buffer->allocator};
}

/* Each half of `fours` is a number below 10^4. Returns their eight digits, one in each byte, lowest
 * byte first. Each step divides all the groups at once, by a multiplication and a shift. */
TW_INLINE uint64_t digits_of(uint64_t fours)
{
    uint64_t hundreds = (fours * 10486 >> 20) & 0x0000007F0000007F;
    uint64_t twos = hundreds | (fours - hundreds * 100) << 16;
    uint64_t tens = (twos * 103 >> 10) & 0x000F000F000F000F;
    return tens | (twos - tens * 10) << 8;
}

/* Appends a number below 10^8, with zeros before it up to `least_digits`. */
TW_INLINE void put_digits(tw_buffer *buffer, uint32_t number, unsigned least_digits)
{
    if (!tw_buffer_room(buffer, sizeof(uint64_t)))
        return;
    uint64_t digits = digits_of(number / 10000 | (uint64_t)(number % 10000) << 32);
    size_t zeros = (size_t)__builtin_ctzll(digits | 1ULL << 8 * (8 - least_digits)) / 8;
    char *to = buffer->data + buffer->len;
    buffer->len += 8 - zeros;
    tw_store64(to, (digits | TW_EACH_BYTE('0')) >> 8 * zeros);
}

enum { DIGIT_GROUP = 100000000 };

static TW_NOINLINE void put_large_number(tw_buffer *buffer, uint64_t number)
{
    uint64_t upper = number / DIGIT_GROUP;
    if (upper >= DIGIT_GROUP)
        put_digits(buffer, (uint32_t)(upper / DIGIT_GROUP), 1);
    put_digits(buffer, upper % DIGIT_GROUP, upper >= DIGIT_GROUP ? 8 : 1);
    put_digits(buffer, number % DIGIT_GROUP, 8);
}

/* Listings are full of numbers, and a loop over digits would mispredict the end of each. */
void tw_put_number(tw_buffer *buffer, uint64_t number)
{
    if (TW_LIKELY(number < DIGIT_GROUP))
        put_digits(buffer, (uint32_t)number, 1);
    else
        put_large_number(buffer, number);
}

void tw_put_code_point(tw_buffer *buffer, uint32_t code_point)
{
    if (tw_buffer_room(buffer, TW_UTF8_MAX))
        buffer->len += tw_utf8_encode(code_point, buffer->data + buffer->len);
}

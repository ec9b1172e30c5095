#include "base/buffer.h"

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

void tw_put_number(tw_buffer *buffer, uint64_t number)
{
    char digits[20];
    size_t first = sizeof digits;
    do {
        digits[--first] = (char)('0' + number % 10);
        number /= 10;
    } while (number > 0);
    tw_put(buffer, (tw_string){digits + first, sizeof digits - first});
}

void tw_put_code_point(tw_buffer *buffer, uint32_t code_point)
{
    if (tw_buffer_room(buffer, TW_UTF8_MAX))
        buffer->len += tw_utf8_encode(code_point, buffer->data + buffer->len);
}

/* Inline appends to a tw_buffer. A failure stays in the buffer's status. */
#ifndef TW_BASE_BUFFER_H
#define TW_BASE_BUFFER_H

#include "base/compiler.h"
#include "tagwise/base.h"

/* Whether `extra` bytes may be written at `data + len`. */
TW_INLINE bool tw_buffer_room(tw_buffer *buffer, size_t extra)
{
    return TW_LIKELY(buffer->capacity - buffer->len > extra) ||
           tw_buffer_reserve(buffer, extra) == TW_OK;
}

TW_INLINE void tw_put(tw_buffer *buffer, tw_string bytes)
{
    if (bytes.len > 0 && tw_buffer_room(buffer, bytes.len)) {
        memcpy(buffer->data + buffer->len, bytes.data, bytes.len);
        buffer->len += bytes.len;
    }
}

TW_INLINE void tw_put_text(tw_buffer *buffer, const char *terminated)
{
    tw_put(buffer, (tw_string){terminated, strlen(terminated)});
}

TW_INLINE void tw_put_byte(tw_buffer *buffer, char byte)
{
    if (tw_buffer_room(buffer, 1))
        buffer->data[buffer->len++] = byte;
}

TW_INLINE tw_string tw_buffer_string(const tw_buffer *buffer)
{
    return (tw_string){buffer->data ? buffer->data : "", buffer->len};
}

TW_INLINE void tw_put_percent_encoded(tw_buffer *buffer, unsigned char byte)
{
    const char *digits = "0123456789ABCDEF";
    const char encoded[] = {'%', digits[byte >> 4], digits[byte & 15]};
    tw_put(buffer, (tw_string){encoded, sizeof encoded});
}

/* Removes the first `len` bytes. */
TW_INLINE void tw_buffer_drop(tw_buffer *buffer, size_t len)
{
    buffer->len -= len;
    if (len > 0)
        memmove(buffer->data, buffer->data + len, buffer->len);
}

void tw_put_number(tw_buffer *buffer, uint64_t number);
void tw_put_code_point(tw_buffer *buffer, uint32_t code_point);

#endif

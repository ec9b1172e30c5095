/* Percent-encoding, for the writers that put a link into some other syntax. */
#ifndef TW_IO_PERCENT_H
#define TW_IO_PERCENT_H

#include "base/buffer.h"

static inline void tw_put_percent_encoded(tw_buffer *out, unsigned char byte)
{
    const char *digits = "0123456789ABCDEF";
    const char encoded[] = {'%', digits[byte >> 4], digits[byte & 15]};
    tw_put(out, (tw_string){encoded, sizeof encoded});
}

#endif

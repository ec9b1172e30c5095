/* What encoding needs to know of a decoder. */
#ifndef TW_IO_DECODER_H
#define TW_IO_DECODER_H

#include "tagwise/io/convert.h"

#include "libraries.h"

enum { TW_HIGH_BYTES = 128, TW_PIVOT_UNITS = 2048 };

struct tw_decoder {
    tw_encoding encoding;
    /* Multi-byte encodings only. */
    UConverter *converter;
    UChar pivot[TW_PIVOT_UNITS]; /* UTF-16, on its way to UTF-8 */
    /* Single-byte encodings only: the characters from 0x80 up. */
    bool has_table;
    UChar table[TW_HIGH_BYTES];
    /* "replacement" only: its one character has been given. */
    bool replaced;
};

#endif

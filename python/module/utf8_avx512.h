/* The conversions of utf8.c with no branch on each character, for text that is not mostly ASCII. */
#ifndef TW_PYTHON_UTF8_AVX512_H
#define TW_PYTHON_UTF8_AVX512_H

#include "module.h"

#include "scan/scan.h"

#ifdef TW_X86_KERNELS

/* Encodes characters of a str, up to the group of 16 that has a surrogate or one past U+FFFF.
 * Moves `*out`, which needs 64 bytes to spare, and returns how many it took. */
size_t py_encode_avx512(int kind, const char *characters, size_t count, char **out);

/* Returns NULL with no exception unless the text is two or more well-formed characters, none past
 * U+FFFF and not all ASCII. */
PyObject *py_decode_avx512(tw_string text);

#endif
#endif

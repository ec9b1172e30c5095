/* The vector instructions that scanning uses. Every kernel gives the same results. */
#ifndef TAGWISE_KERNEL_H
#define TAGWISE_KERNEL_H

#include "base.h"

typedef enum tw_kernel {
    /* The one that the environment variable TAGWISE_KERNEL names if it is available, else the
     * fastest that the processor has. */
    TW_KERNEL_AUTO,
    TW_KERNEL_PORTABLE,
    TW_KERNEL_SSE2,
    TW_KERNEL_AVX2,
    TW_KERNEL_AVX512,
    TW_KERNEL_NEON,
    TW_KERNEL_COUNT
} tw_kernel;

/* "auto", "portable", "sse2", "avx2", "avx512" or "neon". */
TW_API const char *tw_kernel_name(tw_kernel kernel);

/* Whether this build has the kernel and the processor can run it. */
TW_API bool tw_kernel_available(tw_kernel kernel);

/* The kernel that TW_KERNEL_AUTO stands for. */
TW_API tw_kernel tw_kernel_default(void);

/* The length of the longest prefix of `bytes` that is whole, well-formed UTF-8 characters. */
TW_API size_t tw_utf8_valid_prefix(const char *bytes, size_t len);

#endif

/* Chooses a kernel at run time. */
#include "scan/scan.h"

#include <stdlib.h>

static const tw_scanner *available_scanner(tw_kernel kernel)
{
    switch (kernel) {
    case TW_KERNEL_PORTABLE:
        return &tw_scanner_portable;
#ifdef TW_X86_KERNELS
    case TW_KERNEL_SSE2:
        return &tw_scanner_sse2;
    case TW_KERNEL_AVX2:
        __builtin_cpu_init(); /* in case a constructor is calling */
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
                       __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt")
                   ? &tw_scanner_avx2
                   : NULL;
    case TW_KERNEL_AVX512:
        /* Asking for VBMI2 also rules out the early processors that slow down for AVX-512. */
        __builtin_cpu_init();
        return __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vbmi2") &&
                       __builtin_cpu_supports("bmi2")
                   ? &tw_scanner_avx512
                   : NULL;
#endif
#ifdef TW_NEON_KERNEL
    case TW_KERNEL_NEON:
        return &tw_scanner_neon;
#endif
    default:
        return NULL;
    }
}

const char *tw_kernel_name(tw_kernel kernel)
{
    static const char *const names[] = {"auto", "portable", "sse2", "avx2", "avx512", "neon"};
    return (size_t)kernel < TW_COUNT_OF(names) ? names[kernel] : "unknown";
}

tw_kernel tw_kernel_default(void)
{
    const char *forced = getenv("TAGWISE_KERNEL");
    tw_kernel fastest = TW_KERNEL_PORTABLE;
    for (tw_kernel kernel = TW_KERNEL_PORTABLE; kernel < TW_KERNEL_COUNT; kernel++) {
        if (!available_scanner(kernel))
            continue;
        if (forced && strcmp(forced, tw_kernel_name(kernel)) == 0)
            return kernel;
        fastest = kernel;
    }
    return fastest;
}

const tw_scanner *tw_scanner_for(tw_kernel kernel)
{
    return available_scanner(kernel == TW_KERNEL_AUTO ? tw_kernel_default() : kernel);
}

bool tw_kernel_available(tw_kernel kernel)
{
    return tw_scanner_for(kernel) != NULL;
}

size_t tw_utf8_valid_prefix(const char *bytes, size_t len)
{
    return len > 0 ? tw_scanner_for(TW_KERNEL_AUTO)->valid_prefix(bytes, len) : 0;
}

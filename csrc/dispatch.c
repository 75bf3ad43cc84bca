#include "kernel.h"

extern const w2v_kernel w2v_baseline, w2v_avx2, w2v_avx512;

int w2v_usable_kernels(const w2v_kernel **found) {
    int count = 0;
#ifdef __x86_64__
    __builtin_cpu_init();
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vl"))
        found[count++] = &w2v_avx512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) found[count++] = &w2v_avx2;
#endif
    found[count++] = &w2v_baseline;
    return count;
}

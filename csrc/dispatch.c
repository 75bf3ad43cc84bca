#include "kernel.h"
#ifdef __x86_64__
#include "cpu.h"
#endif

extern const w2v_kernel w2v_baseline, w2v_avx2, w2v_avx512;

int w2v_usable_kernels(const w2v_kernel **found) {
    int count = 0;
#ifdef __x86_64__
    if (w2v_has_avx512()) found[count++] = &w2v_avx512;
    if (w2v_has_avx2()) found[count++] = &w2v_avx2;
#endif
    found[count++] = &w2v_baseline;
    return count;
}

/* Which of x86's wider instructions may be used. The compilers' `__builtin_cpu_supports` would not do: with zig's
   runtime library it answers no to everything. */
#ifndef W2V_CPU_H
#define W2V_CPU_H

#include <cpuid.h>

enum { /* bits of XCR0: the registers that the system saves when it switches threads */
    W2V_SAVES_YMM = 0x06,
    W2V_SAVES_ZMM = 0xE6,
};

/* The CPU has the `basic` features of CPUID's leaf 1 and the `extended` ones of leaf 7. */
static inline int w2v_cpu_has(unsigned basic, unsigned extended, unsigned saved) {
    unsigned eax, ebx, ecx, edx;
    basic |= bit_OSXSAVE | bit_AVX; /* without the first, xgetbv faults */
    if (!__get_cpuid(1, &eax, &ebx, &ecx, &edx) || (ecx & basic) != basic) return 0;
    __asm__ volatile("xgetbv" : "=a"(eax), "=d"(edx) : "c"(0));
    if ((eax & saved) != saved) return 0;
    return __get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) && (ebx & extended) == extended;
}

static inline int w2v_has_avx2(void) { return w2v_cpu_has(bit_FMA | bit_F16C, bit_AVX2, W2V_SAVES_YMM); }

/* False on macOS, which saves these registers only once a thread has used them. */
static inline int w2v_has_avx512(void) {
    return w2v_cpu_has(bit_FMA, bit_AVX512F | bit_AVX512DQ | bit_AVX512VL, W2V_SAVES_ZMM);
}

#endif

/* The kernel for x86 CPUs with AVX2. For any other target this file is empty. */
#ifdef __x86_64__
#define KERNEL w2v_avx2
#define INSTRUCTIONS "avx2,fma,prfchw"
#define W2V_FOR_AVX2
#include "kernel.c"
#endif

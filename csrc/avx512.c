/* The kernel for x86 CPUs with AVX-512. For any other target this file is empty. */
#ifdef __x86_64__
#define KERNEL w2v_avx512
#define INSTRUCTIONS "avx512f,avx512dq,avx512vl,fma,prfchw"
#define W2V_FOR_AVX512
#include "kernel.c"
#endif

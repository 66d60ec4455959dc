/* Whether AVX2 code is compiled, and whether this processor can run it. Each kernel that has some has plain code too.
 *
 * It is written in the vector extensions of GCC and clang. On Windows, GCC does not align the stack for it. */
#ifndef GRIDWAY_AVX2_H
#define GRIDWAY_AVX2_H

#if defined(__GNUC__) && defined(__x86_64__) && !defined(_WIN32)
#include <immintrin.h>
#define COMPILES_AVX2
#define has_avx2() (__builtin_cpu_supports("avx2") != 0)
#else
#define has_avx2() 0
#endif

#endif

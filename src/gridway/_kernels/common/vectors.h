/* The vector layer: one set of operations, over SSE2, NEON or plain C as the baseline, and over AVX2.
 *
 * Write a loop once, in a header with no include guard, and give each of its functions a name with VECTOR():
 *
 *     #define VECTOR_CODE "../folder/loop.h"      (relative to this file)
 *     #include "vector_targets.h"
 *     ... VECTOR_PICK(loop, use_avx2)(arguments), where `use_avx2` is false or comes from has_avx2().
 *
 * Vectors have the width of a register, so a loop must work for any INT_LANES, REAL_LANES and WORD_LANES. All back ends
 * give the same bits, provided that no real is NaN. Memory need not be aligned.
 * A mask has all bits set in some lanes, and none in the others. */
#ifndef GRIDWAY_VECTORS_H
#define GRIDWAY_VECTORS_H
#include <stdint.h>
#include <string.h>

#include "bits.h"

#if defined(GRIDWAY_PLAIN_VECTORS)
#define BASELINE_VECTORS "vectors_plain.h"
#elif defined(__x86_64__) || (defined(_M_X64) && !defined(_M_ARM64EC))
#include <immintrin.h>
#define BASELINE_VECTORS "vectors_x86.h"
#define COMPILES_AVX2
#elif defined(__aarch64__) || defined(_M_ARM64)
#include <arm_neon.h>
#define BASELINE_VECTORS "vectors_neon.h"
#else
#define BASELINE_VECTORS "vectors_plain.h"
#endif

#ifndef COMPILES_AVX2
#define has_avx2() 0
#define VECTOR_PICK(name, use_avx2) baseline_##name
#else
#define VECTOR_PICK(name, use_avx2) ((use_avx2) ? avx2_##name : baseline_##name)
#ifdef _MSC_VER
/* The operating system must also save the wide registers. */
static __inline int has_avx2(void) {
    static volatile int known = -1; /* A virtual machine takes microseconds for each __cpuid. */
    if (known < 0) {
        int highest[4], basic[4], extended[4], xsave_and_avx = 3 << 27;
        __cpuid(highest, 0), __cpuid(basic, 1), __cpuidex(extended, 7, 0);
        known = highest[0] >= 7 && (basic[2] & xsave_and_avx) == xsave_and_avx && (_xgetbv(0) & 6) == 6
            && (extended[1] >> 5 & 1);
    }
    return known;
}
#else
#define has_avx2() (__builtin_cpu_supports("avx2") != 0)
#endif
#if defined(_WIN32) && defined(__GNUC__) && !defined(__clang__)
/* On Windows, GCC spills vectors with aligned moves to a stack that it has not aligned to 32 bytes (GCC bug 54412).
 * No other AVX2 instruction needs alignment, so the assembler is told to use the unaligned moves, which are as fast. */
__asm__(".macro vmovdqa operands:vararg\n vmovdqu \\operands\n .endm\n"
        ".macro vmovaps operands:vararg\n vmovups \\operands\n .endm\n"
        ".macro vmovapd operands:vararg\n vmovupd \\operands\n .endm\n");
#endif
#endif

/* VECTOR_FUNCTION is for a function that other code calls, and VECTOR_INLINE for its parts. */
#define VECTOR_FUNCTION static VECTOR_TARGET
#if defined(__GNUC__) || defined(__clang__)
#define VECTOR_INLINE static inline __attribute__((always_inline)) VECTOR_TARGET
#define AVX2_TARGET __attribute__((target("avx2")))
/* Unless a loop over an array of vectors is unrolled early, GCC keeps the array on the stack. */
#define UNROLLED(at, count) _Pragma("GCC unroll 8") for (int at = 0; at < (count); at++)
/* In a loop, this keeps GCC from loading more vectors beforehand than it has registers, only to copy them. */
#define KEEP_IN_MEMORY(data) __asm__ volatile("" : "+m"(data))
#else
#define VECTOR_INLINE static __forceinline
#define AVX2_TARGET
#define KEEP_IN_MEMORY(data) (void)0
#define UNROLLED(at, count) for (int at = 0; at < (count); at++)
#endif

#define INT_LANES (VECTOR_BYTES / 4)
#define REAL_LANES (VECTOR_BYTES / 8)
#define WORD_LANES (VECTOR_BYTES / 8)

/* Lanes of int32_t. */
#define Ints VECTOR(Ints)
#define ints_all VECTOR(ints_all)
#define ints_load VECTOR(ints_load)
#define ints_load_shorts VECTOR(ints_load_shorts)
#define ints_store VECTOR(ints_store)
#define ints_of VECTOR(ints_of) /* From an array of separate values, without going through memory. */
#define ints_add VECTOR(ints_add)
#define ints_sub VECTOR(ints_sub)
#define ints_min VECTOR(ints_min)
#define ints_max VECTOR(ints_max)
#define ints_and VECTOR(ints_and)
#define ints_or VECTOR(ints_or)
#define ints_less VECTOR(ints_less) /* A mask. */
#define ints_equal VECTOR(ints_equal)
#define ints_select VECTOR(ints_select) /* (mask, where set, elsewhere) */
#define ints_bits VECTOR(ints_bits)     /* A bit for each lane of a mask. */
#define ints_up VECTOR(ints_up)         /* (a, n): lane i gets lane max(i - n, 0). n is 1, 2 or 4. */
#define ints_down VECTOR(ints_down)     /* The same toward lane 0. */
#define ints_reversed VECTOR(ints_reversed)
#define ints_last VECTOR(ints_last)           /* The last lane in all. */
#define ints_least VECTOR(ints_least)         /* The smallest lane, as a number. */
#define ints_log2 VECTOR(ints_log2)           /* Of a single bit. It is negative for 0. */
#define ints_low_halves VECTOR(ints_low_halves) /* Of the lanes of two Words, in order. */
#define ints_high_halves VECTOR(ints_high_halves)

/* Lanes of double. */
#define Reals VECTOR(Reals)
#define reals_all VECTOR(reals_all)
#define reals_load VECTOR(reals_load)
#define reals_load_floats VECTOR(reals_load_floats)
#define reals_store VECTOR(reals_store)
#define reals_of VECTOR(reals_of)
#define reals_add VECTOR(reals_add)
#define reals_sub VECTOR(reals_sub)
#define reals_mul VECTOR(reals_mul)
#define reals_div VECTOR(reals_div)
#define reals_abs VECTOR(reals_abs)
#define reals_min VECTOR(reals_min) /* Of 0 and -0, either may be the result. */
#define reals_max VECTOR(reals_max)
#define reals_or VECTOR(reals_or) /* Of masks. */
#define reals_less VECTOR(reals_less)
#define reals_select VECTOR(reals_select)
#define reals_bits VECTOR(reals_bits)
#define reals_up VECTOR(reals_up) /* By one lane. */
#define reals_down VECTOR(reals_down)
#define reals_least VECTOR(reals_least)

/* Lanes of uint64_t. */
#define Words VECTOR(Words)
#define words_all VECTOR(words_all)
#define words_load VECTOR(words_load)
#define words_store VECTOR(words_store)
#define words_of_reals VECTOR(words_of_reals) /* The same bits. */
#define reals_of_words VECTOR(reals_of_words)
#define words_add VECTOR(words_add)
#define words_sub VECTOR(words_sub)
#define words_and VECTOR(words_and)
#define words_or VECTOR(words_or)
#define words_without VECTOR(words_without) /* a & ~b */
#define words_left VECTOR(words_left)       /* Shift all lanes by one count below 64. */
#define words_right VECTOR(words_right)
#define words_zero VECTOR(words_zero) /* A mask. */

#endif

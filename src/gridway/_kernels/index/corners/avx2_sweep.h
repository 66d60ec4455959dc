/* The sweep of corner_sight.pyx along a diagonal, eight lines at a time. It adds the same corners in the same order. */
#ifndef GRIDWAY_AVX2_SWEEP_H
#define GRIDWAY_AVX2_SWEEP_H
#include <stdint.h>

#include "avx2.h"

/* A cell in the plane of one heading, for the stops of one kind. */
typedef struct {
    const uint64_t *row; /* Its row in the first lane. */
    int64_t place;       /* Twice its column. */
    int64_t rows;
    int64_t step; /* What one step ahead adds to a point. */
} Cursor;

#ifdef COMPILES_AVX2
#define AVX2 static inline __attribute__((always_inline, target("avx2")))
#define ALL _mm256_set1_epi32
#define IN_ORDER(items, ...) _mm256_permutevar8x32_epi32(items, _mm256_setr_epi32(__VA_ARGS__))
enum { LINES_FETCHED_AHEAD = 24 };

/* Eight lines lie in at most two lanes. This finds their words in the lane of one of them. */
AVX2 const float *words_of(const Cursor *at, int turn, int64_t line, int which) {
    const uint64_t *rows = at->row + (turn > 0 ? line : -line - 7);
    return (const float *)(rows + ((at->place + 2 * (line + which)) >> 5) * at->rows);
}

/* Past the lanes' ends this fetches what is not needed, and does no harm. */
AVX2 void fetch_lines(const Cursor *at, int turn, int64_t line) {
    __builtin_prefetch(words_of(at, turn, line, 7));
    __builtin_prefetch(words_of(at, turn, line, 7) + 15);
}

/* The marks of eight lines. The border is wide enough for any past the sweep's end. */
AVX2 __m256i marks_from(const Cursor *at, int turn, int64_t line) {
    const float *early = words_of(at, turn, line, 0), *late = words_of(at, turn, line, 7);
    /* Parting the words' halves leaves the lines in this order. */
    __m256i places = turn > 0 ? _mm256_setr_epi32(0, 2, 8, 10, 4, 6, 12, 14)
                              : _mm256_setr_epi32(14, 12, 6, 4, 10, 8, 2, 0);
    places = _mm256_add_epi32(places, ALL((int)((at->place + 2 * line) & 31)));
    __m256 is_late = (__m256)_mm256_slli_epi32(places, 26);
    __m256 early_low = _mm256_loadu_ps(early), early_high = _mm256_loadu_ps(early + 8);
    __m256 late_low = _mm256_loadu_ps(late), late_high = _mm256_loadu_ps(late + 8);
#define HALVES(which) \
    (__m256i) _mm256_blendv_ps(_mm256_shuffle_ps(early_low, early_high, which), \
                               _mm256_shuffle_ps(late_low, late_high, which), is_late)
    __m256i shifts = _mm256_and_si256(places, ALL(31)), bits = _mm256_srlv_epi32(HALVES(0x88), shifts);
    /* A power of two, as a float, has its logarithm in its exponent. */
    __m256i lowest = (__m256i)_mm256_cvtepi32_ps(_mm256_and_si256(bits, _mm256_sub_epi32(ALL(0), bits)));
    __m256i within = _mm256_sub_epi32(_mm256_srli_epi32(_mm256_slli_epi32(lowest, 1), 24), ALL(127));
    /* Where there is no bit, that is negative, and so the greater without its sign. */
    __m256i marks = _mm256_min_epu32(within, _mm256_sub_epi32(HALVES(0xDD), shifts));
    return turn > 0 ? IN_ORDER(marks, 0, 1, 4, 5, 2, 3, 6, 7) : IN_ORDER(marks, 7, 6, 3, 2, 5, 4, 1, 0);
}

/* Which lines end at a corner that is nearer than every earlier stop. The reach is drawn in past all eight. */
AVX2 __m256i corners_in_reach(__m256i marks, __m256i *reach) {
    __m256i even = _mm256_and_si256(marks, ALL(~1)), least = even;
    least = _mm256_min_epi32(least, _mm256_shuffle_epi32(least, _MM_SHUFFLE(2, 1, 0, 0)));
    least = _mm256_min_epi32(least, _mm256_shuffle_epi32(least, _MM_SHUFFLE(1, 0, 0, 0)));
    least = _mm256_min_epi32(least, IN_ORDER(least, 0, 1, 2, 3, 3, 3, 3, 3));
    least = _mm256_min_epi32(least, *reach);
    __m256i before = _mm256_blend_epi32(IN_ORDER(least, 0, 0, 1, 2, 3, 4, 5, 6), *reach, 1);
    *reach = IN_ORDER(least, 7, 7, 7, 7, 7, 7, 7, 7);
    return _mm256_and_si256(_mm256_cmpgt_epi32(before, marks), _mm256_cmpeq_epi32(even, marks));
}

AVX2 int64_t *sweep_turning(int64_t *restrict seen, int64_t point, const Cursor *left, const Cursor *right, int turn,
                            int64_t left_mark, int64_t right_mark) {
    __m256i left_reach = ALL((int)(left_mark & ~1)), right_reach = ALL((int)(right_mark & ~1));
    int64_t steps[2] = {left->step, right->step}, slant = left->step + right->step;
    int32_t marks[2][8];
    for (int64_t line = 1;; line += 8) {
        __m256i lefts = marks_from(left, turn, line), rights = marks_from(right, turn, line);
        __m256i is_here = _mm256_cmpgt_epi32(ALL(2), lefts);
        __m256i is_next = _mm256_or_si256(_mm256_cmpeq_epi32(lefts, ALL(3)), _mm256_cmpeq_epi32(rights, ALL(3)));
        /* These have four bits a line: the first for a corner on the left, and the third for one on the right. */
        uint32_t ends = (uint32_t)_mm256_movemask_epi8(_mm256_or_si256(is_here, is_next)) & 0x88888888u;
        __m256i on_right = _mm256_andnot_si256(is_here, corners_in_reach(rights, &right_reach));
        __m256i on_both = _mm256_blend_epi16(corners_in_reach(lefts, &left_reach), on_right, 0xAA);
        uint32_t corners = (uint32_t)_mm256_movemask_epi8(on_both) & 0x55555555u & (ends ^ (ends - 1));
        for (; corners; corners &= corners - 1) {
            int bit = __builtin_ctz(corners), side = bit >> 1 & 1;
            _mm256_storeu_si256((__m256i *)marks[0], lefts);
            _mm256_storeu_si256((__m256i *)marks[1], rights);
            *seen++ = point + (line + (bit >> 2)) * slant + (marks[side][bit >> 2] >> 1) * steps[side];
        }
        if (ends) return seen;
        fetch_lines(left, turn, line + LINES_FETCHED_AHEAD);
        fetch_lines(right, turn, line + LINES_FETCHED_AHEAD);
    }
}

/* From one line to the next, the cursors' rows change by `turn`, which is 1 or -1. */
__attribute__((target("avx2"))) static int64_t *avx2_sweep(int64_t *seen, int64_t point, const Cursor *left,
                                                           const Cursor *right, int turn, int64_t left_mark,
                                                           int64_t right_mark) {
    return turn > 0 ? sweep_turning(seen, point, left, right, 1, left_mark, right_mark)
                    : sweep_turning(seen, point, left, right, -1, left_mark, right_mark);
}
#else
#define avx2_sweep(seen, ...) (seen)
#endif

#endif

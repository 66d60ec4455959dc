/* The sweep of corner_sight.pyx along a diagonal, with a line in each lane of a vector. */
#ifndef GRIDWAY_DIAGONAL_SWEEP_H
#define GRIDWAY_DIAGONAL_SWEEP_H
#include <stdint.h>

/* A cell in the plane of one heading, for the stops of one kind. */
typedef struct {
    const uint64_t *row; /* Its row in the first lane. */
    int64_t place;       /* Twice its column. */
    int64_t rows;
    int64_t step; /* What one step ahead adds to a point. */
} Cursor;

enum { LINES_FETCHED_AHEAD = 24 };

#define VECTOR_CODE "../index/corners/diagonal_sweep.h"
#include "vector_targets.h"
#define sweep_diagonal(use_avx2, ...) VECTOR_PICK(sweep_diagonal_lines, use_avx2)(__VA_ARGS__)

#elif defined(VECTOR)

/* A vector's lines lie in at most two lanes of the plane. This finds their words in the lane of one of them. */
VECTOR_INLINE const uint64_t *VECTOR(line_words)(const Cursor *at, int turn, int64_t line, int which) {
    return at->row + (turn > 0 ? line : 1 - INT_LANES - line) + ((at->place + 2 * (line + which)) >> 5) * at->rows;
}

/* Past the lanes' ends this fetches what is not needed, and does no harm. */
VECTOR_INLINE void VECTOR(fetch_lines)(const Cursor *at, int turn, int64_t line) {
    prefetch(VECTOR(line_words)(at, turn, line, INT_LANES - 1));
    prefetch(VECTOR(line_words)(at, turn, line, INT_LANES - 1) + INT_LANES - 1);
}

/* The marks of a vector of lines. The border is wide enough for any past the sweep's end. */
VECTOR_INLINE Ints VECTOR(marks_from)(const Cursor *at, int turn, int64_t line) {
    /* By column, for two lanes of the plane: the bits at or after it, its shift, and whether it is in the second. */
#define COLUMNS(f) f(0), f(1), f(2), f(3), f(4), f(5), f(6), f(7), f(8), f(9), f(10), f(11), f(12), f(13), f(14), f(15)
#define AHEAD(column) (int32_t)(~0u << 2 * column)
#define SHIFT(column) 2 * column
#define NEVER(column) 0
#define ALWAYS(column) ~(uint64_t)0
    static const int32_t ahead[] = {COLUMNS(AHEAD), COLUMNS(AHEAD)}, shifts[] = {COLUMNS(SHIFT), COLUMNS(SHIFT)};
    static const uint64_t is_late[] = {COLUMNS(NEVER), COLUMNS(ALWAYS), COLUMNS(NEVER)};
    const uint64_t *early = VECTOR(line_words)(at, turn, line, 0);
    const uint64_t *late = VECTOR(line_words)(at, turn, line, INT_LANES - 1);
    int64_t column = (at->place / 2 + line) & 15;
    Words words[2];
    UNROLLED(half, 2) {
        Words mask = words_load(is_late + (turn > 0 ? column : 48 - INT_LANES - column) + half * WORD_LANES);
        words[half] = words_or(words_and(words_load(late + half * WORD_LANES), mask),
                               words_without(words_load(early + half * WORD_LANES), mask));
    }
    Ints bits = ints_low_halves(words[0], words[1]), beyond = ints_high_halves(words[0], words[1]);
    if (turn < 0) bits = ints_reversed(bits), beyond = ints_reversed(beyond);
    bits = ints_and(bits, ints_load(ahead + column));
    Ints within = ints_log2(ints_and(bits, ints_sub(ints_all(0), bits)));
    return ints_sub(ints_select(ints_equal(bits, ints_all(0)), beyond, within), ints_load(shifts + column));
}

/* Return a bit for each line that ends at a corner nearer than every earlier stop, and shorten the reach to them. */
VECTOR_INLINE int VECTOR(corners_in_reach)(Ints marks, Ints *reach) {
    static const int32_t first_lane[8] = {-1};
    Ints even = ints_and(marks, ints_all(~1)), least = even;
    UNROLLED(power, INT_LANES / 4 + 1) least = ints_min(least, ints_up(least, 1 << power));
    Ints before = ints_select(ints_load(first_lane), *reach, ints_min(ints_up(least, 1), *reach));
    *reach = ints_min(*reach, ints_last(least));
    return ints_bits(ints_and(ints_less(marks, before), ints_equal(even, marks)));
}

VECTOR_INLINE int64_t *VECTOR(sweep_turning)(int64_t *seen, int64_t point, Cursor left, Cursor right, int turn,
                                             int64_t left_mark, int64_t right_mark) {
    Ints left_reach = ints_all((int32_t)(left_mark & ~1)), right_reach = ints_all((int32_t)(right_mark & ~1));
    int64_t steps[2] = {left.step, right.step}, slant = left.step + right.step;
    int32_t marks[2][INT_LANES];
    for (int64_t line = 1;; line += INT_LANES) {
        Ints lefts = VECTOR(marks_from)(&left, turn, line), rights = VECTOR(marks_from)(&right, turn, line);
        int is_here = ints_bits(ints_less(lefts, ints_all(2)));
        int ends = is_here | ints_bits(ints_or(ints_equal(lefts, ints_all(3)), ints_equal(rights, ints_all(3))));
        int swept = ends ^ (ends - 1), on_left = VECTOR(corners_in_reach)(lefts, &left_reach) & swept;
        int on_right = VECTOR(corners_in_reach)(rights, &right_reach) & swept & ~is_here;
        /* In order of line, so that every width of vector lists the corners alike. */
        for (int lines = on_left | on_right; lines; lines &= lines - 1) {
            int at = lowest_bit(lines);
            ints_store(marks[0], lefts), ints_store(marks[1], rights);
            UNROLLED(side, 2) {
                *seen = point + (line + at) * slant + (marks[side][at] >> 1) * steps[side];
                seen += (side ? on_right : on_left) >> at & 1;
            }
        }
        if (ends) return seen;
        VECTOR(fetch_lines)(&left, turn, line + LINES_FETCHED_AHEAD);
        VECTOR(fetch_lines)(&right, turn, line + LINES_FETCHED_AHEAD);
    }
}

/* From one line to the next, the cursors' rows change by `turn`, which is 1 or -1. */
VECTOR_FUNCTION int64_t *VECTOR(sweep_diagonal_lines)(int64_t *seen, int64_t point, const Cursor *left,
                                                      const Cursor *right, int turn, int64_t left_mark,
                                                      int64_t right_mark) {
    return turn > 0 ? VECTOR(sweep_turning)(seen, point, *left, *right, 1, left_mark, right_mark)
                    : VECTOR(sweep_turning)(seen, point, *left, *right, -1, left_mark, right_mark);
}

#endif

/* The inner loops of linking whole rows, for vector_targets.h. */
#ifndef GRIDWAY_LINK_ROWS_TYPES
#define GRIDWAY_LINK_ROWS_TYPES
#include <math.h>
#define CANDIDATES 4

/* A move into each cell of a run. It costs `length` times `rates`, if there are any. */
typedef struct {
    const double *before, *rates;
    double length;
    uint64_t move;
} Candidate;
#endif

/* Moves are kept as bits in lanes of doubles. */
VECTOR_INLINE Reals VECTOR(move_in_all)(uint64_t move) {
    double bits;
    memcpy(&bits, &move, sizeof(bits));
    return reals_all(bits);
}

VECTOR_INLINE void VECTOR(prefer_run)(
    double *moves, const Candidate *given, const double *after, int64_t count, int has_rates
) {
    Candidate candidates[CANDIDATES];
    memcpy(candidates, given, sizeof(candidates));
    for (int64_t next = 0; next < count; next += REAL_LANES) {
        int64_t at = next + REAL_LANES <= count ? next : count - REAL_LANES;
        Reals to = reals_load(after + at), known = reals_load(moves + at);
        UNROLLED(which, CANDIDATES) {
            Reals from = reals_load(candidates[which].before + at), cost = reals_all(candidates[which].length);
            if (has_rates) cost = reals_mul(cost, reals_load(candidates[which].rates + at));
            /* A step from a total that is not lower gets an infinite offer. */
            Reals offer = reals_add(from, reals_select(reals_less(from, to), cost, reals_all(INFINITY)));
            known = reals_select(reals_less(to, offer), known, VECTOR(move_in_all)(candidates[which].move));
        }
        reals_store(moves + at, known);
    }
}

/* Where a candidate accounts for the rise to `after`, write the last such to `moves`. All have rates, or none has.
 * There are at least REAL_LANES cells. */
VECTOR_FUNCTION void VECTOR(prefer_moves)(
    uint64_t *moves, const Candidate *candidates, const double *after, int64_t count
) {
    if (candidates[0].rates) VECTOR(prefer_run)((double *)moves, candidates, after, count, 1);
    else VECTOR(prefer_run)((double *)moves, candidates, after, count, 0);
}

/* The same moves as bytes, with `none` for each cell that was not reached. */
VECTOR_FUNCTION void VECTOR(narrow_moves)(
    uint8_t *__restrict bytes, const uint64_t *moves, const double *after, uint64_t none, int64_t count
) {
    for (int64_t at = 0; at < count; at++) {
        uint64_t move = moves[at];
        bytes[at] = (uint8_t)(after[at] < INFINITY ? move : none);
    }
}

/* The cells in the first stretches of 16, within `most`, that have no total at all or, if not `unreached`, have any. */
VECTOR_FUNCTION int64_t VECTOR(count_stretches)(const double *totals, int64_t most, int unreached) {
    int64_t count = 0;
    for (; count + 16 <= most; count += 16) {
        Reals least = reals_load(totals + count);
        UNROLLED(at, 16 / REAL_LANES - 1) least = reals_min(least, reals_load(totals + count + (at + 1) * REAL_LANES));
        if ((reals_bits(reals_less(least, reals_all(INFINITY))) == 0) != unreached) break;
    }
    return count;
}

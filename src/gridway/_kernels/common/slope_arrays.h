/* The factors of many slopes, for vector_targets.h. */
#include "slope_factors.h"

VECTOR_FUNCTION void VECTOR(to_factors)(const SurfaceData *surface, double *exponents, int64_t count) {
    int64_t at = 0;
    for (Reals barrier, onward, back; at + REAL_LANES <= count; at += REAL_LANES) {
        VECTOR(both_factors)(VECTOR(guarded)(surface, reals_load(exponents + at), &barrier), &onward, &back);
        reals_store(exponents + at, reals_add(onward, barrier));
    }
    for (; at < count; at++) exponents[at] = slope_factor(surface, exponents[at]);
}

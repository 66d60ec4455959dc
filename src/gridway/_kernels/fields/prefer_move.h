/* The inner loop of linking whole rows, for vector_targets.h.
 *
 * Where a step accounts for the rise from `before` to `after`, write its move to `moves`. The step costs `length` times
 * `rates`, if there are any. Moves are kept as bits in lanes of doubles. There are at least REAL_LANES cells. */
VECTOR_FUNCTION void VECTOR(prefer_move)(
    uint64_t *moves, uint64_t move, const double *before, const double *after, const double *rates, double length,
    int64_t count
) {
    double bits;
    memcpy(&bits, &move, sizeof(bits));
    Reals chosen = reals_all(bits), lengths = reals_all(length);
    for (int64_t next = 0; next < count; next += REAL_LANES) {
        int64_t at = next + REAL_LANES <= count ? next : count - REAL_LANES;
        Reals from = reals_load(before + at), to = reals_load(after + at), known = reals_load((double *)moves + at);
        Reals offer = reals_add(from, rates ? reals_mul(lengths, reals_load(rates + at)) : lengths);
        Reals if_lower = reals_select(reals_less(to, offer), known, chosen);
        reals_store((double *)moves + at, reals_select(reals_less(from, to), if_lower, known));
    }
}

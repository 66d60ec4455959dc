/* `slope_factor` of surface.h in vectors, with the same bits. It is for vector_targets.h. */

/* The factors of a step and of its reverse. No exponent may be NaN, or further from 0 than MAX_EXPONENT. */
VECTOR_INLINE void VECTOR(both_factors)(Reals exponent, Reals *onward, Reals *back) {
    Reals rounded = reals_add(exponent, reals_all(WHOLE_ROUNDER));
    Reals rest = reals_sub(exponent, reals_sub(rounded, reals_all(WHOLE_ROUNDER))), square = reals_mul(rest, rest);
    Reals even = reals_add(reals_mul(reals_add(square, reals_all(PADE_EVEN_2)), square), reals_all(PADE_EVEN_0));
    Reals odd = reals_mul(reals_add(reals_mul(square, reals_all(PADE_ODD_5)), reals_all(PADE_ODD_3)), square);
    odd = reals_mul(reals_add(odd, reals_all(PADE_ODD_1)), rest);
    Reals sum = reals_add(even, odd), gap = reals_sub(even, odd);
    Words whole = words_left(words_of_reals(rounded), 52);
    Reals up = reals_of_words(words_add(words_of_reals(reals_div(sum, gap)), whole));
    Reals down = reals_of_words(words_sub(words_of_reals(reals_div(gap, sum)), whole));
    *onward = reals_max(up, reals_mul(down, reals_all(DOWNHILL_SHARE)));
    *back = reals_max(down, reals_mul(up, reals_all(DOWNHILL_SHARE)));
}

/* Clamp any exponents to the range that `both_factors` takes. `barrier` gets infinity for a forbidden step, or else 0.
 * */
VECTOR_INLINE Reals VECTOR(guarded)(const SurfaceData *surface, Reals exponent, Reals *barrier) {
    Reals is_allowed = reals_less(reals_abs(exponent), reals_all(surface->forbidden_exponent));
    *barrier = reals_select(is_allowed, reals_all(0), reals_all(INFINITY));
    exponent = reals_select(is_allowed, exponent, reals_all(0));
    return reals_max(reals_min(exponent, reals_all(MAX_EXPONENT)), reals_all(-MAX_EXPONENT));
}

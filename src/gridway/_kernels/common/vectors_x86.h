/* The operations of vectors.h in SSE2 or AVX2, by VECTOR_BYTES. */
#define OP VECTOR_INLINE
#if VECTOR_BYTES == 32
#define MM(name) _mm256_##name
#define SI(name) _mm256_##name##_si256
#define AS_FLOATS _mm256_castsi256_ps
#define AS_REALS _mm256_castsi256_pd
typedef __m256i Ints, Words;
typedef __m256d Reals;
#else
#define MM(name) _mm_##name
#define SI(name) _mm_##name##_si128
#define AS_FLOATS _mm_castsi128_ps
#define AS_REALS _mm_castsi128_pd
typedef __m128i Ints, Words;
typedef __m128d Reals;
#endif
#define HALVES(a, b, which) SI(castps)(MM(shuffle_ps)(AS_FLOATS(a), AS_FLOATS(b), which))

OP Ints ints_all(int32_t value) { return MM(set1_epi32)(value); }
OP Ints ints_load(const int32_t *from) { return SI(loadu)((const Ints *)from); }
OP void ints_store(int32_t *to, Ints a) { SI(storeu)((Ints *)to, a); }
OP Ints ints_add(Ints a, Ints b) { return MM(add_epi32)(a, b); }
OP Ints ints_sub(Ints a, Ints b) { return MM(sub_epi32)(a, b); }
OP Ints ints_and(Ints a, Ints b) { return SI(and)(a, b); }
OP Ints ints_or(Ints a, Ints b) { return SI(or)(a, b); }
OP Ints ints_less(Ints a, Ints b) { return MM(cmpgt_epi32)(b, a); }
OP Ints ints_equal(Ints a, Ints b) { return MM(cmpeq_epi32)(a, b); }
OP int ints_bits(Ints mask) { return MM(movemask_ps)(AS_FLOATS(mask)); }
/* A power of two, as a float, has its logarithm in its exponent. */
OP Ints ints_log2(Ints a) {
    return ints_sub(MM(srli_epi32)(MM(slli_epi32)(SI(castps)(MM(cvtepi32_ps)(a)), 1), 24), ints_all(127));
}

OP Reals reals_all(double value) { return MM(set1_pd)(value); }
OP Reals reals_load(const double *from) { return MM(loadu_pd)(from); }
OP void reals_store(double *to, Reals a) { MM(storeu_pd)(to, a); }
OP Reals reals_add(Reals a, Reals b) { return MM(add_pd)(a, b); }
OP Reals reals_mul(Reals a, Reals b) { return MM(mul_pd)(a, b); }
OP Reals reals_sub(Reals a, Reals b) { return MM(sub_pd)(a, b); }
OP Reals reals_div(Reals a, Reals b) { return MM(div_pd)(a, b); }
OP Reals reals_abs(Reals a) { return MM(andnot_pd)(reals_all(-0.0), a); }
OP Reals reals_min(Reals a, Reals b) { return MM(min_pd)(a, b); }
OP Reals reals_max(Reals a, Reals b) { return MM(max_pd)(a, b); }
OP Reals reals_or(Reals a, Reals b) { return MM(or_pd)(a, b); }
OP int reals_bits(Reals mask) { return MM(movemask_pd)(mask); }

OP Words words_load(const uint64_t *from) { return SI(loadu)((const Words *)from); }
OP Words words_all(uint64_t value) { return MM(set1_epi64x)((int64_t)value); }
OP void words_store(uint64_t *to, Words a) { SI(storeu)((Words *)to, a); }
OP Words words_of_reals(Reals a) { return SI(castpd)(a); }
OP Reals reals_of_words(Words a) { return AS_REALS(a); }
OP Words words_add(Words a, Words b) { return MM(add_epi64)(a, b); }
OP Words words_sub(Words a, Words b) { return MM(sub_epi64)(a, b); }
OP Words words_and(Words a, Words b) { return SI(and)(a, b); }
OP Words words_or(Words a, Words b) { return SI(or)(a, b); }
OP Words words_without(Words a, Words b) { return SI(andnot)(b, a); }
OP Words words_left(Words a, int count) { return MM(slli_epi64)(a, count); }
OP Words words_right(Words a, int count) { return MM(srli_epi64)(a, count); }

#if VECTOR_BYTES == 32
#define IN_ORDER(a, ...) _mm256_permutevar8x32_epi32(a, _mm256_setr_epi32(__VA_ARGS__))
OP Ints ints_load_shorts(const int16_t *from) { return _mm256_cvtepi16_epi32(_mm_loadu_si128((const __m128i *)from)); }
OP Ints ints_of(const int32_t *a) { return _mm256_setr_epi32(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7]); }
OP Ints ints_min(Ints a, Ints b) { return _mm256_min_epi32(a, b); }
OP Ints ints_max(Ints a, Ints b) { return _mm256_max_epi32(a, b); }
OP Ints ints_select(Ints mask, Ints a, Ints b) { return _mm256_blendv_epi8(b, a, mask); }
OP Ints ints_up(Ints a, int n) {
    if (n == 1) return IN_ORDER(a, 0, 0, 1, 2, 3, 4, 5, 6);
    return n == 2 ? IN_ORDER(a, 0, 0, 0, 1, 2, 3, 4, 5) : IN_ORDER(a, 0, 0, 0, 0, 0, 1, 2, 3);
}
OP Ints ints_down(Ints a, int n) {
    if (n == 1) return IN_ORDER(a, 1, 2, 3, 4, 5, 6, 7, 7);
    return n == 2 ? IN_ORDER(a, 2, 3, 4, 5, 6, 7, 7, 7) : IN_ORDER(a, 4, 5, 6, 7, 7, 7, 7, 7);
}
OP Ints ints_reversed(Ints a) { return IN_ORDER(a, 7, 6, 5, 4, 3, 2, 1, 0); }
OP Ints ints_last(Ints a) { return IN_ORDER(a, 7, 7, 7, 7, 7, 7, 7, 7); }
OP int32_t ints_least(Ints a) {
    return baseline_ints_least(_mm_min_epi32(_mm256_castsi256_si128(a), _mm256_extracti128_si256(a, 1)));
}
OP Ints ints_low_halves(Words a, Words b) { return _mm256_permute4x64_epi64(HALVES(a, b, 0x88), 0xD8); }
OP Ints ints_high_halves(Words a, Words b) { return _mm256_permute4x64_epi64(HALVES(a, b, 0xDD), 0xD8); }

OP Reals reals_load_floats(const float *from) { return _mm256_cvtps_pd(_mm_loadu_ps(from)); }
OP Reals reals_of(const double *a) { return _mm256_setr_pd(a[0], a[1], a[2], a[3]); }
OP Reals reals_less(Reals a, Reals b) { return _mm256_cmp_pd(a, b, _CMP_LT_OQ); }
OP Reals reals_select(Reals mask, Reals a, Reals b) { return _mm256_blendv_pd(b, a, mask); }
OP Reals reals_up(Reals a) { return _mm256_permute4x64_pd(a, _MM_SHUFFLE(2, 1, 0, 0)); }
OP Reals reals_down(Reals a) { return _mm256_permute4x64_pd(a, _MM_SHUFFLE(3, 3, 2, 1)); }
OP double reals_least(Reals a) {
    return baseline_reals_least(_mm_min_pd(_mm256_castpd256_pd128(a), _mm256_extractf128_pd(a, 1)));
}

OP Words words_zero(Words a) { return _mm256_cmpeq_epi64(a, words_all(0)); }
#else
#define IN_ORDER(a, first, second, third, fourth) _mm_shuffle_epi32(a, _MM_SHUFFLE(fourth, third, second, first))
OP Ints ints_load_shorts(const int16_t *from) {
    Ints shorts = _mm_loadl_epi64((const __m128i *)from);
    return _mm_srai_epi32(_mm_unpacklo_epi16(shorts, shorts), 16);
}
OP Ints ints_of(const int32_t *a) { return _mm_setr_epi32(a[0], a[1], a[2], a[3]); }
OP Ints ints_select(Ints mask, Ints a, Ints b) { return ints_or(ints_and(mask, a), _mm_andnot_si128(mask, b)); }
OP Ints ints_min(Ints a, Ints b) { return ints_select(ints_less(a, b), a, b); }
OP Ints ints_max(Ints a, Ints b) { return ints_select(ints_less(a, b), b, a); }
OP Ints ints_up(Ints a, int n) {
    return n == 1 ? IN_ORDER(a, 0, 0, 1, 2) : n == 2 ? IN_ORDER(a, 0, 0, 0, 1) : IN_ORDER(a, 0, 0, 0, 0);
}
OP Ints ints_last(Ints a) { return IN_ORDER(a, 3, 3, 3, 3); }
OP Ints ints_down(Ints a, int n) {
    return n == 1 ? IN_ORDER(a, 1, 2, 3, 3) : n == 2 ? IN_ORDER(a, 2, 3, 3, 3) : ints_last(a);
}
OP Ints ints_reversed(Ints a) { return IN_ORDER(a, 3, 2, 1, 0); }
OP int32_t ints_least(Ints a) {
    a = ints_min(a, ints_down(a, 2));
    return _mm_cvtsi128_si32(ints_min(a, ints_down(a, 1)));
}
OP Ints ints_low_halves(Words a, Words b) { return HALVES(a, b, 0x88); }
OP Ints ints_high_halves(Words a, Words b) { return HALVES(a, b, 0xDD); }

OP Reals reals_load_floats(const float *from) {
    return _mm_cvtps_pd(AS_FLOATS(_mm_loadl_epi64((const __m128i *)from)));
}
OP Reals reals_of(const double *a) { return _mm_setr_pd(a[0], a[1]); }
OP Reals reals_less(Reals a, Reals b) { return _mm_cmplt_pd(a, b); }
OP Reals reals_select(Reals mask, Reals a, Reals b) { return reals_or(_mm_and_pd(mask, a), _mm_andnot_pd(mask, b)); }
OP Reals reals_up(Reals a) { return _mm_unpacklo_pd(a, a); }
OP Reals reals_down(Reals a) { return _mm_unpackhi_pd(a, a); }
OP double reals_least(Reals a) { return _mm_cvtsd_f64(reals_min(a, reals_down(a))); }

OP Words words_zero(Words a) { return ints_equal(ints_or(a, IN_ORDER(a, 1, 0, 3, 2)), ints_all(0)); }
#endif

#undef OP
#undef MM
#undef SI
#undef AS_FLOATS
#undef AS_REALS
#undef HALVES
#undef IN_ORDER

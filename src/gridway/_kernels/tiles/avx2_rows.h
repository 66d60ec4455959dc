/* A row of a tile in AVX2 registers. The plain twins in tile_work.h say what each operation does. */

#define Row avx2_narrow_Row
typedef __m256i Row;

INLINE Row avx2_narrow_load(const int32_t *from) { return _mm256_loadu_si256((const Row *)from); }
INLINE Row avx2_narrow_load_costs(const int16_t *from) {
    Row costs = _mm256_cvtepi16_epi32(_mm_loadu_si128((const __m128i *)from));
    return _mm256_and_si256(costs, _mm256_set1_epi32(NARROW_INFINITY));
}
INLINE void avx2_narrow_store(int32_t *to, Row row) { _mm256_storeu_si256((Row *)to, row); }
INLINE Row avx2_narrow_add(Row a, Row b) { return _mm256_add_epi32(a, b); }
INLINE Row avx2_narrow_least(Row a, Row b) { return _mm256_min_epi32(a, b); }
INLINE int avx2_narrow_any_less(Row a, Row b) { return _mm256_movemask_epi8(_mm256_cmpgt_epi32(b, a)); }

INLINE int32_t avx2_narrow_least_gain(Row offers, Row known) {
    Row gains = _mm256_blendv_epi8(_mm256_set1_epi32(NARROW_INFINITY), offers, _mm256_cmpgt_epi32(known, offers));
    __m128i half = _mm_min_epi32(_mm256_castsi256_si128(gains), _mm256_extracti128_si256(gains, 1));
    half = _mm_min_epi32(half, _mm_shuffle_epi32(half, _MM_SHUFFLE(1, 0, 3, 2)));
    return _mm_cvtsi128_si32(_mm_min_epi32(half, _mm_shuffle_epi32(half, _MM_SHUFFLE(2, 3, 0, 1))));
}

INLINE Row avx2_narrow_sideways(Row row, Row costs, int backward) {
    Row from = backward ? _mm256_add_epi32(row, costs) : row;
    Row left = _mm256_permutevar8x32_epi32(from, _mm256_setr_epi32(1, 0, 1, 2, 3, 4, 5, 6));
    Row right = _mm256_permutevar8x32_epi32(from, _mm256_setr_epi32(1, 2, 3, 4, 5, 6, 7, 6));
    Row offers = _mm256_min_epi32(left, right);
    return _mm256_min_epi32(row, backward ? offers : _mm256_add_epi32(offers, costs));
}

/* Whether a tile has no walls, and one cost. */
INLINE int is_flat(const int16_t *costs) {
    Row first = _mm256_set1_epi16(costs[0]), differences = _mm256_setzero_si256();
    for (int at = 0; at < 64; at += 16) {
        differences = _mm256_or_si256(differences, _mm256_xor_si256(first, _mm256_loadu_si256((const Row *)(costs + at))));
    }
    return _mm256_testz_si256(differences, differences) & (costs[0] > 0);
}

INLINE Row leap(Row row, Row left, Row right, Row price) {
    Row least = _mm256_min_epi32(_mm256_permutevar8x32_epi32(row, left), _mm256_permutevar8x32_epi32(row, right));
    return _mm256_min_epi32(row, _mm256_add_epi32(least, price));
}

/* Settle a row of one cost, by leaps of 1, 2 and 4. One from past the end comes from the end, and only overpays. */
INLINE Row settle_flat_row(Row row, Row cost) {
    row = leap(row, _mm256_setr_epi32(0, 0, 1, 2, 3, 4, 5, 6), _mm256_setr_epi32(1, 2, 3, 4, 5, 6, 7, 7), cost);
    cost = _mm256_add_epi32(cost, cost);
    row = leap(row, _mm256_setr_epi32(0, 0, 0, 1, 2, 3, 4, 5), _mm256_setr_epi32(2, 3, 4, 5, 6, 7, 7, 7), cost);
    cost = _mm256_add_epi32(cost, cost);
    return leap(row, _mm256_setr_epi32(0, 0, 0, 0, 0, 1, 2, 3), _mm256_setr_epi32(4, 5, 6, 7, 7, 7, 7, 7), cost);
}

#undef Row
#define Row avx2_wide_Row
/* Columns 0, 4, 2, 6 and 1, 5, 3, 7: the neighbours of each half are all in the other. */
typedef struct {
    __m256d even, odd;
} Row;

INLINE Row avx2_wide_load(const double *from) {
    __m256d first = _mm256_loadu_pd(from), second = _mm256_loadu_pd(from + 4);
    return (Row){_mm256_unpacklo_pd(first, second), _mm256_unpackhi_pd(first, second)};
}
INLINE Row avx2_wide_load_costs(const double *from) { return avx2_wide_load(from); }
INLINE void avx2_wide_store(double *to, Row row) {
    _mm256_storeu_pd(to, _mm256_unpacklo_pd(row.even, row.odd));
    _mm256_storeu_pd(to + 4, _mm256_unpackhi_pd(row.even, row.odd));
}
INLINE Row avx2_wide_add(Row a, Row b) { return (Row){_mm256_add_pd(a.even, b.even), _mm256_add_pd(a.odd, b.odd)}; }
INLINE Row avx2_wide_least(Row a, Row b) { return (Row){_mm256_min_pd(a.even, b.even), _mm256_min_pd(a.odd, b.odd)}; }
INLINE int avx2_wide_any_less(Row a, Row b) {
    __m256d even = _mm256_cmp_pd(a.even, b.even, _CMP_LT_OQ), odd = _mm256_cmp_pd(a.odd, b.odd, _CMP_LT_OQ);
    return _mm256_movemask_pd(_mm256_or_pd(even, odd));
}

INLINE __m256d gains_of(__m256d offers, __m256d known) {
    return _mm256_blendv_pd(_mm256_set1_pd(INFINITY), offers, _mm256_cmp_pd(offers, known, _CMP_LT_OQ));
}

INLINE double avx2_wide_least_gain(Row offers, Row known) {
    __m256d gains = _mm256_min_pd(gains_of(offers.even, known.even), gains_of(offers.odd, known.odd));
    __m128d half = _mm_min_pd(_mm256_castpd256_pd128(gains), _mm256_extractf128_pd(gains, 1));
    return _mm_cvtsd_f64(_mm_min_pd(half, _mm_unpackhi_pd(half, half)));
}

INLINE Row avx2_wide_sideways(Row row, Row costs, int backward) {
    __m256d from = backward ? _mm256_add_pd(row.odd, costs.odd) : row.odd;
    __m256d offers = _mm256_min_pd(from, _mm256_permute4x64_pd(from, _MM_SHUFFLE(1, 0, 2, 0)));
    row.even = _mm256_min_pd(row.even, backward ? offers : _mm256_add_pd(offers, costs.even));
    from = backward ? _mm256_add_pd(row.even, costs.even) : row.even;
    offers = _mm256_min_pd(from, _mm256_permute4x64_pd(from, _MM_SHUFFLE(3, 1, 3, 2)));
    row.odd = _mm256_min_pd(row.odd, backward ? offers : _mm256_add_pd(offers, costs.odd));
    return row;
}

#undef Row

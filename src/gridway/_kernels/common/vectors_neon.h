/* The operations of vectors.h in NEON. */
#define OP VECTOR_INLINE
typedef int32x4_t Ints;
typedef float64x2_t Reals;
typedef uint64x2_t Words;

OP Ints ints_all(int32_t value) { return vdupq_n_s32(value); }
OP Ints ints_load(const int32_t *from) { return vld1q_s32(from); }
OP Ints ints_load_shorts(const int16_t *from) { return vmovl_s16(vld1_s16(from)); }
OP void ints_store(int32_t *to, Ints a) { vst1q_s32(to, a); }
OP Ints ints_of(const int32_t *a) {
    return vsetq_lane_s32(a[3], vsetq_lane_s32(a[2], vsetq_lane_s32(a[1], ints_all(a[0]), 1), 2), 3);
}
OP Ints ints_add(Ints a, Ints b) { return vaddq_s32(a, b); }
OP Ints ints_sub(Ints a, Ints b) {
    return vreinterpretq_s32_u32(vsubq_u32(vreinterpretq_u32_s32(a), vreinterpretq_u32_s32(b)));
}
OP Ints ints_min(Ints a, Ints b) { return vminq_s32(a, b); }
OP Ints ints_max(Ints a, Ints b) { return vmaxq_s32(a, b); }
OP Ints ints_and(Ints a, Ints b) { return vandq_s32(a, b); }
OP Ints ints_or(Ints a, Ints b) { return vorrq_s32(a, b); }
OP Ints ints_less(Ints a, Ints b) { return vreinterpretq_s32_u32(vcltq_s32(a, b)); }
OP Ints ints_equal(Ints a, Ints b) { return vreinterpretq_s32_u32(vceqq_s32(a, b)); }
OP Ints ints_select(Ints mask, Ints a, Ints b) { return vbslq_s32(vreinterpretq_u32_s32(mask), a, b); }
OP int ints_bits(Ints mask) {
    static const int32_t bits[] = {1, 2, 4, 8};
    return vaddvq_s32(ints_and(mask, ints_load(bits)));
}
OP Ints ints_up(Ints a, int n) {
    Ints first = vdupq_laneq_s32(a, 0);
    return n == 1 ? vextq_s32(first, a, 3) : n == 2 ? vextq_s32(first, a, 2) : first;
}
OP Ints ints_last(Ints a) { return vdupq_laneq_s32(a, 3); }
OP Ints ints_down(Ints a, int n) {
    return n == 1 ? vextq_s32(a, ints_last(a), 1) : n == 2 ? vextq_s32(a, ints_last(a), 2) : ints_last(a);
}
OP Ints ints_reversed(Ints a) { return vrev64q_s32(vextq_s32(a, a, 2)); }
OP int32_t ints_least(Ints a) { return vminvq_s32(a); }
OP Ints ints_log2(Ints a) { return ints_sub(ints_all(31), vclzq_s32(a)); }
OP Ints ints_low_halves(Words a, Words b) { return vuzp1q_s32(vreinterpretq_s32_u64(a), vreinterpretq_s32_u64(b)); }
OP Ints ints_high_halves(Words a, Words b) { return vuzp2q_s32(vreinterpretq_s32_u64(a), vreinterpretq_s32_u64(b)); }

OP Words words_all(uint64_t value) { return vdupq_n_u64(value); }
OP Words words_load(const uint64_t *from) { return vld1q_u64(from); }
OP void words_store(uint64_t *to, Words a) { vst1q_u64(to, a); }
OP Words words_of_reals(Reals a) { return vreinterpretq_u64_f64(a); }
OP Reals reals_of_words(Words a) { return vreinterpretq_f64_u64(a); }
OP Words words_add(Words a, Words b) { return vaddq_u64(a, b); }
OP Words words_sub(Words a, Words b) { return vsubq_u64(a, b); }
OP Words words_zero(Words a) { return vceqzq_u64(a); }
OP Words words_and(Words a, Words b) { return vandq_u64(a, b); }
OP Words words_or(Words a, Words b) { return vorrq_u64(a, b); }
OP Words words_without(Words a, Words b) { return vbicq_u64(a, b); }
OP Words words_left(Words a, int count) { return vshlq_u64(a, vdupq_n_s64(count)); }
OP Words words_right(Words a, int count) { return words_left(a, -count); }

OP Reals reals_all(double value) { return vdupq_n_f64(value); }
OP Reals reals_load(const double *from) { return vld1q_f64(from); }
OP Reals reals_load_floats(const float *from) { return vcvt_f64_f32(vld1_f32(from)); }
OP void reals_store(double *to, Reals a) { vst1q_f64(to, a); }
OP Reals reals_of(const double *a) { return vsetq_lane_f64(a[1], reals_all(a[0]), 1); }
OP Reals reals_add(Reals a, Reals b) { return vaddq_f64(a, b); }
OP Reals reals_mul(Reals a, Reals b) { return vmulq_f64(a, b); }
OP Reals reals_sub(Reals a, Reals b) { return vsubq_f64(a, b); }
OP Reals reals_div(Reals a, Reals b) { return vdivq_f64(a, b); }
OP Reals reals_abs(Reals a) { return vabsq_f64(a); }
OP Reals reals_min(Reals a, Reals b) { return vminq_f64(a, b); }
OP Reals reals_max(Reals a, Reals b) { return vmaxq_f64(a, b); }
OP Reals reals_or(Reals a, Reals b) {
    return vreinterpretq_f64_u64(words_or(vreinterpretq_u64_f64(a), vreinterpretq_u64_f64(b)));
}
OP Reals reals_less(Reals a, Reals b) { return vreinterpretq_f64_u64(vcltq_f64(a, b)); }
OP Reals reals_select(Reals mask, Reals a, Reals b) { return vbslq_f64(vreinterpretq_u64_f64(mask), a, b); }
OP int reals_bits(Reals mask) {
    static const uint64_t bits[] = {1, 2};
    return (int)vaddvq_u64(words_and(vreinterpretq_u64_f64(mask), words_load(bits)));
}
OP Reals reals_up(Reals a) { return vdupq_laneq_f64(a, 0); }
OP Reals reals_down(Reals a) { return vdupq_laneq_f64(a, 1); }
OP double reals_least(Reals a) { return vminvq_f64(a); }
#undef OP

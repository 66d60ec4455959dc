/* The operations of vectors.h in plain C, for other processors. A mask of reals holds 1 and 0. */
#define OP VECTOR_INLINE
#define EACH(Type, count, value) { Type made; UNROLLED(i, count) made.at[i] = (value); return made; }
#define INTS(value) EACH(Ints, 4, (int32_t)(value))
#define REALS(value) EACH(Reals, 2, value)
#define WORDS_OF(value) EACH(Words, 2, value)
#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define GREATER(a, b) ((a) < (b) ? (b) : (a))
typedef struct { int32_t at[4]; } Ints;
typedef struct { double at[2]; } Reals;
typedef struct { uint64_t at[2]; } Words;

OP Ints ints_all(int32_t value) INTS(value)
OP Ints ints_load(const int32_t *from) INTS(from[i])
OP Ints ints_load_shorts(const int16_t *from) INTS(from[i])
OP void ints_store(int32_t *to, Ints a) { memcpy(to, &a, sizeof a); }
OP Ints ints_of(const int32_t *a) INTS(a[i])
OP Ints ints_add(Ints a, Ints b) INTS(a.at[i] + b.at[i])
OP Ints ints_sub(Ints a, Ints b) INTS((uint32_t)a.at[i] - (uint32_t)b.at[i])
OP Ints ints_min(Ints a, Ints b) INTS(LESSER(a.at[i], b.at[i]))
OP Ints ints_max(Ints a, Ints b) INTS(GREATER(a.at[i], b.at[i]))
OP Ints ints_and(Ints a, Ints b) INTS(a.at[i] & b.at[i])
OP Ints ints_or(Ints a, Ints b) INTS(a.at[i] | b.at[i])
OP Ints ints_less(Ints a, Ints b) INTS(-(a.at[i] < b.at[i]))
OP Ints ints_equal(Ints a, Ints b) INTS(-(a.at[i] == b.at[i]))
OP Ints ints_select(Ints mask, Ints a, Ints b) INTS(mask.at[i] ? a.at[i] : b.at[i])
OP int ints_bits(Ints mask) { return (mask.at[0] & 1) | (mask.at[1] & 2) | (mask.at[2] & 4) | (mask.at[3] & 8); }
OP Ints ints_up(Ints a, int n) INTS(a.at[GREATER(i - n, 0)])
OP Ints ints_down(Ints a, int n) INTS(a.at[LESSER(i + n, 3)])
OP Ints ints_reversed(Ints a) INTS(a.at[3 - i])
OP Ints ints_last(Ints a) INTS(a.at[3])
OP int32_t ints_least(Ints a) { return LESSER(LESSER(a.at[0], a.at[1]), LESSER(a.at[2], a.at[3])); }
OP Ints ints_log2(Ints a) INTS(a.at[i] ? lowest_bit((uint32_t)a.at[i]) : -1)
OP Ints ints_low_halves(Words a, Words b) INTS((i < 2 ? a : b).at[i & 1])
OP Ints ints_high_halves(Words a, Words b) INTS((i < 2 ? a : b).at[i & 1] >> 32)

OP Reals reals_all(double value) REALS(value)
OP Reals reals_load(const double *from) REALS(from[i])
OP Reals reals_load_floats(const float *from) REALS(from[i])
OP void reals_store(double *to, Reals a) { memcpy(to, &a, sizeof a); }
OP Reals reals_of(const double *a) REALS(a[i])
OP Reals reals_add(Reals a, Reals b) REALS(a.at[i] + b.at[i])
OP Reals reals_mul(Reals a, Reals b) REALS(a.at[i] * b.at[i])
OP Reals reals_sub(Reals a, Reals b) REALS(a.at[i] - b.at[i])
OP Reals reals_div(Reals a, Reals b) REALS(a.at[i] / b.at[i])
OP Reals reals_abs(Reals a) REALS(a.at[i] < 0 ? -a.at[i] : a.at[i])
OP Reals reals_min(Reals a, Reals b) REALS(LESSER(a.at[i], b.at[i]))
OP Reals reals_max(Reals a, Reals b) REALS(GREATER(a.at[i], b.at[i]))
OP Reals reals_or(Reals a, Reals b) { return reals_max(a, b); }
OP Reals reals_less(Reals a, Reals b) REALS(a.at[i] < b.at[i])
OP Reals reals_select(Reals mask, Reals a, Reals b) REALS(mask.at[i] ? a.at[i] : b.at[i])
OP int reals_bits(Reals mask) { return (int)(mask.at[0] + 2 * mask.at[1]); }
OP Reals reals_up(Reals a) REALS(a.at[0])
OP Reals reals_down(Reals a) REALS(a.at[1])
OP double reals_least(Reals a) { return LESSER(a.at[0], a.at[1]); }

OP Words words_all(uint64_t value) WORDS_OF(value)
OP Words words_load(const uint64_t *from) WORDS_OF(from[i])
OP void words_store(uint64_t *to, Words a) { memcpy(to, &a, sizeof a); }
OP Words words_of_reals(Reals a) { Words made; memcpy(&made, &a, sizeof a); return made; }
OP Reals reals_of_words(Words a) { Reals made; memcpy(&made, &a, sizeof a); return made; }
OP Words words_add(Words a, Words b) WORDS_OF(a.at[i] + b.at[i])
OP Words words_sub(Words a, Words b) WORDS_OF(a.at[i] - b.at[i])
OP Words words_and(Words a, Words b) WORDS_OF(a.at[i] & b.at[i])
OP Words words_or(Words a, Words b) WORDS_OF(a.at[i] | b.at[i])
OP Words words_without(Words a, Words b) WORDS_OF(a.at[i] & ~b.at[i])
OP Words words_left(Words a, int count) WORDS_OF(a.at[i] << count)
OP Words words_right(Words a, int count) WORDS_OF(a.at[i] >> count)
OP Words words_zero(Words a) WORDS_OF(a.at[i] ? 0 : UINT64_MAX)

#undef OP
#undef EACH
#undef INTS
#undef REALS
#undef WORDS_OF
#undef LESSER
#undef GREATER

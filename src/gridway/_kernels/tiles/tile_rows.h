/* A line of eight numbers, in PARTS vectors. tile_work.h includes this for each kind of number and back end.
 *
 * Part k holds columns k, k + PARTS and so on, so that only one part is shuffled to move the line by a column. */
#if IS_WIDE
#define NAMED(name) VECTOR(wide_##name)
#define OP(name) reals_##name
#define UP(part) reals_up(part)
#define DOWN(part) reals_down(part)
#define Part Reals
#define LANES REAL_LANES
#define Total double
#define UNREACHED_TOTAL INFINITY
#define LOWEST_TOTAL (-INFINITY)
#else
#define NAMED(name) VECTOR(narrow_##name)
#define OP(name) ints_##name
#define UP(part) ints_up(part, 1)
#define DOWN(part) ints_down(part, 1)
#define Part Ints
#define LANES INT_LANES
#define Total int32_t
#define UNREACHED_TOTAL NARROW_INFINITY
#define LOWEST_TOTAL (-1)
#endif
#define Line NAMED(Line)
#define PARTS (8 / LANES)
#define PLACE(x) ((x) % PARTS * LANES + (x) / PARTS)
#define EACH_PART(value) { Line made; UNROLLED(k, PARTS) made.parts[k] = (value); return made; }

typedef struct {
    Part parts[PARTS];
} Line;

/* By a bit for each column: the lowest number where it is set, and infinity elsewhere. */
static Total NAMED(barriers)[256][8];

static void NAMED(fill_tables)(void) {
    for (int bits = 0; bits < 256; bits++) {
        for (int x = 0; x < 8; x++) NAMED(barriers)[bits][PLACE(x)] = bits >> x & 1 ? LOWEST_TOTAL : UNREACHED_TOTAL;
    }
}

VECTOR_INLINE Line NAMED(all)(Total value) EACH_PART(OP(all)(value))
VECTOR_INLINE Line NAMED(load)(const Total *from) EACH_PART(OP(load)(from + k * LANES))
VECTOR_INLINE void NAMED(store)(Total *to, Line line) { UNROLLED(k, PARTS) OP(store)(to + k * LANES, line.parts[k]); }
VECTOR_INLINE Line NAMED(add)(Line a, Line b) EACH_PART(OP(add)(a.parts[k], b.parts[k]))
VECTOR_INLINE Line NAMED(min)(Line a, Line b) EACH_PART(OP(min)(a.parts[k], b.parts[k]))

/* Infinity in each column whose bit is not set. */
VECTOR_INLINE Line NAMED(only)(Line a, unsigned bits)
    EACH_PART(OP(max)(a.parts[k], OP(load)(NAMED(barriers)[bits & 255] + k * LANES)))

VECTOR_INLINE Part NAMED(less)(Line a, Line b) {
    Part any = OP(less)(a.parts[0], b.parts[0]);
    UNROLLED(k, PARTS) if (k) any = OP(or)(any, OP(less)(a.parts[k], b.parts[k]));
    return any;
}

/* The offers that improve on what is known, and infinity elsewhere, folded into `least`. */
VECTOR_INLINE Part NAMED(gains)(Part least, Line offers, Line known) {
    UNROLLED(k, PARTS) {
        Part is_gain = OP(less)(offers.parts[k], known.parts[k]);
        least = OP(min)(least, OP(select)(is_gain, offers.parts[k], OP(all)(UNREACHED_TOTAL)));
    }
    return least;
}

/* Part k of the line moved by `dx` columns, from -1 to 1. The column that is left empty gets column PARTS - 1, counted
 * from its end, or with `is_filled` infinity. */
VECTOR_INLINE Part NAMED(moved_part)(Line a, int k, int dx, int is_filled) {
    if (k - dx >= 0 && k - dx < PARTS) return a.parts[(k - dx) & (PARTS - 1)];
    Part moved = dx > 0 ? UP(a.parts[PARTS - 1]) : DOWN(a.parts[0]);
    return is_filled ? OP(max)(moved, OP(load)(NAMED(barriers)[dx > 0 ? 0xFE : 0x7F] + k * LANES)) : moved;
}
VECTOR_INLINE Line NAMED(moved)(Line a, int dx, int is_filled) EACH_PART(NAMED(moved_part)(a, k, dx, is_filled))

VECTOR_INLINE Line NAMED(column)(const Total *first) {
    Total values[8];
    UNROLLED(y, 8) values[PLACE(y)] = first[8 * y];
    EACH_PART(OP(of)(values + k * LANES))
}

#if IS_WIDE
VECTOR_INLINE double NAMED(cost)(const void *costs, int at, int has_floats) {
    return has_floats ? ((const float *)costs)[at] : ((const double *)costs)[at];
}
VECTOR_INLINE Line NAMED(cost_row)(const void *costs, int y, int has_floats) {
    if (has_floats) EACH_PART(reals_load_floats((const float *)costs + 8 * y + k * LANES))
    return NAMED(load)((const double *)costs + 8 * y);
}
VECTOR_INLINE Line NAMED(cost_column)(const void *costs, int x, int has_floats) {
    if (!has_floats) return NAMED(column)((const double *)costs + PLACE(x));
    double values[8];
    UNROLLED(y, 8) values[PLACE(y)] = ((const float *)costs)[8 * y + PLACE(x)];
    EACH_PART(reals_of(values + k * LANES))
}
VECTOR_INLINE Line NAMED(step_costs)(Line origin, Line target, double length)
    EACH_PART(reals_mul(reals_add(origin.parts[k], target.parts[k]), reals_all(length)))
#else
VECTOR_INLINE int32_t NAMED(cost)(const void *costs, int at, int has_floats) {
    return ((const int16_t *)costs)[at] & NARROW_INFINITY;
}
VECTOR_INLINE Line NAMED(cost_row)(const void *costs, int y, int has_floats)
    EACH_PART(ints_and(ints_load_shorts((const int16_t *)costs + 8 * y + k * LANES), ints_all(NARROW_INFINITY)))
VECTOR_INLINE Line NAMED(cost_column)(const void *costs, int x, int has_floats) {
    int32_t values[8];
    UNROLLED(y, 8) values[PLACE(y)] = ((const int16_t *)costs)[8 * y + PLACE(x)];
    EACH_PART(ints_and(ints_of(values + k * LANES), ints_all(NARROW_INFINITY)))
}
/* Narrow tiles have steps of length 1 that pay one cost. A sum of two infinities would overflow a total. */
VECTOR_INLINE Line NAMED(step_costs)(Line origin, Line target, double length)
    EACH_PART(ints_max(origin.parts[k], target.parts[k]))
#endif

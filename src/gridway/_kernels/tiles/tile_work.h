/* The body of a TileWork. tiles.h includes it once for each, with NAMED, IS_WIDE, IS_PLAIN and TARGET set. */
#if IS_WIDE
#define Total double
#define Cost double
#define UNREACHED_TOTAL INFINITY
#define COST_OF(stored) (stored)
#else
#define Total int32_t
#define Cost int16_t
#define UNREACHED_TOTAL NARROW_INFINITY
#define COST_OF(stored) ((stored) & NARROW_INFINITY)
#endif
#define Row NAMED(Row)

#if IS_PLAIN
typedef struct {
    Total at[8];
} Row;

INLINE Total NAMED(lesser)(Total a, Total b) { return a < b ? a : b; }
INLINE Row NAMED(load)(const Total *from) { Row row; EIGHT(x) row.at[x] = from[x]; return row; }
INLINE Row NAMED(load_costs)(const Cost *from) { Row row; EIGHT(x) row.at[x] = COST_OF(from[x]); return row; }
INLINE void NAMED(store)(Total *to, Row row) { EIGHT(x) to[x] = row.at[x]; }
INLINE Row NAMED(add)(Row a, Row b) { EIGHT(x) a.at[x] += b.at[x]; return a; }
INLINE Row NAMED(least)(Row a, Row b) { EIGHT(x) a.at[x] = NAMED(lesser)(a.at[x], b.at[x]); return a; }
INLINE int NAMED(any_less)(Row a, Row b) { int any = 0; EIGHT(x) any |= a.at[x] < b.at[x]; return any; }

/* The least of the offers that better what is known. */
INLINE Total NAMED(least_gain)(Row offers, Row known) {
    Total least = UNREACHED_TOTAL;
    EIGHT(x) least = NAMED(lesser)(least, offers.at[x] < known.at[x] ? offers.at[x] : least);
    return least;
}

/* Carry each total at least one step to the left and to the right. */
INLINE Row NAMED(sideways)(Row row, Row costs, int backward) {
    for (int x = 1; x < 8; x++) row.at[x] = NAMED(lesser)(row.at[x], row.at[x - 1] + costs.at[x - backward]);
    for (int x = 6; x >= 0; x--) row.at[x] = NAMED(lesser)(row.at[x], row.at[x + 1] + costs.at[x + backward]);
    return row;
}
#endif

/* Offer the totals along one edge to the cells that face them. Both lines have their cells `stride` apart. */
INLINE double NAMED(offer)(Tile own, int edge, Tile other, int facing, int stride, int backward) {
    const Cost *paid = backward ? (const Cost *)own.costs + edge : (const Cost *)other.costs + facing;
    Total *theirs = (Total *)other.totals + facing;
    Total *from = (Total *)own.totals + edge, *to = theirs, own_column[8], their_column[8];
    const Cost *costs = paid;
    Cost cost_column[8];
    if (stride > 1) {
        EIGHT(at) own_column[at] = from[at * stride];
        EIGHT(at) their_column[at] = theirs[at * stride];
        EIGHT(at) cost_column[at] = paid[at * stride];
        from = own_column, to = their_column, costs = cost_column;
    }
    Row offers = NAMED(add)(NAMED(load)(from), NAMED(load_costs)(costs)), known = NAMED(load)(to);
    if (!NAMED(any_less)(offers, known)) return INFINITY;
    NAMED(store)(to, NAMED(least)(offers, known));
    if (stride > 1) {
        EIGHT(at) theirs[at * stride] = to[at];
    }
    return NAMED(least_gain)(offers, known);
}

INLINE void NAMED(settle_columns)(Row *rows, const Row *costs, int backward) {
    EIGHT(y) if (y) rows[y] = NAMED(least)(rows[y], NAMED(add)(rows[y - 1], costs[y - backward]));
    EIGHT(y) if (y) rows[7 - y] = NAMED(least)(rows[7 - y], NAMED(add)(rows[8 - y], costs[7 - y + backward]));
}

INLINE void NAMED(settle_rows)(Row *rows, const Cost *stored, int backward) {
    Row costs[8];
#if !IS_PLAIN && !IS_WIDE
    if (is_flat(stored)) {
        EIGHT(y) costs[y] = NAMED(load_costs)(stored);
        EIGHT(y) rows[y] = settle_flat_row(rows[y], costs[y]);
        NAMED(settle_columns)(rows, costs, backward);
        return;
    }
#endif
    EIGHT(y) costs[y] = NAMED(load_costs)(stored + 8 * y);
    for (int has_gained = 1; has_gained;) {
#if !IS_PLAIN
        EIGHT(y) rows[y] = NAMED(sideways)(rows[y], costs[y], backward);
#endif
        NAMED(settle_columns)(rows, costs, backward);
        has_gained = 0;
        EIGHT(y) {
            Row row = NAMED(sideways)(rows[y], costs[y], backward);
            has_gained |= NAMED(any_less)(row, rows[y]);
            rows[y] = row;
        }
    }
}

INLINE void NAMED(settle_one_way)(Tile tile, const Tile *around, int backward, double *gains) {
    Row rows[8];
    EIGHT(y) rows[y] = NAMED(load)((Total *)tile.totals + 8 * y);
    NAMED(settle_rows)(rows, (const Cost *)tile.costs, backward);
    EIGHT(y) NAMED(store)((Total *)tile.totals + 8 * y, rows[y]);
    gains[0] = NAMED(offer)(tile, 0, around[0], 56, 1, backward);
    gains[1] = NAMED(offer)(tile, 56, around[1], 0, 1, backward);
    gains[2] = NAMED(offer)(tile, 0, around[2], 7, 8, backward);
    gains[3] = NAMED(offer)(tile, 7, around[3], 0, 8, backward);
}

static TARGET void NAMED(settle)(Tile tile, const Tile *around, int backward, double *gains) {
    if (backward) NAMED(settle_one_way)(tile, around, 1, gains);
    else NAMED(settle_one_way)(tile, around, 0, gains);
}

static TARGET void NAMED(clear)(void *totals) {
    for (int at = 0; at < 64; at++) ((Total *)totals)[at] = UNREACHED_TOTAL;
}

static TARGET void NAMED(write)(Tile tile, double limit, double *rows, int64_t stride) {
    const Total *totals = (Total *)tile.totals, most = (Total)(limit < UNREACHED_TOTAL ? limit : UNREACHED_TOTAL - 1);
    const Cost *costs = (const Cost *)tile.costs;
    double values[64];
    /* Infinity comes from adding, not from a branch, so that the loop is vectorised. */
    for (int at = 0; at < 64; at++) {
        int is_reached = (totals[at] <= most) & (COST_OF(costs[at]) < UNREACHED_TOTAL);
        values[at] = totals[at] + (is_reached ? 0.0 : (double)INFINITY);
    }
    EIGHT(y) memcpy(rows + y * stride, values + 8 * y, 8 * sizeof(double));
}

static const TileWork NAMED(work) = {NAMED(clear), NAMED(settle), NAMED(write)};

#undef Total
#undef Cost
#undef UNREACHED_TOTAL
#undef COST_OF
#undef Row
#undef IS_WIDE
#undef NAMED

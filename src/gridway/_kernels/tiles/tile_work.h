/* The body of a TileWork. tiles.h includes it for each kind of number and back end. */
#include "tile_rows.h"

/* Edges and layers */

/* Lower a line of a tile to the offers. Its cells are 8 apart if it is a column. Returns whether any gained. */
VECTOR_INLINE uint32_t NAMED(accept)(Line offers, Total *first, int is_column, double *gain) {
    Line known = is_column ? NAMED(column)(first) : NAMED(load)(first);
    if (!OP(bits)(NAMED(less)(offers, known))) return 0;
    Total lowered[8];
    NAMED(store)(is_column ? lowered : first, NAMED(min)(offers, known));
    UNROLLED(y, 8) if (is_column) first[8 * y] = lowered[PLACE(y)];
    *gain = OP(least)(NAMED(gains)(OP(all)(UNREACHED_TOTAL), offers, known));
    return 1;
}

VECTOR_INLINE void NAMED(cost_rows)(Line *rows, const void *costs, int has_floats) {
    if (IS_WIDE && has_floats) {
        UNROLLED(y, 8) rows[y] = NAMED(cost_row)(costs, y, 1);
    } else {
        UNROLLED(y, 8) rows[y] = NAMED(cost_row)(costs, y, 0);
    }
}

VECTOR_INLINE Line NAMED(edge_costs)(const void *costs, int at, int is_column, int has_floats) {
    return is_column ? NAMED(cost_column)(costs, at, has_floats) : NAMED(cost_row)(costs, at, has_floats);
}

VECTOR_INLINE Line NAMED(edge_totals)(const Tile *tile, int at, int is_column) {
    const Total *totals = (const Total *)tile->totals;
    return is_column ? NAMED(column)(totals + PLACE(at)) : NAMED(load)(totals + 8 * at);
}

VECTOR_INLINE uint32_t NAMED(gain_bit)(Part least, int direction, double *gains) {
    Total gain = OP(least)(least);
    gains[direction] = gain;
    return (uint32_t)(gain < UNREACHED_TOTAL) << direction;
}

/* Unit steps: straight, of length 1, and stopped only by walls. The costs themselves are the step costs. */

VECTOR_INLINE Line NAMED(unit_sideways)(Line row, Line costs, int pays_origin) {
    UNROLLED(k, PARTS) {
        Line from = pays_origin ? NAMED(add)(row, costs) : row;
        Part offers = OP(min)(NAMED(moved_part)(from, k, 1, PARTS > 2), NAMED(moved_part)(from, k, -1, PARTS > 2));
        row.parts[k] = OP(min)(row.parts[k], pays_origin ? offers : OP(add)(offers, costs.parts[k]));
    }
    return row;
}

VECTOR_INLINE void NAMED(unit_columns)(Line *rows, const Line *costs, int pays_origin) {
    UNROLLED(y, 7) rows[y + 1] = NAMED(min)(rows[y + 1], NAMED(add)(rows[y], costs[y + 1 - pays_origin]));
    UNROLLED(y, 7) rows[6 - y] = NAMED(min)(rows[6 - y], NAMED(add)(rows[7 - y], costs[6 - y + pays_origin]));
}

VECTOR_INLINE void NAMED(unit_inside)(Line *rows, const Line *costs, int pays_origin) {
#if !IS_WIDE && PARTS == 1
    /* A row of one cost is settled by leaps of 1, 2 and 4. A leap from past the end starts at the end, and
     * overestimates. */
    Ints first = ints_last(costs[0].parts[0]), is_flat = ints_less(first, ints_all(NARROW_INFINITY));
    UNROLLED(y, 8) is_flat = ints_and(is_flat, ints_equal(first, costs[y].parts[0]));
    if (ints_bits(is_flat) == 255) {
        UNROLLED(power, 3) {
            UNROLLED(y, 8) {
                Ints row = rows[y].parts[0], from = ints_min(ints_up(row, 1 << power), ints_down(row, 1 << power));
                rows[y].parts[0] = ints_min(row, ints_add(from, first));
            }
            first = ints_add(first, first);
        }
        NAMED(unit_columns)(rows, costs, pays_origin);
        return;
    }
#endif
    Part gained;
    do {
        UNROLLED(y, 8) rows[y] = NAMED(unit_sideways)(rows[y], costs[y], pays_origin);
        NAMED(unit_columns)(rows, costs, pays_origin);
        gained = OP(all)(0);
        UNROLLED(y, 8) {
            Line row = NAMED(unit_sideways)(rows[y], costs[y], pays_origin);
            gained = OP(or)(gained, NAMED(less)(row, rows[y]));
            rows[y] = row;
        }
    } while (OP(bits)(gained));
}

VECTOR_INLINE uint32_t NAMED(unit_settle)(const Stencil *stencil, Tile *const *around, int pays_origin, double *gains) {
    const Tile own = *around[CENTRE];
    const int has_floats = stencil->has_floats;
    Line rows[8], costs[8];
    uint32_t gained = 0;
    UNROLLED(y, 8) rows[y] = NAMED(load)((Total *)own.totals + 8 * y);
    NAMED(cost_rows)(costs, own.costs, has_floats);
    NAMED(unit_inside)(rows, costs, pays_origin);
    UNROLLED(y, 8) NAMED(store)((Total *)own.totals + 8 * y, rows[y]);
    UNROLLED(side, 4) {
        int is_column = side >> 1, at = side & 1 ? 7 : 0, direction = CENTRE + (is_column ? 1 : 3) * (at ? 1 : -1);
        Tile other = *around[direction];
        Line paid = pays_origin ? NAMED(edge_costs)(own.costs, at, is_column, has_floats)
                                : NAMED(edge_costs)(other.costs, 7 - at, is_column, has_floats);
        Line offers = NAMED(add)(NAMED(edge_totals)(&own, at, is_column), paid);
        Total *facing = (Total *)other.totals + (is_column ? PLACE(7 - at) : 8 * (7 - at));
        gained |= NAMED(accept)(offers, facing, is_column, gains + direction) << direction;
    }
    for (int direction = CENTRE - 9; stencil->has_layers && direction < DIRECTIONS; direction += 18) {
        Tile other = *around[direction];
        Part least = OP(all)(UNREACHED_TOTAL);
        for (int y = 0; y < 8; y++) {
            Line paid = NAMED(cost_row)(pays_origin ? own.costs : other.costs, y, has_floats);
            Line offers = NAMED(add)(NAMED(load)((Total *)own.totals + 8 * y), paid);
            Line known = NAMED(load)((Total *)other.totals + 8 * y);
            least = NAMED(gains)(least, offers, known);
            NAMED(store)((Total *)other.totals + 8 * y, NAMED(min)(offers, known));
        }
        gained |= NAMED(gain_bit)(least, direction, gains);
    }
    return gained;
}

/* Any steps. With `is_king` they go to every cell around, have length 1 and pay one cost, and only walls stop them. The
 * least of several totals can then be taken before the cost is added. */

VECTOR_INLINE const void *NAMED(paid)(const Tile *tile, int is_paid) { return is_paid ? tile->costs : NO_COSTS; }

/* Bits by the column that a step leaves, moved to the column that it enters. */
VECTOR_INLINE unsigned NAMED(entering)(uint64_t bits, int dx) {
    return (unsigned)(dx > 0 ? bits << 1 : dx < 0 ? (bits & 255) >> 1 : bits);
}

VECTOR_INLINE Line NAMED(least_of_three)(Line a) {
    return NAMED(min)(a, NAMED(min)(NAMED(moved)(a, 1, PARTS > 2), NAMED(moved)(a, -1, PARTS > 2)));
}

/* The costs that a sweep inside a tile reads. `steps` are by rows moved, columns moved and row entered. */
typedef struct {
    Line origins[8], targets[8], steps[3][3][8];
} NAMED(Costs);

/* Row y, lowered by the steps from the row `dy` before it. */
VECTOR_INLINE Line NAMED(lowered)(const Line *rows, const NAMED(Costs) *costs, int y, int dy, int is_king) {
    Line from = rows[y - dy];
    if (is_king) {
        from = NAMED(least_of_three)(NAMED(add)(from, costs->origins[y - dy]));
        return NAMED(min)(rows[y], NAMED(add)(from, costs->targets[y]));
    }
    Line straight = NAMED(min)(rows[y], NAMED(add)(from, costs->steps[dy + 1][1][y]));
    Line from_left = NAMED(add)(NAMED(moved)(from, 1, 0), costs->steps[dy + 1][2][y]);
    Line from_right = NAMED(add)(NAMED(moved)(from, -1, 0), costs->steps[dy + 1][0][y]);
    return NAMED(min)(NAMED(min)(straight, from_left), from_right);
}

VECTOR_INLINE Line NAMED(sideways)(Line row, const NAMED(Costs) *costs, int y, int is_king) {
    UNROLLED(k, PARTS) {
        Line from = is_king ? NAMED(add)(row, costs->origins[y]) : row;
        Part left = NAMED(moved_part)(from, k, 1, is_king && PARTS > 2);
        Part right = NAMED(moved_part)(from, k, -1, is_king && PARTS > 2);
        Part offers = is_king
            ? OP(add)(OP(min)(left, right), costs->targets[y].parts[k])
            : OP(min)(OP(add)(left, costs->steps[1][2][y].parts[k]), OP(add)(right, costs->steps[1][0][y].parts[k]));
        row.parts[k] = OP(min)(row.parts[k], offers);
    }
    return row;
}

/* A step that would leave the tile, or that is not allowed, costs infinity. */
VECTOR_INLINE void NAMED(fill_steps)(NAMED(Costs) *costs, const Stencil *stencil, const uint64_t *exits) {
    UNROLLED(across, 3) {
        int dx = across - 1;
        Line origins[8];
        UNROLLED(y, 8) origins[y] = NAMED(moved)(costs->origins[y], dx, 1);
        UNROLLED(down, 3) if (dx || down != 1) {
            int dy = down - 1;
            double length = stencil->lengths[DIRECTION(0, dy, dx)];
            UNROLLED(y, 8) if (y + dy >= 0 && y + dy < 8) {
                costs->steps[down][across][y + dy] = NAMED(step_costs)(origins[y], costs->targets[y + dy], length);
            }
        }
    }
    for (int way = 0; (exits || !stencil->has_diagonals) && way < 9; way++) {
        int dy = way / 3 - 1, dx = way % 3 - 1;
        uint64_t bits = dy && dx && !stencil->has_diagonals ? 0 : exits ? exits[9 + way] : ~(uint64_t)0;
        Line *steps = costs->steps[dy + 1][dx + 1];
        for (int y = dy < 0; (dy || dx) && ~bits && y < 8 - (dy > 0); y++) {
            steps[y + dy] = NAMED(only)(steps[y + dy], NAMED(entering)(bits >> 8 * y, dx));
        }
    }
}

VECTOR_INLINE void NAMED(read_costs)(NAMED(Costs) *costs, const Stencil *stencil, const Tile *own,
                                     const uint64_t *exits, int is_king) {
    NAMED(cost_rows)(costs->origins, NAMED(paid)(own, stencil->pays_origin), stencil->has_floats);
    NAMED(cost_rows)(costs->targets, NAMED(paid)(own, stencil->pays_target), stencil->has_floats);
    if (!is_king) NAMED(fill_steps)(costs, stencil, exits);
}

VECTOR_INLINE void NAMED(sweep)(Total *totals, NAMED(Costs) *costs, int is_king) {
    Line rows[8];
    UNROLLED(y, 8) rows[y] = NAMED(load)(totals + 8 * y);
    Part gained;
    do {
        KEEP_IN_MEMORY(*costs);
        /* The sweeps down and up take turns, since each step must wait for the one before. */
        UNROLLED(y, 7) {
            rows[y + 1] = NAMED(lowered)(rows, costs, y + 1, 1, is_king);
            rows[6 - y] = NAMED(lowered)(rows, costs, 6 - y, -1, is_king);
        }
        gained = OP(all)(0);
        UNROLLED(y, 8) {
            rows[y] = NAMED(sideways)(rows[y], costs, y, is_king);
            gained = OP(or)(gained, NAMED(less)(rows[y], NAMED(load)(totals + 8 * y)));
            NAMED(store)(totals + 8 * y, rows[y]);
        }
    } while (OP(bits)(gained));
}

/* A line that steps leave: its totals and costs, moved by -1, 0 and 1. A king has only its least offers. */
typedef struct {
    Line totals[3], costs[3];
} NAMED(Origins);

VECTOR_INLINE void NAMED(spread)(NAMED(Origins) *origins, Line totals, Line costs, int is_king) {
    if (is_king) origins->totals[1] = NAMED(least_of_three)(NAMED(add)(totals, costs));
    UNROLLED(at, 3) if (!is_king) {
        origins->totals[at] = NAMED(moved)(totals, at - 1, 1);
        origins->costs[at] = NAMED(moved)(costs, at - 1, 0);
    }
}

VECTOR_INLINE unsigned NAMED(line_bits)(uint64_t bits, int at, int is_column) {
    return (unsigned)(is_column ? (bits >> at & 0x0101010101010101) * 0x0102040810204080 >> 56 : bits >> 8 * at);
}

/* Lower `offers` by the steps from row or column `at` in a direction, and in the two beside it along that line. */
VECTOR_INLINE Line NAMED(offer)(Line offers, const NAMED(Origins) *origins, Line targets, const Stencil *stencil,
                                const uint64_t *exits, int direction, int at, int is_column, int is_king) {
    if (is_king) return NAMED(min)(offers, NAMED(add)(origins->totals[1], targets));
    UNROLLED(shift, 3) if (shift == 1 || stencil->has_diagonals) {
        int way = direction + (shift - 1) * (is_column ? 3 : 1);
        Line step = NAMED(step_costs)(origins->costs[shift], targets, stencil->lengths[way]);
        if (exits) step = NAMED(only)(step, NAMED(entering)(NAMED(line_bits)(exits[way], at, is_column), shift - 1));
        offers = NAMED(min)(offers, NAMED(add)(origins->totals[shift], step));
    }
    return offers;
}

VECTOR_INLINE uint32_t NAMED(offer_edges)(const Stencil *stencil, Tile *const *around, const uint64_t *exits,
                                          int is_column, int is_king, double *gains) {
    const Tile *own = around[CENTRE];
    const int reach = stencil->has_diagonals && stencil->has_layers, has_floats = stencil->has_floats;
    uint32_t gained = 0;
    UNROLLED(end, 2) {
        int at = 7 * end;
        NAMED(Origins) origins;
        Line costs = NAMED(edge_costs)(NAMED(paid)(own, stencil->pays_origin), at, is_column, has_floats);
        NAMED(spread)(&origins, NAMED(edge_totals)(own, at, is_column), costs, is_king);
        for (int dz = -reach; dz <= reach; dz++) {
            int direction = CENTRE + 9 * dz + (is_column ? 1 : 3) * (2 * end - 1);
            const Tile *other = around[direction];
            Line targets = NAMED(edge_costs)(NAMED(paid)(other, stencil->pays_target), 7 - at, is_column, has_floats);
            Line offers = NAMED(offer)(
                NAMED(all)(UNREACHED_TOTAL), &origins, targets, stencil, exits, direction, at, is_column, is_king
            );
            Total *facing = (Total *)other->totals + (is_column ? PLACE(7 - at) : 8 * (7 - at));
            gained |= NAMED(accept)(offers, facing, is_column, gains + direction) << direction;
        }
    }
    return gained;
}

VECTOR_INLINE Total NAMED(corner_cost)(const Stencil *stencil, const Tile *own, const Tile *other, int at, int way) {
    Total paid = NAMED(cost)(NAMED(paid)(own, stencil->pays_origin), at, stencil->has_floats)
        + NAMED(cost)(NAMED(paid)(other, stencil->pays_target), 63 - at, stencil->has_floats);
    return (Total)(IS_WIDE ? paid * stencil->lengths[way] : paid);
}

VECTOR_INLINE uint32_t NAMED(offer_corners)(const Stencil *stencil, Tile *const *around, const uint64_t *exits,
                                            double *gains) {
    const Tile *own = around[CENTRE];
    uint32_t gained = 0;
    for (int dz = -stencil->has_layers; dz <= stencil->has_layers; dz++) UNROLLED(corner, 4) {
        /* A row's first and last columns keep their places. */
        int at = 56 * (corner >> 1) + 7 * (corner & 1);
        int direction = DIRECTION(dz, (corner & 2) - 1, 2 * (corner & 1) - 1);
        const Tile *other = around[direction];
        Total *known = (Total *)other->totals + 63 - at;
        Total offer = ((Total *)own->totals)[at] + NAMED(corner_cost)(stencil, own, other, at, direction);
        if (offer < *known && (!exits || exits[direction] >> at & 1)) {
            gains[direction] = *known = offer;
            gained |= 1u << direction;
        }
    }
    return gained;
}

VECTOR_INLINE uint32_t NAMED(offer_layers)(const Stencil *stencil, Tile *const *around, const uint64_t *exits,
                                           int is_king, double *gains) {
    const Tile *own = around[CENTRE];
    NAMED(Origins) origins[8];
    uint32_t gained = 0;
    for (int y = 0; y < 8; y++) {
        Line costs = NAMED(cost_row)(NAMED(paid)(own, stencil->pays_origin), y, stencil->has_floats);
        NAMED(spread)(origins + y, NAMED(load)((Total *)own->totals + 8 * y), costs, is_king);
    }
    for (int direction = CENTRE - 9; direction < DIRECTIONS; direction += 18) {
        Total *totals = (Total *)around[direction]->totals;
        const void *costs = NAMED(paid)(around[direction], stencil->pays_target);
        Part least = OP(all)(UNREACHED_TOTAL);
        for (int y = 0; y < 8; y++) {
            Line known = NAMED(load)(totals + 8 * y), offers = known;
            Line targets = NAMED(cost_row)(costs, y, stencil->has_floats);
            UNROLLED(down, 3) {
                int from = y + 1 - down, way = direction + 3 * (down - 1);
                if ((down != 1 && !is_king && !stencil->has_diagonals) || from < 0 || from > 7) continue;
                offers = NAMED(offer)(offers, origins + from, targets, stencil, exits, way, from, 0, is_king);
            }
            least = NAMED(gains)(least, offers, known);
            NAMED(store)(totals + 8 * y, offers);
        }
        gained |= NAMED(gain_bit)(least, direction, gains);
    }
    return gained;
}

/* Prefetch the neighbouring tiles while this one is swept. Those to its sides are read in every row. */
VECTOR_INLINE void NAMED(fetch_around)(const Stencil *stencil, Tile *const *around) {
    const int cost_row = IS_WIDE ? (stencil->has_floats ? 32 : 64) : 16, reach = stencil->has_layers;
    for (int dz = -reach; dz <= reach; dz++) UNROLLED(down, 3) UNROLLED(across, 3) {
        int axes = (dz != 0) + (down != 1) + (across != 1);
        if (!axes || (axes > 1 && !stencil->has_diagonals)) continue;
        const Tile *other = around[DIRECTION(dz, down - 1, across - 1)];
        UNROLLED(y, 8) if (down == 1 || y == (down ? 0 : 7)) {
            if (IS_WIDE || down != 1 || y & 1) prefetch((const Total *)other->totals + 8 * y);
            if (down != 1 || y & 1) prefetch((const char *)other->costs + cost_row * y);
        }
    }
}

VECTOR_INLINE uint32_t NAMED(any_settle)(const Stencil *stencil, Tile *const *around, const uint64_t *exits,
                                         int is_king, double *gains) {
    NAMED(Costs) costs;
    NAMED(read_costs)(&costs, stencil, around[CENTRE], exits, is_king);
    NAMED(sweep)((Total *)around[CENTRE]->totals, &costs, is_king);
    uint32_t gained = NAMED(offer_edges)(stencil, around, exits, 0, is_king, gains);
    gained |= NAMED(offer_edges)(stencil, around, exits, 1, is_king, gains);
    if (stencil->has_layers) gained |= NAMED(offer_layers)(stencil, around, exits, is_king, gains);
    return gained;
}

VECTOR_FUNCTION uint32_t NAMED(settle)(const Stencil *stencil, Tile *const *around, const uint64_t *exits,
                                       double *gains) {
    int is_unit = stencil->has_unit_steps && !exits;
    NAMED(fetch_around)(stencil, around);
    if (is_unit && !stencil->has_diagonals) {
        return stencil->pays_origin ? NAMED(unit_settle)(stencil, around, 1, gains)
                                    : NAMED(unit_settle)(stencil, around, 0, gains);
    }
    uint32_t gained = is_unit ? NAMED(any_settle)(stencil, around, NULL, 1, gains)
                              : NAMED(any_settle)(stencil, around, exits, 0, gains);
    return stencil->has_diagonals ? gained | NAMED(offer_corners)(stencil, around, exits, gains) : gained;
}

#if IS_WIDE
#include "tile_surface.h"
#endif

/* Whole tiles */

VECTOR_FUNCTION void NAMED(fill)(void *totals, double total) {
    Line line = NAMED(all)(total < 0 ? LOWEST_TOTAL : UNREACHED_TOTAL);
    UNROLLED(y, 8) NAMED(store)((Total *)totals + 8 * y, line);
}

VECTOR_FUNCTION double NAMED(least_sum)(const void *totals, const void *others) {
    Part least = OP(all)(UNREACHED_TOTAL);
    for (int at = 0; at < 64; at += LANES) {
        least = OP(min)(least, OP(add)(OP(load)((const Total *)totals + at), OP(load)((const Total *)others + at)));
    }
    return OP(least)(least) < UNREACHED_TOTAL ? (double)OP(least)(least) : (double)INFINITY;
}

VECTOR_FUNCTION void NAMED(write)(const void *totals, uint64_t closed, double limit, double *rows, int64_t stride) {
    Part most = OP(all)((Total)(IS_WIDE || limit < NARROW_INFINITY ? limit : NARROW_INFINITY));
    for (int y = 0; y < 8; y++, rows += stride) {
        Line row = NAMED(only)(NAMED(load)((const Total *)totals + 8 * y), (unsigned)(~closed >> 8 * y));
        UNROLLED(k, PARTS) {
            row.parts[k] = OP(select)(OP(less)(most, row.parts[k]), OP(all)(UNREACHED_TOTAL), row.parts[k]);
        }
        Total kept[8];
        NAMED(store)(kept, row);
#if IS_WIDE
        UNROLLED(x, 8) rows[x] = kept[PLACE(x)];
#else
        /* Infinity comes from adding, not from a branch, so that the loop is vectorised. */
        for (int x = 0; x < 8; x++) rows[x] = kept[PLACE(x)] + (kept[PLACE(x)] < UNREACHED_TOTAL ? 0.0 : INFINITY);
#endif
    }
}

VECTOR_FUNCTION uint64_t NAMED(copy_costs)(const Stencil *stencil, void *costs, const float *floats,
                                           const double *doubles, const uint8_t *walls, int64_t stride) {
    double values[64];
    uint64_t open = 0, has_walls = 0;
    for (int y = 0; y < 8; y++) {
        uint64_t row;
        memcpy(&row, walls + y * stride, sizeof row);
        has_walls |= row;
        UNROLLED(k, 8 / REAL_LANES) {
            int x = k * REAL_LANES;
            Reals part = floats ? reals_load_floats(floats + y * stride + x) : reals_load(doubles + y * stride + x);
            open |= (uint64_t)reals_bits(reals_less(part, reals_all(INFINITY))) << (8 * y + x);
            reals_store(values + 8 * y + x, reals_add(part, reals_all(0))); /* This turns -0 into 0. */
        }
    }
    for (int y = 0; has_walls && y < 8; y++) {
        UNROLLED(x, 8) open &= ~((uint64_t)(walls[y * stride + x] != 0) << (8 * y + x));
    }
    for (uint64_t left = ~open; left; left &= left - 1) values[lowest_bit(left)] = IS_WIDE ? INFINITY : -1;
#define COPY_AS(Cost) \
    for (int y = 0; y < 64; y += 8) \
        UNROLLED(at, 8) ((Cost *)costs)[y + at] = (Cost)values[y + at % LANES * PARTS + at / LANES]
    if (!IS_WIDE) COPY_AS(int16_t);
    else if (stencil->has_floats) COPY_AS(float);
    else COPY_AS(double);
    return ~open;
}

VECTOR_FUNCTION uint64_t NAMED(free_cells)(const Stencil *stencil, Tile tile, double length) {
    uint64_t cells = 0;
    for (int y = 0; y < 8; y++) {
        Line row = NAMED(load)((Total *)tile.totals + 8 * y);
        Line costs = NAMED(cost_row)(tile.costs, y, stencil->has_floats);
        Line raised = NAMED(add)(row, NAMED(step_costs)(costs, NAMED(all)(0), length));
        UNROLLED(k, PARTS) {
            int lanes = OP(bits)(OP(less)(row.parts[k], OP(all)(UNREACHED_TOTAL)));
            lanes &= ~OP(bits)(OP(less)(row.parts[k], raised.parts[k]));
            for (; lanes; lanes &= lanes - 1) cells |= (uint64_t)1 << (8 * y + k + PARTS * lowest_bit(lanes));
        }
    }
    return cells;
}

static const TileWork NAMED(work)[] = {{
    NAMED(settle), IS_WIDE ? VECTOR(wide_settle_on_surface) : NULL, NAMED(fill), NAMED(least_sum), NAMED(write),
    NAMED(copy_costs), NAMED(free_cells), NAMED(fill_tables),
    {PLACE(0), PLACE(1), PLACE(2), PLACE(3), PLACE(4), PLACE(5), PLACE(6), PLACE(7)},
}};

#undef IS_WIDE
#undef NAMED
#undef OP
#undef UP
#undef DOWN
#undef Part
#undef LANES
#undef Total
#undef UNREACHED_TOTAL
#undef LOWEST_TOTAL

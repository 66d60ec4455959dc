/* Settling a wide tile whose steps depend on their place. The steps are measured anew each time, and take no memory.
 * Their costs have the same bits as those from surface.h. */
#include "slope_factors.h"

/* The factors of a step in one direction and in the other, and infinity where it is forbidden, else 0. */
typedef struct {
    Line onward, back, barrier;
} NAMED(Factors);

VECTOR_INLINE Line NAMED(mul)(Line a, Line b) EACH_PART(reals_mul(a.parts[k], b.parts[k]))

/* From numbers that are in the order of their columns. */
VECTOR_INLINE Line NAMED(gather)(const double *first, int stride) {
    double values[8];
    UNROLLED(x, 8) values[PLACE(x)] = first[stride * x];
    EACH_PART(reals_of(values + k * LANES))
}

/* `steepest` keeps the greatest exponent. Unless `is_guarded`, no height is NaN and no step is steep. */
VECTOR_INLINE void NAMED(slope_factors)(NAMED(Factors) *factors, Line origin, Line target, Line rate, Part *steepest,
                                        const SurfaceData *surface, int is_guarded) {
    UNROLLED(k, PARTS) {
        Part exponent = reals_mul(reals_sub(target.parts[k], origin.parts[k]), rate.parts[k]);
        if (is_guarded) {
            exponent = VECTOR(guarded)(surface, exponent, &factors->barrier.parts[k]);
            *steepest = reals_max(*steepest, reals_abs(exponent));
        }
        VECTOR(both_factors)(exponent, &factors->onward.parts[k], &factors->back.parts[k]);
    }
}

/* A tile's heights and those of the cells around it, as they lie. Going backward, a climb is a descent. */
typedef struct {
    double at[10][12];
} NAMED(Heights);

/* Returns the range of the heights, or infinity if any is NaN. */
VECTOR_INLINE double NAMED(read_heights)(NAMED(Heights) *heights, const Patch *patch) {
    const SurfaceData *surface = patch->surface;
    const int64_t width = patch->width, first = (patch->row - 1) * width + patch->column - 1;
    const int is_inner = patch->row && patch->column && patch->row + 8 < patch->height && patch->column + 10 < width;
    for (int y = 0; y < (is_inner ? 0 : 10); y++) for (int x = 0; x < 12; x++) {
        int64_t row = patch->row + y - 1, column = patch->column + x - 1;
        row = row < 0 ? 0 : row < patch->height ? row : patch->height - 1;
        column = column < 0 ? 0 : column < width ? column : width - 1;
        heights->at[y][x] = height_at(surface, row * width + column);
    }
    Part sign = reals_all(patch->is_backward ? -1 : 1), least = reals_all(INFINITY), most = reals_all(-INFINITY);
    Part sum = reals_all(0);
    for (int y = 0; y < 10; y++) UNROLLED(part, (10 + LANES - 1) / LANES) {
        const int x = part * LANES;
        Part some = !is_inner ? reals_load(&heights->at[y][x])
            : surface->floats ? reals_load_floats(surface->floats + first + y * width + x)
                              : reals_load(surface->doubles + first + y * width + x);
        reals_store(&heights->at[y][x], reals_mul(some, sign));
        least = reals_min(least, some), most = reals_max(most, some), sum = reals_add(sum, some);
    }
    if (reals_bits(reals_less(sum, reals_all(INFINITY))) != (1 << LANES) - 1) return INFINITY;
    return -reals_least(reals_sub(reals_all(0), most)) - reals_least(least);
}

VECTOR_INLINE void NAMED(scale_steps)(NAMED(Costs) *costs, const Stencil *stencil, const Patch *patch) {
    UNROLLED(pair, 4) if (pair < 2 || stencil->has_diagonals) {
        const int dy = PAIR_ROWS(pair), dx = PAIR_COLUMNS(pair);
        const double *scales = patch->surface->scales + table_place(patch->surface, patch->row, dy, dx);
        Line *onward = costs->steps[1 + dy][1 + dx] + dy, *back = costs->steps[1 - dy][1 - dx];
        for (int y = 0; y < 8 - dy; y++) {
            onward[y] = NAMED(mul)(onward[y], NAMED(all)(scales[y]));
            back[y] = NAMED(mul)(back[y], NAMED(all)(scales[y]));
        }
    }
}

VECTOR_INLINE void NAMED(slope_steps)(NAMED(Costs) *costs, const Stencil *stencil, const Patch *patch, const Line *rows,
                                      Part *steepest, int is_guarded) {
    UNROLLED(pair, 4) if (pair < 2 || stencil->has_diagonals) {
        const int dy = PAIR_ROWS(pair), dx = PAIR_COLUMNS(pair);
        const double *rates = patch->surface->rates + table_place(patch->surface, patch->row, dy, dx);
        Line *onward = costs->steps[1 + dy][1 + dx] + dy, *back = costs->steps[1 - dy][1 - dx];
        for (int y = 0; y < 8 - dy; y++) {
            NAMED(Factors) factors;
            Line origin = NAMED(moved)(rows[y], dx, 0), rate = NAMED(all)(rates[y]);
            NAMED(slope_factors)(&factors, origin, rows[y + dy], rate, steepest, patch->surface, is_guarded);
            Line ahead = NAMED(mul)(onward[y], factors.onward);
            Line behind = NAMED(mul)(back[y], NAMED(moved)(factors.back, -dx, 0));
            onward[y] = is_guarded ? NAMED(add)(ahead, factors.barrier) : ahead;
            back[y] = is_guarded ? NAMED(add)(behind, NAMED(moved)(factors.barrier, -dx, 0)) : behind;
        }
    }
}

/* A table's entries for the steps into the line beyond an edge. `shift` is how far they move along it. */
VECTOR_INLINE Line NAMED(edge_entries)(const double *table, const Patch *patch, int end, int is_column, int shift) {
    if (!is_column) return NAMED(all)(table[table_place(patch->surface, patch->row, 1, shift) + 8 * end - 1]);
    const double *first = table + table_place(patch->surface, patch->row, -shift, 1);
    return patch->surface->row_mask ? NAMED(gather)(first, 1) : NAMED(all)(*first);
}

VECTOR_INLINE uint32_t NAMED(surface_edge)(const Stencil *stencil, Tile *const *around, const uint64_t *exits,
                                           const Patch *patch, const NAMED(Heights) *heights, Part *steepest, int end,
                                           int is_column, double *gains) {
    const SurfaceData *surface = patch->surface;
    const int at = 7 * end, direction = CENTRE + (is_column ? 1 : 3) * (2 * end - 1), has_floats = stencil->has_floats;
    const Tile *own = around[CENTRE], *other = around[direction];
    const Line known = NAMED(edge_totals)(other, 7 - at, is_column);
    Line offers = NAMED(all)(INFINITY), steps[3];
    Line costs = NAMED(edge_costs)(NAMED(paid)(own, stencil->pays_origin), at, is_column, has_floats);
    Line targets = NAMED(edge_costs)(NAMED(paid)(other, stencil->pays_target), 7 - at, is_column, has_floats);
    NAMED(Origins) origins;
    NAMED(spread)(&origins, NAMED(edge_totals)(own, at, is_column), costs, 0);
    UNROLLED(shift, 3) if (shift == 1 || stencil->has_diagonals) {
        int way = direction + (shift - 1) * (is_column ? 3 : 1);
        Line step = NAMED(step_costs)(origins.costs[shift], targets, stencil->lengths[way]);
        if (exits) step = NAMED(only)(step, NAMED(entering)(NAMED(line_bits)(exits[way], at, is_column), shift - 1));
        steps[shift] = step = NAMED(mul)(step, NAMED(edge_entries)(surface->scales, patch, end, is_column, shift - 1));
        step = NAMED(mul)(step, NAMED(all)(surface->has_heights ? MIN_FACTOR : 1));
        offers = NAMED(min)(offers, NAMED(add)(origins.totals[shift], step));
    } else {
        steps[shift] = NAMED(all)(INFINITY);
    }
    /* Most edges face cells that no slope could improve. */
    if (!reals_bits(NAMED(less)(offers, known))) return 0;
    if (surface->has_heights) {
        const int along = is_column ? 12 : 1;
        const double *inner = is_column ? &heights->at[1][1 + at] : &heights->at[1 + at][1];
        Line origin = NAMED(gather)(inner, along);
        Line target = NAMED(gather)(inner + (2 * end - 1) * (is_column ? 1 : 12), along);
        offers = NAMED(all)(INFINITY);
        UNROLLED(shift, 3) if (shift == 1 || stencil->has_diagonals) {
            NAMED(Factors) factors;
            Line rate = NAMED(edge_entries)(surface->rates, patch, end, is_column, shift - 1);
            NAMED(slope_factors)(&factors, NAMED(moved)(origin, shift - 1, 0), target, rate, steepest, surface, 1);
            Line step = NAMED(add)(NAMED(mul)(steps[shift], factors.onward), factors.barrier);
            offers = NAMED(min)(offers, NAMED(add)(origins.totals[shift], step));
        }
    }
    Total *facing = (Total *)other->totals + (is_column ? PLACE(7 - at) : 8 * (7 - at));
    return NAMED(accept)(offers, facing, is_column, gains + direction) << direction;
}

VECTOR_INLINE uint32_t NAMED(surface_corners)(const Stencil *stencil, Tile *const *around, const uint64_t *exits,
                                              const Patch *patch, const NAMED(Heights) *heights, Part *steepest,
                                              double *gains) {
    const SurfaceData *surface = patch->surface;
    const Tile *own = around[CENTRE];
    uint32_t gained = 0;
    UNROLLED(corner, 4) {
        const int y = 7 * (corner >> 1), x = 7 * (corner & 1), dy = y ? 1 : -1, dx = x ? 1 : -1, at = 8 * y + x;
        const int direction = DIRECTION(0, dy, dx);
        const int64_t place = table_place(surface, patch->row, dy, dx) + y;
        double *known = (double *)around[direction]->totals + 63 - at, total = ((double *)own->totals)[at];
        double cost = NAMED(corner_cost)(stencil, own, around[direction], at, direction) * surface->scales[place];
        if (!(total + cost * MIN_FACTOR < *known) || (exits && !(exits[direction] >> at & 1))) continue;
        if (surface->has_heights) {
            double exponent = (heights->at[1 + y + dy][1 + x + dx] - heights->at[1 + y][1 + x]) * surface->rates[place];
            cost = with_factor(cost, slope_factor(surface, exponent));
            if (cost < INFINITY) *steepest = reals_max(*steepest, reals_all(fabs(exponent)));
        }
        if (total + cost < *known) {
            gains[direction] = *known = total + cost;
            gained |= 1u << direction;
        }
    }
    return gained;
}

VECTOR_FUNCTION uint32_t NAMED(settle_on_surface)(const Stencil *stencil, Tile *const *around, const uint64_t *exits,
                                                  Patch *patch, double *gains) {
    const SurfaceData *surface = patch->surface;
    NAMED(Costs) costs;
    NAMED(Heights) heights;
    Part steepest = reals_all(patch->steepest);
    uint32_t gained = 0;
    NAMED(fetch_around)(stencil, around);
    const double range = surface->has_heights ? NAMED(read_heights)(&heights, patch) : 0;
    NAMED(read_costs)(&costs, stencil, around[CENTRE], exits, 0);
    if (surface->row_mask) NAMED(scale_steps)(&costs, stencil, patch);
    if (range > 0) {
        Line rows[8];
        UNROLLED(y, 8) rows[y] = NAMED(gather)(&heights.at[1 + y][1], 1);
        /* No step is shorter than the straight ones. */
        const double *across = surface->rates + table_place(surface, patch->row, 0, 1);
        const double *down = surface->rates + table_place(surface, patch->row, 1, 0);
        double rate = 0;
        UNROLLED(y, 8) rate = across[y] > rate ? across[y] : rate, rate = down[y] > rate ? down[y] : rate;
        if (range * rate < GENTLE_EXPONENT && range * rate < surface->forbidden_exponent) {
            steepest = reals_max(steepest, reals_all(range * rate));
            NAMED(slope_steps)(&costs, stencil, patch, rows, &steepest, 0);
        } else {
            NAMED(slope_steps)(&costs, stencil, patch, rows, &steepest, 1);
        }
    }
    NAMED(sweep)((Total *)around[CENTRE]->totals, &costs, 0);
    UNROLLED(edge, 4) {
        gained |= NAMED(surface_edge)(stencil, around, exits, patch, &heights, &steepest, edge & 1, edge >> 1, gains);
    }
    if (stencil->has_diagonals) {
        gained |= NAMED(surface_corners)(stencil, around, exits, patch, &heights, &steepest, gains);
    }
    patch->steepest = -reals_least(reals_sub(reals_all(0), steepest));
    return gained;
}

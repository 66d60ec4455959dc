/* The work on one 8x8 tile, for two kinds of number and each back end of vectors.h. All give the same answers.
 *
 * A narrow tile has 32-bit totals, in which NARROW_INFINITY means unreached, and 16-bit costs, in which a wall is -1.
 * Twice that infinity does not overflow. A wide tile has totals in doubles, and costs in floats or doubles.
 *
 * A direction is an index into the 3x3x3 block round a cell or a tile, in array order. */
#ifndef GRIDWAY_TILES_H
#define GRIDWAY_TILES_H
#include <math.h>
#include <stdint.h>

#include "surface.h"

#define NARROW_INFINITY 0x3fffffff
#define DIRECTION(dz, dy, dx) (9 * (dz) + 3 * (dy) + (dx) + 13)
enum { DIRECTIONS = 27, CENTRE = 13 };

typedef struct {
    void *totals;
    const void *costs;
} Tile;

/* The steps of one side of a search. One costs its length times the sum of the costs that it pays. */
typedef struct {
    double lengths[DIRECTIONS];
    int pays_origin, pays_target;
    int has_diagonals, has_layers;
    int has_unit_steps; /* Steps of length 1 that pay one cost. */
    int has_floats;
} Stencil;

/* Where a tile lies on a 2-D grid with a surface. */
typedef struct {
    const SurfaceData *surface;
    int32_t row, column, height, width; /* Its first cell, and the grid's size. */
    int is_backward;
    double steepest; /* Raised to at least the exponent of each step that is taken. */
} Patch;

/* Of each pair of opposite directions in a layer, the one that goes right or down. The straight ones come first. */
#define PAIR_ROWS(pair) ((pair) > 0)
#define PAIR_COLUMNS(pair) ((pair) == 3 ? -1 : (pair) != 1)

/* Where no exponent can be above this, the heights' range is a close enough bound on them all. */
#define GENTLE_EXPONENT 16

typedef struct {
    /* Settle the centre tile, and offer its totals to those around. `exits` has, for each direction, a bit for each
     * cell that may step that way, or is NULL if only walls stop a step. Returns a bit for each tile that gained, and
     * puts in `gains` the least total that was lowered there. */
    uint32_t (*settle)(const Stencil *, Tile *const *around, const uint64_t *exits, double *gains);
    uint32_t (*settle_on_surface)(const Stencil *, Tile *const *around, const uint64_t *exits, Patch *, double *gains);
    void (*fill)(void *totals, double total); /* With an infinity of this sign. */
    double (*least_sum)(const void *totals, const void *others);
    /* Write totals in rows that are `stride` apart, with infinity for closed cells and past the limit. */
    void (*write)(const void *totals, uint64_t closed, double limit, double *rows, int64_t stride);
    /* Fill a tile's costs from rows of floats, or else of doubles. Returns a bit for each closed cell. */
    uint64_t (*copy_costs)(const Stencil *, void *costs, const float *, const double *, const uint8_t *walls,
                           int64_t stride);
    /* A bit for each reached cell whose cost, times this length, adds nothing to its total. */
    uint64_t (*free_cells)(const Stencil *, Tile tile, double length);
    void (*fill_tables)(void);
    uint8_t places[8]; /* Where in its row each column is kept. */
} TileWork;

static const double NO_COSTS[64] = {0};

#define VECTOR_CODE "../tiles/tiles.h"
#include "vector_targets.h"

static const TileWork *tile_work(int is_wide, int use_avx2) {
    (void)use_avx2;
    return is_wide ? VECTOR_PICK(wide_work, use_avx2) : VECTOR_PICK(narrow_work, use_avx2);
}

#elif defined(VECTOR)

#define IS_WIDE 1
#include "tile_work.h"
#define IS_WIDE 0
#include "tile_work.h"

#endif

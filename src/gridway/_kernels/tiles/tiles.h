/* The work on one 8x8 tile, for two kinds of number and two sets of instructions. All give the same answers.
 *
 * A narrow tile has 32-bit totals, in which NARROW_INFINITY means unreached, and 16-bit costs, in which a wall is -1.
 * Twice that infinity does not overflow. A wide tile has doubles. */
#ifndef GRIDWAY_TILES_H
#define GRIDWAY_TILES_H
#include <math.h>
#include <stdint.h>
#include <string.h>

#include "avx2.h"

#define NARROW_INFINITY 0x3fffffff

typedef struct {
    void *totals;
    const void *costs;
} Tile;

typedef struct {
    void (*clear)(void *totals);
    /* Settle a tile, and offer its edges to the tiles above, below, left and right. For each of those, `gains` gets
     * the least total that was lowered, or infinity. */
    void (*settle)(Tile tile, const Tile *around, int backward, double *gains);
    /* Write totals in rows that are `stride` apart, with infinity for walls and past the limit. */
    void (*write)(Tile tile, double limit, double *rows, int64_t stride);
} TileWork;

#ifdef __GNUC__
#define INLINE static inline __attribute__((always_inline)) TARGET
/* Unless it is unrolled early, GCC copies rows through the stack in halves. */
#define EIGHT(at) _Pragma("GCC unroll 8") for (int at = 0; at < 8; at++)
#else
#define INLINE static __forceinline
#define EIGHT(at) for (int at = 0; at < 8; at++)
#endif

#define TARGET
#define IS_PLAIN 1
#define IS_WIDE 0
#define NAMED(name) plain_narrow_##name
#include "tile_work.h"
#define IS_WIDE 1
#define NAMED(name) plain_wide_##name
#include "tile_work.h"

#ifdef COMPILES_AVX2
#undef TARGET
#undef IS_PLAIN
#define TARGET __attribute__((target("avx2")))
#define IS_PLAIN 0
#include "avx2_rows.h"
#define IS_WIDE 0
#define NAMED(name) avx2_narrow_##name
#include "tile_work.h"
#define IS_WIDE 1
#define NAMED(name) avx2_wide_##name
#include "tile_work.h"
#endif

static TileWork tile_work(int is_wide, int is_plain) {
#ifdef COMPILES_AVX2
    if (!is_plain && has_avx2()) return is_wide ? avx2_wide_work : avx2_narrow_work;
#endif
    return is_wide ? plain_wide_work : plain_narrow_work;
}

#endif

/* astar_knight_tiles' seed_around in AVX2, for a row of three tiles at a time. A fourth is read, and written back. */
#ifndef GRIDWAY_KNIGHT_SEEDS_H
#define GRIDWAY_KNIGHT_SEEDS_H
#include <stdint.h>

#include "avx2.h"

typedef struct {
    uint64_t *fresh, *upper;
    uint64_t *seeds_now, *seeds_later;
    int32_t *now, *later; /* The tops of the stacks of seeded tiles, with room for four more. */
    int64_t across;
    uint64_t dark; /* Cells whose bound is odd. */
} Waves;

#ifdef COMPILES_AVX2
#define AVX2 static inline __attribute__((target("avx2")))

typedef uint64_t Tiles __attribute__((vector_size(32), aligned(8), may_alias));
typedef int32_t Places __attribute__((vector_size(16), aligned(4), may_alias));

/* By a bit for each of three tiles: which they are, and last how many. */
static const int32_t CHOSEN[8][4] = {
    {0, 0, 0, 0}, {0, 0, 0, 1}, {1, 0, 0, 1}, {0, 1, 0, 2}, {2, 0, 0, 1}, {0, 2, 0, 2}, {1, 2, 0, 2}, {0, 1, 2, 3},
};

/* Where cells land when moved this many columns either way: in the tile to the west, their own, and to the east. */
AVX2 Tiles sideways_in_row(Tiles cells, uint64_t cols) {
    const uint64_t west = 0x0101010101010101ULL * ((1 << cols) - 1), east = west << (8 - cols);
    return (cells & (Tiles){west, ~east, 0, 0}) << (Tiles){8 - cols, cols, 0, 1}
        | (cells & (Tiles){0, ~west, east, 0}) >> (Tiles){0, cols, 8 - cols, 1};
}

AVX2 int32_t *seed_wave(uint64_t *seeds, int32_t *top, int64_t first, Tiles cells) {
    Tiles before = *(Tiles *)(seeds + first);
    const int32_t *chosen = CHOSEN[_mm256_movemask_pd((__m256d)((before == 0) & ~(cells == 0)))];
    *(Tiles *)(seeds + first) = before | cells;
    *(Places *)top = *(const Places *)chosen + (int32_t)first;
    return top + chosen[3];
}

AVX2 void seed_row(Waves *waves, int64_t first, Tiles low, Tiles high) {
    Tiles fresh = *(Tiles *)(waves->fresh + first), below_high = *(Tiles *)(waves->upper + first) ^ waves->dark;
    Tiles toward = (low ^ ((low ^ high) & below_high)) & fresh;
    waves->now = seed_wave(waves->seeds_now, waves->now, first, toward);
    waves->later = seed_wave(waves->seeds_later, waves->later, first, ((low | high) & fresh) ^ toward);
}

AVX2 void seed_around_avx2(Waves *waves, int64_t at, uint64_t low, uint64_t high) {
    Waves own = *waves;
    Tiles lows = {low, low, low, low}, highs = {high, high, high, high};
    Tiles low1 = sideways_in_row(lows, 1), low2 = sideways_in_row(lows, 2);
    Tiles high1 = sideways_in_row(highs, 1), high2 = sideways_in_row(highs, 2);
    seed_row(&own, at - 1 - own.across, low1 << 48 | low2 << 56, high1 << 48 | high2 << 56);
    seed_row(&own, at - 1 + own.across, low1 >> 48 | low2 >> 56, high1 >> 48 | high2 >> 56);
    seed_row(&own, at - 1, low1 << 16 | low1 >> 16 | low2 << 8 | low2 >> 8,
             high1 << 16 | high1 >> 16 | high2 << 8 | high2 >> 8);
    waves->now = own.now, waves->later = own.later;
}
#else
#define seed_around_avx2(waves, at, low, high) ((void)0)
#endif

#endif

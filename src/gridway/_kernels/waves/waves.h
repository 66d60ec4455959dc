/* The memory of astar_waves, which its inner loop in flood.h shares. */
#ifndef GRIDWAY_WAVES_H
#define GRIDWAY_WAVES_H
#include <stddef.h>
#include <stdint.h>

#define EVERY_BYTE 0x0101010101010101ULL
#define RING 4            /* Wave f uses lane and queue f % RING. Three are in use at a time. */
#define MOST_SHIFTS 32
#define PATTERN_WORDS 8   /* For each shift: cells where f rises by 0, 1, 2, none, 0, 1, 2; and by 0 within the tile. */
#define ENTRY_SHIFT 33    /* A queue's entry is a tile, above every fourth bit for the nine tiles from its north-west. */
#define NEIGHBOURS 0x111111111ULL
#define ITSELF (1ULL << 16)

enum { CROSS, BOX, KNIGHT, ANY_SHAPE };
enum { WAVE_ENDED, BUDGET_SPENT, NEEDS_PATTERN, REACHED_WATCHED };

/* How far a move shifts bits. Shifts are listed in sorted order. */
typedef struct { int down, right; } Shift;

/* The loop is compiled for each of these shapes, with its shifts as constants. */
static const int SHIFT_COUNTS[ANY_SHAPE] = {4, 8, 8};
static const Shift SHIFTS[ANY_SHAPE][8] = {
    {{-1, 0}, {0, -1}, {0, 1}, {1, 0}},
    {{-1, -1}, {-1, 0}, {-1, 1}, {0, -1}, {0, 1}, {1, -1}, {1, 0}, {1, 1}},
    {{-2, -1}, {-2, 1}, {-1, -2}, {-1, 2}, {1, -2}, {1, 2}, {2, -1}, {2, 1}},
};

static const uint64_t OTHER_LANES[2 * RING - 1] = {~0ULL, ~0ULL, ~0ULL, 0, ~0ULL, ~0ULL, ~0ULL};

/* 8×8 cells, with bit 8 * row + col for each. It fills one cache line. */
typedef struct {
    uint64_t seeds[RING];
    uint64_t fresh, floor; /* Open cells that are not yet reached, and all open cells. */
    uint64_t watched;      /* The goal, and cells by a wrapped edge. */
    uint32_t last_visit, pattern; /* 0 before the first visit. */
} Tile;

typedef struct {
    uint64_t reached; /* By this visit and the tile's earlier ones. */
    uint32_t wave, previous;
} Visit;

typedef struct {
    uint64_t *entries;
    size_t head, count, capacity;
} Queue;

typedef struct {
    Tile *tiles;
    int64_t around[9]; /* From a tile to each of its neighbours. */
    const uint64_t *patterns;
    uint64_t *exits;     /* For each tile and shift, the cells from which it is allowed. */
    size_t exits_stride; /* 0 if all tiles have the same. */
    Visit *visits;
    size_t visit_count;
    size_t last_in_order; /* Until there are this many visits a wave is taken first in, first out. Then it dives. */
    size_t visit_limit;   /* The log and the queues have room up to here. */
    uint64_t favourite;   /* The neighbour that a dive tries first. */
    Queue queues[RING];
    uint32_t wave;
    int shape, shift_count;
    Shift shifts[MOST_SHIFTS];
    int64_t stopped_at; /* A tile. */
} Waves;

#define VECTOR_CODE "../waves/flood.h"
#include "vector_targets.h"

#define flood_wave(waves, use_avx2) VECTOR_PICK(flood, use_avx2)(waves)

#endif

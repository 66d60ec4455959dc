/* The data structures of astar_waves, shared with its inner loop in flood.h. */
#ifndef GRIDWAY_WAVES_H
#define GRIDWAY_WAVES_H
#include <stddef.h>
#include <stdint.h>

#define EVERY_BYTE 0x0101010101010101ULL
#define MAX_SHIFTS 32

/* Wave w uses lane and queue w % RING. Where f rises only by 2, waves are counted in twos and half the ring is used. */
#define RING 4

/* A pattern has these words for each shift: the cells from which it leads 0, 1, 2, 3, 0, 1 and 2 lanes on, so that a
 * load at any offset suits the current wave; and last, those from which it stays WITHIN both the wave and the tile. */
#define PATTERN_WORDS 8
#define WITHIN 7

/* A tile's `pattern` is its first shift times this, plus its extent: how many tiles all round have the same one. */
#define EXTENTS 64

/* A queue's entry is a tile, above a bit for each of the nine around it that it has seeded, in array order. */
#define NEIGHBOURS 0x1FF
#define ITSELF 0x10
#define entry_of(waves, tile) ((uint64_t)((tile) - (waves)->tiles) << 9)
#define tile_of_entry(waves, entry) ((waves)->tiles + ((entry) >> 9))

enum { CROSS, KNIGHT, BOX, ANY_SHAPE };
enum { WAVE_ENDED, BUDGET_SPENT, NEEDS_PATTERN, REACHED_WATCHED };

/* How far a move shifts bits. Shifts are listed in sorted order. */
typedef struct { int down, right; } Shift;

/* The loop is compiled for each shape, with its shifts as constants. Those before BOX use half the ring. */
static const int SHIFT_COUNTS[ANY_SHAPE] = {4, 8, 8};
static const Shift SHIFTS[ANY_SHAPE][8] = {
    {{-1, 0}, {0, -1}, {0, 1}, {1, 0}},
    {{-2, -1}, {-2, 1}, {-1, -2}, {-1, 2}, {1, -2}, {1, 2}, {2, -1}, {2, 1}},
    {{-1, -1}, {-1, 0}, {-1, 1}, {0, -1}, {0, 1}, {1, -1}, {1, 0}, {1, 1}},
};

typedef struct {
    const Shift *shifts;
    int count, ring, has_diagonals, has_exits;
} Shape;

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
    int64_t around[9]; /* Bytes from a tile to each of its neighbours. */
    const uint64_t *patterns;
    uint64_t *exits;     /* For each tile and shift, the cells from which it is allowed. */
    size_t exits_stride; /* 0 if all tiles have the same. */
    Tile **touched_end; /* Of the list of visited tiles. */
    Visit *visits;
    size_t visit_count;
    size_t visit_limit; /* Where to stop. The log and the queues have room up to here. */
    uint64_t favourite; /* With 0, the queue is first in, first out. Else it is a stack, with this neighbour on top. */
    Queue queues[RING];
    uint32_t wave;
    int shape, shift_count;
    Shift shifts[MAX_SHIFTS];
    int64_t stopped_at; /* A tile. */
} Waves;

typedef int (*Flood)(Waves *waves);

#define VECTOR_CODE "../waves/flood.h"
#include "vector_targets.h"

#define flood_for(shape, has_exits, use_avx2) VECTOR_PICK(FLOODS, use_avx2)[shape][has_exits]

#endif

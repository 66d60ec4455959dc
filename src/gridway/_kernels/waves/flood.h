/* The inner loop of astar_waves. A vector has a lane for each wave, so one pass over the moves seeds them all. */

/* The cells that one visit adds to a wave: its seeds, and all that they reach in the tile without raising f. */
VECTOR_INLINE uint64_t VECTOR(fill)(
    uint64_t front, uint64_t fresh, const uint64_t *rises, const uint64_t *exits, const Shape shape
) {
    uint64_t goes[MAX_SHIFTS], rest = fresh;
    UNROLLED(at, shape.count) goes[at] = rises[at * PATTERN_WORDS + WITHIN] & (shape.has_exits ? exits[at] : ~0ULL);
    do {
        uint64_t next = 0;
        rest ^= front;
        UNROLLED(at, shape.count) {
            int bits = (8 * shape.shifts[at].down + shape.shifts[at].right) & 63;
            next |= (front & goes[at]) << bits | (front & goes[at]) >> (-bits & 63);
        }
        front = next & rest;
    } while (front);
    return fresh ^ rest;
}

/* Add the cells that one row of shifts has moved sideways to the tiles in which they land. */
VECTOR_INLINE void VECTOR(move_down)(Words landed[3][3], Words row[3], int down) {
    UNROLLED(col, 3) {
        Words cells = row[col];
        if (down > 0) {
            landed[2][col] = words_or(landed[2][col], words_right(cells, 64 - 8 * down));
            cells = words_left(cells, 8 * down);
        } else if (down < 0) {
            landed[0][col] = words_or(landed[0][col], words_left(cells, 64 + 8 * down));
            cells = words_right(cells, -8 * down);
        }
        landed[1][col] = words_or(landed[1][col], cells);
        row[col] = words_all(0);
    }
}

/* Where the moves from some cells land in the nine tiles around. `rises` has the lanes of the first shift. */
VECTOR_INLINE void VECTOR(move_all)(
    Words landed[3][3], uint64_t flood, const uint64_t *rises, const uint64_t *exits, const Shape shape
) {
    Words row[3];
    UNROLLED(col, 3) row[col] = landed[0][col] = landed[1][col] = landed[2][col] = words_all(0);
    UNROLLED(at, shape.count) {
        const int down = shape.shifts[at].down, right = shape.shifts[at].right;
        Words cells = words_and(words_all(flood), words_load(rises + at * PATTERN_WORDS));
        if (shape.has_exits) cells = words_and(cells, words_all(exits[at]));
        if (right > 0) {
            Words edge = words_all(EVERY_BYTE * (0xFF00 >> right & 0xFF));
            row[2] = words_or(row[2], words_right(words_and(cells, edge), 8 - right));
            cells = words_left(words_without(cells, edge), right);
        } else if (right < 0) {
            Words edge = words_all(EVERY_BYTE * (0xFF >> (8 + right)));
            row[0] = words_or(row[0], words_left(words_and(cells, edge), 8 + right));
            cells = words_right(words_without(cells, edge), -right);
        }
        row[1] = words_or(row[1], cells);
        if (at + 1 == shape.count || shape.shifts[at + 1].down != down) VECTOR(move_down)(landed, row, down);
    }
}

/* Seed the tiles around, and in each lane give a bit for each that had no seeds. No branches: they would mispredict. */
VECTOR_INLINE Words VECTOR(seed)(Tile *rows[3], Words landed[3][3], int lane, const Shape shape) {
    Words firsts = words_all(0);
    UNROLLED(up, 3) UNROLLED(left, 3) {
        firsts = words_left(firsts, 1);
        if (shape.has_diagonals || up == 1 || left == 1) {
            Tile *tile = rows[2 - up] + 1 - left;
            Words added = words_and(landed[2 - up][2 - left], words_all(tile->fresh));
            Words before = words_load(tile->seeds + lane);
            words_store(tile->seeds + lane, words_or(before, added));
            firsts = words_sub(firsts, words_without(words_zero(before), words_zero(added)));
        }
    }
    return firsts;
}

/* Flood the current wave until it ends or the caller is needed. */
VECTOR_INLINE int VECTOR(flood_shape)(Waves *waves, const Shape shape) {
    const unsigned lane = waves->wave % shape.ring;
    const uint64_t *const patterns = waves->patterns;
    Queue *queues[3];
    uint64_t *tops[3];
    const int rises_seeded = shape.ring == 2 ? 2 : 3;
    UNROLLED(rise, rises_seeded) {
        queues[rise] = &waves->queues[(lane + rise) % shape.ring];
        tops[rise] = queues[rise]->entries + queues[rise]->count;
    }
    uint64_t *head = queues[0]->entries + queues[0]->head;
    size_t visit = waves->visit_count;
    int outcome = WAVE_ENDED;
    while (head != tops[0]) {
        const uint64_t favourite = waves->favourite;
        uint64_t *place = favourite ? tops[0] - 1 : head, entry = *place;
        const int bit = lowest_bit(entry & favourite ? favourite : entry);
        const Tile *source = tile_of_entry(waves, entry);
        Tile *tile = (Tile *)((char *)source + waves->around[bit]);
        /* A new tile inherits the pattern of the one that seeded it, if that extends so far. */
        const uint32_t pattern = tile->pattern ? tile->pattern : source->pattern % EXTENTS ? source->pattern - 1 : 0;
        if (!pattern || visit == waves->visit_limit) {
            outcome = visit == waves->visit_limit ? BUDGET_SPENT : NEEDS_PATTERN;
            waves->stopped_at = tile - waves->tiles;
            break;
        }
        *place = entry ^= (uint64_t)1 << bit;
        if (favourite) tops[0] -= !(entry & NEIGHBOURS);
        else head += !(entry & NEIGHBOURS);

        uint64_t fresh = tile->fresh, flood = tile->seeds[lane] & fresh, firsts[RING];
        /* A whole vector, since a later load could not be forwarded from a narrower store. */
        UNROLLED(part, (shape.ring + WORD_LANES - 1) / WORD_LANES) {
            const Words others = words_load(OTHER_LANES + RING - 1 - lane + part * WORD_LANES);
            uint64_t *seeds = tile->seeds + part * WORD_LANES;
            words_store(seeds, words_and(words_load(seeds), others));
        }
        if (!flood) continue;
        const uint64_t *rises = patterns + pattern / EXTENTS * PATTERN_WORDS;
        const uint64_t *exits = waves->exits + (tile - waves->tiles) * waves->exits_stride;
        flood = VECTOR(fill)(flood, fresh, rises, exits, shape);
        tile->fresh = fresh ^= flood, tile->pattern = pattern;
        *waves->touched_end = tile, waves->touched_end += !tile->last_visit;
        waves->visits[visit].reached = tile->floor ^ fresh, waves->visits[visit].wave = waves->wave;
        waves->visits[visit].previous = tile->last_visit, tile->last_visit = (uint32_t)visit++;

        Tile *rows[3] = {(Tile *)((char *)tile - waves->around[7]), tile, (Tile *)((char *)tile + waves->around[7])};
        UNROLLED(part, (shape.ring + WORD_LANES - 1) / WORD_LANES) {
            Words landed[3][3];
            VECTOR(move_all)(landed, flood, rises + (0 - lane) % RING + part * WORD_LANES, exits, shape);
            words_store(firsts + part * WORD_LANES, VECTOR(seed)(rows, landed, part * WORD_LANES, shape));
        }
        UNROLLED(rise, rises_seeded) {
            const uint64_t neighbours = firsts[(lane + rise) % shape.ring];
            *tops[rise] = entry_of(waves, tile) | neighbours;
            tops[rise] += neighbours != 0;
        }
        if (flood & tile->watched) {
            outcome = REACHED_WATCHED, waves->stopped_at = tile - waves->tiles;
            break;
        }
    }
    UNROLLED(rise, rises_seeded) queues[rise]->count = tops[rise] - queues[rise]->entries;
    queues[0]->head = head - queues[0]->entries, waves->visit_count = visit;
    return outcome;
}

#define FLOOD_AS(name, shifts, count, ring, has_diagonals, has_exits) \
    VECTOR_FUNCTION int VECTOR(name)(Waves *waves) { \
        const Shape shape = {shifts, count, ring, has_diagonals, has_exits}; \
        return VECTOR(flood_shape)(waves, shape); \
    }
FLOOD_AS(flood_cross, SHIFTS[CROSS], 4, 2, 0, 0)
FLOOD_AS(flood_cross_exits, SHIFTS[CROSS], 4, 2, 0, 1)
FLOOD_AS(flood_knight, SHIFTS[KNIGHT], 8, 2, 1, 0)
FLOOD_AS(flood_knight_exits, SHIFTS[KNIGHT], 8, 2, 1, 1)
FLOOD_AS(flood_box, SHIFTS[BOX], 8, RING, 1, 0)
FLOOD_AS(flood_box_exits, SHIFTS[BOX], 8, RING, 1, 1)
FLOOD_AS(flood_any, waves->shifts, waves->shift_count, RING, 1, 1)
#undef FLOOD_AS

/* By shape, and by whether it needs exits. */
static const Flood VECTOR(FLOODS)[ANY_SHAPE + 1][2] = {
    {VECTOR(flood_cross), VECTOR(flood_cross_exits)},
    {VECTOR(flood_knight), VECTOR(flood_knight_exits)},
    {VECTOR(flood_box), VECTOR(flood_box_exits)},
    {VECTOR(flood_any), VECTOR(flood_any)},
};

/* The inner loop of astar_waves. A vector has a lane for each wave, so one pass over the moves seeds all three. */

/* The cells that one visit adds to a wave: its seeds, and all that they reach in the tile without raising f. */
VECTOR_INLINE uint64_t VECTOR(fill)(
    uint64_t front, uint64_t fresh, const uint64_t *pattern, const uint64_t *exits, const Shift *shifts, int count
) {
    uint64_t goes[MOST_SHIFTS], rest = fresh;
    UNROLLED(at, count) goes[at] = pattern[at * PATTERN_WORDS + PATTERN_WORDS - 1] & exits[at];
    do {
        uint64_t next = 0;
        rest ^= front;
        UNROLLED(at, count) {
            int bits = (8 * shifts[at].down + shifts[at].right) & 63;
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

/* Where the moves from some cells land in the nine tiles around. `rises` has the lanes of the first shift's pattern. */
VECTOR_INLINE void VECTOR(move_all)(
    Words landed[3][3], uint64_t flood, const uint64_t *rises, const uint64_t *exits, const Shift *shifts, int count
) {
    Words row[3];
    UNROLLED(col, 3) row[col] = landed[0][col] = landed[1][col] = landed[2][col] = words_all(0);
    UNROLLED(at, count) {
        int right = shifts[at].right;
        Words cells = words_and(words_and(words_all(flood), words_all(exits[at])), words_load(rises + at * PATTERN_WORDS));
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
        if (at + 1 == count || shifts[at + 1].down != shifts[at].down) VECTOR(move_down)(landed, row, shifts[at].down);
    }
}

/* Seed the tiles around. For each tile and lane, give a bit if these are its first seeds. No branches: they would
 * mispredict. */
VECTOR_INLINE uint64_t VECTOR(seed)(Tile *centre, int64_t across, Words landed[3][3], int lane, int has_diagonals) {
    uint64_t firsts = 0;
    UNROLLED(row, 3) UNROLLED(col, 3) if (has_diagonals || row == 1 || col == 1) {
        Tile *tile = centre + (row - 1) * across + col - 1;
        Words before = words_load(tile->seeds + lane);
        Words after = words_or(before, words_and(landed[row][col], words_all(tile->fresh)));
        words_store(tile->seeds + lane, after);
        firsts |= (uint64_t)(words_zero_bits(before) ^ words_zero_bits(after)) << 4 * (3 * row + col);
    }
    return firsts << lane;
}

VECTOR_INLINE uint64_t *VECTOR(push)(uint64_t *top, int64_t tile, uint64_t firsts, unsigned lane) {
    firsts = firsts >> lane % RING & NEIGHBOURS;
    *top = (uint64_t)tile << ENTRY_SHIFT | firsts;
    return top + (firsts != 0);
}

VECTOR_INLINE int VECTOR(flood_shape)(Waves *waves, const Shift *shifts, int count, int has_diagonals) {
    const unsigned lane = waves->wave % RING;
    Queue *now = &waves->queues[lane], *next = &waves->queues[(lane + 1) % RING];
    Queue *last = &waves->queues[(lane + 2) % RING];
    uint64_t *head = now->entries + now->head, *top = now->entries + now->count;
    uint64_t *next_top = next->entries + next->count, *last_top = last->entries + last->count;
    size_t visit = waves->visit_count;
    int outcome = WAVE_ENDED;
    while (head != top) {
        const int dives = visit >= waves->last_in_order;
        uint64_t *place = dives ? top - 1 : head, entry = *place;
        const int neighbour = lowest_bit(dives && (entry & waves->favourite) ? waves->favourite : entry);
        const int64_t at = (int64_t)(entry >> ENTRY_SHIFT) + waves->around[neighbour >> 2];
        Tile *tile = waves->tiles + at;
        if (!tile->pattern || visit == waves->visit_limit) {
            outcome = tile->pattern ? BUDGET_SPENT : NEEDS_PATTERN, waves->stopped_at = at;
            break;
        }
        *place = entry ^= (uint64_t)1 << neighbour;
        if (dives) top -= !(entry & NEIGHBOURS);
        else head += !(entry & NEIGHBOURS);

        uint64_t fresh = tile->fresh, flood = tile->seeds[lane] & fresh, firsts = 0;
        if (!flood) {
            tile->seeds[lane] = 0;
            continue;
        }
        const uint64_t *pattern = waves->patterns + (size_t)tile->pattern * count * PATTERN_WORDS;
        const uint64_t *exits = waves->exits + at * waves->exits_stride;
        flood = VECTOR(fill)(flood, fresh, pattern, exits, shifts, count);
        tile->fresh = fresh ^= flood;
        /* A whole vector, since a later load could not be forwarded from a narrower store. */
        UNROLLED(part, RING / WORD_LANES) {
            uint64_t *seeds = tile->seeds + part * WORD_LANES;
            words_store(seeds, words_and(words_load(seeds), words_load(OTHER_LANES + RING - 1 - lane + part * WORD_LANES)));
        }
        waves->visits[visit].reached = tile->floor ^ fresh, waves->visits[visit].wave = waves->wave;
        waves->visits[visit].previous = tile->last_visit, tile->last_visit = (uint32_t)visit++;

        UNROLLED(part, RING / WORD_LANES) {
            Words landed[3][3];
            VECTOR(move_all)(landed, flood, pattern + (0 - lane) % RING + part * WORD_LANES, exits, shifts, count);
            firsts |= VECTOR(seed)(tile, waves->around[7], landed, part * WORD_LANES, has_diagonals);
        }
        top = VECTOR(push)(top, at, firsts, lane);
        next_top = VECTOR(push)(next_top, at, firsts, lane + 1);
        last_top = VECTOR(push)(last_top, at, firsts, lane + 2);
        if (flood & tile->watched) {
            outcome = REACHED_WATCHED, waves->stopped_at = at;
            break;
        }
    }
    now->head = head - now->entries, now->count = top - now->entries;
    next->count = next_top - next->entries, last->count = last_top - last->entries;
    waves->visit_count = visit;
    return outcome;
}

/* Flood the current wave until it ends or the caller is needed. */
VECTOR_FUNCTION int VECTOR(flood)(Waves *waves) {
    switch (waves->shape) {
    case CROSS: return VECTOR(flood_shape)(waves, SHIFTS[CROSS], 4, 0);
    case BOX: return VECTOR(flood_shape)(waves, SHIFTS[BOX], 8, 1);
    case KNIGHT: return VECTOR(flood_shape)(waves, SHIFTS[KNIGHT], 8, 1);
    default: return VECTOR(flood_shape)(waves, waves->shifts, waves->shift_count, 1);
    }
}

# The declarations of waves.h, which explains them.

from libc.stdint cimport int64_t, uint32_t, uint64_t


cdef extern from "waves.h" nogil:
    const uint64_t EVERY_BYTE

    enum:
        RING, MAX_SHIFTS, PATTERN_WORDS, WITHIN, EXTENTS, NEIGHBOURS, ITSELF
        BOX, ANY_SHAPE
        WAVE_ENDED, BUDGET_SPENT, NEEDS_PATTERN, REACHED_WATCHED

    ctypedef struct Shift:
        int down, right

    const int SHIFT_COUNTS[ANY_SHAPE]
    const Shift SHIFTS[ANY_SHAPE][8]

    ctypedef struct Tile:
        uint64_t seeds[RING]
        uint64_t fresh, floor, watched
        uint32_t last_visit, pattern

    ctypedef struct Visit:
        uint64_t reached
        uint32_t wave, previous

    ctypedef struct Queue:
        uint64_t* entries
        size_t head, count, capacity

    ctypedef struct Waves:
        Tile* tiles
        int64_t around[9]
        const uint64_t* patterns
        uint64_t* exits
        size_t exits_stride
        Tile** touched_end
        Visit* visits
        size_t visit_count, visit_limit
        uint64_t favourite
        Queue queues[RING]
        uint32_t wave
        int shape, shift_count
        Shift shifts[MAX_SHIFTS]
        int64_t stopped_at

    ctypedef int (*Flood)(Waves* waves) noexcept nogil

    Flood flood_for(int shape, bint has_exits, bint use_avx2)
    uint64_t entry_of(const Waves* waves, const Tile* tile)
    Tile* tile_of_entry(const Waves* waves, uint64_t entry)
    bint has_avx2()

# The heuristic of astar_waves, and its *patterns*: for each move, the cells of a tile where it raises f by 0, 1 and 2.
#
# No move covers more than a certain number of rows, of columns, or of both together. The heuristic is the largest
# number of moves that any of these three limits implies, measured the short way around a wrapped axis. If every move
# changes the checkerboard colour, it is rounded up to the right parity. Hexagons count columns in halves. On an open
# grid, that is exact for four moves, kings and hexagons, and for knights except on a few cells near the goal.
#
# Away from the few lines where the heuristic bends, tiles have the same patterns. So patterns are cached by a key.

from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport free, llabs
from libc.string cimport memset

from gridway._kernels.common.buffers cimport grown
from gridway._kernels.common.move_table cimport MoveTable, Step, steps_from
from gridway._kernels.waves.waves cimport EVERY_BYTE, PATTERN_WORDS, WITHIN, Shift

cdef enum:
    MAX_REACH = 7
    WINDOW = 8 + 2 * MAX_REACH
    BUCKET_BITS = 9
    MAX_KEPT = 1024  # Patterns, from one query to the next.

cdef struct Axis:
    int64_t span  # The length of a wrapped axis, or 0 if it does not wrap.
    int64_t weight
    int64_t scale  # Units per cell.

cdef struct Heuristic:
    Axis rows, cols
    int64_t both, unit  # The weight of rows and columns together, and the sum that makes one move.
    int64_t alternates, reach
    int64_t wave_step  # In f. It may be 2 if the heuristic alternates.

cdef struct Link:
    uint64_t key
    uint32_t next

cdef struct Patterns:
    uint64_t* words
    Link* links
    size_t count, word_capacity, link_capacity  # Pattern 0 is not used.
    uint32_t buckets[1 << BUCKET_BITS]


cdef inline Heuristic heuristic_for(MoveTable table) noexcept nogil:
    cdef int64_t scale = 2 if table.shear else 1, most_rows = 1, most_cols = 1, most = 1, rows, cols, move
    cdef const Step* steps = steps_from(table, 0, 0)
    cdef Heuristic made
    made.rows = Axis(table.space.size.y * <int64_t>table.space.wraps[1], 0, 1)
    made.cols = Axis(table.space.size.x * scale * table.space.wraps[2], 0, scale)
    made.alternates, made.reach = ~(made.rows.span | made.cols.span) & 1, max(table.reach.y, table.reach.x)
    for move in range(table.count):
        rows = llabs(steps[move].offset.y)
        cols = llabs(steps[move].offset.x * scale + (rows & (scale - 1)))
        most_rows, most_cols, most = max(most_rows, rows), max(most_cols, cols), max(most, rows + cols)
        made.alternates &= rows + cols
    made.rows.weight, made.cols.weight, made.both = most_cols * most, most_rows * most, most_rows * most_cols
    made.wave_step = 1
    made.unit = most_rows * most_cols * most
    return made


cdef inline int64_t shortest(const Axis* axis, int64_t offset) noexcept nogil:
    """Return the offset that leads to the same line by the short way round."""
    while axis.span and 2 * offset >= axis.span:
        offset -= axis.span
    while axis.span and 2 * offset < -axis.span:
        offset += axis.span
    return offset


cdef inline int64_t weighed(const Heuristic* heuristic, int64_t rows, int64_t cols) noexcept nogil:
    return max(rows * heuristic.rows.weight, cols * heuristic.cols.weight, (rows + cols) * heuristic.both)


cdef inline int64_t estimate(const Heuristic* heuristic, int64_t down, int64_t right) noexcept nogil:
    cdef int64_t rows = llabs(shortest(&heuristic.rows, down)), cols = llabs(shortest(&heuristic.cols, right))
    cdef int64_t moves = (weighed(heuristic, rows, cols) + heuristic.unit - 1) // heuristic.unit
    return moves + ((moves + rows + cols) & heuristic.alternates)


cdef inline uint64_t clamped(int64_t value, int64_t most) noexcept nogil:
    return min(max(value, -most), most) + most


cdef inline uint64_t bends(const Heuristic* heuristic, const Axis* axis, int64_t offset) noexcept nogil:
    """Encode in 13 bits how near the goal's line and the opposite line are. Larger distances make no difference."""
    cdef int64_t radius = (4 + heuristic.reach) * axis.scale
    cdef uint64_t opposite = min(axis.span - 2 * llabs(offset), 2 * radius) if axis.span else 0
    return clamped(offset, radius) << 7 | opposite


cdef inline uint64_t key_of(const Heuristic* heuristic, int64_t down, int64_t right) noexcept nogil:
    """Return a key of all that the pattern depends on, for a tile whose cell (4, 4) is at this offset from the goal."""
    down, right = shortest(&heuristic.rows, down), shortest(&heuristic.cols, right)
    cdef int64_t rows = llabs(down), cols = llabs(right), both = heuristic.both, radius = 4 + heuristic.reach
    cdef int64_t by_rows = heuristic.rows.weight - both, by_cols = heuristic.cols.weight - both
    cdef uint64_t key = bends(heuristic, &heuristic.rows, down) << 13 | bends(heuristic, &heuristic.cols, right)
    # Which of the three limits gives the most moves, unless that is the same throughout the tile.
    key = key << 12 | clamped(by_rows * rows - both * cols, radius * (by_rows + both * heuristic.cols.scale))
    key = key << 12 | clamped(by_cols * cols - both * rows, radius * (by_cols * heuristic.cols.scale + both))
    # How the sum is rounded.
    cdef int64_t total = weighed(heuristic, rows, cols) + ((rows + cols) & heuristic.alternates) * heuristic.unit
    return key << 12 | <uint64_t>total % <uint64_t>(heuristic.unit << heuristic.alternates)


cdef inline int64_t room_along(const Axis* axis, int64_t distance) noexcept nogil:
    return (min(distance, axis.span // 2 - distance) if axis.span else distance) >> (axis.scale - 1)


cdef inline int64_t extent_of(const Heuristic* heuristic, int64_t down, int64_t right) noexcept nogil:
    """Return how many cells such a tile can move, by whole tiles, and keep its key. The result may be negative."""
    cdef int64_t rows = llabs(shortest(&heuristic.rows, down)), cols = llabs(shortest(&heuristic.cols, right))
    cdef int64_t both = heuristic.both, scale = heuristic.cols.scale
    cdef int64_t by_rows = heuristic.rows.weight - both, by_cols = heuristic.cols.weight - both
    cdef int64_t rows_lead = by_rows * rows - both * cols, cols_lead = by_cols * cols - both * rows
    cdef int64_t weight = both + (by_rows if rows_lead > 0 else by_cols if cols_lead > 0 else 0)
    if 8 * weight % (heuristic.unit << heuristic.alternates):
        return 0
    return min(
        room_along(&heuristic.rows, rows), room_along(&heuristic.cols, cols),
        llabs(rows_lead) // (by_rows + both * scale), llabs(cols_lead) // (by_cols * scale + both),
    ) - 4 - heuristic.reach


cdef inline uint64_t word_at(const uint8_t* place) noexcept nogil:
    """Eight bytes, the first lowest, on any processor."""
    return (
        <uint64_t>place[0] | <uint64_t>place[1] << 8 | <uint64_t>place[2] << 16 | <uint64_t>place[3] << 24
        | <uint64_t>place[4] << 32 | <uint64_t>place[5] << 40 | <uint64_t>place[6] << 48 | <uint64_t>place[7] << 56
    )


cdef inline uint64_t lines_between(int64_t first, int64_t end, bint are_rows) noexcept nogil:
    """Return the rows or columns of a tile in a range, which may reach outside it."""
    first, end = max(first, 0), min(end, 8)
    if first >= end:
        return 0
    if are_rows:
        return ~<uint64_t>0 >> 8 * (8 - end + first) << 8 * first
    return ((1 << end) - (1 << first)) * EVERY_BYTE


cdef inline void draw_pattern(
    const Heuristic* heuristic, int64_t down, int64_t right, const Shift* shifts, int count, uint64_t* words
) noexcept nogil:
    cdef uint8_t estimates[WINDOW][WINDOW]  # Modulo 4, by column and row, round the tile.
    cdef int64_t rows[WINDOW]
    cdef int64_t reach = heuristic.reach, scale = heuristic.cols.scale, row, col, cols, parity, moves, at
    # Division by multiplication, which is exact for small sums. So a multiple of four moves is taken off.
    cdef int64_t base = ((estimate(heuristic, down, right) - 4 * WINDOW) & -4) * heuristic.unit - heuristic.unit + 1
    cdef int64_t inverse = (1 << 30) // heuristic.unit + 1
    cdef uint64_t low, high, rises
    for row in range(8 + 2 * reach):
        rows[row] = llabs(shortest(&heuristic.rows, down + row - reach - 4))
    for col in range(8 + 2 * reach):
        for parity in range(scale):
            cols = llabs(shortest(&heuristic.cols, right + (col - reach - 4) * scale + parity))
            row = (reach + parity) & (scale - 1)
            while row < 8 + 2 * reach:
                moves = (weighed(heuristic, rows[row], cols) - base) * inverse >> 30
                estimates[col][row] = (moves + ((moves + rows[row] + cols) & heuristic.alternates)) & 3
                row += scale
    for at in range(count):
        low = high = 0
        for col in range(8):
            rises = word_at(&estimates[reach + col + shifts[at].right][reach + shifts[at].down])
            rises += 5 * EVERY_BYTE - word_at(&estimates[reach + col][reach])
            low, high = low | (rises & EVERY_BYTE) << col, high | (rises >> 1 & EVERY_BYTE) << col
        words[0] = words[4] = ~(low | high)
        words[1] = words[5] = low & ~high
        words[2] = words[6] = high & ~low
        words[3] = 0
        if heuristic.wave_step == 2:
            words[1] = words[3] = words[2]
            words[2] = 0
        words[WITHIN] = words[0] & lines_between(-shifts[at].down, 8 - shifts[at].down, True)
        words[WITHIN] &= lines_between(-shifts[at].right, 8 - shifts[at].right, False)
        words += PATTERN_WORDS


cdef inline uint32_t pattern_for(
    Patterns* kept, const Heuristic* heuristic, int64_t down, int64_t right, const Shift* shifts, int count
) except 0 nogil:
    cdef uint64_t key = key_of(heuristic, down, right)
    cdef uint32_t* bucket = &kept.buckets[key * 0x9E3779B97F4A7C15ULL >> (64 - BUCKET_BITS)]
    cdef uint32_t found = bucket[0]
    cdef size_t size = count * PATTERN_WORDS
    while found and kept.links[found].key != key:
        found = kept.links[found].next
    if found:
        return found
    kept.count += 1
    if kept.count >= kept.link_capacity:
        kept.links = <Link*>grown(kept.links, &kept.link_capacity, kept.count + 1, sizeof(Link))
    if (kept.count + 1) * size > kept.word_capacity:
        kept.words = <uint64_t*>grown(kept.words, &kept.word_capacity, (kept.count + 16) * size, sizeof(uint64_t))
    kept.links[kept.count], bucket[0] = Link(key, bucket[0]), <uint32_t>kept.count
    draw_pattern(heuristic, down, right, shifts, count, kept.words + kept.count * size)
    return <uint32_t>kept.count


cdef inline void trim_patterns(Patterns* kept) noexcept nogil:
    if kept.count > MAX_KEPT:
        kept.count = 0
        memset(kept.buckets, 0, sizeof(kept.buckets))


cdef inline void free_patterns(Patterns* kept) noexcept nogil:
    free(kept.words)
    free(kept.links)

# A word for each cell: its exits, and above them the hints of search/views/pruning.py.
#
# Hints are worked out from the exits alone, so walls, thin walls, corner rules and one-way cells are all alike here.

from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t
from libc.string cimport memset

from gridway._kernels.common.buffers cimport Stack, stack_up
from gridway._kernels.common.move_table cimport Space, point_in
from gridway._kernels.common.padded_grid cimport Point

cdef enum:
    HINT_SHIFT = 8
    ALL_HINTS = 0xFF00  # Near a wrapped edge, where a move's delta depends on the place.
    ODD_ROW = 0x80  # Among the exits of a hexagon.
    MOST_TURNS = 64
    TURN_COLUMNS = 11
    SURVEY_RUN = 2048
    BLOCK = 16  # After an edit, hints are worked out again for this many cells at a time.

cdef struct Turn:
    uint8_t hint, into, out, first_leg, last_leg
    int64_t to_start, to_middle

cdef struct HintedExits:
    const Space* space
    int64_t count
    bint is_hex
    int32_t band  # The cells this near a wrapped edge have all hints.
    int turn_count
    Turn turns[2][MOST_TURNS]  # By the parity of the row.
    uint8_t* exits  # With a margin of zeros for every turn's offsets.
    uint16_t* words
    uint8_t* is_stale  # By block.
    Stack stale


cdef inline int64_t read_turns(HintedExits* cells, const int32_t* rows, int count) noexcept nogil:
    """Return the margin that `exits` needs."""
    cdef int64_t width = cells.space.size.x, height = cells.space.size.y, margin = 0
    cdef int at
    cdef Turn* turn
    cells.turn_count = count
    for at in range(2 * count):
        turn = &cells.turns[at // count][at % count]
        turn.hint, turn.into, turn.out, turn.first_leg, turn.last_leg = rows[0], rows[1], rows[2], rows[3], rows[4]
        turn.to_start = (rows[5] * height + rows[6]) * width + rows[7]
        turn.to_middle = (rows[8] * height + rows[9]) * width + rows[10]
        margin = max(margin, turn.to_start, -turn.to_start, turn.to_middle, -turn.to_middle)
        rows += TURN_COLUMNS
    return margin


cdef inline void survey_run(HintedExits* cells, int64_t first, int64_t count, int parity) noexcept nogil:
    cdef const uint8_t* exits = cells.exits + first
    cdef uint16_t* words = cells.words + first
    cdef uint8_t hints[SURVEY_RUN]
    cdef uint8_t is_turn, is_witnessed
    cdef int64_t at
    cdef int index
    cdef Turn turn
    memset(hints, 0, count)
    for index in range(cells.turn_count):
        turn = cells.turns[parity][index]
        for at in range(count):
            is_turn = -<uint8_t>((exits[at + turn.to_start] & turn.into != 0) & (exits[at] & turn.out != 0))
            is_witnessed = -<uint8_t>(
                (exits[at + turn.to_start] & turn.first_leg != 0) & (exits[at + turn.to_middle] & turn.last_leg != 0)
            )
            hints[at] |= is_turn & ~is_witnessed & turn.hint
    for at in range(count):
        words[at] = exits[at] | parity * ODD_ROW | hints[at] << HINT_SHIFT


cdef inline bint is_in_band(HintedExits* cells, int axis, int32_t at, int32_t size) noexcept nogil:
    return cells.space.wraps[axis] and not cells.band <= at < size - cells.band


cdef inline void survey(HintedExits* cells, int64_t first, int64_t end) noexcept nogil:
    """Work out the words of a range of cells."""
    cdef Point size = cells.space.size, here = Point(0, 0, 0)
    cdef int64_t count, at
    cdef int32_t inner, outer
    while first < end:
        count = min(end - first, <int64_t>SURVEY_RUN)
        if cells.is_hex or cells.space.wraps_at_all:
            here = point_in(cells.space, <int32_t>first)
            count = min(count, size.x - here.x)
        survey_run(cells, first, count, cells.is_hex & here.y)
        # The cells of the row from `inner` to `outer` are clear of the bands.
        inner, outer = cells.band * cells.space.wraps[2], size.x - cells.band * cells.space.wraps[2]
        if is_in_band(cells, 0, here.z, size.z) or is_in_band(cells, 1, here.y, size.y):
            inner = size.x
        if cells.space.wraps_at_all:
            for at in range(min(count, inner - here.x)):
                cells.words[first + at] |= ALL_HINTS
            for at in range(max(0, outer - here.x), count):
                cells.words[first + at] |= ALL_HINTS
        first += count


cdef inline int mark_stale(HintedExits* cells, int64_t cell) except -1 nogil:
    if 0 <= cell < cells.count and not cells.is_stale[cell // BLOCK]:
        cells.is_stale[cell // BLOCK] = True
        stack_up(&cells.stale, <int32_t>(cell // BLOCK))
    return 0


cdef inline int set_exits(HintedExits* cells, int32_t cell, uint8_t exits) except -1 nogil:
    """The words are out of date until `refresh`."""
    cdef int parity, at
    if cells.exits[cell] != exits:
        cells.exits[cell] = exits
        mark_stale(cells, cell)
        for parity in range(1 + cells.is_hex):
            for at in range(cells.turn_count):
                mark_stale(cells, cell - cells.turns[parity][at].to_start)
                mark_stale(cells, cell - cells.turns[parity][at].to_middle)
    return 0


cdef inline void refresh(HintedExits* cells) noexcept nogil:
    cdef int64_t block
    while cells.stale.count:
        cells.stale.count -= 1
        block = cells.stale.cells[cells.stale.count]
        cells.is_stale[block] = False
        survey(cells, block * BLOCK, min((block + 1) * BLOCK, cells.count))

"""A* for eight moves among scattered walls, where jumps would be too short to save time.

Only canonical routes are tried, so most cells have one or two useful moves. As in delta-stepping, steps wait in a ring
of buckets of f. Each bucket is emptied in branch-free batches, and a step that lowers its cell's total leads to more
steps. Once the goal's bucket is empty, its total is final.

That visits every route tied with the best, where an exact order would follow only one. Ties are common where a route is
nearly straight, as across a clearing or among pillars, so jump point search tries those first. It also takes the rare
route that is too long for a label.

A cell's label is 0 until it is reached, and then higher for a lower total. Its low bits hold the incoming heading. A
step is one word: the label that it offers, above the cell's row and column in 16 bits each. Those are counted from the
corner of a window around the goal, border included.
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport abs, calloc, free
from libc.string cimport memset

from gridway._kernels.common.buffers cimport Stack, lowest_bit, make_room
from gridway._kernels.common.interruptible cimport spend
from gridway._kernels.uniform.exit_grid cimport (
    AT_START, DIAGONAL, DOWN, RIGHT, WAYS, ExitGrid, onto_axis, place_of, span_along, ways_on
)
from gridway._kernels.uniform.jump_points cimport JumpPointSearch, total_length

cpdef enum:
    LONGEST_STEP = 24000  # Twice this and a bucket fit in the ring.

cdef enum:
    LONGEST_TOTAL = (1 << 27) - 16 * LONGEST_STEP  # A few steps more still fit a label.
    WINDOW = 1 << 14  # Cells from the goal to each side. No step gets so far.
    WAY_IN = 15
    TOTAL_SHIFT = 5
    BUCKET_SHIFT = 14  # A bucket is about a step wide.
    RING = 4
    BATCH = 256
    USUAL_WAYS = 6  # Only near barriers can a cell have more onward headings.
    STEP_SIZE = 2  # In the items of a Stack.

cdef double FIRST_TRY_DETOUR = 0.5  # In steps.

cdef extern from *:
    const uint32_t AT_NO_COST "0xFFFFFFE0U"

cdef struct Onward:
    uint64_t changes[WAYS - 1]  # The amount that each onward heading adds to a step whose heading bits are zero.
    uint64_t count

# All in 16 bits, which span the ring. Compilers then find the buckets of eight steps at a time.
cdef struct Heuristic:
    int16_t row, col  # Of the goal.
    int16_t rows_around, cols_around  # The size of a wrapped axis. Else so large that the way round is never shorter.
    int16_t down, across, diagonal_saving


cdef inline int64_t total_in(uint32_t label) noexcept nogil:
    return ~label >> TOTAL_SHIFT


cdef inline uint16_t bucket_of(uint64_t step, Heuristic aim) noexcept nogil:
    cdef int16_t rows = <int16_t>(step >> 16) - aim.row, cols = <int16_t>step - aim.col
    rows, cols = max(rows, <int16_t>-rows), max(cols, <int16_t>-cols)
    rows, cols = min(rows, <int16_t>(aim.rows_around - rows)), min(cols, <int16_t>(aim.cols_around - cols))
    cdef uint16_t rest = aim.down * rows + aim.across * cols + aim.diagonal_saving * min(rows, cols)
    return <uint16_t>(~<uint16_t>(step >> (32 + TOTAL_SHIFT)) + rest) >> BUCKET_SHIFT


@cython.final
cdef class CanonicalAStar(JumpPointSearch):
    cdef uint32_t* labels  # By place.
    cdef uint64_t changes[WAYS]
    cdef Onward onward[256]  # By a bit for each onward heading.
    cdef Heuristic aim
    cdef int64_t longest
    cdef double scale  # The ratio of integer lengths to true ones.
    cdef int32_t start_row, start_col, end_row, end_col
    cdef int32_t top, left  # Of the window.
    cdef int64_t swept  # No labelled cell's f is above this.
    cdef bint has_jumped
    cdef Stack ring[RING]

    def __init__(self, arguments, whole_lengths):
        """`arguments` are for JumpPointSearch.

        `whole_lengths` has three integer lengths, and the largest exact total.
        """
        JumpPointSearch.__init__(self, *arguments)
        cdef ExitGrid* grid = &self.grid
        cdef int64_t down, across, diagonal, length
        cdef double longest
        cdef int way, ways
        (down, across, diagonal), longest = whole_lengths
        self.scale = down / self.true_lengths[0]
        self.longest = <int64_t>min(longest, <double>LONGEST_TOTAL, (WINDOW - 256.0) * min(down, across))
        if max(grid.height * grid.wraps_rows, grid.width * grid.wraps_cols) >= WINDOW:
            self.longest = 0
        self.aim = Heuristic(
            0, 0, <int16_t>grid.height if grid.wraps_rows else 0x7FFF,
            <int16_t>grid.width if grid.wraps_cols else 0x7FFF, down, across, diagonal - down - across,
        )
        for way in range(WAYS):
            length = diagonal if way >= DIAGONAL else across if RIGHT[way] else down
            self.changes[way] = (<uint64_t>(way - (length << TOTAL_SHIFT)) << 32) + DOWN[way] * (1 << 16) + RIGHT[way]
        for ways in range(1, 0xFF):
            self.onward[ways] = self.onward[ways & ways - 1]
            self.onward[ways].changes[self.onward[ways].count] = self.changes[lowest_bit(ways)]
            self.onward[ways].count += 1
        self.labels = <uint32_t*>calloc(grid.rows * grid.pitch, sizeof(uint32_t))
        if self.labels == NULL:
            raise MemoryError("no memory is left for the search")

    def __dealloc__(self):
        free(self.labels)
        for bucket in range(RING):
            free(self.ring[bucket].cells)

    cdef void undo(self) noexcept nogil:
        """Clear the box that holds every route as long as the last sweep's. That is quicker than listing cells."""
        cdef ExitGrid* grid = &self.grid
        cdef int32_t top = 0, left = 0, row, at
        cdef int32_t rows = span_swept(
            self.start_row, self.end_row, grid.height, grid.wraps_rows, self.swept // self.aim.down, &top
        )
        cdef int32_t cols = span_swept(
            self.start_col, self.end_col, grid.width, grid.wraps_cols, self.swept // self.aim.across, &left
        )
        cdef int32_t wrapped = max(left + cols - grid.width, 0)
        for at in range(top, top + rows):
            row = at - grid.height * (at >= grid.height)
            memset(self.labels + place_of(grid, row, left), 0, (cols - wrapped) * sizeof(uint32_t))
            if wrapped:
                memset(self.labels + place_of(grid, row, 0), 0, wrapped * sizeof(uint32_t))
        for at in range(RING):
            self.ring[at].count = 0
        self.swept = 0

    cdef inline int take_steps(self, const uint64_t* batch, size_t count, bint has_barriers) except -1 nogil:
        cdef const ExitGrid* grid = &self.grid
        cdef size_t pitch = grid.pitch
        cdef uint32_t* labels = self.labels + self.top * pitch + self.left
        cdef const uint8_t* exits = grid.exits + self.top * pitch + self.left
        cdef uint64_t steps[WAYS * BATCH]
        cdef uint8_t ways[BATCH]
        cdef uint64_t* end = steps
        cdef const Onward* onward
        cdef size_t at, way, place
        cdef uint64_t step
        cdef uint32_t label, known
        for at in range(count):
            place, label = (<uint32_t>batch[at] >> 16) * pitch + <uint16_t>batch[at], batch[at] >> 32
            known = labels[place]
            labels[place] = max(label, known)
            ways[at] = ways_on(grid, exits + place, label & 7, has_barriers) & -<uint32_t>(known | WAY_IN < label)
        # Kept apart from the loop above, so that that loop is short and more of its label loads overlap.
        for at in range(count):
            step, onward = batch[at] & ~(<uint64_t>7 << 32), &self.onward[ways[at]]
            for way in range(<size_t>USUAL_WAYS):
                end[way] = step + onward.changes[way]
            if has_barriers:
                end[USUAL_WAYS] = step + onward.changes[USUAL_WAYS]
            end += onward.count
        self.queue(steps, end - steps)
        return spend(&self.meter, 8 * count)

    cdef void wrap_steps(self, uint64_t* steps, size_t count) noexcept nogil:
        """Move the steps that are on the border to the far edge. No other axis has any there."""
        cdef uint16_t height = self.grid.height * self.grid.wraps_rows, width = self.grid.width * self.grid.wraps_cols
        cdef uint16_t row, col
        cdef size_t at
        for at in range(count):
            row, col = <uint16_t>(steps[at] >> 16), <uint16_t>steps[at]
            row += (height if row == 0 else 0) - (height if row > height else 0)
            col += (width if col == 0 else 0) - (width if col > width else 0)
            steps[at] = steps[at] >> 32 << 32 | <uint32_t>row << 16 | col

    cdef int queue(self, uint64_t* steps, size_t count) except -1 nogil:
        cdef uint16_t buckets[WAYS * BATCH]
        cdef uint64_t* tops[RING]
        cdef uint64_t* top
        cdef Heuristic aim = self.aim
        cdef size_t at
        if self.grid.wraps:
            self.wrap_steps(steps, count)
        # Whole vectors, since a remainder would mispredict. The array has room for the extra steps.
        for at in range((count + 7) & ~<size_t>7):
            buckets[at] = bucket_of(steps[at], aim)
        for at in range(<size_t>RING):
            make_room(&self.ring[at], STEP_SIZE * count + 1)
            tops[at] = <uint64_t*>(self.ring[at].cells + self.ring[at].count)
        for at in range(count):
            top = tops[buckets[at]]
            tops[buckets[at]] = top + 1
            top[0] = steps[at]
        for at in range(<size_t>RING):
            self.ring[at].count = <int32_t*>tops[at] - self.ring[at].cells
        return 0

    cdef int expand_start(self) except -1 nogil:
        cdef int64_t place = place_of(&self.grid, self.start_row, self.start_col)
        cdef uint64_t steps[WAYS]
        cdef uint64_t step
        cdef int way, count = 0
        self.top, self.left = max(self.end_row - WINDOW, 0), max(self.end_col - WINDOW, 0)
        self.aim.row, self.aim.col = self.end_row + 1 - self.top, self.end_col + 1 - self.left
        self.labels[place] = AT_NO_COST | AT_START
        step = <uint64_t>AT_NO_COST << 32 | (self.start_row + 1 - self.top) << 16 | self.start_col + 1 - self.left
        for way in range(WAYS):
            steps[count] = step + self.changes[way]
            count += self.grid.exits[place] >> way & 1
        return self.queue(steps, count)

    cdef double find(self, int32_t start, int32_t goal, double limit) except -1 nogil:
        cdef ExitGrid* grid = &self.grid
        if self.swept:
            self.undo()
        self.start_row, self.start_col = start // grid.width, start % grid.width
        self.end_row, self.end_col = goal // grid.width, goal % grid.width
        cdef int64_t rows = span_along(self.start_row - self.end_row, grid.height, grid.wraps_rows)
        cdef int64_t cols = span_along(self.start_col - self.end_col, grid.width, grid.wraps_cols)
        cdef int64_t least = self.aim.down * rows + self.aim.across * cols + self.aim.diagonal_saving * min(rows, cols)
        cdef double cost = (least + FIRST_TRY_DETOUR * min(self.aim.down, self.aim.across)) / self.scale
        cost = JumpPointSearch.find(self, start, goal, min(limit, cost))
        self.has_jumped = cost < INFINITY
        if self.has_jumped:
            return cost
        if least < self.longest:
            # The extra step allows for the rounding of lengths.
            if self.sweep(least, <int64_t>min(limit * self.scale + LONGEST_STEP, <double>self.longest)):
                cost = self.measure()
                return cost if cost <= limit else INFINITY
            if self.swept <= self.longest:
                return INFINITY
        self.has_jumped = True
        return JumpPointSearch.find(self, start, goal, limit)

    cdef bint sweep(self, int64_t least, int64_t limit) except -1 nogil:
        """Search up to a limit, and return whether the goal's label is final."""
        cdef uint32_t* goal = self.labels + place_of(&self.grid, self.end_row, self.end_col)
        cdef int64_t level = least >> BUCKET_SHIFT, idle = 0
        cdef size_t at, count
        cdef Stack* bucket
        self.expand_start()
        while idle < RING and level << BUCKET_SHIFT <= min(limit, total_in(goal[0])):
            bucket, at = &self.ring[level & (RING - 1)], 0
            idle = 0 if bucket.count else idle + 1
            while at < bucket.count:
                count = min(bucket.count - at, <size_t>(STEP_SIZE * BATCH))
                self.take_steps(<uint64_t*>(bucket.cells + at), count // STEP_SIZE, self.grid.has_barriers)
                at += count
            bucket.count = 0
            level += 1
        self.swept = (level + RING) << BUCKET_SHIFT
        return total_in(goal[0]) < level << BUCKET_SHIFT

    cdef inline int step_back(self, int32_t* row, int32_t* col) noexcept nogil:
        """Move to the previous cell, and return the heading from there, or AT_START."""
        cdef int way = self.labels[place_of(&self.grid, row[0], col[0])] & WAY_IN
        row[0], col[0] = row[0] - DOWN[way & 7], col[0] - RIGHT[way & 7]
        if self.grid.wraps:
            row[0], col[0] = onto_axis(row[0], self.grid.height), onto_axis(col[0], self.grid.width)
        return way

    cdef double measure(self) noexcept nogil:
        """Count the steps back to the start, and return their true length."""
        cdef int32_t row = self.end_row, col = self.end_col
        cdef int64_t counts[WAYS + 1]
        memset(counts, 0, sizeof(counts))
        self.steps = -1
        while not counts[AT_START]:
            counts[self.step_back(&row, &col)] += 1
            self.steps += 1
        return total_length(self, counts)

    cdef int trace(self, int64_t* route, int64_t steps) except -1 nogil:
        cdef int32_t row = self.end_row, col = self.end_col
        cdef int64_t* cell
        cdef int way
        if self.has_jumped:
            return JumpPointSearch.trace(self, route, steps)
        while steps >= 0:
            cell, steps = route + steps * self.columns, steps - 1
            cell[0], cell[1] = row, col
            way = self.step_back(&row, &col)
            if self.grid.wraps:
                cell[2] = self.steps_by_way[way & 7].column
        return 0


cdef int32_t span_swept(
    int32_t start, int32_t end, int32_t size, bint wraps, int64_t steps, int32_t* first
) noexcept nogil:
    """Return how many rows or columns a route of at most `steps` along this axis may touch, and store the first."""
    cdef int64_t middle = <int64_t>start + end
    if wraps and steps + 1 >= size - span_along(start - end, size, True):
        return size
    if wraps and 2 * abs(start - end) > size:
        middle += size
    cdef int64_t low = (middle - steps) >> 1, high = ((middle + steps) >> 1) + 1
    first[0] = (low + size) % size if wraps else max(low, 0)
    return min(high - low, size) if wraps else min(high, size) - first[0]

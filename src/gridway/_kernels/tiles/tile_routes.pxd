# The totals of one side of a search over tiles, and the routes that they imply.
#
# A step is *tight* if it accounts for the total of the cell that it enters. Following tight steps back to lower totals
# leads to a source. Steps that add nothing, because they cost zero or are lost in rounding, make plateaus of one total.
# Those are crossed by breadth-first search.

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t
from libc.stdlib cimport abs

from gridway._kernels.common.buffers cimport Stack, lowest_bit, reverse_from, stack_up
from gridway._kernels.common.interruptible cimport spend
from gridway._kernels.common.move_table cimport Step, point_in, steps_from, target_of
from gridway._kernels.common.points cimport Point
from gridway._kernels.common.radix_queue cimport RadixQueue
from gridway._kernels.common.surface cimport on_surface
from gridway._kernels.fields.field_searcher cimport FieldSearcher
from gridway._kernels.tiles.tile_map cimport (
    AREA, Stencil, Tile, TileMap, bit_of, cell_of, corner_of, cost_in, costs_of, direction_of, exits_of, fill_tile,
    place_in_tile, point_of_bit, tile_at, total_in
)

cdef enum:
    OUTSIDE = 1  # The slot of the ring, whose totals are too low to improve. A tile that has not been met has slot 0.
    FIRST_SLOT = 2
    NO_MOVE = -1
    AT_SOURCE = -2

# Tiles get slots in the order that they are met, so a search takes memory only where it goes.
cdef struct Slot:
    Tile view
    int64_t level
    int32_t tile
    int32_t batch  # The last in which it was settled.
    uint64_t sources, marks

cdef struct Side:
    TileMap* tiles
    int direction
    RadixQueue* queue
    int64_t slot_count
    Slot* slots
    uint8_t* totals
    Point end, other_end

cdef struct Label:
    Point at
    Slot* slot
    double total, cost


cdef inline void restore_costs(FieldSearcher searcher, TileMap* tiles, Slot* slot) noexcept nogil:
    if not tiles.states[slot.tile].cost_slot:
        fill_tile(tiles, searcher.table, searcher.cells, slot.tile, corner_of(tiles, slot.tile))
        slot.view.costs = costs_of(tiles, &tiles.states[slot.tile])


cdef inline Label label_at(FieldSearcher searcher, const Side* side, Point at) noexcept nogil:
    """Return a cell's total and cost. In a backward search a wall may get a total, which it never passes on."""
    cdef int32_t index = side.tiles.states[tile_at(side.tiles, at)].slots[side.direction]
    if index < FIRST_SLOT:
        return Label(at, NULL, INFINITY, INFINITY)
    cdef Slot* slot = &side.slots[index]
    restore_costs(searcher, side.tiles, slot)
    cdef int place = place_in_tile(side.tiles, at)
    cdef double cost = cost_in(side.tiles, slot.view.costs, place)
    return Label(at, slot, total_in(side.tiles, slot.view.totals, place) if cost < INFINITY else INFINITY, cost)


cdef inline Label label_of(FieldSearcher searcher, const Side* side, int32_t cell) noexcept nogil:
    return label_at(searcher, side, point_in(&searcher.table.space, cell))


cdef inline Label beside(FieldSearcher searcher, const Side* side, Point at, int move, bint is_back) noexcept nogil:
    """Return the cell to which a move leads in the side's direction, or from which it comes."""
    cdef const Step* step = steps_from(searcher.table, side.direction ^ is_back, at.y) + move
    cdef Point there
    if target_of(&searcher.table.space, cell_of(side.tiles, at), at, step, &there) < 0:
        return Label(there, NULL, INFINITY, INFINITY)
    return label_at(searcher, side, there)


cdef inline int short_way(int32_t gap) noexcept nogil:
    """Between neighbours, a gap of more than 1 is a step the other way across a wrapped edge."""
    return -1 if gap > 1 else 1 if gap < -1 else gap


cdef inline int direction_between(Point origin, Point target) noexcept nogil:
    return direction_of(target.z - origin.z, short_way(target.y - origin.y), short_way(target.x - origin.x))


cdef inline bint crosses_seam(Point origin, Point target) noexcept nogil:
    return abs(target.y - origin.y) > 1 or abs(target.x - origin.x) > 1


cdef inline double level_cost(const Stencil* stencil, int direction, double origin, double target) noexcept nogil:
    cdef double paid = (origin if stencil.pays_origin else 0) + (target if stencil.pays_target else 0)
    return stencil.lengths[direction] * paid


cdef inline double step_cost(
    FieldSearcher searcher, const Side* side, Point at, int direction, double origin, double target
) noexcept nogil:
    """Return the cost of an existing move, from the costs of the cells that the side leaves and enters."""
    cdef const TileMap* tiles = side.tiles
    cdef double cost = level_cost(&tiles.stencils[side.direction], direction, origin, target)
    if tiles.patch.surface == NULL:
        return cost
    return on_surface(
        tiles.patch.surface, cost, &searcher.table.space, steps_from(searcher.table, side.direction, at.y),
        tiles.moves[side.direction][at.y & 1][direction], side.direction, cell_of(tiles, at), at,
    )


cdef inline bint is_tight(FieldSearcher searcher, const Side* side, Label* origin, Label* target) noexcept nogil:
    cdef int direction = direction_between(origin.at, target.at)
    if origin.total + step_cost(searcher, side, origin.at, direction, origin.cost, target.cost) > target.total:
        return False
    cdef int move = side.tiles.moves[side.direction][origin.at.y & 1][direction]
    if crosses_seam(origin.at, target.at):
        return searcher.table.exits_at(searcher.cells, side.direction, cell_of(side.tiles, origin.at)) >> move & 1
    cdef const uint64_t* exits = exits_of(side.tiles, searcher.table, searcher.cells, side.direction, origin.slot.tile)
    return exits == NULL or exits[direction] & bit_of(origin.at) != 0


cdef inline int descend(FieldSearcher searcher, const Side* side, Label* label, int first, Label* lower) noexcept nogil:
    """Find a tight step from a lower total, trying the move `first` first. Return its move, AT_SOURCE or NO_MOVE."""
    cdef int turn, move
    if label.slot.sources & bit_of(label.at):
        return AT_SOURCE
    for turn in range(searcher.table.count):
        move = turn - (turn <= first) if turn else first
        lower[0] = beside(searcher, side, label.at, move, True)
        if lower.total < label.total and is_tight(searcher, side, lower, label):
            return move
    return NO_MOVE


cdef inline bint is_marked(Label* label) noexcept nogil:
    return label.slot.marks & bit_of(label.at) != 0


cdef inline int visit(const Side* side, Stack* queue, Label* label) except -1 nogil:
    label.slot.marks |= bit_of(label.at)
    return stack_up(queue, cell_of(side.tiles, label.at))


cdef inline int leave_plateau(
    FieldSearcher searcher, const Side* side, Label* label, Stack* route, Stack* queue
) except -1 nogil:
    """Add the fewest cells that lead back to a source or a slope, and move `label` there."""
    cdef Label other
    cdef size_t done = 0, first = route.count
    cdef int move
    # Each cell is followed by the place of the one that it was found from.
    queue.count = 0
    visit(side, queue, label)
    stack_up(queue, 0)
    while descend(searcher, side, label, 0, &other) == NO_MOVE:
        for move in range(searcher.table.count):
            other = beside(searcher, side, label.at, move, True)
            if other.total == label.total and not is_marked(&other) and is_tight(searcher, side, &other, label):
                visit(side, queue, &other)
                stack_up(queue, <int32_t>(done // 2))
        done += 2
        label[0] = label_of(searcher, side, queue.cells[done])
        spend(&searcher.meter, searcher.table.count)
    while done:
        stack_up(route, queue.cells[done])
        done = 2 * <size_t>queue.cells[done + 1]
    reverse_from(route, first)
    return 0


cdef inline int trace_back(
    FieldSearcher searcher, const Side* side, Point at, Stack* route, Stack* queue
) except -1 nogil:
    """Add the cells after this one on the path to a source. Ties continue straight on."""
    cdef Label label = label_at(searcher, side, at), lower
    cdef int move = 0
    while True:
        move = descend(searcher, side, &label, max(move, 0), &lower)
        if move == AT_SOURCE:
            return 0
        if move == NO_MOVE:
            leave_plateau(searcher, side, &label, route, queue)
        else:
            label = lower
            stack_up(route, cell_of(side.tiles, label.at))


cdef inline void cut_loop(FieldSearcher searcher, const Side* side, Stack* route, size_t meeting) noexcept nogil:
    """Remove the loop that forms if the halves of a route cross at zero cost. `side` found the first half."""
    cdef Label label
    cdef size_t at, last = route.count - 1, first = 0
    for at in range(FIRST_SLOT, <size_t>side.slot_count):
        side.slots[at].marks = 0
    for at in range(meeting + 1):
        label = label_of(searcher, side, route.cells[at])
        label.slot.marks |= bit_of(label.at)
    label = label_of(searcher, side, route.cells[last])
    while label.slot == NULL or not is_marked(&label):
        last -= 1
        label = label_of(searcher, side, route.cells[last])
    while route.cells[first] != route.cells[last]:
        first += 1
    for at in range(route.count - last):
        route.cells[first + at] = route.cells[last + at]
    route.count -= last - first


cdef inline int flood(FieldSearcher searcher, const Side* side, Stack* queue) except -1 nogil:
    """Give explicit parents to the unmarked cells that the queue's cells reach by steps that add nothing."""
    cdef Label label, other
    cdef size_t done = 0
    cdef int move
    while done < queue.count:
        label = label_of(searcher, side, queue.cells[done])
        done += 1
        for move in range(searcher.table.count):
            other = beside(searcher, side, label.at, move, False)
            if other.total == label.total and not is_marked(&other) and is_tight(searcher, side, &label, &other):
                visit(side, queue, &other)
                searcher.add_explicit_parent(cell_of(side.tiles, other.at), move, other.total)
        spend(&searcher.meter, searcher.table.count)
    queue.count = 0
    return 0


cdef inline int flood_from(FieldSearcher searcher, const Side* side, Label* label, Stack* queue) except -1 nogil:
    cdef Label lower
    if not is_marked(label) and descend(searcher, side, label, 0, &lower) != NO_MOVE:
        visit(side, queue, label)
        flood(searcher, side, queue)
    return 0


cdef inline int link_plateaus(FieldSearcher searcher, const Side* side, double shortest, Stack* queue) except -1 nogil:
    """Flood every plateau of a field from its sources, which are in the queue, or else from a cell on its rim."""
    cdef const Stencil* stencil = &side.tiles.stencils[side.direction]
    cdef uint64_t free_cells
    cdef Label label, other
    cdef Point corner
    cdef int64_t index
    cdef int move
    flood(searcher, side, queue)
    for index in range(FIRST_SLOT, side.slot_count):
        restore_costs(searcher, side.tiles, &side.slots[index])
        free_cells = side.tiles.work.free_cells(stencil, side.slots[index].view, shortest)
        while free_cells:
            corner = corner_of(side.tiles, side.slots[index].tile)
            label = label_at(searcher, side, point_of_bit(corner, lowest_bit(free_cells)))
            free_cells &= free_cells - 1
            if label.total > searcher.limit or label.total == INFINITY:
                continue
            flood_from(searcher, side, &label, queue)
            # Unless the step pays for its origin, that may be of any cost.
            for move in range(0 if stencil.pays_origin or is_marked(&label) else searcher.table.count):
                other = beside(searcher, side, label.at, move, True)
                if other.total == label.total:
                    flood_from(searcher, side, &other, queue)
        spend(&searcher.meter, AREA)
    return 0

# The map that a pruned search reads: one byte of sensed exits per cell (see search/views/pruning.py).
#
# Pruning assumes that only walls forbid moves, and that each move has one delta. Beside a forbidden move, a wrapped
# edge or a thin wall that is not sensed, a cell is marked IRREGULAR, and its true exits are in a second array.

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.string cimport memset

from gridway._kernels.common.cell_store cimport CLOSED, CellStore, state_at
from gridway._kernels.common.move_table cimport MoveTable, point_in, target_of
from gridway._kernels.common.points cimport Point

cdef enum:
    IRREGULAR = 0
    ODD_ROW = 0x80  # Among the sensed exits of a hexagon.
    BLOCK = 9  # The 3×3 cells round one. They are the middle third of a table's probes.

cdef struct SensedMap:
    int direction
    bint thin_walls_are_irregular
    uint8_t* sensed
    uint8_t* irregular_exits  # NULL if no cell can be irregular.


cdef inline CellStore without_move_costs(CellStore cells):
    if cells.move_costs == NULL:
        return cells
    cdef CellStore walls = CellStore.__new__(CellStore)
    walls.arrays, walls.walls, walls.sides, walls.count = cells.arrays, cells.walls, cells.sides, cells.count
    walls.costs, walls.narrow_costs = cells.costs, cells.narrow_costs
    walls.root, walls.top_shift = cells.root, cells.top_shift
    return walls


cdef inline bint has_barrier(const SensedMap* map, MoveTable table, CellStore cells, int32_t cell) noexcept nogil:
    """Return whether a cell makes its 3×3 block irregular."""
    cdef bint found = map.thin_walls_are_irregular and state_at(cells, cell) & ~CLOSED
    cdef int move
    for move in range(table.count if cells.move_costs else 0):
        found |= cells.move_costs[<int64_t>cell * table.count + move] == INFINITY
    return found


cdef inline int list_block(MoveTable table, int32_t cell, int32_t* block) noexcept nogil:
    """List the cells of a 3×3 block that are on the grid, and return their number."""
    cdef Point here = point_in(&table.space, cell), there
    cdef int count = 0, probe
    for probe in range(BLOCK, 2 * BLOCK):
        block[count] = target_of(&table.space, cell, here, &table.to_probes[probe], &there)
        count += block[count] >= 0
    return count


cdef inline int fill_map(
    SensedMap* map, MoveTable table, MoveTable sensed_table, CellStore cells, CellStore walls
) except -1 nogil:
    """Fill the map for the unedited grid. `walls` is the same grid without its move costs."""
    cdef Point size = table.space.size
    cdef uint8_t* sensed = map.sensed
    cdef int32_t block[BLOCK]
    cdef int64_t y, x
    cdef int32_t cell
    cdef int at
    sensed_table.fill_exits(walls, map.direction, sensed, 1)
    for y in range(size.y // 2 if table.shear else 0):
        for x in range(size.x):
            sensed[(2 * y + 1) * size.x + x] |= ODD_ROW
    if map.irregular_exits:
        table.fill_exits(cells, map.direction, map.irregular_exits, 1)
    if cells.move_costs != NULL or map.thin_walls_are_irregular:
        for cell in range(<int32_t>cells.count):
            for at in range(list_block(table, cell, block) if has_barrier(map, table, cells, cell) else 0):
                sensed[block[at]] = IRREGULAR
    for y in range(size.y if table.space.wraps[2] else 0):
        sensed[y * size.x] = sensed[(y + 1) * size.x - 1] = IRREGULAR
    if table.space.wraps[1]:
        memset(sensed, IRREGULAR, size.x)
        memset(sensed + cells.count - size.x, IRREGULAR, size.x)
    return 0


cdef inline bint is_irregular(const SensedMap* map, MoveTable table, CellStore cells, int32_t cell) noexcept nogil:
    cdef Point here = point_in(&table.space, cell), size = table.space.size
    cdef int32_t block[BLOCK]
    cdef int at
    for at in range(list_block(table, cell, block)):
        if has_barrier(map, table, cells, block[at]):
            return True
    if table.space.wraps[1] and not 0 < here.y < size.y - 1:
        return True
    return table.space.wraps[2] and not 0 < here.x < size.x - 1


cdef inline int patch_map(
    SensedMap* map, MoveTable table, MoveTable sensed_table, CellStore cells, int32_t edited
) except -1:
    cdef CellStore walls = without_move_costs(cells)
    cdef int32_t block[BLOCK]
    cdef int32_t cell
    cdef int at
    for at in range(list_block(table, edited, block)):
        cell = block[at]
        map.sensed[cell] = sensed_table.exits_at(walls, map.direction, cell)
        if table.shear and cell // table.space.size.x & 1:
            map.sensed[cell] |= ODD_ROW
        if map.irregular_exits:
            map.irregular_exits[cell] = table.exits_at(cells, map.direction, cell)
            if is_irregular(map, table, cells, cell):
                map.sensed[cell] = IRREGULAR
    return 0

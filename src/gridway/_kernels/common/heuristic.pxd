# The A* heuristic for any move set: a weighted distance to the bounding box of the goals. search.views.heuristics
# chooses the weights. On a wrapped axis, the distance is measured the shorter way around.

from libc.math cimport INFINITY

from gridway._kernels.common.points cimport Point

cdef enum:
    MAX_WEIGHTS = 16

cdef struct GoalHeuristic:
    double weights[MAX_WEIGHTS][3]
    int weight_count
    double laps[3]  # The size of each axis that wraps, else infinity.
    double shear  # How far odd rows are shifted.
    double box[3][2]
    double cap  # The heuristic never exceeds this.


cdef inline int weigh(GoalHeuristic* aim, tables) except -1:
    """Copy the weights and the grid's shape from a search.views.step_tables.StepTables."""
    aim.weight_count, aim.shear = len(tables.weights), tables.shear
    for row, weights in enumerate(tables.weights):
        aim.weights[row] = weights
    for axis in range(3):
        aim.laps[axis] = tables.size[axis] if tables.wraps[axis] else INFINITY
    return 0


cdef inline void forget_goals(GoalHeuristic* aim) noexcept nogil:
    cdef int axis
    aim.cap = 0
    for axis in range(3):
        aim.box[axis][0], aim.box[axis][1] = INFINITY, -INFINITY


cdef inline void add_goal(GoalHeuristic* aim, Point goal) noexcept nogil:
    cdef double place[3]
    cdef int axis
    aim.cap = INFINITY if aim.weight_count else 0
    place[0], place[1], place[2] = goal.z, goal.y, goal.x + aim.shear * (goal.y & 1)
    for axis in range(3):
        aim.box[axis][0], aim.box[axis][1] = min(aim.box[axis][0], place[axis]), max(aim.box[axis][1], place[axis])


cdef inline double gap_along(GoalHeuristic* aim, int axis, double at) noexcept nogil:
    cdef double low = aim.box[axis][0], high = aim.box[axis][1]
    cdef double direct = max(low - at, at - high, 0.0)
    return min(direct, aim.laps[axis] - (high - low) - direct)


cdef inline double heuristic(GoalHeuristic* aim, Point at) noexcept nogil:
    if aim.cap == 0:
        return 0
    cdef double z = gap_along(aim, 0, at.z), y = gap_along(aim, 1, at.y)
    cdef double x = gap_along(aim, 2, at.x + aim.shear * (at.y & 1)), best = 0
    cdef int row
    for row in range(aim.weight_count):
        best = max(best, aim.weights[row][0] * z + aim.weights[row][1] * y + aim.weights[row][2] * x)
    return min(best, aim.cap)

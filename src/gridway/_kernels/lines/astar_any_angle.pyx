"""The shortest any-angle path between two points: A* over wall corners, which finds what each sees as it goes.

A shortest path bends only at corners, and only around their walls. So a corner looks only into the sector that is
hidden from its parent. As in Anya (Harabor, Grastien, Öz and Aksakalli), that cone waits in the queue too, keyed by a
lower bound on any route through it. It advances several rows at a time, since among scattered walls most cones end
within that distance.

Shortest curves do not cross. If a cone sees a corner that has a shorter route already, every ray that has crossed the
last line of that route is dominated: the route reaches the crossing sooner. So the cone loses all on that side of the
corner, and splits only at corners that it improves. This is the "one angle, one split" rule of Chen and Han, and
keeps the number of cones in proportion to the corners. The shorter route may be found later, so a cone checks the
corners on its edges again when it leaves the queue.

Points are as in cones.pxd. Distances from a few landmarks, where the grid has them, improve the corners' heuristic.
"""

import numpy as np

cimport cython
from libc.math cimport INFINITY, ceil, fabs, floor, sqrt
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t
from libc.stdlib cimport free

from gridway._kernels.common.bucket_queue cimport Queue, free_queue, is_empty, pop, push, restart
from gridway._kernels.common.buffers cimport Stack, grown, stack_up
from gridway._kernels.common.interruptible cimport spend
from gridway._kernels.lines.cone_sweeper cimport ConeSweeper
from gridway._kernels.lines.cones cimport (
    Cone, Cones, Ray, add_cone, cross_run, enter_run, first_touched, is_open, last_touched, next_open, row_ahead,
    row_start, run_end, run_end_near, run_first, run_first_near
)

cpdef enum:
    LANDMARKS = 8

cdef enum:
    START = 1  # Node 0 stands for none.
    ROWS_AT_ONCE = 24
    WIDE = 64  # A cone's row is read about this many cells to either side of its best ray before the rest waits.
    # A long search now and then tries to prove that the goal is sealed off, for a small share of its time.
    FIRST_FILL = 1024
    POPS_PER_RUN = 16
    IS_CONE = 1 << 30  # Added to a place in `waiting`, in the queue.

cdef enum Side:
    NEITHER = 0
    LEFT = 1
    RIGHT = 2

cdef struct Corner:
    double y, x, cost
    uint32_t parent
    signed char wall_y, wall_x  # The direction of its wall.
    bint is_due


cdef inline double turn(Ray one, Ray other) noexcept nogil:
    """Positive if the other ray lies to the right, and negative if it lies to the left."""
    return other.across * one.along - one.across * other.along


@cython.final
cdef class AnyAngleAStar(ConeSweeper):
    cdef uint32_t[::1] node_at
    cdef Corner* nodes
    cdef size_t count, capacity
    cdef Cones waiting
    cdef int lost_sides  # The dominated sides of the cone that is crossing a row.
    cdef Stack vacant  # Places in `waiting`.
    cdef Queue queue
    cdef Stack filled  # The first cell of each run in the flood fill.
    cdef uint8_t[::1] is_filled  # A bit for each cell.
    cdef double row_size, col_size
    cdef double goal_y, goal_x, best
    cdef uint32_t last_corner
    cdef bint is_exploring, continues, is_guided
    cdef const int32_t[::1] rank_at
    cdef const double[:, ::1] from_landmarks  # By rank. Rank 0 is for corners that no landmark reaches.
    cdef double to_goal[LANDMARKS]

    def __init__(self, bits, shape, spacing):
        ConeSweeper.__init__(self, bits, shape)
        self.node_at = np.zeros((shape[0] + 1) * (shape[1] + 1), np.uint32)
        self.is_filled = np.zeros(shape[0] * shape[1] // 8 + 1, np.uint8)
        self.row_size, self.col_size = spacing
        self.queue.per_key = 32 / min(spacing)
        self.nodes = <Corner*>grown(NULL, &self.capacity, START + 1, sizeof(Corner))

    def __dealloc__(self):
        free(self.nodes)
        free(self.waiting.items)
        free(self.vacant.cells)
        free(self.filled.cells)
        free_queue(&self.queue)

    cdef inline double length(self, double rows, double cols) noexcept nogil:
        rows, cols = rows * self.row_size, cols * self.col_size
        return sqrt(rows * rows + cols * cols)

    cdef inline int64_t place_of(self, double y, double x) noexcept nogil:
        return <int64_t>y * (self.width + 1) + <int64_t>x

    # Visibility from a root

    cdef inline double corner_heuristic(self, int32_t y, int32_t x) noexcept nogil:
        cdef double bound = self.length(self.goal_y - y, self.goal_x - x)
        cdef const double* distances
        cdef int landmark
        if self.is_guided and self.rank_at[self.place_of(y, x)]:
            distances = &self.from_landmarks[self.rank_at[self.place_of(y, x)], 0]
            for landmark in range(LANDMARKS):
                bound = max(bound, fabs(distances[landmark] - self.to_goal[landmark]))
        return bound

    cdef inline int see_corner(self, uint32_t root, int32_t y, int32_t x, int wall_y, int wall_x) except -1 nogil:
        """Offer a corner the route through a root. Return the corner's node if its own route is shorter, else 0."""
        cdef double rows = y - self.nodes[root].y, cols = x - self.nodes[root].x
        cdef bint may_bend = (rows * wall_y < 0) != (cols * wall_x < 0)
        # A route that cannot bend here still rules out every longer one.
        cdef double cost = self.nodes[root].cost + self.length(rows, cols)
        cdef uint32_t index = self.node_at[self.place_of(y, x)]
        if index == 0:
            index = self.node_at[self.place_of(y, x)] = <uint32_t>self.count
            if index == self.capacity:
                self.nodes = <Corner*>grown(self.nodes, &self.capacity, index + 1, sizeof(Corner))
            self.count += 1
        elif cost >= self.nodes[index].cost * (1 - 1e-14):
            return index if cost > self.nodes[index].cost * (1 + 1e-12) else 0
        self.nodes[index] = Corner(y, x, cost, root, wall_y, wall_x, may_bend)
        if not (may_bend and self.continues):
            return 0
        cost += 0 if self.is_exploring else self.corner_heuristic(y, x)
        return push(&self.queue, max(cost, self.queue.last), index)

    cdef inline Ray ray_to(self, const Cone* cone, uint32_t index) noexcept nogil:
        cdef Corner* root = &self.nodes[cone.root]
        return Ray(self.nodes[index].x - root.x, (self.nodes[index].y - root.y) * cone.down)

    cdef inline Side dominated_side(self, const Cone* cone, uint32_t index) noexcept nogil:
        """Return the side of a corner on which a cone is dominated, given that the corner has a shorter route already.
        """
        if index == 0:
            return NEITHER
        cdef Ray corner = self.ray_to(cone, index), rival = self.ray_to(cone, self.nodes[index].parent)
        if rival.along > (cone.line - self.nodes[cone.root].y) * cone.down:
            return NEITHER  # Some rays have yet to cross the rival's line.
        cdef double side = turn(corner, rival)
        if side < 0 and (rival.along <= 0 or turn(cone.left, rival) <= 0):
            return LEFT
        if side > 0 and (rival.along <= 0 or turn(cone.right, rival) >= 0):
            return RIGHT
        return NEITHER

    cdef inline int see_on_line(self, const Cone* cone, int32_t x, int wall_y, int wall_x) except -1 nogil:
        cdef int side = self.dominated_side(cone, self.see_corner(cone.root, cone.line, x, wall_y, wall_x))
        self.lost_sides |= side
        return side

    cdef inline Side side_lost_at(self, const Cone* cone, Ray edge) noexcept nogil:
        """Like `dominated_side`, for the corner that cut an edge of a cone.

        A shorter route may have reached it since.
        """
        cdef Corner* root = &self.nodes[cone.root]
        cdef double y = root.y + edge.along * cone.down, x = root.x + edge.across
        if (cone.line - y) * cone.down < 0 or y != <int32_t>y or x != <int32_t>x:
            return NEITHER
        cdef uint32_t index = self.node_at[self.place_of(y, x)]
        if index and root.cost + self.length(edge.along, edge.across) > self.nodes[index].cost * (1 + 1e-12):
            return self.dominated_side(cone, index)
        return NEITHER

    cdef inline bint is_dominated(self, const Cone* cone) noexcept nogil:
        return self.side_lost_at(cone, cone.left) == RIGHT or self.side_lost_at(cone, cone.right) == LEFT

    cdef inline void see_goal(self, uint32_t root) noexcept nogil:
        cdef Corner* node = &self.nodes[root]
        cdef double cost = node.cost + self.length(self.goal_y - node.y, self.goal_x - node.x)
        if cost < self.best:
            self.best, self.last_corner = cost, root

    cdef inline void seek_goal(self, const Cone* cone) noexcept nogil:
        """Check whether the goal is visible in the run that a cone has just entered."""
        cdef double ahead = (self.goal_y - cone.line) * cone.down, along, across
        if fabs(ahead - 0.5) <= 0.5 and cone.first <= self.goal_x <= cone.end:
            along, across = (self.goal_y - self.nodes[cone.root].y) * cone.down, self.goal_x - self.nodes[cone.root].x
            if across * cone.left.along >= cone.left.across * along:
                if across * cone.right.along <= cone.right.across * along and along >= 0:
                    self.see_goal(cone.root)

    cdef inline int cross_runs(self, Cone* cone, int32_t col, int32_t last) except -1 nogil:
        """See the corners on a cone's line and the goal in the row ahead, and tell whether the cone gets across.

        It enters the runs that meet some columns. Where it splits, it goes on as its last part, and the others are left
        in `pending`. Each side that proves dominated is added to `lost_sides`.
        """
        cdef int64_t start = row_ahead(&self.floor, cone)
        cdef int32_t first, end
        cdef double x = self.nodes[cone.root].x, along = (cone.line - self.nodes[cone.root].y) * cone.down
        cdef size_t earlier = self.pending.count
        cdef int side
        cdef Cone part
        col = next_open(&self.floor, start, col, last)
        while col <= last:
            first = run_first_near(&self.floor, start, col, cone, x, along)
            end = run_end_near(&self.floor, start, col, cone, x, along)
            if first != cone.first and max(first, cone.first) >= cone.low:
                side = self.see_on_line(
                    cone, max(first, cone.first), cone.down if first > cone.first else -cone.down, -1
                )
                if side == RIGHT:
                    return False
                if side == LEFT:
                    self.pending.count = earlier
            side = NEITHER
            if end != cone.end and min(end, cone.end) <= cone.high:
                side = self.see_on_line(cone, min(end, cone.end), cone.down if end < cone.end else -cone.down, 1)
            col = next_open(&self.floor, start, end, last) if end < last else last + 1
            if side == LEFT:
                self.pending.count = earlier
                continue
            if col > last or side == RIGHT:
                return self.go_through(cone, first, end, x, along)
            part = cone[0]
            if self.go_through(&part, first, end, x, along):
                add_cone(&self.pending, &part)
        return False

    cdef int cross_wide_row(self, Cone* cone) except -1 nogil:
        """As `cross_runs`, near a cone's best ray. What lies past the next wall to either side waits in the queue."""
        cdef int64_t start = row_ahead(&self.floor, cone)
        cdef double x = self.nodes[cone.root].x, along = (cone.line - self.nodes[cone.root].y) * cone.down
        cdef int32_t best = <int32_t>self.best_crossing(cone), first = first_touched(cone), last = last_touched(cone)
        cdef int32_t left_wall = run_first(&self.floor, start, max(best - WIDE, first)) - 1
        cdef int32_t right_wall = run_end(&self.floor, start, min(best + WIDE, last))
        cdef bint has_left = left_wall > first, has_right = right_wall < last
        cdef Cone left = cone[0], right = cone[0]
        self.lost_sides = NEITHER
        cdef int is_alive = self.cross_runs(cone, left_wall if has_left else first, right_wall if has_right else last)
        if has_left and not self.lost_sides & LEFT:
            left.right, left.high = Ray(left_wall + 0.5 - x, along), left_wall + 0.5
            self.enqueue(&left)
        if has_right and not self.lost_sides & RIGHT:
            right.left, right.low = Ray(right_wall + 0.5 - x, along), right_wall + 0.5
            self.enqueue(&right)
        return is_alive

    cdef inline int cross_row(self, Cone* cone) except -1 nogil:
        if cone.high - cone.low > WIDE and self.continues:
            return self.cross_wide_row(cone)
        return self.cross_runs(cone, first_touched(cone), last_touched(cone))

    cdef inline bint go_through(self, Cone* cone, int32_t first, int32_t end, double x, double along) noexcept nogil:
        cdef int32_t first_behind = cone.first, end_behind = cone.end
        enter_run(cone, first, end, x, along)
        # A single ray that could bend around a corner here continues as an edge of that corner's sector.
        if cone.low == cone.high:
            if first < cone.low == first_behind or end > cone.low == end_behind:
                return False
            if cone.low != x and (cone.low == first or cone.low == end):
                return False
        self.seek_goal(cone)
        return cross_run(cone, x, along + 1)

    cdef inline double best_crossing(self, const Cone* cone) noexcept nogil:
        """Return where the shortest route could cross a cone's line.

        A goal behind that line counts as its mirror image.
        """
        cdef Corner* root = &self.nodes[cone.root]
        cdef double near = fabs(cone.line - root.y), far = fabs(self.goal_y - cone.line)
        cdef double x = root.x if self.is_exploring else root.x + (self.goal_x - root.x) * near / (near + far)
        return min(max(x, cone.low), cone.high)

    cdef inline int enqueue(self, const Cone* cone) except -1 nogil:
        """Queue a cone by the least cost of a route through it."""
        cdef Corner* root = &self.nodes[cone.root]
        cdef double x = self.best_crossing(cone), key = root.cost + self.length(cone.line - root.y, x - root.x)
        cdef size_t place = self.waiting.count
        if not self.is_exploring:
            key += self.length(self.goal_y - cone.line, self.goal_x - x)
        if key >= self.best:
            return 0
        if self.vacant.count:
            self.vacant.count -= 1
            place = self.vacant.cells[self.vacant.count]
            self.waiting.items[place] = cone[0]
        else:
            add_cone(&self.waiting, cone)
        return push(&self.queue, max(key, self.queue.last), <uint32_t>(IS_CONE + place))

    cdef int sweep(self, int32_t line) except -1 nogil:
        """Advance the pending cones from this line, and queue those that survive."""
        cdef Cone cone
        cdef bint is_alive
        while self.pending.count:
            self.pending.count -= 1
            cone = self.pending.items[self.pending.count]
            is_alive = True
            while is_alive and (not self.continues or (cone.line - line) * cone.down < ROWS_AT_ONCE):
                is_alive = self.cross_row(&cone)
                spend(&self.meter, 16)
            if is_alive:
                self.enqueue(&cone)
        return 0

    cdef inline int look_ahead(self, uint32_t root, int down, int32_t col, Ray left, Ray right) except -1 nogil:
        """Begin a cone in an open cell beside its root."""
        cdef Corner* node = &self.nodes[root]
        cdef Cone cone
        cone.root, cone.down, cone.left, cone.right = root, down, left, right
        cone.line = <int32_t>node.y + (down < 0 and <int32_t>node.y != node.y)
        cdef int64_t start = row_ahead(&self.floor, &cone)
        cone.first, cone.end = run_first(&self.floor, start, col), run_end(&self.floor, start, col)
        self.seek_goal(&cone)
        if cross_run(&cone, node.x, (cone.line - node.y) * down + 1):
            add_cone(&self.pending, &cone)
        return 0

    cdef int look_along_line(self, uint32_t root, int right) except -1 nogil:
        """Follow the line that a root lies on, as far as the first corner round which a route could leave it."""
        cdef int32_t y = <int32_t>self.nodes[root].y
        cdef double x = self.nodes[root].x
        cdef int64_t above = row_start(&self.floor, y - 1), below = above + self.floor.stride
        cdef int32_t col = <int32_t>x if right > 0 else <int32_t>ceil(x) - 1
        cdef int sides = is_open(&self.floor, above + col) | is_open(&self.floor, below + col) << 1, before = sides
        while sides & before:
            col, before = col + right, sides
            sides = is_open(&self.floor, above + col) | is_open(&self.floor, below + col) << 1
            if sides != before and sides & before:
                self.see_corner(
                    root, y, col + (right < 0), 1 if (sides ^ before) == 2 else -1, -right if sides == 3 else right
                )
                if sides == 3:
                    break
        if y == self.goal_y and 0 <= (self.goal_x - x) * right <= (col + (right < 0) - x) * right and before:
            self.see_goal(root)
        return 0

    cdef int look_round_corner(self, uint32_t index) except -1 nogil:
        cdef Corner node = self.nodes[index]
        cdef double rows = node.y - self.nodes[node.parent].y, cols = node.x - self.nodes[node.parent].x
        cdef int down = (rows > 0) - (rows < 0) if rows else node.wall_y
        cdef bint is_behind = rows * node.wall_y < 0
        # The sector runs from the incoming direction to the wall's side.
        cdef Ray way = Ray(cols, fabs(rows)), side = Ray(node.wall_x, 0) if is_behind else Ray(0, 1)
        cdef double spare
        if node.parent == START and rows:
            # The start may be any point, whose rays are rounded. A slightly wider sector does no harm.
            spare = 1e-9 * (fabs(cols) + fabs(rows))
            way.across -= node.wall_x * spare
        if node.wall_x > 0:
            self.look_ahead(index, down, <int32_t>node.x - 1, way, side)
        else:
            self.look_ahead(index, down, <int32_t>node.x, side, way)
        if is_behind or rows == 0:
            self.look_along_line(index, node.wall_x if is_behind else -node.wall_x)
        return self.sweep(<int32_t>node.y)

    cdef int look_from_start(self, double y, double x) except -1 nogil:
        cdef size_t index
        cdef int32_t col
        cdef int64_t start
        cdef int down
        for index in range(START + 1, self.count):
            self.node_at[self.place_of(self.nodes[index].y, self.nodes[index].x)] = 0
        self.count, self.best, self.nodes[START] = START + 1, INFINITY, Corner(y, x, 0, 0, 0, 0, False)
        self.pending.count = self.waiting.count = self.vacant.count = 0
        restart(&self.queue, 0 if self.is_exploring else self.length(self.goal_y - y, self.goal_x - x))
        for down in range(-1, 2, 2):
            start, col = row_start(&self.floor, <int32_t>(floor(y) if down > 0 else ceil(y) - 1)), <int32_t>x
            col -= col == x and not is_open(&self.floor, start + col)
            if is_open(&self.floor, start + col):
                self.look_ahead(START, down, col, Ray(-1, 0), Ray(1, 0))
            if y == floor(y):
                self.look_along_line(START, down)
        return self.sweep(<int32_t>y)

    cdef int fill_runs(self, int32_t row, int32_t col, int32_t last) except -1 nogil:
        """Add to the flood fill each new run that meets some columns of a row."""
        cdef int64_t start = row_start(&self.floor, row), cell
        col = next_open(&self.floor, start, col, last)
        while col <= last:
            cell = <int64_t>row * self.width + run_first(&self.floor, start, col)
            if not self.is_filled[cell >> 3] >> (cell & 7) & 1:
                self.is_filled[cell >> 3] |= 1 << (cell & 7)
                stack_up(&self.filled, <int32_t>cell)
            col = next_open(&self.floor, start, run_end(&self.floor, start, col), last)
        return 0

    cdef int is_sealed(self, size_t most_runs) except -1 nogil:
        """Whether a flood fill from the goal ends within so many runs of open cells, and never touches the start."""
        cdef double y = self.nodes[START].y, x = self.nodes[START].x
        cdef int32_t row, first, end
        cdef size_t at, done = 0
        self.filled.count = 0
        for row in range(<int32_t>ceil(self.goal_y) - 1, <int32_t>self.goal_y + 1):
            self.fill_runs(row, <int32_t>ceil(self.goal_x) - 1, <int32_t>self.goal_x)
        while done < self.filled.count <= most_runs:
            row, first = self.filled.cells[done] // self.width, self.filled.cells[done] % self.width
            end = run_end(&self.floor, row_start(&self.floor, row), first)
            if row <= y <= row + 1 and first <= x <= end:
                break
            self.fill_runs(row - 1, first, end - 1)
            self.fill_runs(row + 1, first, end - 1)
            done += 1
        for at in range(self.filled.count):
            self.is_filled[self.filled.cells[at] >> 3] = 0
        return done == self.filled.count

    cdef int run(self) except -1 nogil:
        cdef uint32_t item
        cdef size_t pops = 0, next_fill = 0 if self.is_exploring else FIRST_FILL
        while not is_empty(&self.queue):
            pops += 1
            if pops == next_fill:
                if self.is_sealed(pops // POPS_PER_RUN):
                    break
                next_fill *= 4
            item = pop(&self.queue)
            if self.queue.last >= self.best:
                break
            if item >= IS_CONE:
                stack_up(&self.vacant, item - IS_CONE)
                if not self.is_dominated(&self.waiting.items[item - IS_CONE]):
                    add_cone(&self.pending, &self.waiting.items[item - IS_CONE])
                    self.sweep(self.pending.items[0].line)
            elif self.nodes[item].is_due:
                self.nodes[item].is_due = False
                self.look_round_corner(item)
        return 0

    cdef int explore(self, double y, double x, bint continues) except -1 nogil:
        """Find the distance of every corner that a point sees or, if it goes on, that can be reached."""
        self.is_exploring, self.continues, self.goal_y = True, continues, -9
        self.look_from_start(y, x)
        return self.run()

    cdef int measure_goal(self, double y, double x) except -1 nogil:
        cdef int64_t above = row_start(&self.floor, <int32_t>y - 1) + <int32_t>x, below = above + self.floor.stride
        cdef size_t index
        cdef int32_t rank, landmark
        # The triangle inequality fails at a point between two walls, through which no route may pass.
        if y == floor(y) and x == floor(x) and is_open(&self.floor, above) != is_open(&self.floor, below):
            if is_open(&self.floor, above) == is_open(&self.floor, below - 1) != is_open(&self.floor, above - 1):
                return 0
        self.explore(y, x, False)
        for landmark in range(LANDMARKS):
            self.to_goal[landmark] = INFINITY
        for index in range(START + 1, self.count):
            rank = self.rank_at[self.place_of(self.nodes[index].y, self.nodes[index].x)]
            self.is_guided |= rank != 0
            for landmark in range(LANDMARKS if rank else 0):
                self.to_goal[landmark] = min(
                    self.to_goal[landmark], self.nodes[index].cost + self.from_landmarks[rank, landmark]
                )
        return 0

    def corners_from(self, double y, double x):
        """Return the place of each corner that can be reached from a point, and its distance."""
        with nogil:
            self.explore(y, x, True)
        cdef int64_t[::1] places = np.empty(self.count - START - 1, np.int64)
        cdef double[::1] costs = np.empty(len(places))
        cdef Corner* node
        cdef Py_ssize_t at
        for at in range(places.shape[0]):
            node = &self.nodes[START + 1 + at]
            places[at], costs[at] = self.place_of(node.y, node.x), node.cost
        return places.base, costs.base

    def curve(self, double y, double x, double goal_y, double goal_x, landmarks):
        """Return the corners of the shortest curve from the goal back, or None. Both ends touch open cells."""
        cdef bint has_landmarks = landmarks is not None
        if has_landmarks:
            self.rank_at, self.from_landmarks = landmarks
        with nogil:
            self.is_guided = False
            if has_landmarks:
                self.measure_goal(goal_y, goal_x)
            self.is_exploring, self.continues, self.goal_y, self.goal_x = False, True, goal_y, goal_x
            self.look_from_start(y, x)
            self.run()
        if self.best == INFINITY:
            return None
        cdef uint32_t index = self.last_corner
        cdef Corner* node
        cdef Corner* parent
        cdef double[:, ::1] corners = np.empty((self.count, 2))
        cdef Py_ssize_t count = 0
        while index != START:
            node, parent = &self.nodes[index], &self.nodes[self.nodes[index].parent]
            if (goal_y - node.y) * (node.x - parent.x) != (goal_x - node.x) * (node.y - parent.y):
                corners[count, 0], corners[count, 1], count = node.y, node.x, count + 1
                goal_y, goal_x = node.y, node.x
            index = node.parent
        return corners.base[:count]

# A C view of a fleet.graph.FleetGraph. The owner of the view must keep the graph alive.

from cpython.time cimport monotonic
from libc.stdint cimport int32_t, int64_t

from gridway._kernels.common.interruptible cimport Meter, spend

cdef struct GraphView:
    int32_t node_count, moves, span_count, midpoint_count
    const int32_t* indices
    const int32_t* nodes
    const int32_t* patterns
    const int32_t* forward
    const int32_t* backward
    const int32_t* anchors
    const int32_t* span_numbers
    const int32_t* successors  # These three are NULL on a large graph.
    const int32_t* predecessors
    const int32_t* midpoints


cdef inline const int32_t* data_of(array) except? NULL:
    cdef const int32_t[::1] flat = memoryview(array).cast("B").cast("i") if array.size else None
    if flat is None:
        return NULL
    return &flat[0]


cdef inline int view_graph(GraphView* view, graph) except -1:
    view.node_count, view.moves = graph.node_count, graph.moves
    view.span_count, view.midpoint_count = len(graph.spans), graph.midpoint_count
    view.indices, view.nodes, view.patterns = data_of(graph.indices), data_of(graph.nodes), data_of(graph.patterns)
    view.forward, view.backward = data_of(graph.forward), data_of(graph.backward)
    view.anchors, view.span_numbers = data_of(graph.anchors), data_of(graph.span_numbers)
    view.successors, view.midpoints = data_of(graph.successors), data_of(graph.midpoints)
    view.predecessors = data_of(graph.predecessors)
    return 0


cdef inline size_t step_number(const GraphView* graph, int32_t node, Py_ssize_t move) noexcept nogil:
    return <size_t>graph.patterns[node] * graph.moves + move


cdef inline int32_t successor(const GraphView* graph, int32_t node, Py_ssize_t move) noexcept nogil:
    """The node that a move leads to, or -1 if the move is not allowed."""
    if graph.successors:
        return graph.successors[<size_t>node * graph.moves + move]
    cdef int32_t shift = graph.forward[step_number(graph, node, move)]
    return graph.nodes[graph.indices[node] + shift] if shift else -1


cdef inline int32_t predecessor(const GraphView* graph, int32_t node, Py_ssize_t move) noexcept nogil:
    if graph.predecessors:
        return graph.predecessors[<size_t>node * graph.moves + move]
    cdef int32_t shift = graph.backward[step_number(graph, node, move)]
    return graph.nodes[graph.indices[node] + shift] if shift else -1


cdef inline int32_t midpoint_of(const GraphView* graph, int32_t node, Py_ssize_t move) noexcept nogil:
    """The midpoint of an allowed move. Moves that share one swap cells or cross, which is an edge conflict."""
    if graph.midpoints:
        return graph.midpoints[<size_t>node * graph.moves + move]
    cdef size_t step = step_number(graph, node, move)
    return graph.nodes[graph.indices[node] + graph.anchors[step]] * graph.span_count + graph.span_numbers[step]


cdef inline int spend_until(Meter* meter, int64_t work, double deadline) except -1 nogil:
    """Count work as `spend` does, and raise TimeoutError if the deadline has passed."""
    spend(meter, work)
    if meter.work == 0 and monotonic() >= deadline:
        with gil:
            raise TimeoutError
    return 0

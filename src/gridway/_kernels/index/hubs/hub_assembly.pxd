cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t

cdef enum:
    REGIONS_PER_SIDE = 4

cdef packed struct Entry:
    double weight
    int32_t target

# Its entries and its gates end where the next node's begin.
cdef struct Node:
    uint32_t first, first_gate
    int32_t cell
    int32_t span  # An upward search from it moves at most this many rows or columns before it reaches the core.

# A byte for each of the 16 regions.
cdef struct ByRegion:
    uint64_t words[2]

cdef struct CoreNode:
    uint32_t first, end  # Its label.
    int32_t row, col
    ByRegion shared  # A bit for the last eighth of its label that has a hub which labels a node there.

cdef struct Shortcut:
    uint32_t first, second  # The half that leaves each end, as HubAssembly.leaving gives it.
    int32_t middle  # The cell where they meet.
    int32_t size  # The number of original edges in it.

# The state of a core node in the latest tree that reached it.
cdef struct Branch:
    double distance
    int32_t entry  # The next to fill in its label.
    int32_t place


@cython.final
cdef class HubAssembly:
    cdef const int32_t[::1] cells, counts, listed
    cdef const int32_t[:, ::1] ends, halves
    cdef double[::1] lengths
    cdef int32_t core, width
    cdef int64_t sides
    cdef double longest, farthest_hub
    cdef int64_t row_scale, col_scale
    cdef Node[::1] nodes
    cdef CoreNode[::1] core_nodes
    cdef Entry[::1] entries  # For a core node its label, with hubs in rising order; for another its upward arcs.
    cdef Shortcut[::1] shortcuts  # The first entry represents every original edge.
    # Places in `listed`, or -1 at a tree's hub: a label entry's first edge toward its hub, and each tree edge's next.
    cdef int32_t[::1] via, onward

    cdef int32_t across(self, int32_t edge, int32_t node) except -1 nogil
    cdef int measure_shortcuts(self) except -1 nogil
    cdef uint32_t leaving(self, int32_t edge, int32_t node) noexcept nogil
    cdef int grow_trees(self, int32_t[::1] hub_of) except -1 nogil
    cdef void write(self, int64_t entry, int32_t target, double weight, int64_t place) noexcept nogil
    cdef void fill_labels(self, Branch[::1] branches) noexcept nogil
    cdef void mark_shared(self, uint32_t[::1] regions) noexcept nogil
    cdef int fill_arcs(self) except -1 nogil


cdef inline void set_byte(ByRegion* regions, int region, uint8_t byte) noexcept nogil:
    (<uint8_t*>regions)[region] = byte


cdef inline int region_of(HubAssembly index, int32_t row, int32_t col) noexcept nogil:
    return <int>(REGIONS_PER_SIDE * (row * index.row_scale >> 32) + (col * index.col_scale >> 32))

"""Numbers the open cells, and groups those whose surroundings are the same, so that a group's moves are stored once.

A cell's signature is its zone and a bit for each probe, which is a fixed shift into padded masks. Cells of one
signature share a pattern. The time is proportional to the cells, plus the open cells times the probes.
"""

import numpy as np

from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t
from libc.stdlib cimport free
from libc.string cimport memset

from gridway._kernels.common.buffers cimport Stack, stack_up
from gridway._kernels.common.interruptible cimport Meter, spend
from gridway._kernels.fleet.configurations cimport Configurations, free_configurations, number_of
from gridway._kernels.fleet.graph cimport spend_until

cdef enum:
    RUN = 256  # Signatures are made for this many cells of a row at once, in loops that the compiler vectorises.


cdef class PatternClassifier:
    """`masks` is flat. Its first mask is the walls, where a cell is at the sum of its `offsets` on the three axes."""

    cdef const uint8_t[::1] masks
    cdef const int64_t[::1] probes
    cdef int32_t[::1] nodes, indices, patterns, signature
    cdef uint32_t[:, ::1] words
    cdef Configurations known
    cdef Stack examples
    cdef int32_t count

    def __init__(self, masks, probes, Py_ssize_t cells, Py_ssize_t open_cells):
        self.masks, self.probes = masks, probes
        self.nodes = np.empty(cells, np.int32)
        self.indices, self.patterns = np.empty(open_cells, np.int32), np.empty(open_cells, np.int32)
        self.known.agents = self.known.width = 1 + (len(probes) + 31) // 32
        self.words = np.empty((self.known.width, RUN), np.uint32)
        self.signature = np.empty(self.known.width, np.int32)

    def __dealloc__(self):
        free_configurations(&self.known)
        free(self.examples.cells)

    cdef int add_run(
        self, const uint8_t* walls, int32_t first, Py_ssize_t length, int32_t zone, const int32_t* zones
    ) except -1 nogil:
        cdef uint32_t[RUN] changes
        cdef uint32_t* bits = &self.words[0, 0]
        cdef const uint8_t* probed
        cdef int32_t* nodes = &self.nodes[first]
        cdef Py_ssize_t at, probe, word
        cdef int32_t pattern = -1, count = self.count
        cdef uint32_t shift
        for at in range(length):
            bits[at], changes[at] = zone + zones[at], 0
        for probe in range(self.probes.shape[0]):
            bits, probed, shift = &self.words[1 + probe // 32, 0], walls + self.probes[probe], probe % 32
            if shift == 0:
                memset(bits, 0, length * sizeof(uint32_t))
            for at in range(length):
                bits[at] |= <uint32_t>probed[at] << shift
        for word in range(self.words.shape[0]):
            bits = &self.words[word, 0]
            for at in range(1, length):
                changes[at] |= bits[at] ^ bits[at - 1]
        for at in range(length):
            if walls[at]:
                nodes[at] = pattern = -1
                continue
            if pattern < 0 or changes[at]:
                for word in range(self.words.shape[0]):
                    self.signature[word] = self.words[word, at]
                pattern = number_of(&self.known, &self.signature[0])
                if <size_t>pattern == self.examples.count:
                    stack_up(&self.examples, first + at)
            nodes[at], self.indices[count], self.patterns[count] = count, first + at, pattern
            count += 1
        self.count = count
        return 0

    def classify(self, offsets, zones, double deadline):
        """Return the node by flat index, the flat index and pattern by node, and an example's flat index by pattern.

        A cell's zone is the sum of its `zones` on the three axes. Raises TimeoutError past the deadline.
        """
        cdef const int64_t[::1] layer_offsets = offsets[0], row_offsets = offsets[1]
        cdef const int32_t[::1] layer_zones = zones[0], row_zones = zones[1], column_zones = zones[2]
        cdef int64_t margin = offsets[2][0]
        cdef Py_ssize_t layer, row, column, length, width = column_zones.shape[0], first = 0
        cdef const uint8_t* walls
        cdef Meter meter = Meter(0, False)
        with nogil:
            for layer in range(layer_zones.shape[0]):
                for row in range(row_zones.shape[0]):
                    walls, column = &self.masks[layer_offsets[layer] + row_offsets[row] + margin], 0
                    while column < width:
                        if walls[column]:
                            self.nodes[first + column], length = -1, 1
                        else:
                            length = min(width - column, <Py_ssize_t>RUN)
                            self.add_run(
                                walls + column, first + column, length, layer_zones[layer] + row_zones[row],
                                &column_zones[column],
                            )
                            spend_until(&meter, length * (1 + self.probes.shape[0]), deadline)
                        column += length
                    first += width
        examples = np.array(<int32_t[:self.examples.count]>self.examples.cells)
        return self.nodes.base, self.indices.base, self.patterns.base, examples


def number_anchors(
    int32_t[::1] nodes, const int32_t[::1] indices, const int32_t[::1] patterns, const int32_t[:, ::1] anchors
):
    """Number the walls that are the anchor of some move, after the nodes. Returns how many cells have a number."""
    cdef int32_t count = indices.shape[0], anchor
    cdef Py_ssize_t node, move
    cdef Meter meter = Meter(0, False)
    with nogil:
        for node in range(indices.shape[0]):
            for move in range(anchors.shape[1]):
                anchor = indices[node] + anchors[patterns[node], move]
                if nodes[anchor] < 0:
                    nodes[anchor] = count
                    count += 1
            spend(&meter, anchors.shape[1])
    return count

"""The map of the searches that take 64 cells at a time: an 8×8 tile is one word, with bit 8 * row + col a cell."""

import numpy as np

from libc.math cimport INFINITY


cdef class BitTileSearcher(Searcher):
    def __init__(self, floor, int32_t width):
        """`floor` is a 2-D array of tiles with a border of empty ones; `width` counts cells."""
        self.columns, self.width, self.across, self.floor = 2, width, floor.shape[1], floor.ravel()
        # Tiles are stored before it is known whether they are new, up to four at once.
        self.waiting = np.empty((2, floor.size + 4), np.int32)
        self.touched = np.empty(floor.size + 1, np.int32)

    cdef void undo(self) noexcept nogil:
        """Forget the last search."""

    cdef void freshen(self, int64_t tile) noexcept nogil:
        """Mark the floor of a tile as not yet reached."""

    cdef int own_view(self) except -1:
        self.floor = np.array(self.floor)
        return 0

    cdef int set_cell(self, int32_t cell, double before, double after) except -1:
        cdef int64_t row = cell // self.width, col = cell % self.width, tile = tile_of(row, col, self.across)
        cdef uint64_t bit = bit_of(row, col)
        self.undo()
        self.floor[tile] = self.floor[tile] | bit if after < INFINITY else self.floor[tile] & ~bit
        self.freshen(tile)
        return 0

    cdef int64_t count_steps(self) except -1 nogil:
        return self.steps

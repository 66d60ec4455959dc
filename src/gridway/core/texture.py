"""What kind of map a 2-D grid is, measured on its bits. Kernels are chosen by these."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Texture(NamedTuple):
    cells: int  # Open cells.
    links: int  # Pairs of open cells side by side. A tree has one fewer than it has cells.
    squares: int  # Open 2×2 blocks: the only places where an octile route can go diagonally.

    @property
    def is_corridors(self) -> bool:
        """Whether the open cells come close to a tree of one-cell corridors."""
        return self.links < 1.1 * self.cells and self.squares < 0.02 * self.cells


def texture_of(floor: NDArray[np.uint8]) -> Texture:
    """`floor` is what padding.floor_bytes returns."""
    across = floor >> 1
    across[:, :-1] |= floor[:, 1:] << 7
    across &= floor
    cells, sideways, downward, squares = (
        int(np.bitwise_count(bits).sum(dtype=np.uint32))
        for bits in (floor, across, floor[1:] & floor[:-1], across[1:] & across[:-1])
    )
    return Texture(cells, sideways + downward, squares)

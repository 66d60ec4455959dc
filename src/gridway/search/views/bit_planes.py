"""A 2-D grid's open cells as bits: the forms that the bit kernels read, and what kind of map they show."""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gridway._kernels.index.corners.corner_sight import fill_lanes
from gridway._kernels.uniform.floor_bits import count_links
from gridway._kernels.uniform.floor_bits import floor_bytes as floor_bytes
from gridway._kernels.uniform.floor_bits import floor_tiles as floor_tiles
from gridway.base.arrays import Indices, Mask

Bytes: TypeAlias = NDArray[np.uint8]
Words: TypeAlias = NDArray[np.uint64]

REVERSED_BYTES = np.array([int(f"{byte:08b}"[::-1], 2) for byte in range(256)], np.uint8)
# Swapping the bits under each mask with those this far above transposes a tile.
TRANSPOSING_SWAPS = [(7, 0x00AA00AA00AA00AA), (14, 0x0000CCCC0000CCCC), (28, 0x00000000F0F0F0F0)]

EAST_SIDE, SOUTH_SIDE = 2, 4

# If islands of wall have a shorter mean perimeter than this, a flood by tiles is as fast as jumps.
LONG_PERIMETER = 250


class Texture(NamedTuple):
    cells: int  # Open cells.
    links: int  # Pairs of open cells side by side. A tree has one fewer than it has cells.
    squares: int  # Open 2×2 blocks: the only places where an octile route can go diagonally.

    @property
    def is_corridors(self) -> bool:
        """Whether the open cells come close to a tree of one-cell corridors."""
        return self.links < 1.03 * self.cells and self.squares < 0.02 * self.cells

    @property
    def islands(self) -> int:
        """The number of islands of wall minus the number of open regions, by Euler's formula."""
        return self.links - self.cells - self.squares

    @property
    def has_many_loops(self) -> bool:
        """Whether there are more loops than on a map of 6×6 rooms."""
        return self.islands > self.cells / 40

    @property
    def suits_jumps(self) -> bool:
        """Whether passages are wide and walls long, so that four moves jump faster than they flood."""
        shore = 4 * self.cells - 2 * self.links
        return self.squares > 0.4 * self.cells and shore > LONG_PERIMETER * self.islands


class CornerBits(NamedTuple):
    planes: Words  # The floor, for each heading.
    lanes: Words  # The stops, for each heading and kind of corner, so that a sweep finds its rows side by side.
    corners: Bytes


def texture_of(floor: Bytes) -> Texture:
    return Texture(*count_links(floor))


def texture_among_thin_walls(blocked: Mask, sides: Bytes) -> tuple[Bytes, Texture]:
    """Return the cells that begin an open 2×2 block, as bits, and the texture."""
    across = ~(blocked[:, :-1] | blocked[:, 1:]) & (sides[:, :-1] & EAST_SIDE == 0)
    down = ~(blocked[:-1] | blocked[1:]) & (sides[:-1] & SOUTH_SIDE == 0)
    squares = across[:-1] & across[1:] & down[:, :-1] & down[:, 1:]
    cells, links = blocked.size - np.count_nonzero(blocked), np.count_nonzero(across) + np.count_nonzero(down)
    return floor_bytes(~squares), Texture(int(cells), int(links), int(np.count_nonzero(squares)))


def is_narrow_maze(floor: Bytes, texture: Texture) -> bool:
    """Return whether the map seems to have no loops and no halls, with passages up to about two cells wide."""
    if not (-1 - texture.cells / 1000 <= texture.islands < 0 and texture.squares < 0.6 * texture.cells):
        return False
    tiles = floor_tiles(floor)
    return bool(np.count_nonzero(~tiles == 0) <= tiles.size / 200)


def corner_bits(floor: Bytes) -> CornerBits:
    turned = _turned(floor)
    stops = [kind for plane in turned for kind in _corner_stops(plane)]
    planes = np.concatenate([plane.ravel().view("<u8") for plane in turned], dtype=np.uint64)
    return CornerBits(planes, _lanes(turned, stops), floor & (stops[0] | stops[1]))


def corner_cells(bits: CornerBits, shape: tuple[int, ...]) -> Indices:
    """Return the flat indices of the corners, in order."""
    corners = bits.corners.ravel()
    in_use = np.flatnonzero(corners != 0)
    places, offsets = np.divmod(np.flatnonzero(np.unpackbits(corners[in_use], bitorder="little").view(bool)), 8)
    rows, cols = np.divmod(8 * in_use[places] + offsets, 8 * bits.corners.shape[1])
    return np.asarray((rows - 8) * shape[1] + cols - 8, np.int32)


def _corner_stops(plane: Bytes) -> tuple[Bytes, Bytes]:
    """Return the walls and corners of both kinds. The first kind has its wall to the north-east or south-west."""
    bits, row = plane.ravel(), plane.shape[1]
    west, east = _shifted_up(bits), _shifted_down(bits)
    # Open, with a wall on that side.
    walled_west, walled_east = bits & ~west, bits & ~east
    rising, falling = ~bits, ~bits
    rising[row:] |= walled_east[:-row] & east[row:]
    rising[:-row] |= walled_west[row:] & west[:-row]
    falling[row:] |= walled_west[:-row] & west[row:]
    falling[:-row] |= walled_east[row:] & east[:-row]
    return rising.reshape(plane.shape), falling.reshape(plane.shape)


def _lanes(turned: list[Bytes], stops: list[Bytes]) -> Words:
    shapes = [((kind.shape[1] + 1) // 2, len(kind)) for kind in stops]
    rest = lanes = np.empty(sum(count * rows for count, rows in shapes), np.uint64)
    for at, (count, rows) in enumerate(shapes):
        fill_lanes(turned[at // 2], stops[at], rest[: count * rows].reshape(count, rows))
        rest = rest[count * rows :]
    return lanes


def _turned(floor: Bytes) -> list[Bytes]:
    """Return the floor as it is scanned heading east, south, west and north."""
    turned = [floor, transposed(floor)]
    return turned + [REVERSED_BYTES.take(plane[::-1, ::-1]) for plane in turned]


def _shifted_down(bits: Bytes) -> Bytes:
    words: Words = bits.view("<u8")
    shifted = words >> np.uint64(1)
    shifted[:-1] |= words[1:] << np.uint64(63)
    return shifted.astype("<u8", copy=False).view(np.uint8)


def _shifted_up(bits: Bytes) -> Bytes:
    """Each cell's bit moved on to the next cell."""
    words: Words = bits.view("<u8")
    shifted = words << np.uint64(1)
    shifted[1:] |= words[:-1] >> np.uint64(63)
    return shifted.astype("<u8", copy=False).view(np.uint8)


def transposed(floor: Bytes) -> Bytes:
    tiles = floor_tiles(floor).T.copy()
    for shift, mask in TRANSPOSING_SWAPS:
        differences = (tiles ^ tiles >> shift) & mask
        tiles ^= differences | differences << shift
    rows = tiles.astype("<u8", copy=False).view(np.uint8).reshape(*tiles.shape, 8)
    return rows.transpose(0, 2, 1).reshape(-1, tiles.shape[1])

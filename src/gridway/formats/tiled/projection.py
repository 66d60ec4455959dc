"""Where Tiled draws each cell, and which cells are neighbours.

Hexagonal maps with odd rows shifted use the "hex" moves. The other three hexagonal layouts and staggered isometric maps
use a subset of the king's moves, so they reject turn costs and slides, and are drawn as squares. Isometric maps are
drawn from above. Parallax is ignored.
"""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from gridway.base.errors import ArgumentError, FormatError
from gridway.base.wording import shown
from gridway.formats.tiled.tile_data import TileBox, Tiles
from gridway.grid.grid import Grid
from gridway.model.moves import COMPASS
from gridway.puzzle.frame import Frame, staggered_frame

# The axis whose lines are shifted, and their parity.
STAGGERS = {("y", "odd"): (0, 1), ("y", "even"): (0, 0), ("x", "odd"): (1, 1), ("x", "even"): (1, 0)}
ORIENTATIONS = ("orthogonal", "isometric", "staggered", "hexagonal")


class Projection(NamedTuple):
    orientation: str
    transform: tuple[float, float, float, float, float, float]  # As a Frame's, for Tiled's tile (0, 0).
    stagger: tuple[int, int] | None = None

    def frame(self, extent: TileBox, offset: tuple[float, float]) -> Frame:
        a, b, c, d, e, f = self.transform
        x, y = c + a * extent.left + b * extent.top + offset[0], f + d * extent.left + e * extent.top + offset[1]
        if self.stagger is None:
            return Frame((a, b, x, d, e, y))
        return staggered_frame((a, b, x, d, e, y), *self.stagger, has_diamonds=self.orientation == "staggered")

    @property
    def object_transform(self) -> tuple[float, ...]:
        """The transform from object coordinates to the screen.

        On an isometric map, objects follow the map's axes, and a cell is one tile height long.
        """
        if self.orientation != "isometric":
            return 1, 0, 0, 0, 1, 0
        a, b, c, d, e, f = self.transform
        height = d + e
        return a / height, b / height, c, d / height, e / height, f


def read_projection(settings: Mapping[str, Any]) -> Projection:
    if (orientation := settings["orientation"]) not in ORIENTATIONS:
        raise FormatError(f"the map is {shown(orientation)}, but only these are supported: {', '.join(ORIENTATIONS)}")
    height, width = size = int(settings["tileheight"]), int(settings["tilewidth"])
    if min(size) < (1 if orientation in ("orthogonal", "isometric") else 2):
        raise FormatError(f"a tile cannot be {width} by {height} pixels")
    if orientation == "orthogonal":
        return Projection(orientation, (width, 0, 0, 0, height, 0))
    if orientation == "isometric":
        top_corner = int(settings["height"]) * width // 2
        return Projection(orientation, (width / 2, -width / 2, top_corner, height / 2, height / 2, 0))
    if orientation == "staggered":  # Before Tiled 0.11 it had one layout.
        settings = {"staggeraxis": "y", "staggerindex": "odd", **settings, "hexsidelength": 0}
    if (stagger := (settings["staggeraxis"], settings["staggerindex"])) not in STAGGERS:
        raise FormatError(f"staggeraxis must be x or y and staggerindex odd or even, not {shown(stagger)}")
    # As in Tiled 1.10.1 and later: each slanted part spans whole pixels, and the tile is rebuilt from those.
    axis, side = STAGGERS[stagger][0], int(settings["hexsidelength"])
    slant = int((size[axis] - side) / 2)
    pitch, corner = [length // 2 * 2 for length in size], [0.0, 0.0]
    pitch[axis], corner[axis] = slant + side, slant / 2
    return Projection(orientation, (pitch[1], 0, corner[1], 0, pitch[0], corner[0]), STAGGERS[stagger])


def shifted(tiles: Tiles, frame: Frame, offset: tuple[float, float]) -> Tiles:
    """Return the tile under each cell's centre, after a layer is moved by `offset` pixels."""
    if not any(offset):
        return tiles
    result = np.zeros_like(tiles)
    # On a staggered map, the shift in cells depends on the parity of the row or column.
    for corner in np.ndindex(2, 2):
        steps = np.subtract(frame.to_cells(np.subtract(frame.to_world(corner), offset)), corner)
        lines = [np.arange(first, size, 2) for first, size in zip(corner, tiles.shape, strict=True)]
        rows, cols = (
            line[(line + step >= 0) & (line + step < size)]
            for line, step, size in zip(lines, steps, tiles.shape, strict=True)
        )
        result[np.ix_(rows, cols)] = tiles[np.ix_(rows + steps[0], cols + steps[1])]
    return result


def with_side_moves(grid: Grid, axis: int, parity: int, *, has_diamonds: bool) -> Grid:
    """Keep only the king's moves between cells that share a side: six for hexagons, and four for diamonds."""
    if grid.wrap[axis] and grid.shape[axis] % 2:
        raise ArgumentError(f"staggered cells wrap only around an even number of {('rows', 'columns')[axis]}")
    lengths = np.ones((*grid.shape, len(COMPASS))) if grid.move_costs is None else grid.move_costs.copy()
    is_shifted = np.indices(grid.shape)[axis] % 2 == parity
    for move, offset in enumerate(COMPASS):
        if all(offset):
            lengths[is_shifted == (offset[1 - axis] < 0), move] = math.inf
        elif has_diamonds and not offset[axis]:
            lengths[..., move] = math.inf
    kept = {name: getattr(grid, name) for name in ("walls", "costs", "moves", "wrap", "portals", "charge")}
    return Grid(**kept, move_costs=lengths)

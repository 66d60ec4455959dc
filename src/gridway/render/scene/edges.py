"""Draw thin walls, one-way cells and sides, and currents."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gridway.base.arrays import Floats, Ints, Mask
from gridway.grid.grid import Grid, engine_of
from gridway.model.moves import COMPASS, Offset, side_offsets, true_vector
from gridway.model.thin_walls import SideBits
from gridway.puzzle.maze import Maze
from gridway.render import palette
from gridway.render.scene.background import Background
from gridway.render.scene.caption import CaptionEntry
from gridway.render.scene.layout import ROW_PITCH, PanelLayout
from gridway.render.scene.shapes import Lines, Shape, chevrons, unit_vectors
from gridway.render.thin_walls import HIDDEN_WALLS, Sides, has_barriers, has_walls_between_planes, thin_walls

SMALLEST_LINED_CELL = 6  # Below this, walls go into the tiles and arrows are left out.
GAP_SHARE = 0.35  # The fraction of a side used to mark a forbidden step that other moves can get past.


class Side(NamedTuple):
    """One side of every cell, where two open cells share it."""

    offset: Offset  # From an even row.
    walled: Mask
    banned: Mask  # Where `move_costs` forbids leaving through this side.
    banned_back: Mask
    beyond: tuple[Ints, ...]
    wraps: Mask


def edge_shapes(maze: Maze, layout: PanelLayout, background: Background) -> tuple[list[Shape], list[CaptionEntry]]:
    """Return the shapes, and their entries in the caption."""
    grid = maze.grid
    if not has_barriers(grid):
        return [], []
    if layout.cell < SMALLEST_LINED_CELL:
        if layout.zoom < 2 or layout.is_hex:
            return [], [CaptionEntry("too small to show walls and arrows between cells")]
        _tile_walls(thin_walls(maze).solid, layout, background)
        return [], []

    lengths, bits = grid.move_costs, engine_of(grid).terrain.thin_walls
    sides = list(_sides(grid, bits))
    vectors = np.array([true_vector(grid.moves, offset)[-2:] for offset in grid.moves.offsets])
    arrows, currents = np.zeros((*grid.shape, 2)), []
    if lengths is not None:
        is_one_way = np.any([side.banned & ~side.banned_back for side in sides], axis=0)
        for direction in COMPASS[::2]:
            arrows[is_one_way & ((lengths < math.inf) == (vectors @ direction > 0)).all(axis=-1)] = direction[::-1]
        currents = _arrows(layout, _currents(grid, lengths, vectors), 0.22)
    has_arrow = (arrows[..., 0] != 0) | (arrows[..., 1] != 0)

    # No move between hexagons crosses a side other than its own.
    crossed = {} if layout.is_hex else thin_walls(maze).crossed
    cell, walls, gaps, gates = layout.cell, [np.empty((0, 2, 2))], [np.empty((0, 2, 2))], [np.empty((0, 3, 2))]
    for offset, walled, banned, banned_back, beyond, wraps in sides:
        heading = np.array(true_vector(grid.moves, offset))[:-3:-1]
        along = heading[::-1] * [-1, 1] * cell * (0.25 / ROW_PITCH if layout.has_hexagons else 0.5)
        # An arrow already shows why its cell cannot be left this way.
        unexplained = banned & ~has_arrow & ~walled
        is_first = tuple(heading) > (0, 0)
        # A wall on a wrapped edge is drawn at both ends of the picture.
        closed = unexplained & banned_back & (is_first | has_arrow[beyond]) | walled & (is_first | wraps)
        is_crossed = np.zeros(grid.shape, bool)
        if crossed:
            toward_next = crossed[int(np.flatnonzero(offset)[0])]
            is_crossed = toward_next if is_first else toward_next[beyond]
        for lines, where, share in (walls, closed & ~is_crossed, 1), (gaps, closed & is_crossed, GAP_SHARE):
            middles = _places(layout, where) + heading * cell / 2
            lines.append(np.stack([middles - share * along, middles + share * along], axis=1))
        tips = _places(layout, unexplained & ~banned_back) + heading * cell * 0.42
        gates.append(chevrons(tips, np.broadcast_to(-heading, tips.shape), cell * 0.16))

    one_directions = [*np.concatenate(gates), *_arrows(layout, arrows, 0.3)]
    shapes: list[Shape] = [
        Lines(currents, palette.BLUE, max(1, cell / 28)),
        Lines(one_directions, palette.MUTED, max(1, cell / 16)),
        Lines(np.concatenate(gaps), palette.MUTED, max(1, cell / 20)),
        Lines(np.concatenate(walls), palette.WALL, wall_width(layout)),
    ]
    sample = [np.array([[-8.0, 0], [8, 0]]), np.array([[3.0, -5], [8, 0], [3, 5]])]
    entries = [CaptionEntry("one way", [Lines(sample, palette.MUTED, 2)])] * bool(one_directions)
    if any(map(len, gaps)):
        entries.append(CaptionEntry("no direct step", [Lines([np.array([[0.0, -4], [0, 4]])], palette.MUTED, 2)]))
    if has_walls_between_planes(grid):
        entries.append(CaptionEntry(HIDDEN_WALLS))
    return shapes, entries + [CaptionEntry("cheapest move", [Lines(sample, palette.BLUE, 1.5)])] * bool(currents)


def wall_width(layout: PanelLayout) -> float:
    return max(1.5, min(5, layout.cell / 7))


def _sides(grid: Grid, bits: SideBits | None) -> Iterator[Side]:
    """Yield each side that lies in the picture's plane."""
    moves, lengths, index = grid.moves, grid.move_costs, np.indices(grid.shape, sparse=True)
    vectors, nowhere = [true_vector(moves, offset) for offset in moves.offsets], np.zeros(grid.shape, bool)

    def is_banned(vector: tuple[float, ...]) -> Mask:
        """Return where a step is forbidden. A move set may have an offset twice, or not at all."""
        columns = [other == vector for other in vectors]
        return nowhere if lengths is None else np.asarray(np.isinf(lengths[..., columns]).all(axis=-1))

    for side, offsets in enumerate(zip(*side_offsets(moves), strict=True)):
        if not any((vector := true_vector(moves, offsets[0]))[-2:]):
            continue
        steps = np.array(offsets)
        shared, wraps, beyond = ~grid.walls, nowhere, []
        for axis, size in enumerate(grid.shape):
            target = index[axis] + (steps[index[-2] % 2, axis] if moves.row_shift else steps[0, axis])
            is_outside = (target < 0) | (target >= size)
            shared, wraps = shared & (grid.wrap[axis] | ~is_outside), wraps | is_outside
            beyond.append(target % size)
        shared &= ~grid.walls[tuple(beyond)]
        walled = nowhere if bits is None else shared & (bits & 1 << side != 0)
        banned = shared & is_banned(vector) if vector in vectors else nowhere
        banned_back = is_banned(tuple(-step for step in vector))[tuple(beyond)]
        yield Side(offsets[0], walled, banned, banned_back, tuple(beyond), wraps)


def _tile_walls(walls: Sides, layout: PanelLayout, background: Background) -> None:
    """Colour the last row or column of a cell's pixels where a wall runs below it or to its right."""
    zoom = layout.zoom
    background.subdivide(zoom)
    pixels = np.zeros(background.tiles.shape[:3], bool)
    last = slice(zoom - 1, None, zoom)
    below, right = map(layout.pooled, walls.values())
    pixels[:, last] |= below.repeat(zoom, axis=2)
    pixels[:, last, last][..., :-1] |= below[..., 1:]
    pixels[:, :, last] |= right.repeat(zoom, axis=1)
    pixels[:, last, last][:, :-1] |= right[:, 1:]
    background.fill(pixels, palette.WALL)


def _currents(grid: Grid, lengths: Floats, vectors: Floats) -> Floats:
    """Return each cell's direction of lowest cost per unit length, or zeros if no single move is cheapest."""
    rates = lengths / np.maximum(grid.moves.lengths, 1e-9)
    lowest = rates.min(axis=-1, keepdims=True)
    is_clear = ((rates <= lowest * (1 + 1e-9)).sum(axis=-1) == 1) & ((rates < math.inf).sum(axis=-1) > 1) & ~grid.walls
    headings: Floats = unit_vectors(vectors[:, ::-1])[rates.argmin(axis=-1)] * is_clear[..., None]
    return headings


def _arrows(layout: PanelLayout, headings: Floats, reach: float) -> list[Floats]:
    cells = np.argwhere(headings.any(axis=-1))
    cells = cells[layout.shows(cells)]
    middles, directions = layout.centres(cells), headings[tuple(cells.T)]
    half = directions * reach * layout.cell
    shafts = np.stack([middles - half, middles + half], axis=1)
    return [*shafts, *chevrons(middles + half, directions, 0.6 * reach * layout.cell)]


def _places(layout: PanelLayout, where: Mask) -> Floats:
    return layout.centres(layout.cells_of(layout.pooled(where)))

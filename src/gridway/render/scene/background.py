"""The colour of every cell: floor, walls, terrain, deadlines, the heat map, or the picture that a maze came from."""

import math
from typing import NamedTuple

import numpy as np

from gridway.base.arrays import Floats, Ints, Mask
from gridway.grid.grid import engine_of
from gridway.model.moves import has_jumps
from gridway.puzzle.maze import Maze, origin_of
from gridway.render import palette
from gridway.render.marked_cells import surfaces
from gridway.render.scene.layout import ROW_PITCH, PanelLayout
from gridway.render.scene.shapes import Bytes, Label, Lines, Shape, Stamps, Tiles, polygon

LEVELS = 48  # Colours per ramp. Two ramps, the wall shades and the mark colours all fit in one palette of 256.
WALL_SHADES = 9
# Costs that span more than this ratio get a logarithmic scale.
WIDE_RANGE = 100
SMALLEST_NUMBERED_CELL = 26
# If a heat map leaves less than this fraction of the picture uncovered, costs are not shaded.
MIN_TERRAIN_SHARE = 0.03


class ColourScale(NamedTuple):
    """The range of values that a colour ramp represents."""

    title: str
    stops: tuple[str, ...]
    low: float
    high: float
    logarithmic: bool = False
    is_capped: bool = False  # Some values are above `high`.

    @property
    def colours(self) -> list[str]:
        return _shades(self.stops, LEVELS)

    @property
    def middle(self) -> float:
        return math.sqrt(self.low) * math.sqrt(self.high) if self.logarithmic else self.low / 2 + self.high / 2

    def levels(self, values: Floats) -> Bytes:
        values, low, high = values.clip(self.low, self.high), self.low, self.high
        if self.logarithmic:
            values, low, high = np.log(values), math.log(low), math.log(high)
        return np.rint((values - low) / (high - low or 1) * (LEVELS - 1)).astype(np.uint8)


class HeatMap(NamedTuple):
    distance: Floats
    span: tuple[float, float]  # The ends of the scale.
    is_animated: bool = False  # True in an animation, where other frames show the cells that this one covers.
    title: str = "distance"
    is_capped: bool = False

    @property
    def scale(self) -> ColourScale:
        return ColourScale(self.title, palette.HEAT, *self.span, is_capped=self.is_capped)


def span_of(*distances: Floats) -> tuple[float, float]:
    """Return the range of the finite distances, extended down to 0."""
    low = min(float(distance.min(initial=0)) for distance in distances)
    return low, max(float(distance.max(where=distance < math.inf, initial=low)) for distance in distances)


class Background:
    """The tiles of every panel, coloured one layer at a time.

    Attributes:
        tiles: Indices into `colours`, or RGB values if `colours` is empty.
        scales: The colour scales that are visible.
        has_unreached_floor: Whether any floor is visible that the distances did not reach.
        surfaces: The tiles of each surface, such as ice.
    """

    tiles: Bytes

    def __init__(self, maze: Maze, layout: PanelLayout, heat: HeatMap | None) -> None:
        self._layout = layout
        self._numbers: Floats | None = None
        self.scales: list[ColourScale] = []
        self.colours: list[str] = []
        grid, picture = maze.grid, source_picture(maze)
        self._cell_walls, self._walls = grid.walls, layout.pooled(grid.walls)
        self._is_board = picture is None and has_jumps(grid.moves) and layout.cell >= 4
        self.surfaces: dict[str, Mask] = {name: layout.pooled(cells) for name, cells in surfaces(maze).items()}
        if picture is not None:
            self._paint_picture(picture, grid.walls)
        else:
            self._paint_floor(grid.walls, palette.FLOOR, palette.WALL)
        for name, tiles in self.surfaces.items():
            self.fill(tiles, palette.SURFACES[name][0])
        distance = None if heat is None else layout.pooled(heat.distance)
        # The open tiles that a still heat map leaves uncovered.
        self._uncovered = None if heat is None or heat.is_animated else self._open_tiles() & (distance == math.inf)
        if picture is None and (self._uncovered is None or self._uncovered.mean() >= MIN_TERRAIN_SHARE):
            self._paint_terrain(maze)
        is_bare = picture is None and not self.scales and heat is not None and heat.title == "distance"
        self.has_unreached_floor = is_bare and self._uncovered is not None and bool(self._uncovered.any())
        if heat is not None and distance is not None:
            self._paint_ramp(distance, heat.scale)

    def shows(self, tiles: Mask) -> bool:
        """Return True if the heat map leaves any of these tiles uncovered."""
        return self._uncovered is None or bool((tiles & self._uncovered).any())

    def fill(self, where: Mask | tuple[Ints, ...], colour: str) -> None:
        if self.colours:
            if colour not in self.colours:
                self.colours.append(colour)
            self.tiles[where] = self.colours.index(colour)
        else:
            self.tiles[where] = palette.rgb(colour)

    def add_fog(self, visible: Mask) -> None:
        """Grey the tiles that have no visible cell."""
        hidden = self._layout.pooled(~visible)
        if self.colours:
            self.tiles[hidden] += len(self.colours)
            self.colours += [fogged(colour) for colour in self.colours]
        else:
            self.tiles[hidden] = _in_fog(self.tiles[hidden])

    def subdivide(self, parts: int) -> None:
        """Split each tile, so that `fill` can draw inside cells."""
        self.tiles = self.tiles.repeat(parts, axis=1).repeat(parts, axis=2)

    def shapes(self) -> list[Shape]:
        layout = self._layout
        if layout.bare:
            return tile_shapes(layout, self.tiles, self.colours)
        shapes = tile_shapes(layout, self.tiles, self.colours, palette.GRID_LINE if layout.cell >= 12 else None)
        if layout.cell >= 12 and not layout.is_hex and not self._is_board:
            shapes += self._grid_lines()
        return shapes

    def numbers(self, covered: Ints) -> list[Shape]:
        """Return labels with each cell's distance, cost or deadline, where there is room and nothing else is drawn."""
        layout = self._layout
        if self._numbers is None or layout.cell < SMALLEST_NUMBERED_CELL:
            return []
        free = np.isfinite(self._numbers) & ~self._walls
        free[layout.tile_of(covered[layout.shows(covered)])] = False
        texts = [f"{value:.0f}" if 100 <= value < 1e4 else f"{value:.3g}" for value in self._numbers[free].tolist()]
        places = layout.centres(layout.cells_of(free)).tolist()
        size = min(12, layout.cell * 0.36)
        fitting = [(place, text) for place, text in zip(places, texts, strict=True) if len(text) <= 4]
        return [Label(x, y, text, size, palette.INK) for (x, y), text in fitting]

    def _paint_floor(self, walls: Mask, floor: str, wall: str) -> None:
        if self._layout.shrink > 1:
            self.colours = _shades((floor, wall), WALL_SHADES)
            self.tiles = np.ceil(self._layout.mean(walls) * (WALL_SHADES - 1)).astype(np.uint8)
            return
        self.colours, self.tiles = [floor, wall], self._walls.view(np.uint8).copy()
        if self._is_board:
            rows, columns = np.arange(self._layout.rows)[:, None], np.arange(self._layout.columns)
            self.fill(
                ((self._layout.planes[:, None, None] + rows + columns) % 2 == 1) & ~self._walls, palette.DARK_SQUARE
            )

    def _paint_picture(self, picture: Bytes, walls: Mask) -> None:
        if picture.ndim == 2:
            floor, wall = picture.flat[walls.argmin()], picture.flat[walls.argmax()]
            # Bands small enough for the processor's cache make this several times faster.
            bands = (slice(row, row + 32) for row in range(0, len(walls), 32))
            if all(np.array_equal(picture[band], floor ^ (floor ^ wall) * walls[band]) for band in bands):
                self._paint_floor(walls, "#" + f"{floor:02x}" * 3, "#" + f"{wall:02x}" * 3)
                return
        tones = picture[None] if self._layout.shrink == 1 else self._layout.mean(picture).round().astype(np.uint8)
        self.tiles = tones.copy() if picture.ndim == 3 else np.stack([tones] * 3, axis=-1)

    def _paint_terrain(self, maze: Maze) -> None:
        costs, deadlines = maze.grid.costs, maze.deadlines
        low, high = engine_of(maze.grid).terrain.cost_range
        if costs is not None and low < high:
            scale = ColourScale("cost", palette.TERRAIN, low, high, low > 0 and high > WIDE_RANGE * low)
            self._paint_ramp(self._layout.pooled(costs), scale)
        elif deadlines is not None and (timed := np.isfinite(deadlines) & ~maze.grid.walls).any():
            last = float(deadlines.max(where=timed, initial=0))
            title = "fire arrives" if origin_of(maze).text_gives("deadlines") else "deadline"
            self._paint_ramp(self._layout.pooled(deadlines), ColourScale(title, palette.DEADLINES, 0, last))
        elif (opens := maze.opens) is not None and (timed := (opens > 0) & ~maze.grid.walls).any():
            # A cell that never opens is shaded as the latest.
            last = float(opens.max(where=timed & np.isfinite(opens), initial=0)) or 1
            self._paint_ramp(
                self._layout.pooled(opens.clip(0, last)), ColourScale("opens at", palette.TERRAIN, 0, last)
            )

    def _paint_ramp(self, values: Floats, scale: ColourScale) -> None:
        where = (values < math.inf) & self._open_tiles()
        levels = scale.levels(values[where])
        if self.colours:
            self.tiles[where] = levels + len(self.colours)
            self.colours += scale.colours
        else:
            self.tiles[where] = palette.ramp(scale.stops, LEVELS)[levels]
        self.scales.append(scale)
        self._numbers = values

    def _open_tiles(self) -> Mask:
        """Return the tiles that a ramp colours. Walls thinner than a tile stay, unless most tiles have one."""
        if self._layout.shrink > 1:
            clear = ~self._layout.pooled(self._cell_walls, np.maximum)
            if 2 * np.count_nonzero(clear) > np.count_nonzero(~self._walls):
                return clear
        return ~self._walls

    def _grid_lines(self) -> list[Shape]:
        """Return faint lines between open cells, so that steps can be counted."""
        layout, shapes = self._layout, list[Shape]()
        for axis, half in ((1, (0.5, 0)), (2, (0, 0.5))):
            between = ~(self._walls | np.roll(self._walls, -1, axis))
            np.moveaxis(between, axis, 0)[-1] = False
            middles = layout.centres(layout.cells_of(between)) + np.multiply(half[::-1], layout.cell)
            reach = np.multiply(half, layout.cell - 1)
            colour = palette.PAPER if self.scales else palette.GRID_LINE
            shapes.append(Lines(np.stack([middles - reach, middles + reach], axis=1), colour, 0.7))
        return shapes


def source_picture(maze: Maze) -> Bytes | None:
    """Return the picture that the maze was read from, or None if there is none or the grid no longer matches it."""
    picture, grid = origin_of(maze).picture, maze.grid
    return picture if picture is not None and picture.shape[:2] == grid.shape and not grid.moves.row_shift else None


def tile_shapes(layout: PanelLayout, tiles: Bytes, colours: list[str], hexagon_edge: str | None = None) -> list[Shape]:
    if layout.has_hexagons:
        hexagon = polygon(6) * layout.cell / 2 / ROW_PITCH
        places = [(colours[index], layout.cells_of(tiles == index)) for index in np.unique(tiles).tolist()]
        return [Stamps(hexagon, layout.centres(cells), fill, hexagon_edge or fill, 0.7) for fill, cells in places]
    if layout.is_hex and layout.zoom > 1:
        tiles = np.pad(tiles.repeat(layout.zoom, axis=2), [(0, 0), (0, 0), (0, layout.zoom // 2)])
        tiles[:, 1::2] = np.roll(tiles[:, 1::2], layout.zoom // 2, axis=2)
    corners = layout.corners.tolist()
    return [Tiles((x, y, *layout.panel), panel, colours) for (x, y), panel in zip(corners, tiles, strict=True)]


def fogged(colour: str) -> str:
    return "#" + _in_fog(np.array(palette.rgb(colour), np.uint8)).tobytes().hex()


def _in_fog(pixels: Bytes) -> Bytes:
    fog = np.array(palette.rgb(palette.FOG), np.float32)
    mixed: Bytes = np.rint(fog + (pixels - fog) * (1 - palette.FOG_SHARE)).astype(np.uint8)
    return mixed


def _shades(stops: tuple[str, ...], count: int) -> list[str]:
    return ["#" + colour.tobytes().hex() for colour in palette.ramp(stops, count)]

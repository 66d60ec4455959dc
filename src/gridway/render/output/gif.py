"""An animation of the search. For each leg, the search expands layer by layer, and then the route is drawn."""

import math
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

import numpy as np
from PIL import Image

from gridway.base.arrays import Floats, Indices, Mask
from gridway.base.errors import ArgumentError
from gridway.grid.field import Field
from gridway.model.path import Path
from gridway.puzzle.maze import Maze, rules_of
from gridway.render import palette
from gridway.render.default_field import default_field
from gridway.render.output.png import painted
from gridway.render.scene.background import HeatMap, span_of, tile_shapes
from gridway.render.scene.compose import MazeDrawing
from gridway.render.scene.route import legs_of
from gridway.render.scene.shapes import Bytes, Scene
from gridway.render.traced_line import TracedLine

LONGEST_SIDE = 800
MAX_STAGES = 5  # A route with more legs is shown as one search from its start.
SEARCH_FRAMES, TRACE_FRAMES = 60, 10  # Maximum numbers, shared among the stages.
SEARCH_MS, FRAME_MS, SLOWEST_FRAME_MS, LAST_FRAME_MS = 4000, 70, 300, 3000
EXACT_COLOURS = 160  # The most common colours are kept exactly. The rest of the palette is for smoothed edges.
NEVER = 255
FRONT = 255  # The palette index of the colour of the newest layer.


class Stage(NamedTuple):
    distance: Floats
    first: int  # The first and last step of the part of the route that this stage finds.
    last: int


def write_gif(maze: Maze, path: Path | None, field: Field | None, file: BinaryIO, visible: Mask | None = None) -> None:
    stages = list(_stages(maze, path, field))
    span = span_of(*(stage.distance for stage in stages))
    drawing = MazeDrawing(maze, path, LONGEST_SIDE, visible, field)

    def still(distance: Floats, steps: int) -> Image.Image:
        return painted(drawing.scene(HeatMap(distance, span, is_animated=True), steps)).convert("RGB")

    nowhere = np.broadcast_to(math.inf, maze.grid.shape)
    colours = SharedPalette([still(nowhere, 0), still(stages[-1].distance, stages[-1].last)])

    def indexed(distance: Floats, steps: int) -> Bytes:
        return colours.indexed(still(distance, steps))

    frames: list[tuple[Bytes, int]] = []
    for distance, first, last in stages:
        dark, lit = indexed(nowhere, first), indexed(distance, first)
        arrival, layers = _arrivals(drawing, distance, SEARCH_FRAMES // len(stages), lit.shape)
        pause = min(SEARCH_MS // (len(stages) * layers), SLOWEST_FRAME_MS)
        is_floor = dark != lit  # Marks, walls and the route look the same in both.
        for layer in range(layers):
            frame = np.where(arrival <= layer, lit, dark)
            frame[(arrival == layer) & is_floor] = FRONT
            frames.append((frame, pause))
        traced = np.linspace(first, last, TRACE_FRAMES // len(stages) + 1)[1:].round().astype(int)
        frames += [(indexed(distance, steps), FRAME_MS) for steps in np.unique(traced).tolist()]

    images = [Image.fromarray(frame) for frame, _ in frames]
    for image in images:
        image.putpalette(colours.table)
    pauses = [pause for _, pause in frames[:-1]] + [LAST_FRAME_MS]
    images[0].save(file, "GIF", save_all=True, append_images=images[1:], duration=pauses, loop=0, optimize=False)


def _stages(maze: Maze, path: Path | None, field: Field | None) -> Iterator[Stage]:
    if field is not None:
        yield Stage(field.distance, 0, 0 if path is None else path.steps)
    elif path is None and maze.start is None:
        raise ArgumentError("a GIF animates a search, so it needs a path, a field or a maze with a start")
    elif path is None or (not isinstance(path, TracedLine) and _needs_maze_field(maze)):
        default = default_field(maze)
        distance = np.full(maze.grid.shape, math.inf) if default is None else default.distance
        cost, steps = (math.inf, 0) if path is None else (path.cost, path.steps)
        yield Stage(np.where(distance <= cost, distance, math.inf), 0, steps)
    else:
        legs = [leg[:2] for leg in legs_of(maze, path)]
        for first, last in legs if 0 < len(legs) <= MAX_STAGES else [(0, path.steps)]:
            yield Stage(_stage_distances(maze, path, first, last), first, last)


def _needs_maze_field(maze: Maze) -> bool:
    """Return True if the maze has a rule that `_stage_distances` cannot follow."""
    return rules_of(maze).is_dynamic or rules_of(maze).is_timed or maze.turn_cost > 0


def _stage_distances(maze: Maze, path: Path, first: int, last: int) -> Floats:
    """Return the distances from a stage's start, up to its end. Only doors and walls that the route opens are open."""
    held = {event.name for event in path.events if event.kind == "key" and event.step < max(last, 1)}
    grid = maze.grid
    if locked := [cells for name, cells in maze.doors.items() if name not in held]:
        grid = grid.edit(block=np.concatenate(locked))
    walked = path.cells[first : last + 1]
    if len(opened := walked[grid.walls[tuple(walked.T)]]):
        grid = grid.edit(clear=opened)
    distance = grid.field(walked[0]).distance
    return np.where(distance <= distance[tuple(walked[-1])], distance, math.inf)


def _arrivals(drawing: MazeDrawing, distance: Floats, max_frames: int, size: tuple[int, ...]) -> tuple[Bytes, int]:
    """Return the frame in which the search reaches each pixel, and the number of frames."""
    pooled = drawing.layout.pooled(distance)
    reached = pooled < math.inf
    # Floating-point sums that differ only by rounding are one layer.
    shares = pooled[reached] / (np.abs(pooled).max(where=reached, initial=0) or 1)
    values, ranks = np.unique(shares.astype(np.float32), return_inverse=True)
    layers = max(1, min(max_frames, len(values)))
    frames = np.full(pooled.shape, NEVER, np.uint8)
    frames[reached] = ranks * layers // max(1, len(values))
    # Paint the frame numbers as shades of grey, so that they get exactly the shapes of the cells.
    shapes = tile_shapes(drawing.layout, frames, ["#" + f"{grey:02x}" * 3 for grey in range(256)])
    return np.asarray(painted(Scene(size[1], size[0], shapes), smooth=False).convert("L")), layers


class SharedPalette:
    """One palette for every frame, so that nothing flickers."""

    def __init__(self, stills: list[Image.Image]) -> None:
        pixels = np.vstack([np.asarray(still) for still in stills])
        codes, counts = np.unique(_codes(pixels), return_counts=True)
        common = codes[np.argsort(-counts, kind="stable")[:EXACT_COLOURS]]
        rest = Image.fromarray(pixels).quantize(FRONT - EXACT_COLOURS, Image.Quantize.MAXCOVERAGE).getpalette() or []
        listed = b"".join(code.to_bytes(3) for code in common.tolist()) + bytes(rest)
        self.table = listed.ljust(3 * FRONT, b"\0")[: 3 * FRONT] + bytes(palette.rgb(palette.ORANGE))
        self._image = Image.new("P", (1, 1))
        self._image.putpalette(self.table[: 3 * FRONT])
        # Pillow matches colours only roughly, which would turn the floor grey. This maps a colour to its index + 1.
        self._exact = np.zeros(2**24, np.uint8)
        self._exact[common] = np.arange(1, len(common) + 1)

    def indexed(self, still: Image.Image) -> Bytes:
        exact = self._exact[_codes(np.asarray(still))]
        return np.where(exact, exact - 1, np.asarray(still.quantize(palette=self._image, dither=Image.Dither.NONE)))


def _codes(pixels: Bytes) -> Indices:
    codes: Indices = pixels[..., 0].astype(np.int32) << 16 | pixels[..., 1].astype(np.int32) << 8 | pixels[..., 2]
    return codes

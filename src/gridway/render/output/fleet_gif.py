"""An animation of a fleet. The background and each agent are painted once, and each frame copies their pixels."""

import math
from collections.abc import Callable
from typing import BinaryIO

import numpy as np
from PIL import Image

from gridway.render import palette
from gridway.render.output.gif import SharedPalette
from gridway.render.output.png import painted
from gridway.render.scene.fleet import FleetDrawing
from gridway.render.scene.shapes import Bytes, Label, Scene

LONGEST_SIDE = 1000
MAX_FRAMES = 240
MAX_FRAMES_PER_TICK = 4
FRAME_MS, FIRST_FRAME_MS, LAST_FRAME_MS = 80, 800, 2000
CLOCK_WIDTH, CLOCK_HEIGHT = 200, 26


def write_fleet_gif(drawing_of: Callable[[int], FleetDrawing], file: BinaryIO) -> None:
    """Write the GIF. `drawing_of` takes the maximum size of the grid in pixels."""
    drawing = drawing_of(LONGEST_SIDE)
    count, makespan = len(drawing.places(0)[0]), drawing.makespan
    backdrop = drawing.backdrop()
    backdrop = backdrop._replace(height=backdrop.height + CLOCK_HEIGHT)
    opening = backdrop._replace(shapes=backdrop.shapes + drawing.agents(*drawing.places(0)))
    closing = backdrop._replace(shapes=backdrop.shapes + drawing.agents(*drawing.places(makespan)))
    colours = SharedPalette([painted(scene).convert("RGB") for scene in (opening, closing)])

    def indexed(scene: Scene) -> Bytes:
        return colours.indexed(painted(scene).convert("RGB"))

    background = indexed(backdrop)
    # The agents are painted in a row, and each is cut out as the pixels at these offsets from its centre.
    half = math.ceil(drawing.radius)
    down, right = np.mgrid[-half:half, -half:half].reshape(2, -1)
    covers = drawing.covers(down, right)
    centres = np.column_stack([np.arange(count) * 2 + 1, np.ones(count, int)]) * half
    row = indexed(Scene(2 * half * count, 2 * half, drawing.agents(centres.astype(float), np.ones(count, bool))))
    sprites = row[half + down, centres[:, :1] + right]

    def frame(time: float) -> Image.Image:
        pixels, (places, shown) = background.copy(), drawing.places(time)
        x, y = places[shown].round().astype(int).T
        covered = covers[shown]
        pixels[(y[:, None] + down)[covered], (x[:, None] + right)[covered]] = sprites[shown][covered]
        clock = Label(18, 8, drawing.clock(time), 13, palette.MUTED, "start")
        pixels[-CLOCK_HEIGHT:, :CLOCK_WIDTH] = indexed(Scene(CLOCK_WIDTH, CLOCK_HEIGHT, [clock]))
        image = Image.fromarray(pixels)
        image.putpalette(colours.table)
        return image

    times = _times(makespan)
    pauses = [FIRST_FRAME_MS, *[FRAME_MS] * (len(times) - 2), LAST_FRAME_MS] if makespan else LAST_FRAME_MS
    frame(0).save(file, "GIF", save_all=True, append_images=map(frame, times[1:]), duration=pauses, loop=0)


def _times(makespan: int) -> list[float]:
    """Return the time of each frame: several frames per tick in a short plan, and the reverse in a long one."""
    if makespan >= MAX_FRAMES:
        return [*range(0, makespan, math.ceil(makespan / (MAX_FRAMES - 1))), makespan]
    parts = min(MAX_FRAMES_PER_TICK, (MAX_FRAMES - 1) // max(makespan, 1))
    return [part / parts for part in range(makespan * parts + 1)]

"""Seeded pictures whose walls are ambiguous, each with a check for the intended route."""

import copy
import io
import random
import re

import numpy as np
from drawn_mazes import COLOURS, saved, square
from PIL import Image, ImageDraw
from seeded_pictures import GREEN, RED, steps_between

import gridway as gw
from gridway.formats.image.reader import read_picture
from gridway.puzzle.origin import Origin


def _maze(rng, **style):
    usual = {"corridor": rng.randint(8, 20), "wall": rng.randint(1, 5), "mark_size": rng.uniform(0.5, 0.9)}
    usual |= rng.choice([{}, {"gaps": "", "marks": "rooms"}])
    return square(rng.randrange(9999), (rng.randint(5, 8), rng.randint(5, 8)), **usual | style)


def _is_as_short(drawing):
    """A test that a path is about as long as the best one in the clean drawing, within its margin of 20 pixels."""
    pixels = np.asarray(drawing.image)[20:-20, 20:-20]
    floor = np.any([(pixels == colour).all(axis=2) for colour in ((255,) * 3, (0, 176, 0), (238, 17, 17))], axis=0)

    def is_right(path):
        if path is None:
            return False
        start, goal = map(tuple, (path.cells[[0, -1]] - 20).clip(0, np.subtract(floor.shape, 1)).tolist())
        steps = steps_between(~floor, start, goal)
        return steps is not None and -12 <= path.steps - steps <= 12 + steps // 10

    return is_right


def ordinary(rng):
    """A picture with a typical amount of blur, scaling or JPEG noise."""
    drawing = _maze(rng, **rng.choice([{}, {}, {"colours": COLOURS}, {"colours": ["white"], "floor": "#101020"}]))
    drawing = rng.choice([drawing, drawing.scaled(rng.uniform(0.8, 1.5)), drawing.blurred(0.7), drawing.turned(3)])
    file = rng.choice([saved(drawing.image), saved(drawing.image, "JPEG", quality=rng.randint(60, 90))])
    return file, {}, drawing.is_solved_by


def hairline(rng):
    """A JPEG of pale walls a pixel thick, which the marks touch."""
    colour = rng.choice(["#777777", "#999999", "#bbbbbb", "skyblue"])
    style = {"wall": 1, "gaps": "", "marks": "rooms", "colours": [colour]}
    clean, drawing = _maze(copy.copy(rng), mark_size=0.3, **style), _maze(rng, mark_size=0.99, **style)
    return saved(drawing.image, "JPEG", quality=rng.randint(50, 80)), {}, _is_as_short(clean)


def glare(rng):
    drawing = _maze(rng, wall=rng.randint(2, 4), gaps="NS", marks=None)
    grey = np.asarray(drawing.image.convert("L")) * 0.76 + 30
    rows, cols = np.indices(grey.shape)
    row, col = (side * rng.uniform(0.35, 0.65) for side in grey.shape)
    spot = rng.uniform(0.85, 0.93) * np.exp(-((np.hypot(rows - row, cols - col) / rng.uniform(20, 35)) ** 4))
    image = Image.fromarray((grey + (255 - grey) * spot).astype(np.uint8))
    return saved(image), {}, _is_as_short(drawing)


def tiles(rng):
    side, line, ink = rng.randint(12, 30), rng.randint(1, 2), rng.choice([0, 90, 160])
    while True:
        walls = np.random.default_rng(rng.randrange(9999)).random((rng.randint(4, 8), rng.randint(4, 8))) < 0.25
        goal = (len(walls) - 1, walls.shape[1] - 1)
        if not walls[0, 0] and (steps := steps_between(walls, (0, 0), goal)):
            break
    cells = np.where(walls[..., None], [rng.choice([0, 45])] * 3, 245).astype(np.uint8)
    cells[0, 0], cells[goal] = GREEN, RED
    pixels = np.pad(cells.repeat(side, 0).repeat(side, 1), [(0, line), (0, line), (0, 0)])
    for offset in range(line):
        pixels[offset::side] = pixels[:, offset::side] = ink
    thick = np.pad(walls.repeat(side, 0).repeat(side, 1), (0, line))
    for offset in range(line):
        thick[offset::side] = thick[:, offset::side] = False

    def is_right(path):
        return path is not None and path.steps <= steps * side + 4 and not thick[*path.cells.T].any()

    return saved(Image.fromarray(pixels)), {}, is_right


def door(rng):
    """Two rooms and a door, drawn with its arc. Some have an open doorway too, which is far out of the way."""
    wall, top, width, colour = rng.randint(4, 8), rng.randint(30, 50), rng.randint(24, 36), rng.choice([0, 150])
    image = Image.new("L", (200, 200), 255)
    pen = ImageDraw.Draw(image)
    pen.rectangle((0, 0, 199, 199), None, colour, wall)
    pen.rectangle((100, 0, 99 + wall, rng.choice([160, 199])), colour)
    pen.rectangle((100, top, 99 + wall, top + width), 255)
    pen.line((100 + wall, top + width, 100 + wall + width, top + width), 0, 2)
    pen.arc((99 + wall - width, top - 1, 100 + wall + width, top + 2 * width), 270, 360, 0)
    ends = {"start": (20, 50), "exits": (20, 170)}
    return saved(image), ends, lambda path: path is not None and path.steps == 120 + 2 * (top - 20)


KINDS = (ordinary, hairline, glare, tiles, door)


def verdict(kind, seed):
    """Return "right" or "wrong". After an error, return "asks" if an offered reading is right, or else "refuses"."""
    file, rules, is_right = kind(random.Random(seed))

    def solved(*reading):
        return read_picture(io.BytesIO(file.getvalue()), gw.Legend(), rules, Origin(), True, None, *reading).solve()

    try:
        return "right" if is_right(solved()) else "wrong"
    except gw.GridwayError as error:
        offered = re.findall(r"reading='(\w+)'", str(error))
        return "asks" if any(is_right(solved(reading)) for reading in offered) else "refuses"

"""Pictures of mazes with one known route, in common styles, and a check that a path follows that route."""

import io
import math
import random
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from gridway.puzzle.maze import ARGUMENTS, build_maze, origin_of

COLOURS = ["#d62728", "#2ca02c", "#1f77b4", "black", "#ff7f0e", "#9467bd"]


@dataclass
class Drawing:
    image: Image.Image
    rooms: Image.Image  # Each pixel's room, from 1; 0 for the margin and the middle of a wall.
    route: list  # The rooms from start to exit.

    def changed(self, change):
        """Apply one geometric change to the picture and its rooms. `change` takes an image and a resampling filter."""
        return Drawing(change(self.image, Image.BICUBIC), change(self.rooms, Image.NEAREST), self.route)

    def scaled(self, factor):
        size = [round(side * factor) for side in self.image.size]
        return self.changed(lambda image, resample: image.resize(size, resample))

    def turned(self, degrees):
        return self.changed(
            lambda image, resample: image.rotate(degrees, resample, expand=True, fillcolor=image.getpixel((0, 0)))
        )

    def blurred(self, radius):
        return Drawing(self.image.filter(ImageFilter.GaussianBlur(radius)), self.rooms, self.route)

    def is_solved_by(self, path, either_way=True):
        """Whether a path takes the route's rooms in turn. It may cut the corner of one; a hole would skip two."""
        if path is None:
            return False
        rooms = np.asarray(self.rooms)[tuple(path.cells.T)].tolist()
        for route in [self.route, self.route[::-1]][: 1 + either_way]:
            places = [-1, *(route.index(room) for room in rooms if room in route), len(route)]
            if abs(np.diff(places)).max() <= 2:
                return True
        return False


def saved(image, kind="PNG", **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    file.seek(0)
    return file


def carve(neighbours, first, last, rng):
    """A random tree over the rooms, as its set of doors, and the route from the first room to the last."""
    parents, trail = {first: None}, [first]
    while trail:
        if options := [room for room in neighbours(trail[-1]) if room not in parents]:
            parents[room := rng.choice(options)] = trail[-1]
            trail.append(room)
        else:
            trail.pop()
    route = [last]
    while parents[route[-1]] is not None:
        route.append(parents[route[-1]])
    return {frozenset(pair) for pair in parents.items()}, route[::-1]


def square(
    seed=0, size=(9, 12), corridor=14, wall=2, margin=20, gaps="NS", marks=None, mark_size=0.6, colours=("black",),
    floor="white", page=None, caption=None, sealed=False,
):  # fmt: skip
    """A rectangular maze. `gaps` names sides, or is "corners"; `marks` is "rooms", "gaps", "bars" or "margin"."""
    rng, (height, width), pitch = random.Random(seed), size, corridor + wall

    def neighbours(room):
        row, col = room
        around = [(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)]
        return [(row, col) for row, col in around if 0 <= row < height and 0 <= col < width]

    def at_side(side):
        row, col = rng.randrange(height), rng.randrange(width)
        return {"N": (0, col), "S": (height - 1, col), "W": (row, 0), "E": (row, width - 1)}[side]

    def block(row, col):
        """The pixels of a place on the lattice, in which rooms are odd and walls even."""
        top, left = (margin + at // 2 * pitch + at % 2 * wall for at in (row, col))
        return left, top, left + (corridor if col % 2 else wall) - 1, top + (corridor if row % 2 else wall) - 1

    sides = "NS" if gaps == "corners" else gaps
    ends = [(0, 0), (0, 0)]
    while math.dist(*ends) < 2:
        ends = [at_side(side) for side in sides[:2]] or [(rng.randrange(height), rng.randrange(width)) for _ in "ab"]
        if marks == "rooms":
            ends = [(rng.randrange(height), rng.randrange(width)) for _ in "ab"]
    if gaps == "corners":
        ends = [(0, 0), (height - 1, width - 1)]
    doors, route = carve(neighbours, *ends, rng)
    if sealed:
        doors.remove(frozenset(route[len(route) // 2 - 1 :][:2]))
    steps = {"N": (-1, 0), "S": (1, 0), "W": (0, -1), "E": (0, 1)}
    gap_rooms = [at_side(side) for side in sides] if marks == "rooms" else [*ends, *map(at_side, sides[2:])]
    holes = [(2 * r + 1 + steps[side][0], 2 * c + 1 + steps[side][1]) for (r, c), side in zip(gap_rooms, sides)]  # noqa: B905
    opened = {(a[0] + b[0] + 1, a[1] + b[1] + 1) for a, b in (door for door in doors if None not in door)} | {*holes}
    if gaps == "corners":
        opened |= {(0, 0), (1, 0), (2 * height, 2 * width), (2 * height - 1, 2 * width)}

    extent = (width * pitch + wall + 2 * margin, height * pitch + wall + 2 * margin + (40 if caption else 0))
    image, rooms = Image.new("RGBA", extent, page or floor), Image.new("I", extent)
    pen, room_padding = ImageDraw.Draw(image), np.multiply((-1, -1, 1, 1), wall // 2)
    pen.rectangle((margin, margin, *block(2 * height, 2 * width)[2:]), floor)
    for row in range(2 * height + 1):
        for col in range(2 * width + 1):
            if row % 2 and col % 2:
                ImageDraw.Draw(rooms).rectangle(
                    np.add(block(row, col), room_padding).tolist(), row // 2 * width + col // 2 + 1
                )
            elif (row, col) not in opened:
                pen.rectangle(block(row, col), rng.choice(colours))
    if caption:
        font = ImageFont.load_default(20)
        pen.text((margin, block(2 * height, 0)[3] + 8), "Maze 12: START here", caption, font)
    for index, colour in enumerate(("#00b000", "#ee1111") if marks else ()):
        box = block(2 * ends[index][0] + 1, 2 * ends[index][1] + 1) if marks == "rooms" else block(*holes[index])
        x, y, radius = (box[0] + box[2]) / 2, (box[1] + box[3]) / 2, corridor * mark_size / 2
        if marks == "margin":
            y, x = np.add((y, x), np.multiply(steps[sides[index]], corridor * 0.6 + wall))
        if marks == "bars" or mark_size == 1:
            pen.rectangle(box, colour)
        else:
            pen.ellipse((x - radius, y - radius, x + radius, y + radius), colour)
    is_opaque = image.getextrema()[3][0] == 255
    return Drawing(image.convert("RGB") if is_opaque else image, rooms, [row * width + col + 1 for row, col in route])


def round_maze(seed=0, rings=5, sectors=12, pitch=22, wall=3, to_centre=False):
    """Rings around a hub, with two gaps, or with one gap and a red mark in the hub."""
    rng, hub, zoom = random.Random(seed), 2, 3

    def neighbours(room):
        ring, sector = room
        around = [
            (ring - 1, sector),
            (ring + 1, sector),
            (ring, (sector + 1) % sectors),
            (ring, (sector - 1) % sectors),
        ]
        return [room for room in around if 0 <= room[0] < rings]

    first = (rings - 1, rng.randrange(sectors))
    last = (0, rng.randrange(sectors)) if to_centre else (rings - 1, (first[1] + rng.randrange(2, 9)) % sectors)
    doors, route = carve(neighbours, first, last, rng)
    doors |= {frozenset({first, (rings, first[1])}), frozenset({last, (-1 if to_centre else rings, last[1])})}
    side = 2 * (rings + hub + 1) * pitch
    y, x = (np.indices((side * zoom,) * 2, np.float32) + 0.5) / zoom - side / 2
    radius, turn = np.hypot(x, y), (np.arctan2(y, x) / math.tau + seed / 7) % 1 * sectors
    ring, sector = np.clip(radius // pitch - hub, -1, rings).astype(int), turn.astype(int) % sectors
    arc = radius * math.tau / sectors
    inward = np.array([[frozenset({(r, s), (r - 1, s)}) in doors for s in range(sectors)] for r in range(rings + 1)])
    backward = np.array(
        [[frozenset({(r, s), (r, (s - 1) % sectors)}) in doors for s in range(sectors)] for r in range(rings + 1)]
    )
    in_doorway = inward[ring, sector] & (abs(turn % 1 - 0.5) * arc < (pitch - wall) / 2)
    depth = radius - (ring + hub) * pitch
    ink = (ring >= 0) & (depth < wall) & ~in_doorway
    ink |= (ring >= 0) & (ring < rings) & (turn % 1 * arc < wall) & ~backward[ring, sector]
    image = Image.fromarray(~ink).convert("RGB").reduce(zoom)
    if to_centre:
        ImageDraw.Draw(image).ellipse([side / 2 - 8] * 2 + [side / 2 + 8] * 2, "red")
    in_room = (ring >= 0) & (ring < rings) & (depth > wall) & (turn % 1 * arc > wall)
    rooms = np.where(in_room, ring * sectors + sector + 1, 0)[1::zoom, 1::zoom].astype(np.int32)
    return Drawing(image, Image.fromarray(rooms), [ring * sectors + sector + 1 for ring, sector in route])


def with_origin(maze, **facts):
    """Return the same maze, with these fields of its origin replaced."""
    return build_maze({name: getattr(maze, name) for name in ARGUMENTS}, origin_of(maze)._replace(**facts))

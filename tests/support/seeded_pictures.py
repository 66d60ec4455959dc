"""Seeded pictures of block mazes and obstacle maps, and a check of how each one is read."""

import random
from collections import deque
from dataclasses import dataclass

import numpy as np
from drawn_mazes import carve, saved
from PIL import Image

import gridway as gw
from gridway.formats.image.reader import read_picture
from gridway.puzzle.origin import Origin

GREEN, RED, BLUE = (0, 200, 0), (220, 0, 0), (30, 110, 255)


@dataclass
class Case:
    kind: str  # "blocks", "obstacles" or "maze".
    is_framed: bool
    is_negative: bool
    quality: int | None  # JPEG quality, or None for a lossless picture.
    scale: int
    ends: str  # "marks", "given", "named", "gaps" or "none".
    margin: int
    walls: np.ndarray
    start: tuple
    goal: tuple


def steps_between(walls, start, goal):
    """Return the number of steps by breadth-first search, or None if there is no route."""
    floor = set(map(tuple, np.argwhere(~walls).tolist()))
    steps, queue = {start: 0}, deque([start])
    while queue:
        row, col = cell = queue.popleft()
        for near in (row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1):
            if near in floor and near not in steps:
                steps[near] = steps[cell] + 1
                queue.append(near)
    return steps.get(goal)


def terrain(kind, rng):
    height, width = rng.randint(5, 13), rng.randint(5, 13)
    if kind == "blocks":
        density = rng.uniform(0.15, 0.4)
        return np.array([[rng.random() < density for _ in range(width)] for _ in range(height)])
    if kind == "obstacles":
        walls = np.zeros((height + 4, width + 4), bool)
        for _ in range(rng.randint(3, 8)):
            row, col = rng.randrange(height + 4), rng.randrange(width + 4)
            walls[row : row + rng.randint(1, 5), col : col + rng.randint(1, 5)] = True
        return walls
    rooms = {(row, col) for row in range(0, height, 2) for col in range(0, width, 2)}

    def neighbours(room):
        row, col = room
        return [near for near in ((row - 2, col), (row + 2, col), (row, col - 2), (row, col + 2)) if near in rooms]

    walls = np.ones(np.add(max(rooms), 1), bool)
    walls[::2, ::2] = False
    for door in carve(neighbours, (0, 0), (0, 0), rng)[0]:
        if None not in door:
            walls[tuple(np.add(*door) // 2)] = False
    return walls


def case(seed):
    """Return a solvable case that has less wall than floor, not counting the frame."""
    rng = random.Random(seed)
    kind, is_framed = rng.choice(["blocks", "obstacles", "maze"]), rng.random() < 0.4
    ends = rng.choice(["marks", "marks", "given", "given", "named", "gaps" if is_framed else "none"])
    is_negative = rng.random() < 0.35
    while True:
        walls = terrain(kind, rng)
        if not 0.1 < walls.mean() < 0.45:
            continue
        # If its edge is almost clear, the picture could equally be a framed maze with the shades swapped.
        if not is_framed and (is_negative or kind == "maze") and walls.sum() - walls[1:-1, 1:-1].sum() <= 2:
            continue
        walls = np.pad(walls, int(is_framed), constant_values=True)
        start, goal = map(tuple, rng.sample(np.argwhere(~walls).tolist(), 2))
        if ends == "gaps":
            start, goal = (0, start[1]), (len(walls) - 1, goal[1])
            walls[start] = walls[goal] = False
        if (steps_between(walls, start, goal) or 0) >= 4:
            break
    quality, scale = rng.choice([None, None, 75, 90]), rng.choice([1, 1, 4, 5, 8])
    margin = rng.choice([0, 2]) * is_framed
    return Case(kind, is_framed, is_negative, quality, scale, ends, margin, walls, start, goal)


def drawn(case):
    pixels = np.where(case.walls[..., None] == case.is_negative, [255] * 3, 0).astype(np.uint8)
    if case.ends in ("marks", "named"):
        pixels[case.start], pixels[case.goal] = GREEN if case.ends == "marks" else BLUE, RED
    pixels = np.pad(pixels, [(case.margin,) * 2] * 2 + [(0, 0)], constant_values=0 if case.is_negative else 255)
    image = Image.fromarray(pixels.repeat(case.scale, 0).repeat(case.scale, 1))
    return saved(image, "JPEG", quality=case.quality) if case.quality else saved(image)


def verdict(case):
    """Return "right", "asks" if the reader needs more information, or a description of the mistake."""
    start, goal = (
        tuple((at + case.margin) * case.scale + case.scale // 2 for at in end) for end in (case.start, case.goal)
    )
    rules = {"given": {"start": start, "exits": goal}, "named": {"start": start}}.get(case.ends, {})
    try:
        maze = read_picture(drawn(case), gw.Legend(), rules, Origin())
    except gw.GridwayError:
        return "asks"
    if maze.start is None or len(maze.exits) == 0:
        return "right" if case.ends == "none" else "asks"
    if case.ends == "none":
        return "invented ends"
    if (path := maze.solve()) is None:
        return "no route"
    first, last = map(tuple, path.cells[[0, -1]].tolist())
    if [tuple(at // case.scale - case.margin for at in end) for end in (first, last)] != [case.start, case.goal]:
        return "wrong ends"
    walls = np.pad(case.walls, case.margin, constant_values=True).repeat(case.scale, 0).repeat(case.scale, 1)
    truth = gw.Maze(gw.Grid(walls=walls), first, last).solve().steps
    # The edge of a wall in a JPEG may be off by a pixel, which adds up at every bend.
    slack = 2 + truth // 8 if case.quality and case.scale > 1 else 0
    return "right" if abs(path.steps - truth) <= slack else "wrong length"

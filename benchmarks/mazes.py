"""Seeded puzzles as rows of text: `@` is the start, `>` the exit, small letters are keys and capitals their doors."""

from random import Random
from string import ascii_lowercase

import numpy as np

import gridway as gw

Cell = tuple[int, int]
Tree = dict[Cell, Cell | None]  # Each open cell's parent.
STRIDES = [(-2, 0), (0, 2), (2, 0), (0, -2)]


def parse(rows: list[str], collect: str = "", **rules: object) -> gw.Maze:
    legend = gw.Legend(start="@", exit=">", keys=ascii_lowercase, doors=ascii_lowercase.upper(), collect=collect)
    return gw.Maze.parse(rows, legend, **rules)


def scattered(side: int, share: float, seed: int = 1) -> list[str]:
    """Random walls, to be crossed from corner to corner."""
    return _rows(gw.generate.maze("noise", side, seed=seed, density=share))


def open_with_items(side: int, things: int, seed: int) -> list[str]:
    """Open ground, with the start and each `*` to collect at a random place."""
    marks = np.full((side, side), ".")
    marks.flat[np.random.default_rng(seed).choice(marks.size, things + 1, replace=False)] = list("@" + "*" * things)
    return ["".join(row) for row in marks]


def corridors(side: int, seed: int = 0) -> list[str]:
    """A winding maze without loops, to be crossed from corner to corner."""
    return _rows(gw.generate.maze("perfect", side, seed=seed))


def locked(side: int, doors: int, seed: int, *, winding: bool, has_exit: bool) -> list[str]:
    """A maze without loops, with the start in the centre and a key for each door in a dead end.

    Each door is on the way to a later key. The last has none, so it guards one more dead end: the
    exit, or else a `*` to collect.
    """
    random, start = Random(seed), (side // 2 | 1, side // 2 | 1)
    tree = _carved(side, start, random, winding)
    ends = random.sample(sorted(set(tree) - set(tree.values())), doors + 1)
    marks = dict(zip([start, *ends], "@" + ascii_lowercase[:doors] + (">" if has_exit else "*"), strict=True))
    on_route: set[Cell] = set()
    for number, key in enumerate(ascii_lowercase[:doors]):
        # A door is not on the route to its own key or an earlier one, so the keys can be fetched in order.
        on_route.update(_path_to_root(tree, ends[number]))
        routes = [
            [cell for cell in _path_to_root(tree, end) if cell not in on_route and cell not in marks]
            for end in ends[number + 1 : doors] or ends[-1:]
        ]
        if not any(routes):
            return locked(side, doors, random.getrandbits(32), winding=winding, has_exit=has_exit)
        marks[random.choice(random.choice([route for route in routes if route]))] = key.upper()
    return _drawn(side, tree, marks)


def _rows(maze: gw.Maze) -> list[str]:
    return gw.generate.text(maze).translate(str.maketrans("SE", "@>")).split()


def _carved(side: int, root: Cell, random: Random, winding: bool) -> Tree:
    """Grow from the newest room for long winding corridors, or from any room for many short branches."""
    tree: Tree = {root: None}
    rooms = [root]
    while rooms:
        place = -1 if winding else random.randrange(len(rooms))
        row, col = rooms[place]
        around = [(row + down, col + right) for down, right in STRIDES]
        if fresh := [room for room in around if min(room) > 0 and max(room) < side - 1 and room not in tree]:
            room = random.choice(fresh)
            between = (row + room[0]) // 2, (col + room[1]) // 2
            tree[between], tree[room] = (row, col), between
            rooms.append(room)
        else:
            rooms.pop(place)
    return tree


def _path_to_root(tree: Tree, end: Cell) -> list[Cell]:
    route = [end]
    while parent := tree[route[-1]]:
        route.append(parent)
    return route


def _drawn(side: int, tree: Tree, marks: dict[Cell, str]) -> list[str]:
    cells = dict.fromkeys(tree, ".") | marks
    return ["".join(cells.get((row, col), "#") for col in range(side)) for row in range(side)]

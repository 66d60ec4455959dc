"""Makes inputs of a given shape, based on the mazes that the built-in problems use."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
from random import Random

from gridway.problems._inputs.maze_cases import MazeCase, all_walls, blocked_exit, maze_of_size, open_maze, serpentine
from gridway.problems._problem import Cell, MapGeometry
from gridway.problems._suite import NamedInput, Suite
from gridway.stress.custom.layout import COUNT
from gridway.stress.custom.shape import Board, Shape

SMALL_SIDE = 5
FIXED_SIDES = (3, 5, 8, 20)


def suite_of(shape: Shape, samples: Sequence[tuple[Board, ...]]) -> Suite[Board]:
    most = shape.ranges[COUNT].high if shape.layout.has_many_cases else 1
    fixed_inputs = partial(_fixed_inputs, shape, samples, most)
    return Suite(fixed_inputs, partial(_random_board, shape), shape.write, has_many_cases=most > 1, max_cases=most)


def geometry_of(shape: Shape) -> MapGeometry:
    def build(height: int, width: int, endpoints: tuple[Cell, ...], walls: frozenset[Cell]) -> Board | None:
        if not shape.allows(height, width):
            return None
        maze = MazeCase(height, width, endpoints, walls)
        numbers = [low for low, _ in shape.number_ranges(height, width)]
        for place, (row, col) in zip(shape.places, endpoints, strict=False):
            first = place.first + shape.margin // 2
            numbers[place.row], numbers[place.col] = row + first, col + first
        return _make_board(shape, maze, _plain_cells(maze, shape.floor, shape.wall), numbers, Random(0))

    def transform(board: Board, move: Callable[[int, int], Cell], height: int, width: int) -> Board | None:
        if not shape.allows(height, width):
            return None
        cells, numbers = [[shape.wall] * width for _ in range(height)], list(board.numbers)
        for row, col in product(range(board.height), range(board.width)):
            new_row, new_col = move(row, col)
            cells[new_row][new_col] = board.cells[row][col]
        for place in shape.places:
            first = place.first + shape.margin // 2
            row, col = move(numbers[place.row] - first, numbers[place.col] - first)
            numbers[place.row], numbers[place.col] = row + first, col + first
        return shape.board(cells, [move(*mark) for mark in board.marks], numbers)

    return MapGeometry(lambda board: (board.height, board.width), build, transform, margin=shape.margin)


def _fixed_inputs(shape: Shape, samples: Sequence[tuple[Board, ...]], max_cases: int) -> Iterator[NamedInput[Board]]:
    for number, sample in enumerate(samples, 1):
        if sample:
            yield f"sample-{number}" if len(samples) > 1 else "sample", sample[:max_cases]
    random = Random(0)
    heights, widths = shape.sides("rows"), shape.sides("columns")
    tallest, widest = heights[-1], widths[-1]
    sizes = [(1, 1), (1, 2), (2, 1), (2, 2), *((side, side) for side in FIXED_SIDES)]
    sizes += [(1, widest), (tallest, 1), (tallest, widest)]
    made: set[Board] = set()
    for height, width in ((max(height, heights[0]), max(width, widths[0])) for height, width in sizes):
        for name, maze in _mazes(height, width) if shape.allows(height, width) else ():
            numbers = [random.choice(endpoints) for endpoints in shape.number_ranges(height, width)]
            board = _make_board(shape, maze, _plain_cells(maze, shape.floor, shape.wall), numbers, random)
            if board not in made:
                made.add(board)
                yield f"{name}-{height + shape.margin}x{width + shape.margin}", (board,)
    for number in range(1, 4) if max_cases > 1 else ():
        boards = [_random_board(shape, random, 0) for _ in range(max_cases)]
        yield f"large-then-small-{number}", tuple(sorted(boards, key=lambda board: -board.size))


def small_non_square_boards(shape: Shape, random: Random) -> list[Board]:
    """Return a few small wide and tall mazes whose routes cross the whole grid."""
    heights, widths = shape.sides("rows"), shape.sides("columns")
    boards = []
    for rows, cols in (2, 4), (4, 2):
        height, width = heights[: rows + 1][-1], widths[: cols + 1][-1]
        for _, maze in _mazes(height, width) if height != width and shape.allows(height, width) else ():
            numbers = [low for low, _ in shape.number_ranges(height, width)]
            boards.append(_make_board(shape, maze, _plain_cells(maze, shape.floor, shape.wall), numbers, random))
    return boards


def _mazes(height: int, width: int) -> Iterator[tuple[str, MazeCase]]:
    empty = open_maze(height, width)
    yield "no-walls", empty
    yield "all-walls", all_walls(height, width, empty.marks)
    if min(height, width) > 2:
        shut, winding = blocked_exit(height, width), serpentine(height, width)
        yield "exit-shut-in", shut
        yield "serpentine", winding
        yield "serpentine-tall", serpentine(width, height).transposed().reversed()
        yield "serpentine-shut-in", shut._replace(walls=shut.walls | winding.walls)


def _random_board(shape: Shape, random: Random, scale: float) -> Board:
    height, width = _random_size(shape, random, scale)
    maze = maze_of_size(random, height, width, min(max(len(shape.marks), 2), height * width))
    cells = _mixed_cells(shape, maze, random) if shape.symbols else _numeric_cells(shape, maze, random)
    numbers = [_random_number(random, low, high) for low, high in shape.number_ranges(height, width)]
    return _make_board(shape, maze, cells, numbers, random)


def _random_size(shape: Shape, random: Random, scale: float) -> tuple[int, int]:
    def side(sides: range) -> int:
        small = min(SMALL_SIDE, len(sides))
        reach = sides[: small + round(scale * (len(sides) - small))]
        return reach[-1] if random.random() < 0.25 else random.choice(reach)

    while True:
        height = side(shape.sides("rows"))
        width = height if shape.layout.is_square else side(shape.sides("columns"))
        if shape.allows(height, width):
            return height, width
        scale = min(1, scale + 0.01)  # Many marks may need more than a tiny grid.


def _plain_cells(maze: MazeCase, floor: str, wall: str) -> list[list[str]]:
    return [[wall if (row, col) in maze.walls else floor for col in range(maze.width)] for row in range(maze.height)]


def _mixed_cells(shape: Shape, maze: MazeCase, random: Random) -> list[list[str]]:
    """Return a maze with other cells scattered on its floor.

    Floor and wall are sometimes swapped, in case they were inferred the wrong way around.
    """
    floor, wall = (shape.wall, shape.floor) if random.random() < 0.1 else (shape.floor, shape.wall)
    cells = _plain_cells(maze, floor, wall)
    if others := shape.symbols[2:]:
        extras = random.sample(others, random.randint(1, len(others)))
        share = random.choice([2 / maze.size, 0.1, 0.3, 0.7])
        for row in cells:
            row[:] = [random.choice(extras) if cell == floor and random.random() < share else cell for cell in row]
    return cells


def _numeric_cells(shape: Shape, maze: MazeCase, random: Random) -> list[list[str]]:
    """Return random numeric cells, or a maze with high values for walls and low values for floor."""
    low, high, _ = shape.ranges["cells"]
    spread = random.choice([high - low, high - low, (high - low) // 4, min(2, high - low)])
    return [
        [
            str(high - random.randint(0, spread) if (row, col) in maze.walls else low + random.randint(0, spread))
            for col in range(maze.width)
        ]
        for row in range(maze.height)
    ]


def _random_number(random: Random, low: int, high: int) -> int:
    """Choose a number, favouring the limits of the range and small values, where bugs are most likely to appear."""
    return random.choice([low, high, random.randint(low, high), random.randint(low, min(high, low + SMALL_SIDE))])


def _make_board(shape: Shape, maze: MazeCase, cells: list[list[str]], numbers: list[int], random: Random) -> Board:
    places = list(dict.fromkeys(maze.marks))[: len(shape.marks)]
    while len(places) < len(shape.marks):
        if (place := (random.randrange(maze.height), random.randrange(maze.width))) not in places:
            places.append(place)
    return shape.board(cells, places, numbers)

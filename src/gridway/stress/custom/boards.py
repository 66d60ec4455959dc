"""Making inputs of a shape, from the mazes that the built-in problems use."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
from random import Random

from gridway.problems._inputs.maze_cases import MazeCase, open_ground, plan_of_size, serpentine, shut_out, solid
from gridway.problems._problem import Cell, Geometry
from gridway.problems._suite import Named, Suite
from gridway.stress.custom.layout import COUNT
from gridway.stress.custom.shape import Board, Shape

SMALL_SIDE = 5
FIXED_SIDES = (3, 5, 8, 20)


def suite_of(shape: Shape, samples: Sequence[tuple[Board, ...]]) -> Suite[Board]:
    most = shape.ranges[COUNT].high if shape.layout.has_many_cases else 1
    picked = partial(_picked, shape, samples, most)
    return Suite(picked, partial(_random_board, shape), shape.write, has_many_cases=most > 1, most_cases=most)


def geometry_of(shape: Shape) -> Geometry:
    def build(height: int, width: int, ends: tuple[Cell, ...], walls: frozenset[Cell]) -> Board | None:
        if not shape.allows(height, width):
            return None
        plan = MazeCase(height, width, ends, walls)
        numbers = [low for low, _ in shape.number_ranges(height, width)]
        for place, (row, col) in zip(shape.places, ends, strict=False):
            first = place.first + shape.margin // 2
            numbers[place.row], numbers[place.col] = row + first, col + first
        return _spelled(shape, plan, _plain_cells(plan, shape.floor, shape.wall), numbers, Random(0))

    def turn(board: Board, move: Callable[[int, int], Cell], height: int, width: int) -> Board | None:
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

    return Geometry(lambda board: (board.height, board.width), build, turn, margin=shape.margin)


def _picked(shape: Shape, samples: Sequence[tuple[Board, ...]], most_cases: int) -> Iterator[Named[Board]]:
    for number, sample in enumerate(samples, 1):
        if sample:
            yield f"sample-{number}" if len(samples) > 1 else "sample", sample[:most_cases]
    random = Random(0)
    heights, widths = shape.sides("rows"), shape.sides("columns")
    tallest, widest = heights[-1], widths[-1]
    sizes = [(1, 1), (1, 2), (2, 1), (2, 2), *((side, side) for side in FIXED_SIDES)]
    sizes += [(1, widest), (tallest, 1), (tallest, widest)]
    made: set[Board] = set()
    for height, width in ((max(height, heights[0]), max(width, widths[0])) for height, width in sizes):
        for name, plan in _plans(height, width) if shape.allows(height, width) else ():
            numbers = [random.choice(ends) for ends in shape.number_ranges(height, width)]
            board = _spelled(shape, plan, _plain_cells(plan, shape.floor, shape.wall), numbers, random)
            if board not in made:
                made.add(board)
                yield f"{name}-{height + shape.margin}x{width + shape.margin}", (board,)
    for number in range(1, 4) if most_cases > 1 else ():
        boards = [_random_board(shape, random, 0) for _ in range(most_cases)]
        yield f"large-then-small-{number}", tuple(sorted(boards, key=lambda board: -board.size))


def small_oblong_boards(shape: Shape, random: Random) -> list[Board]:
    """A few wide and tall mazes, as small as the shape allows, whose routes cross the whole grid."""
    heights, widths = shape.sides("rows"), shape.sides("columns")
    boards = []
    for rows, cols in (2, 4), (4, 2):
        height, width = heights[: rows + 1][-1], widths[: cols + 1][-1]
        for _, plan in _plans(height, width) if height != width and shape.allows(height, width) else ():
            numbers = [low for low, _ in shape.number_ranges(height, width)]
            boards.append(_spelled(shape, plan, _plain_cells(plan, shape.floor, shape.wall), numbers, random))
    return boards


def _plans(height: int, width: int) -> Iterator[tuple[str, MazeCase]]:
    ground = open_ground(height, width)
    yield "no-walls", ground
    yield "all-walls", solid(height, width, ground.marks)
    if min(height, width) > 2:
        shut, winding = shut_out(height, width), serpentine(height, width)
        yield "exit-shut-in", shut
        yield "serpentine", winding
        yield "serpentine-tall", serpentine(width, height).transposed().reversed()
        yield "serpentine-shut-in", shut._replace(walls=shut.walls | winding.walls)


def _random_board(shape: Shape, random: Random, scale: float) -> Board:
    height, width = _random_size(shape, random, scale)
    plan = plan_of_size(random, height, width, min(max(len(shape.marks), 2), height * width))
    cells = _mixed_cells(shape, plan, random) if shape.symbols else _amounts(shape, plan, random)
    numbers = [_amount(random, low, high) for low, high in shape.number_ranges(height, width)]
    return _spelled(shape, plan, cells, numbers, random)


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


def _plain_cells(plan: MazeCase, floor: str, wall: str) -> list[list[str]]:
    return [[wall if (row, col) in plan.walls else floor for col in range(plan.width)] for row in range(plan.height)]


def _mixed_cells(shape: Shape, plan: MazeCase, random: Random) -> list[list[str]]:
    """A maze with other cells strewn on its floor. Floor and wall sometimes swap, as either may be the other."""
    floor, wall = (shape.wall, shape.floor) if random.random() < 0.1 else (shape.floor, shape.wall)
    cells = _plain_cells(plan, floor, wall)
    if others := shape.symbols[2:]:
        strewn = random.sample(others, random.randint(1, len(others)))
        share = random.choice([2 / plan.size, 0.1, 0.3, 0.7])
        for row in cells:
            row[:] = [random.choice(strewn) if cell == floor and random.random() < share else cell for cell in row]
    return cells


def _amounts(shape: Shape, plan: MazeCase, random: Random) -> list[list[str]]:
    """Values at random, or a maze whose walls are high values and whose floor is low ones."""
    low, high, _ = shape.ranges["cells"]
    spread = random.choice([high - low, high - low, (high - low) // 4, min(2, high - low)])
    return [
        [
            str(high - random.randint(0, spread) if (row, col) in plan.walls else low + random.randint(0, spread))
            for col in range(plan.width)
        ]
        for row in range(plan.height)
    ]


def _amount(random: Random, low: int, high: int) -> int:
    """Faults gather at the ends of a range, and a large allowance hides those of a small one."""
    return random.choice([low, high, random.randint(low, high), random.randint(low, min(high, low + SMALL_SIDE))])


def _spelled(shape: Shape, plan: MazeCase, cells: list[list[str]], numbers: list[int], random: Random) -> Board:
    places = list(dict.fromkeys(plan.marks))[: len(shape.marks)]
    while len(places) < len(shape.marks):
        if (place := (random.randrange(plan.height), random.randrange(plan.width))) not in places:
            places.append(place)
    return shape.board(cells, places, numbers)

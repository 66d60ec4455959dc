"""The knight's journey, one board an input. The start and the goal are never blocked."""

from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import NamedTuple

from gridway.base.wording import counted
from gridway.grid.grid import Grid
from gridway.model.path import Path
from gridway.problems._chess import CELLS, MAX_BLOCKED, board_grid
from gridway.problems._inputs.misreadings import KNIGHT_MISREADINGS
from gridway.problems._problem import Cell, Geometry, Problem, spans
from gridway.problems._suite import Named, Suite
from gridway.problems.knight import answers
from gridway.puzzle.maze import Maze

SIDE = 8
SQUARES = {cell: name for name, cell in CELLS.items()}
_EMPTY_BOARD = board_grid([])


class Journey(NamedTuple):
    """One case, with the blocked squares in the order in which they are written."""

    start: str
    goal: str
    blocked: tuple[str, ...] = ()

    @property
    def size(self) -> int:
        return len(self.blocked)

    def grid(self) -> Grid:
        return board_grid(self.blocked)


def read_journey(text: str) -> Journey:
    start, goal, *blocked = text.split()
    return Journey(start, goal, tuple(blocked))


def _only(route: list[str]) -> Journey:
    """Block every square off a route."""
    return Journey(route[0], route[-1], tuple(name for name in sorted(CELLS) if name not in route))


SAMPLE = [read_journey("a1 f1 c1 d1 d5 c2 c3 c4 d2 d3 d4 c5"), read_journey("c1 b3"), read_journey("a1 b2 b3 c2")]
# No two of these squares are a move apart unless they follow each other, so the route has no short cut.
_SNAKE = "a2 c1 e2 g1 h3 f2 d1 b2 a4 b6 a8 c7 a6 b8 c6 a5 b7 d6 f7 h6 g8 f6 h7 f8 g6 h4 g2 e1 c2 a3 b1 d2 f1 h2"
_SHAPES = {
    "one-move": "a1 b3",
    "start-is-goal": "d4 d4",
    "start-is-goal-shut-in": "a1 a1 b3 c2",
    "no-route": "a1 b2 b3 c2",
    "goal-shut-in": "d4 h8 g6 f7",
    "jump-over": "a1 b3 a2 b2 b1",
    "only-way-blocked": "a1 c5 b3",
    "mirror-square-blocked": "a1 c5 c2",
}
# A step off the board shortens each corner's route, and wrapping round shortens those from edge to edge.
_PAIRS = {
    "corner": ["a1 b2", "h1 g2", "a8 b7", "h8 g7"],
    "across": ["a1 h8", "h8 a1", "a8 h1", "h1 a8"],
    "edges": ["a4 h6", "h4 a6", "d1 f8", "d8 f1", "a4 g4", "h4 b4", "d1 d7", "d8 d2"],
    "move": [f"d4 {goal}" for goal in ("e6", "f5", "f3", "e2", "c2", "b3", "b5", "c6")],
    "near": ["d4 d5", "d4 f6"],
}


def single_boards() -> Iterator[Named[Journey]]:
    for name, text in _SHAPES.items():
        yield name, (read_journey(text),)
    for name, pairs in _PAIRS.items():
        yield from ((f"{name}-{pair.replace(' ', '-')}", (read_journey(pair),)) for pair in pairs)
    yield "long-route", (_only(_SNAKE.split()),)
    yield "all-blocked-one-move", (_only(["g6", "h8"]),)
    yield "all-blocked-no-route", (_only(["a1", "h8"]),)


def _random_case(random: Random, scale: float) -> Journey:
    """Block squares by chance, or on the best route again and again, so that each one matters."""
    start, goal, *others = random.sample(sorted(CELLS), len(CELLS))
    count = random.randint(0, 4 + round(scale ** (1 / 3) * (MAX_BLOCKED - 4)))
    if random.random() < 0.8:
        return Journey(start, goal, tuple(others[:count]))
    blocked: list[tuple[int, int]] = []
    while len(blocked) < min(count, 12):
        path = _EMPTY_BOARD.path(CELLS[start], CELLS[goal], avoid=blocked)
        if path is None or path.steps == 1:
            break
        blocked.append(tuple(random.choice(path.cells[1:-1].tolist())))
    return Journey(start, goal, tuple(SQUARES[cell] for cell in blocked))


def _write_one(cases: Sequence[Journey]) -> str:
    [(start, goal, blocked)] = cases
    return f"{len(blocked)}\n{' '.join(blocked)}\n{start}\n{goal}\n"


def _fewer_blocked(journey: Journey) -> Iterator[Journey]:
    for span in spans(journey.size, journey.size):
        yield journey._replace(blocked=journey.blocked[: span.start] + journey.blocked[span.stop :])


def _nearer_ends(journey: Journey) -> Iterator[Journey]:
    """Move the goal, or the start, to a square from which the route is shorter."""
    grid = journey.grid()
    for kept, moving in (journey.start, journey.goal), (journey.goal, journey.start):
        distance = grid.field(CELLS[kept]).distance
        nearer = sorted((distance[cell], name) for name, cell in CELLS.items())
        for moves, name in nearer:
            if 0 < moves < distance[CELLS[moving]]:
                yield journey._replace(goal=name) if kept == journey.start else journey._replace(start=name)


def _moves_made(_: Maze, path: Path | None) -> str:
    if path is None:
        return ""
    return f"{counted(path.steps, 'move')}: {' '.join(SQUARES[row, col] for row, col in path.cells.tolist())}"


def _build(height: int, width: int, ends: tuple[Cell, ...], walls: frozenset[Cell]) -> Journey | None:
    """Block all but a corner of the board."""
    if max(height, width) > SIDE:
        return None
    blocked = (name for (row, col), name in SQUARES.items() if row >= height or col >= width or (row, col) in walls)
    return Journey(SQUARES[ends[0]], SQUARES[ends[1]], tuple(blocked))


def _turn(journey: Journey, move: Callable[[int, int], Cell], height: int, width: int) -> Journey:
    start, goal, *blocked = (SQUARES[move(*CELLS[name])] for name in (journey.start, journey.goal, *journey.blocked))
    return Journey(start, goal, tuple(blocked))


def _routes(moves: int) -> list[Journey]:
    snake = _SNAKE.split()
    return [_only(route[: moves + 1]) for route in (snake, snake[::-1], snake[5:]) if moves < len(route)]


PROBLEM = Problem(
    answers,
    Suite(lambda: [*single_boards(), ("sample", (SAMPLE[0],))], _random_case, _write_one, has_many_cases=False),
    shrinkers=[_fewer_blocked, _nearer_ends],
    tiny=4,
    parameters=("start", "goal", "blocked"),
    arguments=lambda journey: [journey.start, journey.goal, list(journey.blocked)],
    maze=lambda journey: Maze(journey.grid(), CELLS[journey.start], CELLS[journey.goal]),
    unit="blocked square",
    describe=_moves_made,
    geometry=Geometry(lambda journey: (SIDE, SIDE), _build, _turn, _routes),
    misreadings=KNIGHT_MISREADINGS,
)

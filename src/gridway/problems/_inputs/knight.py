"""Inputs for the knight problem, with one board each. The start and the goal are never blocked."""

from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import NamedTuple

from gridway.base.wording import counted
from gridway.grid.grid import Grid
from gridway.model.path import Path
from gridway.problems._chess import CELLS, MAX_BLOCKED, board_grid
from gridway.problems._inputs.mistakes import KNIGHT_MISTAKES
from gridway.problems._problem import Cell, MapGeometry, Problem, spans
from gridway.problems._suite import NamedInput, Suite
from gridway.problems.knight import answers
from gridway.puzzle.maze import Maze

SIDE = 8
SQUARES = {cell: name for name, cell in CELLS.items()}
_EMPTY_BOARD = board_grid([])


class KnightCase(NamedTuple):
    """One case, with the blocked squares in the order in which they are written."""

    start: str
    goal: str
    blocked: tuple[str, ...] = ()

    @property
    def size(self) -> int:
        return len(self.blocked)

    def grid(self) -> Grid:
        return board_grid(self.blocked)


def parse_case(text: str) -> KnightCase:
    start, goal, *blocked = text.split()
    return KnightCase(start, goal, tuple(blocked))


def _only_route(route: list[str]) -> KnightCase:
    """Return a case in which every square that is not on the route is blocked."""
    return KnightCase(route[0], route[-1], tuple(name for name in sorted(CELLS) if name not in route))


SAMPLE = [parse_case("a1 f1 c1 d1 d5 c2 c3 c4 d2 d3 d4 c5"), parse_case("c1 b3"), parse_case("a1 b2 b3 c2")]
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
# These catch a move off the board, which shortens a corner's route, and wrapping around from edge to edge.
_PAIRS = {
    "corner": ["a1 b2", "h1 g2", "a8 b7", "h8 g7"],
    "across": ["a1 h8", "h8 a1", "a8 h1", "h1 a8"],
    "edges": ["a4 h6", "h4 a6", "d1 f8", "d8 f1", "a4 g4", "h4 b4", "d1 d7", "d8 d2"],
    "move": [f"d4 {goal}" for goal in ("e6", "f5", "f3", "e2", "c2", "b3", "b5", "c6")],
    "near": ["d4 d5", "d4 f6"],
}


def single_boards() -> Iterator[NamedInput[KnightCase]]:
    for name, text in _SHAPES.items():
        yield name, (parse_case(text),)
    for name, pairs in _PAIRS.items():
        yield from ((f"{name}-{pair.replace(' ', '-')}", (parse_case(pair),)) for pair in pairs)
    yield "long-route", (_only_route(_SNAKE.split()),)
    yield "all-blocked-one-move", (_only_route(["g6", "h8"]),)
    yield "all-blocked-no-route", (_only_route(["a1", "h8"]),)


def _random_case(random: Random, scale: float) -> KnightCase:
    """Block random squares, or repeatedly block a square of the shortest route so that each one matters."""
    start, goal, *others = random.sample(sorted(CELLS), len(CELLS))
    count = random.randint(0, 4 + round(scale ** (1 / 3) * (MAX_BLOCKED - 4)))
    if random.random() < 0.8:
        return KnightCase(start, goal, tuple(others[:count]))
    blocked: list[tuple[int, int]] = []
    while len(blocked) < min(count, 12):
        path = _EMPTY_BOARD.path(CELLS[start], CELLS[goal], avoid=blocked)
        if path is None or path.steps == 1:
            break
        blocked.append(tuple(random.choice(path.cells[1:-1].tolist())))
    return KnightCase(start, goal, tuple(SQUARES[cell] for cell in blocked))


def _write_one(cases: Sequence[KnightCase]) -> str:
    [(start, goal, blocked)] = cases
    return f"{len(blocked)}\n{' '.join(blocked)}\n{start}\n{goal}\n"


def _fewer_blocked(board: KnightCase) -> Iterator[KnightCase]:
    for span in spans(board.size, board.size):
        yield board._replace(blocked=board.blocked[: span.start] + board.blocked[span.stop :])


def _nearer_endpoints(board: KnightCase) -> Iterator[KnightCase]:
    """Move the goal, or the start, to a square from which the route is shorter."""
    grid = board.grid()
    for kept, moving in (board.start, board.goal), (board.goal, board.start):
        distance = grid.field(CELLS[kept]).distance
        nearer = sorted((distance[cell], name) for name, cell in CELLS.items())
        for moves, name in nearer:
            if 0 < moves < distance[CELLS[moving]]:
                yield board._replace(goal=name) if kept == board.start else board._replace(start=name)


def _describe_route(_: Maze, path: Path | None) -> str:
    if path is None:
        return ""
    return f"{counted(path.steps, 'move')}: {' '.join(SQUARES[row, col] for row, col in path.cells.tolist())}"


def _build(height: int, width: int, endpoints: tuple[Cell, ...], walls: frozenset[Cell]) -> KnightCase | None:
    """Return a board on which everything outside the top left `height` by `width` squares is blocked."""
    if max(height, width) > SIDE:
        return None
    blocked = (name for (row, col), name in SQUARES.items() if row >= height or col >= width or (row, col) in walls)
    return KnightCase(SQUARES[endpoints[0]], SQUARES[endpoints[1]], tuple(blocked))


def _transform(board: KnightCase, move: Callable[[int, int], Cell], height: int, width: int) -> KnightCase:
    start, goal, *blocked = (SQUARES[move(*CELLS[name])] for name in (board.start, board.goal, *board.blocked))
    return KnightCase(start, goal, tuple(blocked))


def _routes(moves: int) -> list[KnightCase]:
    snake = _SNAKE.split()
    return [_only_route(route[: moves + 1]) for route in (snake, snake[::-1], snake[5:]) if moves < len(route)]


PROBLEM = Problem(
    answers,
    Suite(lambda: [*single_boards(), ("sample", (SAMPLE[0],))], _random_case, _write_one, has_many_cases=False),
    shrinkers=[_fewer_blocked, _nearer_endpoints],
    tiny=4,
    parameters=("start", "goal", "blocked"),
    arguments=lambda board: [board.start, board.goal, list(board.blocked)],
    maze=lambda board: Maze(board.grid(), CELLS[board.start], CELLS[board.goal]),
    unit="blocked square",
    describe=_describe_route,
    geometry=MapGeometry(lambda board: (SIDE, SIDE), _build, _transform, _routes),
    mistakes=KNIGHT_MISTAKES,
)

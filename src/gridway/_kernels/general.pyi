from gridway._kernels.searcher import Searcher
from gridway.core.automaton import Automaton
from gridway.core.board import Board
from gridway.core.numbers import Floats, Indices, Ints

WALL: int
PORTAL: int
MARKED: int
DEAD_END: int

class General(Searcher):
    max_states: int
    first_heading: int
    def __init__(self, board: Board, automaton: Automaton) -> None: ...
    def explore(self, sources: Indices, limit: float) -> None: ...
    def read_field(self, distance: Floats, parents: Indices, columns: Indices) -> None: ...
    def arrivals(self, cells: Indices) -> list[tuple[int, int, int, float, int]]: ...
    def route_to(self, state: int) -> Ints: ...

from gridway._kernels.searcher import Searcher
from gridway.core.automaton import Automaton
from gridway.core.board import Board
from gridway.core.numbers import Floats, Indices

WALL: int
PORTAL: int
MARKED: int

class General(Searcher):
    max_states: int
    def __init__(self, board: Board, automaton: Automaton) -> None: ...
    def explore(self, sources: Indices, limit: float) -> None: ...
    def read_field(self, distance: Floats, parents: Indices, columns: Indices) -> None: ...

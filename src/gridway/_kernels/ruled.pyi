from gridway._kernels.searcher import Searcher

WALL: int
PORTAL: int
MARKED: int
DEAD_END: int
BORDER: int
GOAL: int

class Ruled(Searcher):
    max_states: int

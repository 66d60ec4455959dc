from gridway.base.arrays import Indices

class ConstraintTree:
    size: int
    lower_bound: int
    is_solved: bool
    def __init__(
        self,
        successors: Indices,
        midpoints: Indices,
        starts: Indices,
        goals: Indices,
        to_goal: Indices,
        midpoint_count: int,
        memory: int,
    ) -> None: ...
    def cancel(self) -> None: ...
    def advance(self, seconds: float, upper_bound: int) -> None: ...
    def routes(self) -> Indices: ...

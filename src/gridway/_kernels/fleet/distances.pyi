from gridway.base.arrays import Indices

def distances_to(
    graph: object, starts: Indices, goals: Indices, margin: int, avoided: Indices, deadline: float
) -> Indices: ...

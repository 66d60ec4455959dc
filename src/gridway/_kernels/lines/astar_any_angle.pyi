from gridway._kernels.lines.cone_sweeper import ConeSweeper
from gridway.base.arrays import Floats, Indices, Ints

LANDMARKS: int

class AnyAngleAStar(ConeSweeper):
    def __init__(self, bits: object, shape: tuple[int, ...], spacing: tuple[float, ...]) -> None: ...
    def corners_from(self, y: float, x: float) -> tuple[Ints, Floats]: ...
    def curve(
        self, y: float, x: float, goal_y: float, goal_x: float, landmarks: tuple[Indices, Floats] | None
    ) -> Floats | None: ...

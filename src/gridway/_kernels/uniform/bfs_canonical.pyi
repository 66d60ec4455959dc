from gridway._kernels.uniform.jump_points import JumpPointSearch

MAX_CELLS: int

class CanonicalBfs(JumpPointSearch): ...

from gridway._kernels.uniform.jump_points import JumpPointSearch

MOST_CELLS: int

class CanonicalBfs(JumpPointSearch): ...

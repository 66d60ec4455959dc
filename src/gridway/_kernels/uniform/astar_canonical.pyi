from gridway._kernels.uniform.jump_points import JumpPointSearch

LONGEST_STEP: int

class CanonicalAStar(JumpPointSearch): ...

"""The documented size limits, which are checked before memory is allocated."""

import math
from collections.abc import Sequence

from gridway.base.errors import LimitError

# Kernels index cells, padding included, with 32 bits.
MAX_CELLS = 2**29
MAX_MOVES = 4096
# A state takes 16 bytes, and some more while it is queued.
MAX_STATES = 30_000_000
# States of the subset construction that counts routes, which runs in Python.
MAX_MERGED_STATES = 2_000_000
# States and calls of a user's rule in one search. Each is stored, at 100 bytes or more.
MAX_RULE_STATES = 1_000_000
MAX_RULE_CALLS = 30_000_000
# For a fleet: agents times open cells, at 4 bytes each, and open cells times moves.
MAX_FLEET_DISTANCES = 2**28
MAX_FLEET_STEPS = 2**27
# Distinct patterns of walls around a cell, times moves, at up to 17 bytes each.
MAX_FLEET_PATTERN_STEPS = 2**24
# Bytes used by the search for a fleet's first plan.
MAX_FLEET_MEMORY = 400_000_000
# For `Pieces`: open cells times the number of moves and pieces, at up to 20 bytes each.
MAX_PIECE_TABLES = 2**26
# A pipe cannot be read twice, so a picture from one is held in memory.
MAX_PIPED_PICTURE_BYTES = 2**30

# Whole numbers below this are exact as floats.
EXACT_BELOW = 2**53
# No sum or product of costs and lengths up to this size overflows a float.
MAX_COST = 1e140
# A cell's size is within this factor of 1, so that its square is far from the limits of a float.
MAX_SPACING = 1e12
# A move's length on a grid with elevation. Even with the steepest slope and highest cost, no route overflows a float.
MAX_SLOPED_LENGTH = 1e7
# The largest float32 is a common nodata value, and programs round it to as few as two digits.
FLOAT32_MAX = (3.39999e38, 3.403e38)


def check_size(shape: Sequence[int], advice: str = "") -> None:
    """Raise `LimitError` if a shape has more cells than a grid may have."""
    if math.prod(shape) > MAX_CELLS:
        raise LimitError(f"{'×'.join(map(str, shape))} is past the limit of {MAX_CELLS:,} cells", advice=advice)

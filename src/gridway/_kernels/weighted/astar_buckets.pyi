import numpy as np
from numpy.typing import NDArray

from gridway._kernels.common.searcher import FieldSearcher
from gridway.search.views.padded import Layout
from gridway.search.views.step_tables import StepTables

RING: int

class BucketAStar(FieldSearcher):
    def __init__(
        self, layout: Layout, floor: NDArray[np.uint8], tables: StepTables, bucket_width: float, slack: float
    ) -> None: ...

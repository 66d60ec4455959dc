"""How a function's result is written for comparison."""

from fractions import Fraction

import numpy as np
import pytest

from gridway.stress.process.call_function import spelled


@pytest.mark.parametrize("result", [-1, 2**63 - 1, 10**400, 3.0, np.int8(4), np.float32(5), Fraction(6)])
def test_a_whole_number_keeps_every_digit(result):
    assert int(spelled(result)) == result


@pytest.mark.parametrize("result", [True, "2", 2.5, float("inf"), float("nan"), None])
def test_nothing_else_passes_for_one(result):
    assert not spelled(result).isdigit()

"""How a function's result is written for comparison."""

from fractions import Fraction

import numpy as np
import pytest

from gridway.stress.process.call_function import format_result


@pytest.mark.parametrize("result", [-1, 2**63 - 1, 10**400, 3.0, np.int8(4), np.float32(5), Fraction(6)])
def test_a_whole_number_keeps_every_digit(result):
    assert int(format_result(result)) == result


@pytest.mark.parametrize("result", [True, "2", 2.5, float("inf"), float("nan"), None])
def test_other_values_do_not_look_like_integers(result):
    assert not format_result(result).isdigit()

"""The command shows flags in place of the library arguments that an error mentions."""

import pickle

import pytest

import gridway as gw
from gridway.base.errors import FormatError, argument
from gridway.cli.messages import worded


@pytest.mark.parametrize(
    ("name", "value", "typed"),
    [
        ("max_states", None, "--max-states"),
        ("exits", None, "--goal"),
        ("metres", True, "--metres"),
        ("start", (2, 5), "--start 2,5"),
        ("legend", {"wall": "1"}, "--legend wall=1"),
        ("legend", {"wall": "*", "floor": " "}, "--legend wall='*',floor=' '"),
        ("command", "python3 a.py", "-c 'python3 a.py'"),
    ],
)
def test_an_argument_is_shown_as_its_flag(name, value, typed):
    assert worded(FormatError("odd", 3, advice=["pass ", argument(name, value)])) == f"line 3: odd; pass {typed}"


@pytest.mark.parametrize(
    ("walls", "cell", "advice"),
    [
        ([[0, 1, 1, 1], [0, 1, 1, 1], [1, 1, 1, 0]], (1, 2), "choose an open cell, such as 2,3"),
        ([[[1, 1]], [[1, 0]]], (0, 0, 1), "choose an open cell, such as 1,0,1"),
        ([[1] * 99 + [0]], (0, 0), "choose an open cell"),
    ],
)
def test_an_end_on_a_wall_gets_advice_that_fits_the_caller(walls, cell, advice):
    with pytest.raises(gw.CellError, match=r"on a wall; Grid\.nearest_open finds") as raised:
        gw.Grid(walls=walls).path(cell, cell)
    assert worded(pickle.loads(pickle.dumps(raised.value))) == f"start {cell} is on a wall; {advice}"

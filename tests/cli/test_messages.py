"""How the command words the arguments that an error mentions."""

import pytest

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
def test_an_argument_is_spelled_as_its_flag(name, value, typed):
    assert worded(FormatError("odd", 3, advice=["pass ", argument(name, value)])) == f"line 3: odd; pass {typed}"

"""Frames, against the arithmetic that defines them."""

import math
import pickle

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import gridway as gw


@given(st.tuples(*[st.integers(-40, 40)] * 6), st.integers(-9, 99), st.integers(-9, 99))
def test_both_ways(transform, row, col):
    a, b, c, d, e, f = transform
    assume(a * e != b * d)
    frame = pickle.loads(pickle.dumps(gw.Frame(transform)))
    assert frame == gw.Frame((*transform, 0, 0, 1)) and frame.transform == transform
    assert frame.to_world((row - 0.5, col - 0.5)) == (a * col + b * row + c, d * col + e * row + f)
    points = np.add((row, col), [(0, 0), (-0.5, -0.5), (0.49, 0.49), (0.5, 0)])
    assert frame.to_cells(frame.to_world(points)).tolist() == [[row, col]] * 3 + [[row + 1, col]]
    assert frame.to_cells(frame.to_world((row, col))) == (row, col)


def test_no_points_give_no_cells():
    assert gw.Frame((1, 0, 0, 0, 1, 0)).to_cells([]).shape == (0, 2)
    assert gw.Maze.parse("SE").frame is None


@pytest.mark.parametrize(
    "transform", [None, "123456", (1, 0, 0), (1, 2, 0, 2, 4, 0), (1, 0, math.nan, 0, 1, 0), [1] * 9]
)
def test_bad_transforms(transform):
    with pytest.raises(gw.ArgumentError, match="transform"):
        gw.Frame(transform)


@pytest.mark.parametrize("points", [3, (1, 2, 3), (math.nan, 0), np.ones((2, 2), bool)])
def test_bad_points(points):
    frame = gw.Frame((1, 0, 0, 0, 1, 0))
    for convert in frame.to_cells, frame.to_world:
        with pytest.raises(gw.ArgumentError, match="takes a finite"):
            convert(points)

"""The statistics of costs, against NumPy."""

import math

import numpy as np
import pytest
from hypothesis import given
from worlds import any_costs, any_shape, draws, pick, scatter

from gridway._kernels.common.cost_survey import cheap_cost, length_ranges, survey, typical


@given(draws())
def test_every_statistic(draw):
    shape = any_shape(draw, (7, 8))
    costs = any_costs(draw, shape).astype(pick(draw, [np.float64, np.float32])).T
    walls = scatter(draw, shape, pick(draw, [0, 0.3, 1])).T
    finite, share = costs[~walls & (costs < math.inf)].tolist(), pick(draw, [0.5, 0.05, 0.95])
    assert survey(costs, walls) == (
        min(finite, default=1),
        max(finite, default=1),
        costs.max(where=costs < math.inf, initial=0),
        (costs == np.floor(costs)).all(),
        (costs[~walls] == math.inf).any(),
    )
    paid = sorted(cost for cost in finite if cost > 0) or [1]
    assert typical(costs, share, walls) == paid[int(share * len(paid))]

    lengths, least, most = np.array(costs, float, order="C"), np.full(shape[0], math.inf), np.zeros(shape[0])
    length_ranges(lengths, least, most)
    assert np.array_equal([least, most], [lengths.min(0), lengths.max(0, where=lengths < math.inf, initial=0)])


@pytest.mark.parametrize("cost", [-1e-300, math.nan, -math.inf])
def test_an_invalid_cost_is_noticed(cost):
    assert math.isnan(survey(np.array([1, cost, -0.0]), np.zeros(3, bool))[2])
    assert survey(np.array([1, -0.0]), np.zeros(2, bool)) == (0, 1, 1, True, False)


def test_tiny_costs_are_cheap_only_where_they_lie_together():
    scattered = np.where(np.random.default_rng(0).random(10**5) < 0.1, 2e-16, 7)
    assert (cheap_cost(scattered, 0.05), cheap_cost(np.sort(scattered), 0.05)) == (7, 2e-16)

"""The distance transform and the walks over a forest, against their definitions."""

import math

import numpy as np
import oracle
from hypothesis import given
from hypothesis import strategies as st
from worlds import draws, generator, pick, some

from gridway._kernels.geometry.distance_transform import spread_parabolas
from gridway._kernels.geometry.parent_forest import climb, inherit, number_trees, unite


@given(st.lists(st.just(math.inf) | st.integers(0, 200), min_size=1, max_size=20), st.sampled_from([1, 0.25, 0.75]))
def test_each_place_gets_the_lowest_parabola(tips, steepness):
    lines = np.array([tips, tips[::-1]], float)
    spread_parabolas(lines, steepness)
    lowest = [min(tip + steepness * (x - y) ** 2 for y, tip in enumerate(tips)) for x in range(len(tips))]
    assert lines.tolist() == [lowest, lowest[::-1]]


@given(draws())
def test_climbing_and_inheriting_reach_the_root(draw):
    chains = {}
    for node in generator(draw).permutation(12)[: draw(13)].tolist():
        chains[node] = [node, *pick(draw, [[], *chains.values()])]
    parents = np.full(12, -1, np.int32)
    for node, chain in chains.items():
        parents[node] = chain[1] if chain[1:] else node
    roots, names = np.flatnonzero(parents == np.arange(12)).astype(np.int32), parents.copy()
    inherit(names, np.tile(roots, 2), np.concatenate([100 + roots, roots]))
    assert names.tolist() == [100 + chains[node][-1] if node in chains else -1 for node in range(12)]
    assert {node: climb(parents, node).tolist() for node in chains} == chains


@given(draws())
def test_united_trees_are_numbered_in_order(draw):
    nodes = sorted(set(some(draw, range(12), 1, 16)))
    pairs = [some(draw, [*nodes, -1], 2, 2) for _ in nodes]
    parents = np.full(12, -1, np.int32)
    parents[nodes] = nodes
    unite(parents, *np.array(pairs, np.int32).T.copy())
    number_trees(parents)

    def joined(node, _):
        return [(other, 1) for pair in pairs if node in pair and -1 not in pair for other in pair]

    expected = np.zeros(12, int)
    for node in nodes:
        if not expected[node]:
            expected[list(oracle.dijkstra([node], joined))] = expected.max() + 1
    assert parents.tolist() == expected.tolist()

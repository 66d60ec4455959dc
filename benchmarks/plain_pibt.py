"""PIBT (Okumura, Machida, Défago and Tamura, 2019) in plain Python, with and without lanes, for orthogonal moves.

Agents choose their next cells in order of priority, which grows by one for each tick since an agent's last goal. One
that wants an occupied cell makes its occupant choose first, and tries its next choice if the occupant cannot move.
"""

from random import Random

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

Cells = NDArray[np.int64]
WRONG_WAY_COST = 3
NOBODY = -1


class Roads:
    """The open cells by number, the moves between them, and exact distances to each goal.

    With lanes, even rows run east and even columns south, and odd ones the other way.
    """

    def __init__(self, walls: NDArray[np.bool_], lanes: bool) -> None:
        self.cells = np.argwhere(~walls)
        self.numbers = np.full(walls.shape, NOBODY)
        self.numbers[~walls] = range(len(self.cells))
        number_of = {(row, col): number for number, (row, col) in enumerate(self.cells.tolist())}
        self.moves: list[list[tuple[int, int]]] = []  # For each cell, the next cells with their step costs.
        for (row, col), number in number_of.items():
            east, south = (-1) ** row, (-1) ** col
            costs = {(row, col + east): 1, (row + south, col): 1}
            costs |= dict.fromkeys([(row, col - east), (row - south, col)], WRONG_WAY_COST if lanes else 1)
            self.moves.append([(number, 1), *((number_of[to], cost) for to, cost in costs.items() if to in number_of)])
        tails, heads, weights = np.array([(at, *move) for at, moves in enumerate(self.moves) for move in moves]).T
        self._backward = csr_array((weights.astype(float), (heads.astype(np.int32), tails.astype(np.int32))))
        self._tables: dict[int, memoryview] = {}

    def distances_to(self, goal: int) -> memoryview:
        if goal not in self._tables:
            self._tables[goal] = dijkstra(self._backward, indices=goal).astype(np.int32).data
        return self._tables[goal]


class Pibt:
    """Agents that rank their moves by the distance left, plus the step's own cost if `count_step`."""

    def __init__(self, roads: Roads, starts: Cells, count_step: bool = False) -> None:
        self._roads, self._count_step, self._random = roads, count_step, Random(0).random
        self._cells: list[int] = roads.numbers[tuple(starts.T)].tolist()
        self._priorities = [self._random() for _ in starts]

    def step(self, goals: Cells) -> Cells:
        roads, cells, random, count_step = self._roads, self._cells, self._random, self._count_step
        targets = roads.numbers[tuple(goals.T)].tolist()
        occupants = {cell: agent for agent, cell in enumerate(cells)}
        after = [NOBODY] * len(cells)
        taken: set[int] = set()

        def choose(agent: int, pusher_cell: int) -> bool:
            here, distances = cells[agent], roads.distances_to(targets[agent])
            ranked = [
                (distances[to] + cost * count_step, to in occupants, random(), to) for to, cost in roads.moves[here]
            ]
            for *_, there in sorted(ranked):
                if there in taken or there == pusher_cell:
                    continue
                after[agent] = there
                taken.add(there)
                other = occupants.get(there)
                if other is None or after[other] != NOBODY or choose(other, here):
                    return True
            after[agent] = here
            taken.add(here)
            return False

        for agent in sorted(range(len(cells)), key=self._priorities.__getitem__, reverse=True):
            if after[agent] == NOBODY:
                choose(agent, NOBODY)
        self._priorities = [
            priority % 1 if cell == target else priority + 1
            for priority, cell, target in zip(self._priorities, after, targets, strict=True)
        ]
        self._cells = after
        return roads.cells[after]

"""Traffic: lifelong multi-agent path finding, in which agents keep getting new goals."""

import threading
from typing import NoReturn

import numpy as np

from gridway.base.arguments import count
from gridway.base.arrays import Ints
from gridway.base.errors import ArgumentError
from gridway.base.wording import counted
from gridway.fleet.controller import Controller
from gridway.fleet.graph import count_nodes, graph_of
from gridway.fleet.planner import refuse_shared
from gridway.model.cells import Cells, is_one_cell
from gridway.search.engine import Engine


class Traffic:
    """Agents that move one tick at a time toward changing goals, and never collide.

    Create one with `Grid.traffic`, and call `step` once per tick. The routes are not always the shortest. Unlike a
    `Grid`, this object is mutable, and it cannot be pickled or copied.

    Example:
        >>> import gridway as gw
        >>> traffic = gw.Grid(walls=[[0, 0, 0]]).traffic([(0, 0), (0, 1)])
        >>> traffic.step([(0, 1), (0, 2)]).tolist()
        [[0, 1], [0, 2]]
        >>> traffic
        Traffic(2 agents, tick 1)
    """

    __module__ = "gridway"

    def __init__(self, engine: Engine, starts: Cells, seed: int) -> None:
        if not isinstance(engine, Engine):
            raise ArgumentError("a Traffic comes from grid.traffic(starts)")
        indices, terrain = engine.cells_of(starts, "start", masks=False), engine.terrain
        refuse_shared(indices, terrain.shape, "start")
        self._engine, self._tick, self._lock = engine, 0, threading.Lock()
        seed = count(seed, "seed") % 2**63
        graph = graph_of(terrain, "traffic") if count_nodes(terrain) else None
        self._fleet = Controller(graph, graph.nodes[indices], seed) if graph and len(indices) else None

    @property
    def cells(self) -> Ints:
        """The agents' current cells, as a new `(agents, ndim)` array."""
        if (fleet := self._fleet) is None:
            return np.empty((0, len(self._engine.base.shape)), np.int64)
        return fleet.graph.cells_of(fleet.nodes)

    @property
    def tick(self) -> int:
        """The number of steps taken so far."""
        return self._tick

    def step(self, goals: Cells) -> Ints:
        """Move every agent by at most one step, and return their new cells as an `(agents, ndim)` array.

        Agents that share a goal gather around it. One whose goal cannot be reached waits, and moves only to give way.
        Groups that compete for the same cells may take a few hundred ticks to settle. Give an idle agent its last goal
        again: it makes way for passing agents and then returns, but keeps its cell from others with the same goal.

        Args:
            goals: A sequence or `(agents, ndim)` array of cells, or one cell for all. They may change at every tick.

        Raises:
            ArgumentError: The number of goals differs from the number of agents.
        """
        indices, fleet = self._engine.cells_of(goals, "goal", masks=False), self._fleet
        agents = 0 if fleet is None else len(fleet.nodes)
        if len(indices) == 1 and is_one_cell(goals):
            indices = indices.repeat(agents)
        if len(indices) != agents:
            raise ArgumentError(f"step needs a goal for each of {counted(agents, 'agent')}, but got {len(indices):,}")
        with self._lock:
            if fleet is not None:
                fleet.step(fleet.graph.nodes[indices])
            self._tick += 1
            return self.cells

    def __reduce__(self) -> NoReturn:
        raise ArgumentError("a Traffic cannot be pickled or copied; store its cells, and call grid.traffic(cells)")

    def __repr__(self) -> str:
        return f"Traffic({counted(len(self.cells), 'agent')}, tick {self._tick:,})"

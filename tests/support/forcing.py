"""Sends public queries to a chosen kernel. The oracle tests reach gridway's internals only through this module."""

from contextlib import contextmanager
from unittest import mock

from gridway.puzzle.solving import strategy
from gridway.search.choice import table
from gridway.search.index import hierarchy, prepared_engine
from gridway.search.index.landmarks import Landmarks

GRID_KERNELS = {kernel.kind.__name__: kernel for kernel in table.KERNELS if not kernel.finds_bottleneck}


def name_of(job):
    kind = (
        "bottleneck" if job.is_bottleneck else "pair" if job.is_pair else "backward" if job.is_backward else "forward"
    )
    return "capped " * job.has_ceiling + "seeded " * job.is_seeded + kind


@contextmanager
def grid_kernel(name=None):
    """Make new grids use this kernel wherever it is exact. With no name, they choose as usual.

    Yields a dict that fills with the name of the kernel given each job.
    """
    given = {}

    def watched(kernel):
        def arguments(case):
            made = kernel.arguments(case)  # This may choose the kernels that it wraps.
            given[name_of(case.job)] = kernel.kind.__name__
            return made

        return kernel._replace(arguments=arguments)

    first = [GRID_KERNELS[name]._replace(is_fastest=lambda case: True)] if name else []
    with mock.patch.object(table, "KERNELS", [watched(kernel) for kernel in (*first, *table.KERNELS)]):
        yield given


@contextmanager
def rule_kernel(name):
    """Mazes use this kernel wherever it is exact. Yields a set that fills with the names of those that searched."""
    used = set()
    cell_by_cell, point_to_point = strategy._cell_by_cell, strategy._point_to_point

    def search_cells(searcher, rules, max_states):
        is_trial = max_states < 10**7
        if name == "TourAStar" and is_trial:
            raise strategy.TooManyStatesError
        used.add(type(searcher).__name__)
        return cell_by_cell(searcher, rules, max_states)

    def search_points(*arguments):
        used.add("TourAStar")
        return point_to_point(*arguments)

    patches = {"_cell_by_cell": search_cells, "_point_to_point": search_points}
    if name != "TourAStar":
        patches["points_of_interest"] = lambda *_: None
    if name == "GeneralAStar":
        patches["integer_cost_searcher"] = patches["opens_searcher"] = lambda *_: None
    with mock.patch.multiple(strategy, **patches):
        yield used


def with_hierarchy(grid, cells_a_core_node):
    with (
        mock.patch.object(hierarchy, "CELLS_PER_CORE_NODE", cells_a_core_node),
        mock.patch.object(prepared_engine, "MAX_LOOPS_PER_CELL", 6),
    ):
        return grid.prepare()


def with_landmarks(grid):
    with mock.patch.object(prepared_engine, "MAX_LOOPS_PER_CELL", -1):
        return grid.prepare()


def has_landmarks(grid):
    return isinstance(grid._engine.index, Landmarks)

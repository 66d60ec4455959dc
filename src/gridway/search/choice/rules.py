"""Kernels that search under the rules of a maze."""

import math

import numpy as np

from gridway._kernels.rules import dijkstra_layers
from gridway._kernels.rules.astar_general import GeneralAStar
from gridway._kernels.rules.dijkstra_layers import LayerDijkstra
from gridway._kernels.rules.dijkstra_opens import OpensDijkstra
from gridway._kernels.rules.rule_searcher import BORDER
from gridway.base.arrays import is_whole
from gridway.model.terrain import Terrain
from gridway.search.views.automaton import Automaton
from gridway.search.views.padded import Layout, lay_out, padded, pads_well
from gridway.search.views.step_tables import StepTables


def general_searcher(tables: StepTables, automaton: Automaton, max_states: int | None = None) -> GeneralAStar:
    """Return a searcher that follows any rules, and can list the states that it reached."""
    searcher = GeneralAStar(tables, automaton)
    if max_states is not None:
        searcher.max_states = max_states
    return searcher


def integer_cost_searcher(terrain: Terrain, tables: StepTables, automaton: Automaton) -> LayerDijkstra | None:
    """Return the fast searcher for rules if every step cost is a small integer, or else None."""
    layout, lengths = lay_out(terrain.shape, terrain.moves), tables.lengths
    if len(automaton.opens) or not _suits_padding(terrain, tables, layout):
        return None
    costs = np.where(tables.costs < math.inf, tables.costs, 1) if len(tables.costs) else np.ones(1)
    longest = lengths.max() * costs.max() + automaton.turns.max(initial=0)
    is_small = lengths.min() * costs.min() > 0 and costs.max() <= 255 and longest < dijkstra_layers.RING
    are_whole = all(map(is_whole, (lengths, costs, automaton.turns)))
    if not (
        is_small and are_whole and automaton.budget <= dijkstra_layers.MAX_BUDGET and _suits_layers(automaton, layout)
    ):
        return None
    rule = automaton.rule
    automaton = automaton._replace(
        terrain=padded(layout, tables.terrain if automaton.terrain is None else automaton.terrain, BORDER),
        marks=padded(layout, automaton.marks, 0),
        deadlines=padded(layout, automaton.deadlines, 0),
        hazards=padded(layout, automaton.hazards, 1),
        rule=rule and rule._replace(kinds=padded(layout, rule.kinds, 0)),
    )
    longest = dijkstra_layers.RING - 1 if automaton.is_dynamic else int(longest)
    return LayerDijkstra(layout, automaton, padded(layout, costs.astype(np.uint8), 1), tables, longest)


def opens_searcher(terrain: Terrain, tables: StepTables, automaton: Automaton) -> OpensDijkstra | None:
    """Return the fast searcher for opening times, or None. It needs no other rule, and moves of one length."""
    layout = lay_out(terrain.shape, terrain.moves)
    others = (
        len(automaton.marks),
        len(automaton.turns),
        len(automaton.deadlines),
        automaton.budget,
        automaton.is_dynamic,
    )
    if not len(automaton.opens) or any(others) or np.ptp(tables.lengths) or not _suits_padding(terrain, tables, layout):
        return None
    walls, opens = padded(layout, tables.terrain, 1), padded(layout, automaton.opens, 0)
    return OpensDijkstra(layout, walls, opens, padded(layout, tables.costs, 0), tables)


def _suits_padding(terrain: Terrain, tables: StepTables, layout: Layout) -> bool:
    """Whether a move depends only on the cell that it enters."""
    is_local = terrain.moves.cuts_corners and terrain.thin_walls is None and not tables.blends_costs
    return terrain.is_bare and is_local and pads_well(layout)


def _suits_layers(automaton: Automaton, layout: Layout) -> bool:
    if not automaton.is_dynamic:
        return True
    # A wait would keep the start's heading, for which the planes have no room.
    can_wait = automaton.wait == math.inf or (automaton.wait >= 1 and not len(automaton.turns))
    can_stop_slides = automaton.rule or len(automaton.hazards) or len(automaton.deadlines) or automaton.needs.any()
    has_few_kinds = automaton.rule is None or automaton.rule.kinds.max(initial=0) < 2**16
    return can_wait and has_few_kinds and len(layout.offsets) < 31 and not (automaton.has_slides and can_stop_slides)

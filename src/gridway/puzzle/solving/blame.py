"""Which rule leaves a maze with no route, where nothing is simply out of reach: the one without which there is one."""

from dataclasses import replace
from typing import Any

from gridway.base.errors import ArgumentError, LimitError
from gridway.base.wording import counted
from gridway.puzzle.rules import Rules
from gridway.puzzle.solving.strategy import best_path
from gridway.search.engine import Engine


def blame(engine: Engine, rules: Rules, max_states: int, has_fire: bool) -> str:
    culprits = {name: row.blame for name, row in rules.restrictions.items()}
    present = list(culprits)
    if has_fire:
        culprits["deadlines"] = "The fire cuts off every route."
    if rules.wait is None:
        culprits["hazards"] = "Every route meets a hazard, and there is no waiting."
    # If no one rule is to blame, several may be together.
    for dropped in [[name] for name in present] + ([present] if len(present) > 1 else []):
        absent: dict[str, Any] = dict.fromkeys(dropped)
        try:
            if best_path(engine, replace(rules, **absent), max_states):
                return (
                    culprits[dropped[0]]
                    if len(dropped) == 1
                    else f"No route keeps the {' and the '.join(dropped)} together."
                )
        except (LimitError, ArgumentError):
            # Without one rule, the search may grow, or ask the user's rule what it never expected.
            if present == ["deadlines"]:
                return "No route does everything before the deadlines."
    within = f" with {counted(rules.breaks, 'break')}" if rules.breaks else ""
    return f"Everything can be reached on its own, but no one route does it all{within}."

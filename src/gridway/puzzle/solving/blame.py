"""Which rule leaves a maze with no route, where nothing is simply out of reach: the one without which there is one."""

from dataclasses import replace
from typing import Any

from gridway.base.errors import ArgumentError, LimitError
from gridway.base.wording import counted
from gridway.puzzle.rules import Rules
from gridway.puzzle.solving.strategy import best_path
from gridway.search.engine import Engine


def blame(engine: Engine, rules: Rules, max_states: int, has_fire: bool) -> str:
    culprits = {
        "deadlines": "The fire cuts off every route." if has_fire else "Every route misses a deadline.",
        "hazards": f"Every route meets a hazard{', and there is no waiting' if rules.wait is None else ''}.",
        "rule": "The rule forbids every route.",
        "slides": "Every route slides past where it would have to stop or turn.",
    }
    present = [name for name in culprits if getattr(rules, name) is not None]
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

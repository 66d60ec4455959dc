"""Finds the rule that makes a maze unsolvable, by removing each rule in turn. See no_route.py for simpler causes."""

from dataclasses import replace
from typing import Any

from gridway.base.errors import ArgumentError, LimitError
from gridway.base.wording import counted
from gridway.puzzle.rules import Rules
from gridway.puzzle.solving.strategy import best_path
from gridway.search.engine import Engine


def blame(engine: Engine, rules: Rules, max_states: int, has_fire: bool) -> str:
    messages = {name: row.blame for name, row in rules.restrictions.items()}
    present = list(messages)
    if has_fire:
        messages["deadlines"] = "The fire cuts off every route."
    if rules.wait is None:
        messages["hazards"] = "Every route meets a hazard, and there is no waiting."
    # If no single rule is the cause, their combination may be.
    for dropped in [[name] for name in present] + ([present] if len(present) > 1 else []):
        absent: dict[str, Any] = dict.fromkeys(dropped)
        try:
            if best_path(engine, replace(rules, **absent), max_states):
                return (
                    messages[dropped[0]]
                    if len(dropped) == 1
                    else f"No route satisfies the {' and the '.join(dropped)} together."
                )
        except (LimitError, ArgumentError):
            # Without one rule, the search may grow, or call the user's rule with arguments that it does not expect.
            if present == ["deadlines"]:
                return "No route does everything before the deadlines."
    within = f" with {counted(rules.breaks, 'break')}" if rules.breaks else ""
    return f"Everything can be reached on its own, but no single route does it all{within}."

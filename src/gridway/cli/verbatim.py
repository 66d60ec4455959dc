"""Commands whose flags are all text or switches, and so need no conversion.

Typer converts even text to text with Pydantic, which takes longer to load than most mazes take to solve.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from typer.core import TyperCommand, TyperGroup


class VerbatimCommand(TyperCommand):
    def get_params(self, ctx: Any) -> list[Any]:
        return _verbatim(super().get_params(ctx))


class VerbatimGroup(TyperGroup):
    def get_params(self, ctx: Any) -> list[Any]:
        return _verbatim(super().get_params(ctx))


def _verbatim(parameters: list[Any]) -> list[Any]:
    for parameter in parameters:
        if not isinstance(parameter.process_value, partial):
            parameter.process_value = partial(_as_typed, parameter, parameter.process_value)
    return parameters


def _as_typed(parameter: Any, process: Callable[[Any, Any], Any], context: Any, value: Any) -> Any:
    """Hand over text and absent options as they are, and leave switches and missing arguments to Typer."""
    if value is None and not parameter.required:
        return () if parameter.multiple else None
    is_text = isinstance(value, str) or (isinstance(value, list | tuple) and len(value) > 0)
    return value if is_text else process(context, value)

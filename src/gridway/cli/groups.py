"""Flags in groups, so that a command with dozens of them takes a few arguments."""

import dataclasses
import functools
import inspect
from collections.abc import Callable
from typing import Any


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer the fields of each dataclass argument as flags, and gather their values again for the call."""
    signature = inspect.signature(command)
    groups: dict[str, Any] = {}
    flags: list[inspect.Parameter] = []
    for name, parameter in signature.parameters.items():
        if dataclasses.is_dataclass(parameter.annotation):
            groups[name] = parameter.annotation
            flags += inspect.signature(groups[name]).parameters.values()
        else:
            flags.append(parameter)

    @functools.wraps(command)
    def run(**values: Any) -> None:
        gathered = {
            name: group(**{field.name: values.pop(field.name) for field in dataclasses.fields(group)})
            for name, group in groups.items()
        }
        command(**values, **gathered)

    run.__signature__ = signature.replace(parameters=flags)  # type: ignore[attr-defined]
    return run

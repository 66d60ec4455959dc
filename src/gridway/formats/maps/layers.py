"""Picking one of a file's layers or bands."""

from collections.abc import Sequence
from typing import Any, TypeAlias

from gridway.base.arguments import is_integer
from gridway.base.errors import ArgumentError, FormatError, Phrase, argument
from gridway.base.wording import quoted, shown

MAX_LISTED = 12

Layers: TypeAlias = str | int | Sequence[str | int] | None


def layer_list(layer: object) -> list[str | int]:
    """The distinct names and numbers in a `layer` argument."""
    if layer is None:
        return []
    given: list[Any] = list(layer) if isinstance(layer, list | tuple) else [layer]
    if not given or not all(isinstance(each, str) or is_integer(each) for each in given):
        raise ArgumentError(f"layer must be a name, a number from 1, or a list of them, not {shown(layer)}")
    return list(dict.fromkeys(given))


def chosen_layer(names: Sequence[str], layer: object, kind: str, other_advice: Phrase = ()) -> int:
    """Return the index of the layer with this name, or else this number from 1.

    If there is only one, `layer` may be None.
    """
    if len(given := layer_list(layer)) > 1:
        raise ArgumentError([argument("layer"), f" picks one {kind} of this file, not {len(given)}"])
    layer = given[0] if given else None
    if not names:
        raise FormatError(f"the file has no {kind}")
    every = range(len(names))
    named = [index for index in every if layer is None or names[index] == layer]
    found = named or [index for index in every if str(index + 1) == str(layer)]
    if len(found) == 1:
        return found[0]
    listed = [f"{index + 1} {quoted(names[index])}" if names[index] else str(index + 1) for index in found or every]
    choices = ", ".join(listed[:MAX_LISTED] + ["..."] * (len(listed) > MAX_LISTED))
    cause = f"the file has {len(found) or 'no'} {kind}s" + ("" if layer is None else f" called {shown(layer)}")
    raise FormatError(cause, advice=["pass ", argument("layer"), f" with a name or number: {choices}", *other_advice])

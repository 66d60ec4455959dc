"""Picking one of a file's layers or bands."""

from collections.abc import Sequence

from gridway.base.arguments import is_integer
from gridway.base.errors import ArgumentError, FormatError, Phrase, argument
from gridway.base.wording import quoted, shown

MOST_LISTED = 12


def chosen_layer(names: Sequence[str], layer: object, kind: str, other_advice: Phrase = ()) -> int:
    """The index of the one that has this name, or else this number from 1. Of just one, none need be named."""
    if not (layer is None or isinstance(layer, str) or is_integer(layer)):
        raise ArgumentError(f"layer is a name, or a number from 1, not {shown(layer)}")
    if not names:
        raise FormatError(f"the file has no {kind}")
    every = range(len(names))
    named = [index for index in every if layer is None or names[index] == layer]
    found = named or [index for index in every if str(index + 1) == str(layer)]
    if len(found) == 1:
        return found[0]
    listed = [f"{index + 1} {quoted(names[index])}" if names[index] else str(index + 1) for index in found or every]
    choices = ", ".join(listed[:MOST_LISTED] + ["..."] * (len(listed) > MOST_LISTED))
    cause = f"the file has {len(found) or 'no'} {kind}s" + ("" if layer is None else f" called {shown(layer)}")
    raise FormatError(cause, advice=["pass ", argument("layer"), f" with a name or number: {choices}", *other_advice])

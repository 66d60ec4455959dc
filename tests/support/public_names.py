"""Every public class, function, member and constant, by its dotted name."""

import importlib
import inspect

import gridway as gw

MODULES = ["gridway", "gridway.generate", *(f"gridway.problems.{name}" for name in ("runner", "knight", "lever"))]
# Only gridway creates these, so their constructors are private.
RESULTS = gw.CostDistance, gw.Field, gw.Path, gw.Picture, gw.Plan, gw.Polyline, gw.Solution, gw.Traffic


def public_names():
    for module in map(importlib.import_module, MODULES):
        for name in module.__all__:
            if not inspect.ismodule(value := getattr(module, name)):
                yield f"{module.__name__}.{name}", value
            if inspect.isclass(value):
                yield from ((f"{module.__name__}.{name}.{key}", member) for key, member in public_members(value))


def public_members(cls):
    """The methods and properties of a class, with those that it inherits from gridway's private classes."""
    owners = [base for base in cls.__mro__ if base.__module__.startswith("gridway")]
    for name in {name for owner in owners for name in vars(owner) if not name.startswith("_")}:
        if inspect.isroutine(member := getattr(cls, name)) or isinstance(member, property):
            yield name, member


def parameters(value):
    """The parameters with their defaults, or "" for anything that users do not call."""
    if not callable(value) or value in RESULTS or (inspect.isclass(value) and issubclass(value, Exception)):
        return ""
    listed = inspect.signature(value).parameters.values()
    return str(inspect.Signature([each.replace(annotation=each.empty) for each in listed if each.name != "self"]))


PUBLIC = dict(public_names())

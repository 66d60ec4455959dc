"""Writes docs/api.md from the docstrings. Run it after changing one: `python scripts/api_reference.py`."""

import importlib
import inspect
import re
import textwrap
from pathlib import Path

import gridway

PAGE = Path(__file__).resolve().parents[1] / "docs" / "api.md"
MODULES = [
    "gridway",
    "gridway.generate",
    "gridway.problems.runner",
    "gridway.problems.knight",
    "gridway.problems.lever",
]
# Only gridway makes these, so their constructors are private.
RESULTS = (
    gridway.CostDistance,
    gridway.Field,
    gridway.Path,
    gridway.Picture,
    gridway.Plan,
    gridway.Polyline,
    gridway.Solution,
    gridway.Traffic,
)
SECTION = re.compile(r"^(Args|Attributes|Returns|Raises|Examples?):\n((?:    .*\n|\n)+)", re.MULTILINE)

INTRODUCTION = """\
# API reference

<!-- Made from the docstrings by scripts/api_reference.py. -->

The names on this page, and `gridway.__version__`, are the library's public interface. **Everything else is private**
and may change in any release: every other module, every name that a module's `__all__` leaves out, and the constructors
of results such as `Path` and `Field`.

A cell is `(row, col)`, from 0. [Cells](grids.md#cells) are one cell, a sequence or `(n, ndim)` array of them, or a
mask. The package has type annotations. See also the [limits](limits.md), and the
[command's names](command.md#flags-and-keywords) for these arguments.
"""


def public_names():
    """Yield the dotted name and the object of each public module, class, function, member and constant."""
    for module in map(importlib.import_module, MODULES):
        yield module.__name__, module
        named = [(name, getattr(module, name)) for name in module.__all__]
        for name, thing in sorted(named, key=lambda pair: is_error(pair[1])):
            if not inspect.ismodule(thing):
                yield f"{module.__name__}.{name}", thing
            if inspect.isclass(thing):
                for member in members(thing):
                    value = getattr(thing, member)
                    if member[0] != "_" and (inspect.isroutine(value) or isinstance(value, property)):
                        yield f"{module.__name__}.{name}.{member}", value


def members(cls):
    """The names that a class defines, after those of its private base classes."""
    bases = [base for base in cls.__mro__[:0:-1] if base.__module__.startswith("gridway.grid.")]
    return [name for owner in (*bases, cls) for name in vars(owner)]


def is_error(thing):
    return inspect.isclass(thing) and issubclass(thing, Exception)


def parameters(thing):
    """The parameters with their defaults, or "" for what users do not call."""
    if not callable(thing) or thing in RESULTS or is_error(thing):
        return ""
    listed = inspect.signature(thing).parameters.values()
    return str(inspect.Signature([each.replace(annotation=each.empty) for each in listed if each.name != "self"]))


def section(found):
    title, body = found[1], textwrap.dedent(found[2]).strip()
    if title.startswith("Example"):
        # Without the blank line, a doctest would take the fence for output.
        return f"```python\n{body}\n\n```\n\n"
    if title == "Returns":
        return f"Returns: {body}\n\n"
    items = re.sub(r"(?m)^([\w*]+):", r"- `\1`:", re.sub(r"(?m)^ +", "  ", body))
    return f"{'Arguments' if title == 'Args' else title}:\n\n{items}\n\n"


def entry(name, thing):
    if isinstance(thing, tuple):
        return f"### {name}\n\n`{thing!r}`\n"
    text = SECTION.sub(section, inspect.getdoc(thing) + "\n").strip()
    if inspect.ismodule(thing):
        return f"## {name}\n\n{text} The examples below assume:\n\n```python\n>>> from {name} import *\n\n```\n"
    owner, _, last = name.rpartition(".")
    heading = f"### {name}" if owner in MODULES else f"#### {name.removeprefix('gridway.')}"
    if is_error(thing):
        text = f"A subclass of `{thing.__base__.__name__}`. {text}"
    if not (listed := parameters(thing)):
        return f"{heading}\n\n{text}\n"
    call = textwrap.fill(last + listed, 100, subsequent_indent=" " * (len(last) + 1))
    return f"{heading}\n\n```python\n{call}\n```\n\n{text}\n"


def page():
    names = dict(public_names())
    contents = [
        f"| `{module}` | "
        + ", ".join(
            f"[{name.rpartition('.')[2]}](#{name.replace('.', '').lower()})"
            for name in names
            if name.rpartition(".")[0] == module and name not in MODULES
        )
        + " |\n"
        for module in MODULES
    ]
    table = "".join(["| module | names |\n|---|---|\n", *contents])
    return "\n".join([INTRODUCTION, table, *(entry(name, thing) for name, thing in names.items())])


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")

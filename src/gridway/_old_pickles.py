"""Opens the pickles of gridway 0.1.0, which name private classes that have since been moved or removed.

`import gridway` does not load this module. Every such pickle names `gridway.core` before any other removed name
(except `gridway.puzzle.legend`, which is a real module), and importing `gridway.core` calls `register`. Each old name
then maps to a function that converts what the pickle holds to the current plain data.
"""

import sys
from types import ModuleType
from typing import Any

from gridway.base import errors
from gridway.grid.field import Field
from gridway.grid.grid import Grid
from gridway.model.moves import Moves
from gridway.model.path import Event, Path
from gridway.puzzle.frame import robot_frame


def _record(keys: str) -> type:
    """Return a replacement for an old named tuple, which builds a dict of its fields."""

    def new(_: type, *values: object) -> dict[str, object]:
        return dict(zip(keys.split(), values, strict=True))

    return type("Record", (tuple,), {"__new__": new})


def _as_dict(record: Any) -> Any:
    # Protocols 0 and 1 make a named tuple without calling its class.
    return type(record)(*record) if isinstance(record, tuple) else record


def _engine(terrain: dict[str, Any], index: object = None) -> dict[str, Any]:
    portals = tuple(_as_dict(terrain["portals"]).values())
    return {"terrain": terrain | {"portals": portals}, "index": _as_dict(index)}


def _grid(engine: dict[str, Any]) -> Grid:
    grid = Grid.__new__(Grid)
    grid.__setstate__(engine)
    return grid


def field_state(old: dict[str, Any]) -> dict[str, Any]:
    links = _as_dict(old.get("_links") or old["_known_links"])
    state = {name: old[f"_{name}"] for name in ("sources", "limit", "backward", "distance")}
    return state | {"terrain": old["_engine"]["terrain"], "links": links and tuple(links.values())}


def maze_state(old: dict[str, Any]) -> dict[str, Any]:
    origin = _as_dict(old["_setting"]) | (_as_dict(old["_source"]) or {})
    if origin["frame"]:
        side, pose = _as_dict(origin["frame"]).values()
        origin["frame"] = robot_frame(side, pose, len(origin["picture"]))
    if characters := _as_dict(origin.get("characters")):
        origin["characters"] = characters | {"fences": _as_dict(characters["fences"])}
    rules = {name: value for name, value in vars(old["_rules"]).items() if name not in ("door_cells", "has_only_stops")}
    return {"grid": old["_grid"], "rules": rules, "origin": origin}


OLD_NAMES: dict[str, dict[str, object]] = {
    "core.engine": {"Engine": _engine, "Links": _record("parents moves")},
    "core.errors": {name: kind for name, kind in vars(errors).items() if name.endswith("Error")},
    "core.field": {"Field": Field},
    "core.grid": {"_grid_with": _grid},
    "core.hierarchy": {"Hierarchy": _record("core cells ends halves counts listed")},
    "core.landmarks": {"Landmarks": _record("cells ends distances")},
    "core.moves": {"Moves": Moves},
    "core.path": {"Event": Event, "Path": Path},
    "core.prepared": {"restored": _engine},
    "core.terrain": {
        "Portals": _record("starts ends costs"),
        "Terrain": _record("walls costs moves move_costs wrap portals given_integers"),
    },
    "puzzle.maze": {"Source": _record("characters legend overridden")},
    "puzzle.setting": {"Frame": _record("metres_a_cell origin"), "Setting": _record("name picture frame no_ends")},
    "puzzle.text": {"Characters": _record("codes lines first_column spacing fences"), "Fences": _record("above left")},
}


def register() -> None:
    """Make the old names importable."""
    for place, names in OLD_NAMES.items():
        vars(sys.modules.setdefault(f"gridway.{place}", ModuleType(f"gridway.{place}"))).update(names)

"""A terrain and its index as plain data, so that pickles hold no private names and survive moves of the code."""

import math
from dataclasses import fields
from typing import Any

import numpy as np

from gridway.model.terrain import Portals, Terrain
from gridway.search.engine import Engine
from gridway.search.family import Family


def terrain_state(terrain: Terrain) -> dict[str, Any]:
    given = {item.name: getattr(terrain, item.name) for item in fields(terrain) if item.name != "bounds"}
    # With its walls packed as bits, a large maze takes less time to send to a worker than to solve.
    return given | {"portals": tuple(terrain.portals), "walls": (terrain.shape, np.packbits(terrain.walls))}


def engine_state(engine: Engine) -> dict[str, Any]:
    return {"terrain": terrain_state(engine.terrain), "index": engine.index and engine.index._asdict()}


def restored_engine(terrain: dict[str, Any], index: dict[str, Any] | None = None) -> Engine:
    if isinstance(walls := terrain["walls"], tuple):  # Older pickles hold the mask itself.
        shape, bits = walls
        walls = np.unpackbits(bits, count=math.prod(shape)).view(bool).reshape(shape)
    terrain = terrain | {"portals": Portals(*terrain["portals"]), "walls": walls}
    base = Terrain(**terrain)
    if index is None:
        return Engine(Family(base))
    from gridway.search.index.hierarchy import Hierarchy
    from gridway.search.index.landmarks import Landmarks
    from gridway.search.index.overlay import Overlay
    from gridway.search.index.prepared_engine import restored

    kind = Overlay if "potentials" in index else Landmarks if "distances" in index else Hierarchy
    return restored(base, kind(**index))

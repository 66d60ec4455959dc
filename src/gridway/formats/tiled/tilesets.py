"""What a map's tilesets, embedded or external, say about each tile."""

from bisect import bisect_right
from typing import Any, NamedTuple

from gridway.base.errors import FormatError
from gridway.base.wording import quoted, shown
from gridway.formats.tiled.document import (
    LinkedFiles,
    Node,
    UnreadableFile,
    child,
    children,
    class_of,
    properties,
    settings,
)

BOOLEANS = {"true": True, "1": True, "1.0": True, "false": False, "0": False, "0.0": False, "": False, "none": False}


class Tile(NamedTuple):
    properties: dict[str, Any]
    class_name: str
    has_shapes: bool  # From Tiled's collision editor.
    size: tuple[float, float]
    offset: tuple[float, float]
    alignment: str  # Which point of a tile object its x and y give.


class Tileset(NamedTuple):
    described: dict[int, Tile]  # By local ID.
    plain: Tile  # Any other tile.


class Tilesets:
    def __init__(self, root: Node, path: str | None, files: LinkedFiles) -> None:
        self._by_first_id: dict[int, Tileset | UnreadableFile] = {}
        self._first_ids_by_path: dict[str, int] = {}
        for node in children(root, "tileset"):
            first = int(node.get("firstgid", 1))
            if node.get("source"):
                source, node = files.read(path, node.get("source"), "tileset")
                if (earlier := self._first_ids_by_path.setdefault(source, first)) != first:
                    self._by_first_id[first] = self._by_first_id[earlier]
                    continue
            self._by_first_id[first] = node if isinstance(node, UnreadableFile) else _tileset(node)
        self._first_ids = sorted(self._by_first_id)
        distinct = {id(each): each for each in self._by_first_id.values()}.values()
        self.unreadable = [each for each in distinct if isinstance(each, UnreadableFile)]
        self.described = [tile for each in distinct if isinstance(each, Tileset) for tile in each.described.values()]

    def tile(self, tile_id: int) -> Tile | UnreadableFile:
        """The tile with this global ID."""
        if not (index := bisect_right(self._first_ids, tile_id)):
            return _tileset({}).plain
        first = self._first_ids[index - 1]
        tileset = self._by_first_id[first]
        return tileset if isinstance(tileset, UnreadableFile) else tileset.described.get(tile_id - first, tileset.plain)

    def first_id(self, path: str) -> int | None:
        """The global ID at which an external tileset begins."""
        return self._first_ids_by_path.get(path)


def _tileset(node: Node) -> Tileset:
    shift = child(node, "tileoffset")
    offset = (0.0, 0.0) if shift is None else (float(shift.get("x", 0)), float(shift.get("y", 0)))
    size = float(node.get("tilewidth", 0)), float(node.get("tileheight", 0))
    plain = Tile({}, "", False, size, offset, node.get("objectalignment", "unspecified"))
    # Before Tiled 1.2, JSON kept tiles and their properties in two objects, by ID.
    if isinstance(old := node.get("tiles"), dict):
        nodes = {int(local): tile for local, tile in old.items()}
    else:
        nodes = {int(settings(tile)["id"]): tile for tile in children(node, "tile")}
    for local, values in node.get("tileproperties", {}).items():
        nodes[int(local)] = nodes.get(int(local), {}) | {"properties": values}
    return Tileset({local: _tile(tile, plain) for local, tile in nodes.items()}, plain)


def _tile(node: Node, plain: Tile) -> Tile:
    image, prefix = (node, "image") if isinstance(node, dict) else (next(node.iter("image"), node), "")
    width, height = (
        float(node.get(side) or image.get(prefix + side) or default)
        for side, default in zip(("width", "height"), plain.size, strict=True)
    )
    shapes = child(node, "objectgroup")
    has_shapes = shapes is not None and bool(children(shapes, "object"))
    return Tile(properties(node), class_of(node), has_shapes, (width, height), plain.offset, plain.alignment)


def is_boolean(value: object) -> bool:
    """Return whether a value is a boolean. Old maps have no types, and write one as text."""
    return str(value).lower() in ("true", "false")


def is_false(value: object) -> bool:
    return BOOLEANS.get(str(value).strip().lower()) is False


def is_true(values: dict[str, Any], name: str) -> bool:
    if (truth := BOOLEANS.get(str(values.get(name)).strip().lower())) is None:
        raise FormatError(f"the property {quoted(name)} has the value {shown(values[name])}, not true or false")
    return truth

"""A layer's objects, with what they inherit from their templates and tiles."""

from typing import Any, NamedTuple

from gridway.base.errors import FormatError
from gridway.formats.tiled.document import (
    Layer,
    LinkedFiles,
    Node,
    UnreadableFile,
    child,
    class_of,
    properties,
    settings,
)
from gridway.formats.tiled.tile_data import ID_BITS
from gridway.formats.tiled.tilesets import Tile, Tilesets

SHAPES = ("ellipse", "capsule", "polygon", "polyline", "point", "text")


class MapObject(NamedTuple):
    layer: Layer
    name: str
    class_name: str
    shape: str  # One of SHAPES, "rectangle" or "tile".
    position: tuple[float, float]
    size: tuple[float, float]
    rotation: float  # In degrees, clockwise about its position.
    points: list[tuple[float, float]]
    properties: dict[str, Any]
    tile_id: int
    tile: Tile | None
    unreadable: UnreadableFile | None  # Set if its template or its tileset cannot be read.

    @property
    def is_marker(self) -> bool:
        """Whether it is a point, a label or a shape of no size. These mark places, and are never walls."""
        return self.shape in ("point", "text") or not (self.shape == "tile" or self.points or all(self.size))


def read_object(node: Node, layer: Layer, path: str | None, files: LinkedFiles, tilesets: Tilesets) -> MapObject:
    nodes, unreadable, tile_id = [node], None, int(node.get("gid", 0)) & ID_BITS
    if node.get("template"):
        path, template = files.read(path, node.get("template"), "template")
        if isinstance(template, UnreadableFile):
            unreadable = template
        elif (base := child(template, "object")) is None:
            unreadable = UnreadableFile(FormatError("a template has no object"))
        else:
            nodes.insert(0, base)
            if not tile_id and (inherited := int(base.get("gid", 0)) & ID_BITS):
                # A template numbers the tiles of its tileset in its own way.
                link = settings(child(template, "tileset"))
                if (first := tilesets.first_id(files.read(path, link["source"], "tileset")[0])) is None:
                    unreadable = UnreadableFile(FormatError("a template uses a tileset that the map lacks"))
                tile_id = inherited - int(link["firstgid"]) + (first or 1)
    values = {key: value for each in nodes for key, value in settings(each).items()}
    tile = tilesets.tile(tile_id) if tile_id else None
    if isinstance(tile, UnreadableFile):
        tile, unreadable = None, unreadable or tile
    shapes = [
        (shape, found) for each in nodes for shape in SHAPES if (found := child(each, shape)) not in (None, False)
    ]
    shape, outline = ("tile", None) if tile_id else shapes[-1] if shapes else ("rectangle", None)
    default_width, default_height = tile.size if tile else (0, 0)
    own = {key: value for each in nodes for key, value in properties(each).items()}
    return MapObject(
        layer,
        str(values.get("name", "")),
        class_of(node) or class_of(nodes[0]) or (tile.class_name if tile else ""),
        shape,
        (float(values.get("x", 0)), float(values.get("y", 0))),
        (float(values.get("width", 0)) or default_width, float(values.get("height", 0)) or default_height),
        float(values.get("rotation", 0)),
        _points(outline) if shape in ("polygon", "polyline") else [],
        tile.properties | own if tile else own,
        tile_id,
        tile,
        unreadable,
    )


def _points(outline: Node) -> list[tuple[float, float]]:
    if isinstance(outline, list):
        return [(float(point["x"]), float(point["y"])) for point in outline]
    return [(float(x), float(y)) for x, y in (pair.split(",") for pair in outline.attrib["points"].split())]

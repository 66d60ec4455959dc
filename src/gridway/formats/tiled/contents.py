"""A map's layers, objects and tilesets."""

from collections.abc import Sequence
from functools import cached_property

from gridway.base.errors import LimitError
from gridway.formats.tiled.document import Layer, LinkedFiles, children, layers_of, parsed, settings
from gridway.formats.tiled.objects import MapObject, read_object
from gridway.formats.tiled.projection import read_projection
from gridway.formats.tiled.tile_data import MAX_TILES, TileBox, Tiles, blocks_of, checked_box, read_tiles
from gridway.formats.tiled.tilesets import Tilesets

MAX_CHOSEN_TILES = 2**26


class TiledMap:
    """A parsed map. Tile layers are unpacked only on request."""

    def __init__(self, data: bytes, path: str | None) -> None:
        self._root, self._path, self._files = parsed(data, "map"), path, LinkedFiles(len(data))
        self._settings = settings(self._root)
        self._is_infinite = bool(int(self._settings.get("infinite", 0)))
        self.projection, self.layers = read_projection(self._settings), layers_of(self._root)
        self.tile_layers = [layer for layer in self.layers if layer.kind == "tile layer"]

    @cached_property
    def tilesets(self) -> Tilesets:
        return Tilesets(self._root, self._path, self._files)

    @cached_property
    def objects(self) -> list[MapObject]:
        return [
            read_object(node, layer, self._path, self._files, self.tilesets)
            for layer in self.layers
            if layer.kind == "object layer"
            for node in children(layer.node, "object")
        ]

    def extent(self, chosen: Sequence[Layer]) -> TileBox:
        """The tiles that become cells. On an infinite map, all layers count, so every choice has the same cells."""
        layers = self.tile_layers if self._is_infinite or not chosen else chosen
        boxes = [box for layer in layers for box, _ in blocks_of(layer, self._is_infinite)]
        if not boxes:
            return checked_box(0, 0, int(self._settings["height"]), int(self._settings["width"]))
        top, left = min(box.top for box in boxes), min(box.left for box in boxes)
        bottom, right = max(box.top + box.height for box in boxes), max(box.left + box.width for box in boxes)
        if (bottom - min(top, 0)) * (right - min(left, 0)) <= MAX_TILES:  # Cells then keep Tiled's coordinates.
            top, left = min(top, 0), min(left, 0)
        if self.projection.stagger:  # An odd start would swap the lines that are shifted.
            top, left = top - top % 2, left - left % 2
        return checked_box(top, left, bottom - top, right - left)

    def tiles(self, layers: Sequence[Layer], extent: TileBox) -> list[tuple[Tiles, bool]]:
        """Each layer's tiles, and whether it has no empty cell."""
        if len(layers) * extent.height * extent.width > MAX_CHOSEN_TILES:
            raise LimitError(f"the {len(layers):,} layers are past the limit of {MAX_CHOSEN_TILES:,} tiles in all")
        return [read_tiles(layer, blocks_of(layer, self._is_infinite), extent) for layer in layers]

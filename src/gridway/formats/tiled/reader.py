"""A Tiled map as a maze whose cell `(row, col)` is the tile at y, x, with a frame in pixels."""

from typing import Any, BinaryIO

import numpy as np

from gridway.base.errors import ArgumentError, argument
from gridway.base.wording import shown
from gridway.formats.extras import from_extra
from gridway.formats.maps.layers import Layers, layer_list
from gridway.formats.terrain_maze import without_places
from gridway.formats.tiled.choices import choose, full_layer_error
from gridway.formats.tiled.contents import TiledMap
from gridway.formats.tiled.coverage import covered
from gridway.formats.tiled.document import KIND, UnreadableFile, reporting_damage
from gridway.formats.tiled.projection import STAGGERS, Projection, shifted, with_side_moves
from gridway.formats.tiled.sniff import MAX_TILED_BYTES
from gridway.formats.tiled.tile_roles import TileRoles
from gridway.formats.tiled.tilesets import Tilesets, is_true
from gridway.puzzle.frame import Frame
from gridway.puzzle.maze import Maze, maze_from
from gridway.puzzle.origin import Origin
from gridway.puzzle.text.characters import Characters
from gridway.puzzle.text.legend import Legend
from gridway.puzzle.text.lines import read_whole


def read_tiled(
    file: BinaryIO,
    path: str | None,
    legend: Legend,
    rules: dict[str, Any],
    origin: Origin,
    *,
    metres: bool,
    layer: Layers,
    property: str | None,
) -> Maze:
    if not isinstance(property, str | None):
        raise ArgumentError(f"property must be the name of one property, not {shown(property)}")
    from_extra("pytiled_parser", "tiled", KIND)
    data = bytes(read_whole(file, MAX_TILED_BYTES, KIND))
    with reporting_damage("map"):
        tiled = TiledMap(data, path)
        characters, legend, frame = _as_characters(tiled, layer_list(layer), property, legend)
    origin = origin._replace(frame=frame, unit="pixels", no_ends="a Tiled layer marks no start or goal")
    others, places = without_places(rules, metres)
    maze = _maze(characters, legend, others, origin, tiled.projection)
    return maze.replace(**places, metres=True) if places else maze


def _as_characters(
    tiled: TiledMap, names: list[str | int], property: str | None, legend: Legend
) -> tuple[Characters, Legend, Frame]:
    layers, objects = choose(tiled, names, property, has_legend=bool(legend.wall or legend.floor))
    extent = tiled.extent(layers)
    # Cells follow the tile layers if those agree on an offset, and else the map's own grid.
    offsets = {layer.offset for layer in layers}
    x, y = offsets.pop() if len(offsets) == 1 else (0, 0)
    frame, unpacked = tiled.projection.frame(extent, (x, y)), tiled.tiles(layers, extent)
    present = {tile_id for tiles, _ in unpacked for tile_id in np.unique(tiles).tolist()}
    object_ids = {each.tile_id for each in objects} - {0}
    # The chosen tile objects already have the property, which may be their own and not their tile's.
    marked = None if property is None else _marked(tiled.tilesets, present, property)
    roles = TileRoles(legend, present | object_ids, marked)
    object_roles = TileRoles(legend, present | object_ids, None if property is None else list(object_ids))
    for layer, (tiles, is_full) in zip(layers, unpacked, strict=True):
        if is_full and roles.leaves_no_floor(tiles):
            raise full_layer_error(layer, tiles)
    ids = np.array(list(object_ids), np.int32)
    solid_ids = {0, *ids[object_roles.is_wall(ids)].tolist()}
    solid = [each for each in objects if each.tile_id in solid_ids]
    walls = covered(solid, tiled.projection, frame, (extent.height, extent.width))
    aligned = [
        shifted(tiles, frame, (layer.offset[0] - x, layer.offset[1] - y))
        for layer, (tiles, _) in zip(layers, unpacked, strict=True)
    ]
    for layer, tiles in zip(layers, aligned, strict=True):
        if property is not None and is_true(layer.properties, property):
            walls |= TileRoles(legend, present | object_ids, list(present - {0})).is_wall(tiles)
    return roles.characters(aligned, walls), roles.legend, frame


def _marked(tilesets: Tilesets, ids: set[int], property: str) -> list[int]:
    marked = []
    for tile_id in sorted(ids - {0}):
        if isinstance(tile := tilesets.tile(tile_id), UnreadableFile):
            raise tile.error
        if is_true(tile.properties, property):
            marked.append(tile_id)
    return marked


def _maze(
    characters: Characters, legend: Legend, rules: dict[str, Any], origin: Origin, projection: Projection
) -> Maze:
    has_diamonds = projection.orientation == "staggered"
    default = "orthogonal" if has_diamonds else "hex"
    has_default_moves = getattr(moves := rules.get("moves", default), "name", moves) == default
    if has_diamonds and not has_default_moves:
        raise ArgumentError(
            [argument("moves"), " must be orthogonal on a staggered map: across a diamond's four sides"]
        )
    if projection.stagger is None or not has_default_moves:
        return maze_from(characters, legend, rules, origin)
    for name in ("spacing", "corners"):
        if rules.get(name) is not None:
            cells = "staggered diamonds" if has_diamonds else "hexagons"
            raise ArgumentError(f"{name} needs square or rectangular cells, and this map has {cells}")
    if projection.stagger == STAGGERS["y", "odd"] and not has_diamonds:
        return maze_from(characters, legend, rules | {"moves": "hex"}, origin)
    maze = maze_from(characters, legend, rules | {"moves": "king"}, origin)
    return maze.replace(grid=with_side_moves(maze.grid, *projection.stagger, has_diamonds=has_diamonds))

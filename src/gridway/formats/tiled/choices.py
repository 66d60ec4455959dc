"""Chooses the layers and objects that hold a map's walls, or raises an error that lists the choices.

A map needs no options if it has one tile layer and nothing else that could be a wall. Hidden layers count. A property
that is true on a layer or a group is true for everything in it. Layers are also numbered, starting with the tile layers
from the bottom. "#2" is always a number, even if something is named "2".
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from itertools import groupby
from typing import NamedTuple

import numpy as np

from gridway.base.errors import FormatError, GridwayError, Mention, Phrase, argument
from gridway.base.wording import counted, quoted, shown
from gridway.formats.tiled.contents import TiledMap
from gridway.formats.tiled.document import Layer, reporting_damage
from gridway.formats.tiled.objects import MapObject
from gridway.formats.tiled.tile_data import Tiles
from gridway.formats.tiled.tilesets import Tile, is_boolean, is_false, is_true

# The limit for each kind of choice. Some maps give thousands of objects their own names.
MAX_LISTED = 100
BY_NAME = "objects by name or class"
NO_POLYLINES = "object layers without their polylines"
# Names of properties that are true where there is no wall. This changes only the advice.
FLOOR_PROPERTY = re.compile("(?:is|can)?[ _-]?(?:walk|pass|travers|navig|floor)", re.IGNORECASE)


class LayerChoice(NamedTuple):
    """Something that `layer` can name. Its number is its place in the list of all choices."""

    kind: str
    name: str
    tile_layers: list[Layer]
    objects: list[MapObject]


def choose(
    tiled: TiledMap, names: Sequence[str | int], property: str | None, *, has_legend: bool
) -> tuple[list[Layer], list[MapObject]]:
    """The tile layers, from the bottom up, and the objects that may be walls."""
    if property is not None:
        _check_property(tiled, property)
    if not names:
        if property is None:
            _check_unambiguous(tiled, has_legend)
            return tiled.tile_layers, []
        _check_read(tiled.objects)
        return tiled.tile_layers, _solid(tiled, [each for each in tiled.objects if _has_true(each, property)])
    choices = _choices(tiled)
    picked = [_named(tiled, choices, name) for name in names]
    layers = {id(layer) for choice in picked for layer in choice.tile_layers}
    objects = {id(each): each for choice in picked for each in _with_property(choice.objects, property)}
    return [layer for layer in tiled.tile_layers if id(layer) in layers], _solid(tiled, list(objects.values()))


def full_layer_error(layer: Layer, tiles: Tiles) -> FormatError:
    cause = f"the layer {quoted(layer.name)} has no empty cell, so it would be all wall"
    return FormatError(cause, advice=["name the tiles that are floor, as in ", *_floor_advice(tiles)])


def _property_holders(tiled: TiledMap) -> list[Tile | MapObject | Layer]:
    return [*tiled.tilesets.described, *tiled.objects, *tiled.layers]


def _check_property(tiled: TiledMap, property: str) -> None:
    """Reject a property that is never true, since it would select no wall."""
    holders = [each for each in _property_holders(tiled) if property in each.properties]
    if not all(is_false(each.properties[property]) for each in holders):
        return
    if tiled.tilesets.unreadable:
        raise tiled.tilesets.unreadable[0].error
    _check_read(tiled.objects)
    if holders:
        raise _choices_error(tiled, f"the property {quoted(property)} is never true, so it makes no wall")
    raise _choices_error(tiled, f"no tile or object has the property {quoted(property)}")


def _has_true(item: MapObject, property: str) -> bool:
    return is_true(item.properties, property) or is_true(item.layer.properties, property)


def _boolean_properties(holders: Sequence[Tile | MapObject | Layer]) -> list[str]:
    return sorted({str(name) for each in holders for name, value in each.properties.items() if is_boolean(value)})


def _check_unambiguous(tiled: TiledMap, has_legend: bool) -> None:
    """When no layer is named, check that there is one tile layer and nothing else that could be a wall."""
    has_objects = any(each.unreadable or not each.is_marker for each in tiled.objects)
    if not (tiled.tile_layers or has_objects):
        raise FormatError("the map has no tile layer, and no object that could be a wall")
    found = [counted(len(tiled.tile_layers), "tile layer")] + ["objects"] * has_objects
    if not has_legend:
        found += ["boolean tile properties"] * bool(_boolean_properties(tiled.tilesets.described))
        found += ["tiles with collision shapes"] * any(tile.has_shapes for tile in tiled.tilesets.described)
        found += ["a tileset that cannot be read"] * bool(tiled.tilesets.unreadable)
    if len(tiled.tile_layers) != 1 or len(found) > 1:
        raise _choices_error(tiled, f"the map has {' and '.join(found)}, and does not say which are walls")


def _choices(tiled: TiledMap) -> list[LayerChoice]:
    """Return all the choices. Tile layers come first, so that their numbers do not depend on the rest."""
    of_layers = {id(layer): LayerChoice(f"{layer.kind}s", layer.name, [], []) for layer in tiled.layers}

    def holding(layer: Layer) -> list[LayerChoice]:
        return [of_layers[id(each)] for each in (layer, *(tiled.layers[group] for group in layer.groups))]

    for layer in tiled.tile_layers:
        for choice in holding(layer):
            choice.tile_layers.append(layer)
    by_name = defaultdict(list)
    for each in tiled.objects:
        for choice in holding(each.layer):
            choice.objects.append(each)
        for name in {each.name, each.class_name} - {""}:
            by_name[name].append(each)
    kinds = ("tile layers", "object layers", "groups")
    choices = sorted(of_layers.values(), key=lambda choice: kinds.index(choice.kind))
    partial = [
        LayerChoice(NO_POLYLINES, choice.name, [], [each for each in choice.objects if each.shape != "polyline"])
        for choice in choices
        if choice.kind == "object layers" and any(each.shape == "polyline" for each in choice.objects)
    ]
    return choices + [LayerChoice(BY_NAME, name, [], by_name[name]) for name in sorted(by_name)] + partial


def _with_name(choices: Sequence[LayerChoice], name: str | int) -> list[LayerChoice]:
    """The different things that have this name. Objects that are named after their own layer do not count."""
    found: dict[frozenset[int], LayerChoice] = {}
    for choice in choices:
        if choice.name == name and choice.kind != NO_POLYLINES:
            members = frozenset(map(id, [*choice.tile_layers, *choice.objects]))
            if not (choice.kind == BY_NAME and any(members <= other for other in found)):
                found.setdefault(members, choice)
    return list(found.values())


def _named(tiled: TiledMap, choices: Sequence[LayerChoice], name: str | int) -> LayerChoice:
    found = _with_name(choices, name)
    if not any(choice.kind == "tile layers" for choice in found):
        # Objects are often named with digits, so "2" may mean two things, where "#2" is always a number.
        numbered = [choice for number, choice in enumerate(choices, 1) if str(name) in (f"{number}", f"#{number}")]
        found += [choice for choice in numbered if not any(choice is other for other in found)]
    if len(found) != 1:
        cause = f"{len(found)} things" if found else "no layer, group or object"
        raise _choices_error(tiled, f"the map has {cause} called {shown(name)}")
    if found[0].kind == BY_NAME:  # Others may inherit this name or class.
        _check_read([each for each in tiled.objects if not (each.class_name or each.name)])
    return found[0]


def _with_property(objects: list[MapObject], property: str | None) -> list[MapObject]:
    """Filter objects by a property. Tile objects are always filtered, and shapes only if some of them have it."""
    _check_read(objects)
    if property is None:
        return objects
    filters_shapes = any(property in each.properties for each in objects if not each.tile_id)
    return [each for each in objects if not (each.tile_id or filters_shapes) or _has_true(each, property)]


def _check_read(objects: Sequence[MapObject]) -> None:
    for each in objects:
        if each.unreadable:
            raise each.unreadable.error


def _solid(tiled: TiledMap, objects: list[MapObject]) -> list[MapObject]:
    for each in objects:
        if each.shape == "polyline":
            raise _choices_error(tiled, f"the layer {quoted(each.layer.name)} has a polyline, which covers no cell")
    return [each for each in objects if not each.is_marker]


def _choices_error(tiled: TiledMap, cause: str) -> FormatError:
    """An error that lists everything that could be the walls, with the argument for each."""
    tiles: list[tuple[Tiles, bool]] = []
    with suppress(GridwayError), reporting_damage("map"):  # The list is useful even without the tiles.
        tiles = tiled.tiles(tiled.tile_layers, tiled.extent([]))
    advice: list[str | Mention] = ["pass one or more of these"]
    choices = _choices(tiled)
    uses = Counter(choice.name for choice in choices if choice.kind != NO_POLYLINES)
    for kind, numbered in groupby(enumerate(choices, 1), key=lambda pair: pair[1].kind):
        items = []
        for number, choice in list(numbered)[: MAX_LISTED + 1]:
            called = [choice] if uses[choice.name] == 1 else _with_name(choices, choice.name)
            item: list[str | Mention] = [argument("layer", choice.name)]
            is_named = choice.name and not choice.name.isdigit() and kind != NO_POLYLINES
            if not (is_named and len(called) == 1 and called[0] is choice):
                item = [argument("layer", f"#{number}" if uses[str(number)] else number), f" ({quoted(choice.name)})"]
            if number <= len(tiles) and tiles[number - 1][1]:
                item += [" (no empty cell, so add ", *_floor_advice(tiles[number - 1][0]), ")"]
            items.append(item)
        advice += _section(kind, items)
    ids = sorted({tile_id for each, _ in tiles for tile_id in np.unique(each).tolist()})
    used = {each: tile for each in ids if isinstance(tile := tiled.tilesets.tile(each), Tile)}
    names = _boolean_properties(_property_holders(tiled))[: MAX_LISTED + 1]
    advice += _section("properties", [_property_advice(name, used) for name in names])
    shaped = [each for each, tile in used.items() if tile.has_shapes]
    if shaped:
        advice += ["; for only the tiles with collision shapes, add ", _legend("wall", shaped)]
    unreadable = [*tiled.tilesets.unreadable, *(each.unreadable for each in tiled.objects if each.unreadable)]
    advice += list(dict.fromkeys(f"; {each.error}" for each in unreadable))[:MAX_LISTED]
    return FormatError(cause, advice=advice)


def _property_advice(name: str, used: dict[int, Tile]) -> Phrase:
    """Suggest a property. One such as "walkable" would turn the floor into walls, so also suggest a legend for it."""
    values = {each: tile.properties[name] for each, tile in used.items() if name in tile.properties}
    false = [each for each, value in values.items() if is_false(value)]
    true = [each for each, value in values.items() if not is_false(value)]
    if not (values and FLOOR_PROPERTY.match(name)):
        return [argument("property", name)]
    legend = _legend("floor", true) if true else _legend("wall", false)
    return [argument("property", name), " (true is a wall; if true is floor, use ", legend, " instead)"]


def _section(title: str, items: Sequence[Phrase]) -> list[str | Mention]:
    listed = [*items[:MAX_LISTED], *[["..."]] * (len(items) > MAX_LISTED)]
    return [part for index, item in enumerate(listed) for part in (", " if index else f"; {title}: ", *item)]


def _floor_advice(tiles: Tiles) -> Phrase:
    ids, counts = np.unique(tiles[tiles > 0], return_counts=True)
    return [_legend("floor", [int(ids[counts.argmax()])], ids.tolist()), " for its most common tile"]


def _legend(role: str, ids: Sequence[int], present: Sequence[int] = range(10)) -> Mention:
    """Return a legend argument. A trailing comma marks a single ID whose digits could be read as several IDs."""
    text = ",".join(map(str, ids))
    is_ambiguous = len(text) > 1 and text.isdigit() and set(map(int, text)) <= set(present)
    return argument("legend", {role: text + "," * is_ambiguous})

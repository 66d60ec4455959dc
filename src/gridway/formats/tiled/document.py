"""Reads Tiled's XML and JSON files through one set of functions. Both forms use the same names for settings.

Images and project files are never opened, so a property that only a class's default sets is not seen.
"""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeAlias
from xml.etree import ElementTree

from gridway.base.errors import FormatError, GridwayError, LimitError
from gridway.base.wording import shown
from gridway.formats.tiled.sniff import MAX_TILED_BYTES

KIND = "a Tiled map"

Node: TypeAlias = Any  # An XML element or a JSON object.


class Layer(NamedTuple):
    kind: str  # "tile layer", "object layer" or "group".
    name: str
    offset: tuple[float, float]  # In pixels, with those of its groups.
    node: Node
    groups: tuple[int, ...]  # The indices of the groups around it.
    properties: dict[str, Any]  # With those of its groups.


LAYER_KINDS = {"layer": "tile layer", "tilelayer": "tile layer", "objectgroup": "object layer", "group": "group"}


@contextmanager
def reporting_damage(what: str) -> Iterator[None]:
    """Convert the errors caused by a missing or mistyped setting to FormatError."""
    try:
        yield
    except GridwayError:
        raise
    except KeyError as error:
        raise FormatError(f"a Tiled {what} needs the setting {error}") from None
    except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError) as error:
        raise FormatError(f"the Tiled {what} is damaged: {str(error)[:80]!r}") from None


def parsed(data: bytes, expected: str) -> Node:
    """The root of a map, a tileset or a template."""
    try:
        root = json.loads(data) if data.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{") else ElementTree.XML(data)
    except json.JSONDecodeError as error:
        raise FormatError(f"this is not JSON: {error.msg}", error.lineno) from None
    except ElementTree.ParseError as error:
        raise FormatError(f"this is not XML: {str(error).partition(':')[0]}", error.position[0]) from None
    if (kind := root.get("type", expected) if isinstance(root, dict) else root.tag) != expected:
        raise FormatError(f"this file holds a {shown(kind)}, not a Tiled {expected}")
    return root


def settings(node: Node) -> dict[str, Any]:
    return node if isinstance(node, dict) else node.attrib


def children(node: Node, tag: str) -> list[Node]:
    """The elements with this tag, which JSON lists under its plural."""
    return list(node.get(f"{tag}s") or [] if isinstance(node, dict) else node.findall(tag))


def child(node: Node, tag: str) -> Node | None:
    return node.get(tag) if isinstance(node, dict) else node.find(tag)


def class_of(node: Node) -> str:
    """Return a node's class. Tiled 1.9 writes it as "class", and other versions as "type"."""
    return str(node.get("class") or node.get("type") or "")


def properties(node: Node) -> dict[str, Any]:
    if not isinstance(node, dict):
        return {each.get("name"): each.get("value", each.text) for each in node.findall("properties/property")}
    found = node.get("properties") or {}
    # Before Tiled 1.2, JSON had an object in place of the list.
    return dict(found) if isinstance(found, dict) else {each["name"]: each.get("value") for each in found}


def layers_of(root: Node) -> list[Layer]:
    """Every layer and group, from the bottom up."""
    layers: list[Layer] = []

    def add(group: Node, x: float, y: float, groups: tuple[int, ...]) -> None:
        is_json = isinstance(group, dict)
        for node in group["layers"] if is_json else group:
            if kind := LAYER_KINDS.get(node["type"] if is_json else node.tag):
                offset = x + float(node.get("offsetx", 0)), y + float(node.get("offsety", 0))
                values = (layers[groups[-1]].properties if groups else {}) | properties(node)
                layers.append(Layer(kind, str(node.get("name", "")), offset, node, groups, values))
                if kind == "group":
                    add(node, *offset, (*groups, len(layers) - 1))

    add(root, 0, 0, ())
    return layers


class UnreadableFile(NamedTuple):
    """A tileset or template that could not be read. It is an error only if the walls may depend on it."""

    error: GridwayError


class LinkedFiles:
    """Reads each file that a map names once. They share the map's limit on bytes."""

    def __init__(self, bytes_used: int) -> None:
        self._bytes_left = MAX_TILED_BYTES - bytes_used
        self._roots: dict[tuple[str, str], Node | UnreadableFile] = {}

    def read(self, beside: str | None, source: str, kind: str) -> tuple[str, Node | UnreadableFile]:
        """The path and the root of a file that the file `beside` names."""
        named = f"the {kind} {shown(source)}"
        if beside is None:
            return source, UnreadableFile(FormatError(f"{named} cannot be found from a piped map"))
        source = source.replace("\\", "/")
        if source.startswith("//"):  # On Windows, even looking for it would contact another computer.
            return source, UnreadableFile(FormatError(f"{named} is a network path"))
        path = os.path.realpath(os.path.join(os.path.dirname(beside), source))
        if (path, kind) not in self._roots:
            self._roots[path, kind] = self._root(path, kind, named)
        return path, self._roots[path, kind]

    def _root(self, path: str, kind: str, named: str) -> Node | UnreadableFile:
        if not os.path.exists(path):
            return UnreadableFile(FormatError(f"{named} is missing"))
        if not os.path.isfile(path):
            return UnreadableFile(FormatError(f"{named} is not a regular file"))
        try:
            if (size := os.path.getsize(path)) > self._bytes_left:
                return UnreadableFile(LimitError(f"{named} puts the map past the limit of {MAX_TILED_BYTES:,} bytes"))
            self._bytes_left -= size
            with open(path, "rb") as file, reporting_damage(kind):
                return parsed(file.read(size), kind)
        except (OSError, FormatError) as error:
            return UnreadableFile(FormatError(f"{named} cannot be read: {getattr(error, 'strerror', error)}"))

"""A .tmx or .tmj file's settings, and the tiles of one layer.

pytiled-parser gets just that layer, once its size is known to be sound. Its `parse_map` would open every tileset and
template that the map names, and unpack every layer with no bound.
"""

import base64
import gzip
import io
import json
import zlib
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple
from xml.etree import ElementTree

import numpy as np
from numpy.typing import NDArray

from gridway.base.errors import FormatError, LimitError
from gridway.base.wording import shown
from gridway.formats.extras import from_extra
from gridway.puzzle.text.lines import read_up_to

# The parser keeps a Python integer for each.
MAX_TILES = 2**24
# The four highest bits of a tile's 32 flip and turn it.
ID_BITS = 0x0FFF_FFFF
KIND = "a Tiled map"


class Layer(NamedTuple):
    name: str
    offset: tuple[float, float]  # In pixels, with those of its groups.
    node: Any  # An XML element or a JSON object.


def read_document(data: bytes) -> tuple[Mapping[str, Any], list[Layer]]:
    """The map's own settings, which both forms name alike, and its tile layers from the bottom up."""
    from_extra("pytiled_parser", "tiled", KIND)
    try:
        root = json.loads(data) if data.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{") else ElementTree.XML(data)
    except json.JSONDecodeError as error:
        raise FormatError(f"this is not JSON: {error.msg}", error.lineno) from None
    except ElementTree.ParseError as error:
        raise FormatError(f"this is not XML: {str(error).partition(':')[0]}", error.position[0]) from None
    if (kind := root.get("type", "map") if isinstance(root, dict) else root.tag) != "map":
        raise FormatError(f"this file holds a {shown(kind)}, not a Tiled map")
    return root if isinstance(root, dict) else root.attrib, list(_tile_layers(root, 0, 0))


def _tile_layers(group: Any, x: float, y: float) -> Iterator[Layer]:
    is_json = isinstance(group, dict)
    for node in group["layers"] if is_json else group:
        kind = node["type"] if is_json else node.tag
        offset = x + float(node.get("offsetx", 0)), y + float(node.get("offsety", 0))
        if kind == "group":
            yield from _tile_layers(node, *offset)
        elif kind in ("layer", "tilelayer"):
            yield Layer(str(node.get("name", "")), offset, node)


def read_tiles(layer: Layer) -> NDArray[np.int64]:
    """Each cell's global tile ID, which is 0 where there is no tile."""
    height, width = int(layer.node.get("height", 0)), int(layer.node.get("width", 0))
    if min(height, width) < 1:
        raise FormatError("the layer needs a width and a height from 1 up")
    if height * width > MAX_TILES:
        raise LimitError(f"the layer is {height:,}×{width:,}, which is past the limit of {MAX_TILES:,} tiles")
    parsed = (_parse_json if isinstance(layer.node, dict) else _parse_xml)(layer.node, height * width)
    tiles = np.array(parsed.data)
    if tiles.dtype.kind != "i" or tiles.min() < 0 or tiles.max() >= 2**32:
        raise FormatError("the layer holds something that is no tile's ID")
    return tiles.reshape(height, width).astype(np.int64) & ID_BITS


def _parse_json(node: dict[str, Any], count: int) -> Any:
    if node.get("encoding") == "base64":
        data = _uncompressed(node["data"], node.get("compression"), count)
    else:
        _check_count(len(data := node["data"]), count)
    bare = {"type": "tilelayer", "name": "", "opacity": 1, "visible": True, "compression": "", "data": data}
    bare |= {key: node[key] for key in ("width", "height", "encoding") if key in node}
    return from_extra("pytiled_parser.parsers.json.layer", "tiled", KIND).parse(bare, "utf-8")


def _parse_xml(node: ElementTree.Element, count: int) -> Any:
    if (data := node.find("data")) is None:
        raise FormatError("the layer has no data")
    encoding, text = data.get("encoding"), data.text or ""
    if encoding is None:  # The oldest form, which the parser lacks, has an element for each tile.
        encoding, text = "csv", ",".join(tile.get("gid", "0") for tile in data)
    if encoding == "base64":
        text = _uncompressed(text, data.get("compression"), count)
    elif encoding == "csv":
        _check_count(text.count(",") + 1, count)
    else:
        raise FormatError(f"the layer's encoding is {shown(encoding)}, not csv or base64")
    bare = ElementTree.Element("layer", width=node.attrib["width"], height=node.attrib["height"])
    ElementTree.SubElement(bare, "data", encoding=encoding).text = text
    return from_extra("pytiled_parser.parsers.tmx.layer", "tiled", KIND).parse(bare, "utf-8")


def _uncompressed(text: str, compression: str | None, count: int) -> str:
    """The same tiles in plain base64. Unpacking stops just past the size that the layer declares."""
    zstandard = from_extra("zstandard", "tiled", KIND)
    packed, most = base64.b64decode(text), 4 * (count + 1)
    streams = {"gzip": gzip.open, "zstd": zstandard.ZstdDecompressor().stream_reader}
    try:
        if not compression:
            data = packed
        elif compression == "zlib":
            data = zlib.decompressobj().decompress(packed, most)
        elif compression in streams:
            data = bytes(read_up_to(streams[compression](io.BytesIO(packed)), most))
        else:
            raise FormatError(f"the layer's compression is {shown(compression)}, not zlib, gzip or zstd")
    except (zlib.error, zstandard.ZstdError, OSError, EOFError):
        raise FormatError(f"the layer's {compression} data is damaged") from None
    _check_count(len(data) / 4, count)
    return base64.b64encode(data).decode()


def _check_count(found: float, count: int) -> None:
    if found != count:
        fault = "more" if found > count else "fewer"
        raise FormatError(f"the layer has {fault} tiles than the {count:,} that its width and height call for")

"""The tiles of a layer, whole or in chunks.

pytiled-parser gets one block of tiles at a time, after its size has been checked. Its `parse_map` would open any
path that the map names, and unpack every layer with no limit.
"""

import base64
import gzip
import io
import zlib
from collections.abc import Sequence
from typing import Any, NamedTuple
from xml.etree import ElementTree

import numpy as np
from numpy.typing import NDArray

from gridway.base.errors import FormatError, LimitError
from gridway.base.wording import shown
from gridway.formats.extras import from_extra
from gridway.formats.tiled.document import KIND, Layer, Node, child, children
from gridway.puzzle.text.lines import read_up_to

# The parser keeps a Python integer for each.
MAX_TILES = 2**24
# The four highest bits of a tile's 32 flip and turn it.
ID_BITS = 0x0FFF_FFFF

Tiles = NDArray[np.int32]  # Global tile IDs, with 0 for an empty cell.


class TileBox(NamedTuple):
    """A rectangle of tiles, in Tiled's coordinates."""

    top: int
    left: int
    height: int
    width: int


def checked_box(top: int, left: int, height: int, width: int) -> TileBox:
    if min(height, width) < 1:
        raise FormatError("the layer needs a width and a height from 1 up")
    if height * width > MAX_TILES:
        raise LimitError(f"the layer is {height:,}×{width:,}, which is past the limit of {MAX_TILES:,} tiles")
    return TileBox(top, left, height, width)


def blocks_of(layer: Layer, is_infinite: bool) -> list[tuple[TileBox, Node]]:
    """Where a layer has tiles, and the nodes that hold them: its chunks, or else the layer itself."""
    node = layer.node
    holder = node if isinstance(node, dict) else node.find("data")
    if holder is not None and (chunks := children(holder, "chunk")):
        return [(_box(chunk, int(chunk.get("y", 0)), int(chunk.get("x", 0))), chunk) for chunk in chunks]
    data = child(node, "data")
    has_data = bool(data) if isinstance(node, dict) else data is not None and (len(data) or (data.text or "").strip())
    if is_infinite and not has_data:
        return []
    return [(_box(node, int(node.get("starty", 0)), int(node.get("startx", 0))), node)]


def _box(node: Node, top: int, left: int) -> TileBox:
    return checked_box(top, left, int(node.get("height", 0)), int(node.get("width", 0)))


def read_tiles(layer: Layer, blocks: Sequence[tuple[TileBox, Node]], extent: TileBox) -> tuple[Tiles, bool]:
    """The layer's tiles over the whole extent, and whether its blocks have no empty cell."""
    if sum(box.height * box.width for box, _ in blocks) > extent.height * extent.width:
        raise FormatError("the layer's chunks overlap")
    tiles, is_full = np.zeros((extent.height, extent.width), np.int32), bool(blocks)
    for box, node in blocks:
        block = np.array((_parse_json if isinstance(node, dict) else _parse_xml)(layer.node, node, box).data)
        if block.dtype.kind != "i" or block.min() < 0 or block.max() >= 2**32:
            raise FormatError("the layer holds something that is not a tile's ID")
        block = block.reshape(box.height, box.width) & ID_BITS
        tiles[box.top - extent.top :, box.left - extent.left :][: box.height, : box.width] = block
        is_full &= bool(block.all())
    return tiles, is_full


def _parse_json(layer: dict[str, Any], node: dict[str, Any], box: TileBox) -> Any:
    bare = {"type": "tilelayer", "name": "", "opacity": 1, "visible": True, "width": box.width, "height": box.height}
    if layer.get("encoding") == "base64":
        data = _uncompressed(node["data"], layer.get("compression"), box.height * box.width)
        bare |= {"encoding": "base64", "compression": ""}
    else:
        _check_count(len(data := node["data"]), box.height * box.width)
    return from_extra("pytiled_parser.parsers.json.layer", "tiled", KIND).parse(bare | {"data": data}, "utf-8")


def _parse_xml(layer: ElementTree.Element, node: ElementTree.Element, box: TileBox) -> Any:
    if (data := layer.find("data")) is None:
        raise FormatError("the layer has no data")
    holder, count = data if node is layer else node, box.height * box.width
    encoding, text = data.get("encoding"), holder.text or ""
    if encoding is None:  # The oldest form, which the parser lacks, has an element for each tile.
        encoding, text = "csv", ",".join(tile.get("gid", "0") for tile in holder)
    if encoding == "base64":
        text = _uncompressed(text, data.get("compression"), count)
    elif encoding == "csv":
        _check_count(text.count(",") + 1, count)
    else:
        raise FormatError(f"the layer's encoding is {shown(encoding)}, not csv or base64")
    bare = ElementTree.Element("layer", width=str(box.width), height=str(box.height))
    ElementTree.SubElement(bare, "data", encoding=encoding).text = text
    return from_extra("pytiled_parser.parsers.tmx.layer", "tiled", KIND).parse(bare, "utf-8")


def _uncompressed(text: str, compression: str | None, count: int) -> str:
    """The same tiles in plain base64. Unpacking stops just past the size that the layer declares."""
    zstandard = from_extra("zstandard", "tiled", KIND)
    packed, max_bytes = base64.b64decode(text), 4 * (count + 1)
    streams = {"gzip": gzip.open, "zstd": zstandard.ZstdDecompressor().stream_reader}
    try:
        if not compression:
            data = packed
        elif compression == "zlib":
            data = zlib.decompressobj().decompress(packed, max_bytes)
        elif compression in streams:
            data = bytes(read_up_to(streams[compression](io.BytesIO(packed)), max_bytes))
        else:
            raise FormatError(f"the layer's compression is {shown(compression)}, not zlib, gzip or zstd")
    except (zlib.error, zstandard.ZstdError, OSError, EOFError):
        raise FormatError(f"the layer's {compression} data is damaged") from None
    _check_count(len(data) / 4, count)
    return base64.b64encode(data).decode()


def _check_count(found: float, count: int) -> None:
    if found != count:
        comparison = "more" if found > count else "fewer"
        raise FormatError(f"the layer has {comparison} tiles than the {count:,} that its width and height require")

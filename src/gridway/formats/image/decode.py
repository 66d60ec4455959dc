"""Decodes a picture file to arrays of 8-bit pixels. Only the first frame or page is read."""

import importlib
import io
import struct
from contextlib import suppress
from typing import BinaryIO, TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from gridway.base.errors import FormatError, GridwayError, LimitError

Pixels: TypeAlias = NDArray[np.uint8]  # Rows of greys, or of red, green and blue.

MAX_PIXELS = 2**28
# Deflate packs at most 1,032 bytes into one, and a byte holds at most 8 pixels.
MAX_PIXELS_PER_BYTE = 10_000
SMALL_PICTURE = 2**22

# Pillow's plugins by how their files start. `Image.open` would load them all, and has a global limit of its own.
PLUGINS = {
    b"\x89PNG": "Png",
    b"\xff\xd8": "Jpeg",
    b"GIF8": "Gif",
    b"BM": "Bmp",
    b"RIFF": "WebP",
    **dict.fromkeys((b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"), "Tiff"),
    **{b"P%d" % kind: "Ppm" for kind in range(1, 7)},
}


def decode(file: BinaryIO, *, upright: bool) -> tuple[Pixels, Pixels | None]:
    """Return a picture's colours, and its opacity or None if it is opaque. `upright` applies the EXIF rotation."""
    if not file.seekable():
        file = io.BytesIO(file.read())
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    opening = file.read(4)
    file.seek(0)
    plugin = next((name for magic, name in PLUGINS.items() if opening.startswith(magic)), None)
    if plugin is None:
        raise FormatError(
            "this is not a PNG, JPEG, GIF, BMP, PGM, TIFF or WebP picture" if size else "the file is empty"
        )
    try:
        image = getattr(importlib.import_module(f"PIL.{plugin}ImagePlugin"), f"{plugin}ImageFile")(file)
        _check_size(image.height, image.width, size)
        image.load()
        if upright:
            # Ignore damaged EXIF data, as image viewers do.
            with suppress(SyntaxError, ValueError, TypeError, OSError, struct.error):
                ImageOps.exif_transpose(image, in_place=True)
        return _arrays(image)
    except (GridwayError, MemoryError):
        raise
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise LimitError("the picture declares more pixels than Pillow will decode") from None
    except Exception as error:  # Pillow's decoders raise a dozen kinds.
        raise FormatError(f"the picture is damaged or cut short: {str(error)[:80]!r}") from None


def _check_size(height: int, width: int, file_size: int) -> None:
    if height * width > MAX_PIXELS:
        raise LimitError(f"the picture is {height:,}×{width:,}, which is past the limit of {MAX_PIXELS:,} pixels")
    if height * width > max(SMALL_PICTURE, file_size * MAX_PIXELS_PER_BYTE):
        raise LimitError(f"the picture declares {height:,}×{width:,} pixels, too many for its {file_size:,} bytes")


def _arrays(image: Image.Image) -> tuple[Pixels, Pixels | None]:
    opacity = None
    if image.mode == "F" or (image.mode == "I" and image.format == "TIFF"):
        # These modes have no fixed white level, so the maximum is used as white.
        levels = np.nan_to_num(np.asarray(image, float), posinf=0).clip(0)
        colours = (levels * 255 / (levels.max() or 1)).astype(np.uint8)
    elif image.mode.startswith("I"):
        # Pillow's own conversion clips 16 bits where it should scale them.
        deep = np.asarray(image)
        if "transparency" in image.info:
            opacity = (deep != image.info["transparency"]) * np.uint8(255)
        colours = (deep >> 8).astype(np.uint8)
    elif image.has_transparency_data:
        image = image.convert("RGBA")
        opacity, colours = np.asarray(image.getchannel("A")), np.asarray(image.convert("RGB"))
    else:
        palette = image.getpalette() or []
        is_grey = image.mode in ("1", "L", "P") and palette[::3] == palette[1::3] == palette[2::3]
        colours = np.asarray(image.convert("L" if is_grey else "RGB"))
    if colours.ndim == 3 and all(np.array_equal(colours[..., 0], colours[..., other]) for other in (1, 2)):
        colours = np.ascontiguousarray(colours[..., 0])
    return colours, None if opacity is None or opacity.min() == 255 else opacity

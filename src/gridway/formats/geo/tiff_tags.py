"""Reads a TIFF's header, without any optional dependency."""

import struct
import warnings
from collections.abc import Mapping
from typing import Any, BinaryIO

from PIL.TiffImagePlugin import IMAGELENGTH, IMAGEWIDTH, SAMPLEFORMAT, ImageFileDirectory_v2

# ModelPixelScale, ModelTiepoint and ModelTransformation, from the GeoTIFF standard.
GEOREFERENCE_TAGS = {33550, 33922, 34264}
BIG_TIFF = (b"II+\0", b"MM\0+")


def is_georeferenced(file: BinaryIO) -> bool:
    """Return whether a TIFF's first image has a georeference. The file is left at its start."""
    return not GEOREFERENCE_TAGS.isdisjoint(_tags(file))


def holds_floats(file: BinaryIO) -> bool:
    """Return whether a file is a TIFF of floating-point numbers. The file is left at its start."""
    tags = _tags(file)
    with warnings.catch_warnings(action="ignore"):
        return tags.get(SAMPLEFORMAT) == (3,)


def declared_shape(file: BinaryIO) -> tuple[int, int]:
    """The rows and columns of a TIFF's first image, or zeros if it is damaged. The file is left at its start."""
    tags = _tags(file)
    with warnings.catch_warnings(action="ignore"):
        rows, cols = tags.get(IMAGELENGTH), tags.get(IMAGEWIDTH)
    return (rows, cols) if isinstance(rows, int) and isinstance(cols, int) else (0, 0)


def _tags(file: BinaryIO) -> Mapping[int, Any]:
    head = file.read(16)
    try:
        # Pillow recognises BigTIFF only by its little-endian header, so pass the byte order separately.
        header = b"II+\0" + head[4:] if head.startswith(BIG_TIFF) else head[:8]
        tags = ImageFileDirectory_v2(header, prefix=head[:2])
        file.seek(tags.next)
        with warnings.catch_warnings(action="ignore"):
            tags.load(file)
        return tags
    except (SyntaxError, ValueError, OSError, OverflowError, MemoryError, struct.error):
        return {}  # The reader will report the damage.
    finally:
        file.seek(0)

"""What a TIFF's header says, which needs no extra."""

import struct
import warnings
from collections.abc import Mapping
from typing import Any, BinaryIO

from PIL.TiffImagePlugin import IMAGELENGTH, IMAGEWIDTH, SAMPLEFORMAT, ImageFileDirectory_v2

# ModelPixelScale, ModelTiepoint and ModelTransformation, from the GeoTIFF standard.
PLACING_TAGS = {33550, 33922, 34264}
BIG_TIFF = (b"II+\0", b"MM\0+")


def is_georeferenced(file: BinaryIO) -> bool:
    """Whether a TIFF's first image says where it lies. The file is left at its start."""
    return not PLACING_TAGS.isdisjoint(_tags(file))


def holds_floats(file: BinaryIO) -> bool:
    """Whether a file is a TIFF of floating-point numbers. The file is left at its start."""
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
        # Pillow knows BigTIFF only by its little-endian header, so the byte order is given apart.
        header = b"II+\0" + head[4:] if head.startswith(BIG_TIFF) else head[:8]
        tags = ImageFileDirectory_v2(header, prefix=head[:2])
        file.seek(tags.next)
        with warnings.catch_warnings(action="ignore"):
            tags.load(file)
        return tags
    except (SyntaxError, ValueError, OSError, OverflowError, MemoryError, struct.error):
        return {}  # The reader names the damage.
    finally:
        file.seek(0)

"""Telling a GeoTIFF from a picture, which needs no extra."""

import struct
import warnings
from typing import BinaryIO

from PIL.TiffImagePlugin import ImageFileDirectory_v2

# ModelPixelScale, ModelTiepoint and ModelTransformation, from the GeoTIFF standard.
PLACING_TAGS = {33550, 33922, 34264}
BIG_TIFF = (b"II+\0", b"MM\0+")


def is_georeferenced(file: BinaryIO) -> bool:
    """Whether a TIFF's first image says where it lies. The file is left at its start."""
    head = file.read(16)
    try:
        # Pillow knows BigTIFF only by its little-endian header, so the byte order is given apart.
        header = b"II+\0" + head[4:] if head.startswith(BIG_TIFF) else head[:8]
        tags = ImageFileDirectory_v2(header, prefix=head[:2])
        file.seek(tags.next)
        with warnings.catch_warnings(action="ignore"):
            tags.load(file)
        return not PLACING_TAGS.isdisjoint(tags)
    except (SyntaxError, ValueError, OSError, OverflowError, MemoryError, struct.error):
        return False  # The reader of pictures names the damage.
    finally:
        file.seek(0)

"""Distinguishes a Tiled map from other JSON, without importing the reader."""

import io
import re

from gridway.puzzle.text.lines import read_up_to

KEYS = (rb'"layers"\s*:\s*\[', rb'"orientation"\s*:\s*"', rb'"tilewidth"\s*:')
# Tiled sorts its keys, so these come first.
TILED_HEAD = rb'[^\[]*"(compressionlevel|infinite)"\s*:[^\[]*"layers"\s*:\s*\['
MAX_TILED_BYTES = 2**27


def is_json_object(file: io.BufferedReader) -> bool:
    return bool(re.match(rb'(\xef\xbb\xbf)?\s*\{\s*"', file.peek()))


def is_tiled_json(file: io.BufferedReader) -> bool:
    """Return whether a file has Tiled's keys.

    They may follow megabytes of tiles, but in a pipe only the first bytes can be checked.
    """
    if not is_json_object(file):
        return False
    if not file.seekable():
        head = file.peek()
        return bool(re.match(TILED_HEAD, head[:4096])) or all(re.search(key, head) for key in KEYS)
    start = file.tell()
    data = read_up_to(file, MAX_TILED_BYTES)
    file.seek(start)
    return all(re.search(key, data) for key in KEYS)

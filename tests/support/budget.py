"""How many examples a property test draws."""

import math

from hypothesis import settings

FULL = 100


def examples(count, **options):
    """Settings for a test that draws `count` examples in a full run, and its share of them under `--examples`."""
    return settings(max_examples=math.ceil(count * settings().max_examples / FULL), **options)

"""The colours of every picture.

Accent colours come from the colour-blind-safe set of Okabe and Ito, and each meaning also has its own shape. Ramps
change steadily in lightness, so they keep their order in grey, and stay light enough for a route to show on them.
"""

import numpy as np
from numpy.typing import NDArray

PAPER = "#ffffff"
INK = "#1f2430"
FLOOR = "#f7f5f0"
WALL = "#2f3747"
GRID_LINE = "#dcd8ce"
DARK_SQUARE = "#dfd5bf"
MUTED = "#667085"

BLUE, SKY, GREEN, YELLOW = "#0072b2", "#56b4e9", "#009e73", "#f0e442"
ORANGE, VERMILION, PINK = "#e69f00", "#d55e00", "#cc79a7"

START, EXIT, PORTAL, FIRE = GREEN, INK, "#5b3a9b", VERMILION
LEGS = (VERMILION, BLUE, "#882255", GREEN, ORANGE)  # Used in turn, from the start.
ROUTE = LEGS[0]
CORE = YELLOW  # The centre line of a route that is drawn wider than its cells.
KEYS = (ORANGE, SKY, PINK, GREEN, YELLOW)  # A key and its doors share one.
# Used in turn. Each is dark enough for white text.
AGENTS = (BLUE, VERMILION, GREEN, "#882255", "#a67300", PORTAL, "#b85c94")
BOX, BOX_EDGE, TARGET = "#e8bd6d", "#7a5210", "#bfe6d6"
# For each surface: the tint of its cells, and the colour of the symbol in their corner.
SURFACES = {"hazard": ("#f5dbe8", PINK), "ice": ("#d3ecfa", BLUE), "fireproof": ("#cfe3cf", GREEN)}
# Cells that are not visible are mixed with this grey, which darkens floor and lightens walls.
FOG, FOG_SHARE = "#78829a", 0.6

# Colour ramps, from the lowest value to the highest.
HEAT = ("#fdf8c8", "#c9e8ac", "#86cfb6", "#52aecb", "#648fcd", "#8577c4")
TERRAIN = (FLOOR, "#e2d3b0", "#bfa376", "#8f7350")
DEADLINES = ("#f6ae7b", "#fbd9b5", "#fdf1e0")


def rgb(colour: str) -> tuple[int, int, int]:
    red, green, blue = bytes.fromhex(colour[1:])
    return red, green, blue


def ramp(stops: tuple[str, ...], size: int) -> NDArray[np.uint8]:
    """Return a `(size, 3)` table of colours, evenly spaced from the first stop to the last."""
    places = np.linspace(0, len(stops) - 1, size)
    channels = [np.interp(places, range(len(stops)), channel) for channel in zip(*map(rgb, stops), strict=True)]
    return np.rint(channels).T.astype(np.uint8)

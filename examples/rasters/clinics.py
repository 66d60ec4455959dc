"""Compute travel times, each clinic's zone, and a least-cost corridor between two clinics from a friction raster.

python clinics.py [PICTURE] also draws all four, with matplotlib.
"""

import sys

import numpy as np

import gridway as gw

CELL_METRES = 100
CLINICS = [(40, 50), (165, 60), (60, 215), (170, 270)]
# A cell is in the corridor if the best route through it takes at most this much longer than the best of all.
DETOUR = 1.05


def make_friction() -> np.ndarray:
    """Minutes per metre in an invented district of 20 by 30 km. NaN is water."""
    row, col = np.indices((200, 300))
    forest = np.sin(row / 17 + np.sin(col / 23)) + np.cos(col / 29 - row / 41) > 0.5
    road = abs(row - 100 - 25 * np.sin(col / 45)) < 1
    river = abs(col - 140 - 18 * np.sin(row / 25)) < 2
    lake = np.hypot(row - 150, (col - 205) / 1.5) < 18
    ford = river & (abs(row - 25) < 2)
    km_per_hour = np.select([road, ford, river | lake, forest], [15, 1, np.nan, 2], default=5)
    return 60 / (1000 * km_per_hour)


def analyse(friction: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each cell: minutes from the nearest clinic, its number, and minutes from clinic 0 to 3 through the cell."""
    found = gw.cost_distance(friction, CLINICS, spacing=CELL_METRES)
    first, last = (gw.cost_distance(friction, CLINICS[end], spacing=CELL_METRES).distance for end in (0, -1))
    return found.distance, found.nearest, first + last


def draw(file: str, friction: np.ndarray, minutes: np.ndarray, zones: np.ndarray, through: np.ndarray) -> None:
    from matplotlib import colormaps
    from matplotlib.figure import Figure

    water = np.isnan(friction)
    corridor = np.where(through <= DETOUR * through.min(), through, np.nan)
    panels = {
        "Friction (minutes per km)": (1000 * friction, "YlOrBr"),
        "Minutes to the nearest clinic": (minutes, "viridis"),
        "Nearest clinic": (zones, colormaps["Set2"].resampled(len(CLINICS))),
        "Corridor from 0 to 3 (minutes)": (corridor, "magma"),
    }
    figure = Figure(figsize=(10, 6), layout="constrained")
    for axes, (title, (values, colours)) in zip(figure.subplots(2, 2).flat, panels.items(), strict=True):
        axes.imshow(np.where(water, 0.5, 0), cmap="Blues", vmin=0, vmax=1)
        image = axes.imshow(np.ma.array(values, mask=water), cmap=colours, interpolation="nearest")
        if values is not zones:
            figure.colorbar(image, shrink=0.8)
        for number, (row, col) in enumerate(CLINICS):
            axes.text(col, row, number, ha="center", va="center", bbox={"boxstyle": "circle", "facecolor": "white"})
        axes.set(title=title, xticks=[], yticks=[])
    figure.savefig(file, dpi=90)


if __name__ == "__main__":
    friction = make_friction()
    minutes, zones, through = analyse(friction)
    square_km = CELL_METRES**2 / 1e6
    print(f"{np.mean(minutes[zones >= 0] <= 60):.0%} of the land is within an hour of a clinic")
    for number, cells in enumerate(np.bincount(zones[zones >= 0])):
        print(f"Clinic {number} is the nearest for {cells * square_km:.0f} km2")
    area = np.count_nonzero(through <= DETOUR * through.min()) * square_km
    print(f"From clinic 0 to clinic 3 takes {through.min():.0f} minutes, in a corridor of {area:.0f} km2")
    for picture in sys.argv[1:]:
        draw(picture, friction, minutes, zones, through)

"""Finds a green and a red mark, among walls that may be green and red too."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridway.base.arrays import Ints, Mask
from gridway.formats.image.decode import Pixels
from gridway.formats.image.masks import Box, Components, Widths, dilate, dilate_orthogonally, label

HUES = ("green", "red")
MAX_MARKS = 50
# Colours of one hue are two shades when a channel differs by more than this.
SHADE_TOLERANCE = 45
# A channel that exceeds the others by more than this is a real colour, not JPEG noise.
VIVID = 75
LUMA = np.array([0.299, 0.587, 0.114])


class Mark(NamedTuple):
    cells: Ints
    is_like_wall: bool
    is_sure: bool = False  # Otherwise it may be a piece of wall.


def find_marks(picture: Pixels, ink: Mask, components: Components, box: Box, widths: Widths) -> dict[str, list[Mark]]:
    """Return the marks of each hue inside the maze or, if there are none, just outside it."""
    if picture.ndim == 2:
        return {hue: [] for hue in HUES}
    leads, tints = hues_of(picture)
    marks = {hue: _marks(picture, _vivid(tints[hue] & ink, leads[hue]), components, box, widths) for hue in HUES}
    if widths.corridor > 3:
        # JPEG leaves specks of other hues along walls. A mark is larger, or more vivid.
        min_area = 0.8 * widths.corridor
        for hue, lead in leads.items():
            marks[hue] = [
                mark for mark in marks[hue] if len(mark.cells) >= min_area or lead[*mark.cells.T].max() > VIVID
            ]
    if any(len(found) != 1 for found in marks.values()):
        return marks
    # Exactly one mark of each hue confirms both.
    return {hue: [mark._replace(is_sure=not mark.is_like_wall)] for hue, (mark,) in marks.items()}


def hues_of(picture: Pixels) -> tuple[dict[str, NDArray[np.int16]], dict[str, Mask]]:
    """Return how far each hue's channel exceeds the others at each pixel, and where that is enough for a mark."""
    red, green, blue = (picture[..., channel].astype(np.int16) for channel in range(3))
    leads = {"green": green - np.maximum(red, blue), "red": red - np.maximum(green, blue)}
    # Orange and brown lead in red too, but their green is far above their blue.
    return leads, {"green": leads["green"] > 30, "red": leads["red"] > np.maximum(50, 1.3 * abs(green - blue))}


def floor_fraction_around(mark: Mark, ink: Mask, widths: Widths) -> float:
    """Return the fraction of the pixels touching a mark that are floor."""
    box, body = _surroundings(mark, ink.shape, widths)
    rim = dilate(body, 1 + (widths.corridor > 6)) & ~body
    return float((~ink[box.slices])[rim].mean()) if rim.any() else 0


def is_on_wall_junction(mark: Mark, ink: Mask, widths: Widths) -> bool:
    """Return whether a mark joins thick walls and has floor at all four corners.

    A room looks like this when walls and floor are swapped.
    """
    corners = mark.cells.mean(axis=0) + np.array([(-1, -1), (-1, 1), (1, -1), (1, 1)]) * widths.pitch / 2
    corners = corners.round().astype(int).clip(0, np.subtract(ink.shape, 1))
    return (
        3 * widths.wall >= widths.corridor
        and not ink[*corners.T].any()
        and floor_fraction_around(mark, ink, widths) < 0.9
    )


def erase(
    mark: Mark, picture: Pixels, floor: Ints, ink: Mask, components: Components, maze: Box, widths: Widths
) -> None:
    """Remove a mark from the ink, with its soft edge and its border. Walls that it touches or hides are kept."""
    box, body = _surroundings(mark, ink.shape, widths)
    drawn = ink[box.slices]
    owner = np.bincount(components.labels[tuple(mark.cells.T)]).argmax()
    tries = [body]
    if widths.corridor > 2:
        tries = _with_soft_edge(body, picture[box.slices] - floor, drawn, widths)
        if components.within(box)[owner - 1]:
            tries = [tries[0] | (components.labels[box.slices] == owner)]
    rows, cols = np.ogrid[box.slices]
    is_inside = (maze.top <= rows) & (rows < maze.bottom) & (maze.left <= cols) & (cols < maze.right)
    is_beyond = ~dilate(body, 3 + widths.corridor // 10)
    # Noise can leave a ring of ink around the mark, so erase more until the mark connects to the maze.
    for erased in [*tries, tries[0]]:
        left = drawn & ~erased
        if widths.corridor > 4:
            left |= _bridges(erased, left, widths) | _bridges(erased.T, left.T, widths).T
        regions = label(~left & is_inside)
        own_region = np.bincount(regions[erased & ~left & is_inside], minlength=1).argmax()
        if own_region and (regions[is_beyond] == own_region).any():
            break
    drawn[:] = left


def _surroundings(mark: Mark, shape: tuple[int, ...], widths: Widths) -> tuple[Box, Mask]:
    """A box with room around a mark, and the mark within it."""
    box = Box(*mark.cells.min(axis=0), *mark.cells.max(axis=0) + 1).grown(4 + widths.corridor // 2, shape)
    body = np.zeros(box.shape, bool)
    body[tuple((mark.cells - box[:2]).T)] = True
    return box, body


def _with_soft_edge(body: Mask, shifts: Ints, ink: Mask, widths: Widths) -> list[Mask]:
    """Return growing masks: the mark, plus more and more pixels that blend its colour with the floor's.

    A wall that the mark has tinted is not such a blend.
    """
    shift = np.median(shifts[body], axis=0)
    blend = (shifts @ shift / max(shift @ shift, 1)).clip(0, 1.5)
    differences = abs(shifts - blend[..., None] * shift).max(axis=2) - 20 * blend.clip(0, 1)
    near, core = dilate(body, 2 + widths.corridor // 10) & ink, ~dilate(~body, 2)
    contrast = abs(shifts).max(axis=2)
    if (walls := contrast[ink & ~near]).size:
        pale = np.sort(walls)[len(walls) // 4] / 2
        near &= ~(_rises_again(contrast, body, 2 + widths.corridor // 10) & (contrast > np.median(walls) / 2))
        core |= near & (contrast < pale)
    # JPEG blurs hue more than brightness, so use brightness at a mark's edge if the walls differ in it.
    brightness = shifts @ LUMA
    is_as_bright = (abs(brightness - shift @ LUMA) < 20) | (abs(brightness) < 20)
    if 10 * np.count_nonzero(is_as_bright & ink & ~near) <= len(walls):
        core |= near & is_as_bright
    tries: list[Mask] = [core | (near & (differences < tolerance)) for tolerance in (25, 40, 55, 70, 90)]
    is_crisp = (shifts[body] == shift).all()
    return [body] * bool(is_crisp) + tries


def _rises_again(contrast: Ints, body: Mask, reach: int) -> Mask:
    """Return where contrast rises with distance from a mark.

    A soft edge only fades, so these pixels are not part of the mark.
    """
    lowest, seen = np.where(body, 255, 0), body
    for _ in range(reach):
        around = np.pad(lowest, 1)
        inner = np.lib.stride_tricks.sliding_window_view(around, (3, 3)).max(axis=(2, 3))
        lowest, seen = np.where(seen, lowest, np.minimum(inner, contrast)), dilate(seen, 1)
    return seen & (contrast > lowest + 15)


def _vivid(tint: Mask, lead: NDArray[np.int16]) -> Mask:
    """Return the patches of a hue that are nearly as vivid as its most vivid one.

    This drops the dull fringes between other colours.
    """
    if not tint.any() or lead[tint].max() <= 1.5 * VIVID:
        return tint
    patches = label(tint, "king")
    return np.isin(patches, np.unique(patches[tint & (lead > VIVID)]))


def _marks(picture: Pixels, tint: Mask, components: Components, box: Box, widths: Widths) -> list[Mark]:
    if not tint.any():
        return []
    longest = max(3 * widths.pitch, min(box.shape) // 12)
    patches = Components(tint)
    counts = (patches.areas >= min(patches.areas.max() / 6, widths.corridor**2 / 30)) & (
        patches.distances(box) <= 2 * widths.pitch
    )
    if (is_inside := counts & (patches.distances(box) < 0)).any():
        counts = is_inside
    is_small = counts & (patches.lengths <= longest)
    if counts.sum() == is_small.sum() == 1:
        component = int(counts.argmax())
        cells = patches.cells(component)
        is_bar = patches.lengths[component] >= 1.8 * patches.shapes[component].min()
        is_thin = len(cells) <= (1.3 * widths.wall + 1) * patches.shapes[component].sum()
        is_bent = 2 * len(cells) < patches.shapes[component].prod()
        is_alone = components.lengths[components.labels[tuple(cells[0])] - 1] <= longest
        is_like_wall = bool(is_thin and (is_bar or is_bent) and not is_alone)
        return [Mark(cells, is_like_wall, is_sure=not is_like_wall)]

    # Among walls of the same hue, a mark has another shade, is thicker than the walls, or does not touch them.
    found = _of_another_shade(picture, tint, box, widths) or _thickest_blobs(picture, tint, box, widths, longest)
    if not found:
        tinted = np.bincount(components.labels[tint], minlength=len(components.areas) + 1)[1:]
        fits = (components.lengths < widths.corridor) & (4 * components.shapes.min(axis=1) >= widths.corridor)
        is_post = (components.shapes == widths.wall).all(axis=1)
        is_clear = fits & ~is_post & (3 * tinted > components.areas) & (components.distances(box) < 0)
        found = [components.cells(component) for component in np.flatnonzero(is_clear)[:MAX_MARKS]]
    if not found and counts.sum() == is_small.sum() <= 4:
        return [Mark(patches.cells(component), is_like_wall=True) for component in np.flatnonzero(counts).tolist()]
    return [Mark(cells, is_like_wall=False) for cells in found]


def _of_another_shade(picture: Pixels, tint: Mask, box: Box, widths: Widths) -> list[Ints]:
    """Return the one blob whose shade differs from the rest of its hue, if the rest is uniform."""
    core = ~dilate(~tint, 1)
    colours = picture[core].astype(np.int16)
    if len(colours) == 0:
        return []
    usual = np.median(colours, axis=0)
    differences = abs(colours - usual).max(axis=1)
    if np.mean(differences > SHADE_TOLERANCE) > 0.2:
        return []
    core[core] = differences > SHADE_TOLERANCE
    # The soft edges of walls differ too, but they are thin.
    blobs = Components(~dilate(~core, max(widths.corridor // 10, 1)))
    inside = np.flatnonzero(blobs.distances(box) < 0)
    if len(inside) != 1 or blobs.lengths[inside[0]] > widths.pitch:
        return []
    seed = blobs.labels == inside[0] + 1
    shade = np.median(picture[seed], axis=0)
    cells = np.argwhere(dilate(seed, 3 + widths.corridor // 5) & tint)
    own, other = (abs(picture[tuple(cells.T)] - colour).max(axis=1) for colour in (shade, usual))
    return [cells[own < other]]


def _thickest_blobs(picture: Pixels, tint: Mask, box: Box, widths: Widths, longest: int) -> list[Ints]:
    """Return the blobs that last longest as a hue is eroded, if they are thicker than the walls."""
    near = box.grown(widths.pitch, tint.shape)
    core = tint[near.slices]
    depths = np.zeros(core.shape, np.uint8)
    for depth in range(min(longest // 2, 255)):
        if not core.any():
            break
        depths += core
        # Alternating the two neighbourhoods erodes about evenly in every direction.
        core = ~(dilate(~core, 1) if depth % 2 else dilate_orthogonally(~core))
    deepest = int(depths.max())
    if core.any() or 2 * deepest < 1.4 * widths.wall + 2:
        return []
    eroded = max(deepest * 3 // 4, min(widths.wall // 2 + 2, deepest - 1))
    cores = Components(depths > eroded)
    if len(cores.areas) > 4 or cores.lengths.max() > 2 * deepest:
        return []
    blobs = []
    for component in range(len(cores.areas)):
        seed = cores.labels == component + 1
        cells = np.argwhere(dilate(seed, eroded + 1) & (depths > 0)) + near[:2]
        shade = np.median(picture[near.slices][seed], axis=0)
        differences = abs(picture[tuple(cells.T)] - shade).max(axis=1)
        blobs.append(cells[differences <= max(2 * np.median(differences), 12)])
    return blobs


def _bridges(hidden: Mask, ink: Mask, widths: Widths) -> Mask:
    """Return the hidden runs in each row that continue a wall at both ends and are too short to be an opening."""
    places = np.arange(hidden.shape[1])
    before = np.maximum.accumulate(np.where(hidden, 0, places), axis=1)
    after = np.minimum.accumulate(np.where(hidden, places[-1], places)[:, ::-1], axis=1)[:, ::-1]
    # A wall that merely crosses the row stops within its own width.
    sides = []
    for end, step in ((before, -1), (after, 1)):
        further = [(end + step * reach).clip(0, places[-1]) for reach in (0, 1, 2, widths.wall + 2)]
        sides.append(np.logical_and.accumulate([np.take_along_axis(ink, at, axis=1) for at in further]))
    is_held = sides[0][2] & sides[1][2] & (sides[0][3] | sides[1][3])
    bridges: Mask = hidden & is_held & (after - before < 0.8 * widths.corridor)
    return bridges

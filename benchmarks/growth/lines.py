"""Growth of `any_angle` where its heuristic is no help, and of `inflate` with large footprints."""

from collections.abc import Callable
from functools import partial

import numpy as np

import gridway as gw
from benchmarks.growth.row import Row, Setup
from gridway.base.arrays import Mask
from gridway.grid.grid import engine_of


def _noise(side: int, share: float = 0.01) -> Mask:
    return np.random.default_rng(0).random((side, side)) < share


def _lattice(side: int) -> Mask:
    walls = np.zeros((side, side), bool)
    walls[5::10, 5::10] = True
    return walls


def _any_angle(walls: Mask, start: tuple[int, int], goal: tuple[int, int]) -> Callable[[], object]:
    walls[start] = walls[goal] = False
    return partial(gw.Grid(walls=walls, moves="octile").any_angle, start, goal)


def sealed_goal(pillars: Callable[[int], Mask], side: int) -> Callable[[], object]:
    walls = pillars(side)
    walls[-4:-1, -4:-1] = True
    return _any_angle(walls, (1, 1), (side - 3, side - 3))


def long_wall(pillars: Callable[[int], Mask], side: int) -> Callable[[], object]:
    walls = pillars(side)
    walls[: -side // 20, side // 2] = True
    return _any_angle(walls, (side // 20, side // 4), (side // 20, 3 * side // 4))


def cup(pillars: Callable[[int], Mask], side: int) -> Callable[[], object]:
    walls, near, far = pillars(side), side // 10, 9 * side // 10
    walls[near, near:far] = walls[far, near:far] = walls[near : far + 1, far] = True
    return _any_angle(walls, (side // 2, far - near), (side // 2, side - 1))


def first_prepared_call(side: int) -> Callable[[], object]:
    walls = _noise(side)
    walls[1, 1] = walls[-2, -2] = False
    engine = engine_of(grid := gw.Grid(walls=walls, moves="octile").prepare())

    def call() -> object:
        engine.any_angle_landmarks = None  # So that each run is a first call.
        return grid.any_angle((1, 1), (side - 2, side - 2))

    return call


def _square(span: int) -> Mask:
    return np.ones((span, span), bool)


def _disc(span: int) -> Mask:
    return np.asarray(np.hypot(*(np.indices((span, span)) - (span - 1) / 2)) <= span / 2)


def _random_mask(span: int) -> Mask:
    return _noise(span, 0.5)


def inflate(footprint: Callable[[int], Mask], span: int, wrap: bool, side: int) -> Callable[[], object]:
    return partial(gw.Grid(walls=_noise(side, 1e-5), wrap=wrap).inflate, footprint=footprint(span))


def _inflate_row(name: str, footprint: Callable[[int], Mask], wrap: bool = False) -> Row:
    small: Setup = partial(inflate, footprint, 10, wrap)
    return Row(f"`inflate`, 100×100 {name}", partial(inflate, footprint, 100, wrap), "10×10", small)


ROWS: list[Row] = [
    Row("`any_angle` to a sealed goal, 1% noise", partial(sealed_goal, _noise)),
    Row("`any_angle` round a long wall, 1% noise", partial(long_wall, _noise)),
    Row("`any_angle` out of a cup, 1% noise", partial(cup, _noise)),
    Row("`any_angle` round a long wall, pillars in rows", partial(long_wall, _lattice)),
    Row("`any_angle`, first call on a prepared grid, 1% noise", first_prepared_call),
    _inflate_row("square", _square),
    _inflate_row("disc", _disc),
    _inflate_row("random mask", _random_mask),
    _inflate_row("random mask, wrapped", _random_mask, wrap=True),
]

"""What `field` was asked to do, and what it found."""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gridway.base.arrays import Ints, Mask
from gridway.base.errors import ArgumentError
from gridway.cli.field.outputs import Outputs
from gridway.cli.field.snapping import OpenCells
from gridway.cli.field.sources import Move, Sources, located, on_open_cells, report_moves
from gridway.cli.messages import blaming
from gridway.cli.solve.rule_flags import StatedRules
from gridway.formats.geo.crs import system_of
from gridway.formats.geo.points import Points, read_points_file
from gridway.formats.loading import PictureOptions, WorldOptions
from gridway.puzzle.frame import Frame
from gridway.puzzle.origin import UNIT_SYMBOLS

NO_SOURCES = "pass --sources FILE or --start ROW,COL"


class Summary(NamedTuple):
    shape: tuple[int, ...]
    sources: Ints
    moves: list[Move]
    reached: int
    farthest: float


@dataclass(frozen=True)
class FieldJob:
    file: str
    format: str | None
    rules: StatedRules
    world: WorldOptions
    picture: PictureOptions
    lines: tuple[int, int] | None
    sources_file: str | None
    snap: bool
    limit: float | None
    jobs: int
    scheduler: str | None
    outputs: Outputs

    def points(self, frame: Frame | None) -> Points | None:
        """Those of --sources or --start, if either was given."""
        if (name := self.sources_file) is not None:
            with blaming(name), open(0 if name == "-" else name, "rb", closefd=name != "-") as file:
                return read_points_file(file, has_crs=bool(frame and frame.crs))
        if starts := self.rules.keywords.get("start"):
            if len(set(map(len, starts))) > 1:
                raise ArgumentError("each --start must have the same number of coordinates")
            if not np.isfinite(values := np.array(starts, float)).all():
                raise ArgumentError("--start takes finite numbers")
            return Points(values, "xy" if self.world.metres else "cells")
        return None

    def locate(self, frame: Frame | None, shape: tuple[int, ...], repeated: int) -> Sources | None:
        """`shape` lacks the `repeated` columns."""
        if (points := self.points(frame)) is None:
            return None
        with self._blaming_sources():
            return located(points, frame, shape, repeated)

    def place(
        self, sources: Sources, shape: tuple[int, ...], open_cells: OpenCells | Mask, unit: str
    ) -> tuple[Ints, list[Move]]:
        with self._blaming_sources():
            cells, moves = on_open_cells(sources, shape, open_cells, snap=self.snap)
        report_moves(sources, moves, unit)
        return cells, moves

    def snap_unit(self, frame: Frame | None, unit: str) -> str:
        """That of the spacing, given the frame's own."""
        if "spacing" in self.rules.keywords:
            return "units"
        return "cells" if frame is None else "m" if system_of(frame.crs).is_global else UNIT_SYMBOLS[unit]

    def _blaming_sources(self) -> AbstractContextManager[None]:
        return blaming(self.sources_file or self.file)
